package process

import (
	"os"
	"os/signal"
	"syscall"
)

// relayName is the name under which this program copies a daemon's output after the wrapper has ended.
// cat would not do: it gives up on a full disk or a non-blocking output, and the daemon dies of SIGPIPE.
const relayName = "crawlwatch-relay"

func init() {
	if len(os.Args) == 1 && os.Args[0] == relayName {
		relay()
		os.Exit(0)
	}
}

// startRelay starts it in a process group of its own, since only the daemon's end should end it.
func startRelay(from, to int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	attributes := &syscall.ProcAttr{Dir: "/", Files: []uintptr{uintptr(from), uintptr(to)}, Sys: &syscall.SysProcAttr{Setpgid: true}}
	_, err = syscall.ForkExec(self, []string{relayName}, attributes)
	return err
}

func relay() {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE, syscall.SIGTTOU)
	buffer := make([]byte, 64<<10)
	for {
		n, err := os.Stdin.Read(buffer)
		if err != nil || readerLeft(writeAll(1, buffer[:n])) {
			return
		}
	}
}
