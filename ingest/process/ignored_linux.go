package process

import (
	"os"
	"os/signal"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// overridden are the signals that callers ignore, and that Go's runtime takes over even so.
var overridden = []syscall.Signal{syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGPIPE, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}

// maskBytes is the size of the kernel's set of signals.
const maskBytes = 8

// inheritedIgnores lists the signals that were ignored when this process started.
//
// Go tells that for HUP and INT only. For the others it remembers the old setting, and acts on it
// when its handler gets a signal that it has been told to leave alone. So a copy of this process
// sends itself each one, and those that it survives were ignored.
func inheritedIgnores() []os.Signal {
	var copies []int
	for _, sig := range overridden {
		copies = append(copies, startTrial(sig))
	}
	signal.Ignore(syscall.SIGPIPE) // or Go would take its own handler for another library's, and pass PIPE on to it
	var survived []os.Signal
	for i, pid := range copies {
		if pid > 0 && exitsCleanly(pid) {
			survived = append(survived, overridden[i])
		}
	}
	return append(ignoredByName(), survived...)
}

// startTrial leaves the signal to be caught anew. It returns 0 if it could not start a copy.
func startTrial(sig syscall.Signal) (pid int) {
	var handler [8]uint64 // the kernel's struct sigaction, which is only put back
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(sig), 0, uintptr(unsafe.Pointer(&handler)), maskBytes, 0, 0)
	if errno != 0 {
		return 0
	}
	signal.Ignore(sig)
	_, _, errno = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&handler)), 0, maskBytes, 0, 0)
	if errno != 0 {
		return 0
	}
	return forkAndRaise(sig)
}

// forkAndRaise makes raw system calls only, because the copy has no Go runtime to fall back on.
//
//go:nosplit
//go:norace
func forkAndRaise(sig syscall.Signal) int {
	pid, _, errno := syscall.RawSyscall6(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 {
		return 0
	}
	if pid == 0 {
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, unix.PR_SET_DUMPABLE, 0, 0) // QUIT must leave no core
		var noneBlocked uint64
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&noneBlocked)), 0, maskBytes, 0, 0)
		self, _, _ := syscall.RawSyscall(syscall.SYS_GETPID, 0, 0, 0)
		_, _, refused := syscall.RawSyscall(syscall.SYS_KILL, self, uintptr(sig), 0)
		_, _, _ = syscall.RawSyscall(syscall.SYS_EXIT_GROUP, uintptr(refused), 0, 0)
	}
	return int(pid)
}

func exitsCleanly(pid int) bool {
	var status syscall.WaitStatus
	_, err := syscall.Wait4(pid, &status, 0, nil)
	return err == nil && status.Exited() && status.ExitStatus() == 0
}
