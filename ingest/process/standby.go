package process

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const shell = "/bin/sh"

// The standby answers each line on its input. When that input ends, the wrapper has
// gone, and it takes over reading the child's pipes.
const standbyScript = `ulimit -c 0
while read -r line; do echo; done
exec >&-
drain() { cat || exec cat >/dev/null; }
(exec <&4 >&6 3<&- 5>&-; drain) &
exec <&3 >&5 4<&- 6>&-
drain`

// standby is a small shell beside the child, with two jobs. A signal that kills it was sent
// to the whole group or cgroup, so the child has it too. And if the wrapper is killed,
// it keeps the pipes read, so that no one dies of SIGPIPE on our account.
// Where there is no shell there is no standby, and every signal is passed on.
type standby struct {
	output      *output
	pid         int
	reaped      bool
	killedBy    os.Signal // until the wrapper has seen that signal too
	ask, answer int
}

func startStandby(o *output) *standby {
	s := &standby{output: o}
	s.start()
	return s
}

func (s *standby) start() {
	s.pid, s.reaped = 0, false
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer null.Close()
	questions, _ := newPipe() // a failure fails the start below
	answers, _ := newPipe()
	defer closeAll(questions.read, answers.write)
	files := []uintptr{uintptr(questions.read), uintptr(answers.write), null.Fd(), null.Fd(), null.Fd(), null.Fd(), null.Fd()}

	s.output.mutex.Lock()
	defer s.output.mutex.Unlock()
	const firstPipe, firstOutput = 3, 5 // the descriptors that the script names
	for i, stream := range s.output.streams {
		if stream.closed {
			continue
		}
		files[firstPipe+i] = uintptr(stream.read)
		// Whoever killed the wrapper and reads its pipe or socket expects that to end now.
		if !hasMode(stream.file, fs.ModeNamedPipe|fs.ModeSocket) {
			files[firstOutput+i] = uintptr(stream.fd)
		}
	}
	s.ask, s.answer = questions.write, answers.read
	attributes := &syscall.ProcAttr{Dir: "/", Env: []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}, Files: files}
	s.pid, err = syscall.ForkExec(shell, []string{"sh", "-c", standbyScript, "crawlwatch-standby"}, attributes)
	if err != nil {
		s.pid = 0
		closeAll(s.ask, s.answer)
	}
}

// wasSignalled reports whether the signal that the wrapper has just had also reached the standby.
// Signals that come close together may be seen in any order, so it matters which one the standby died of.
func (s *standby) wasSignalled(sig os.Signal) bool {
	// systemd signals the main process first and then walks the cgroup.
	const walk = 100 * time.Millisecond
	if s.hasDied(walk) {
		s.restart()
	}
	reached := s.killedBy == sig
	if reached {
		s.killedBy = nil
	}
	return reached
}

func (s *standby) hasDied(within time.Duration) bool {
	if s.pid == 0 {
		return false
	}
	const patience = 2 * time.Second
	if !s.readable(within) {
		// A process with a fatal signal pending cannot answer, however slowly it is scheduled.
		_, _ = syscall.Write(s.ask, []byte{'\n'}) // a failure shows as the end of the answers
		if !s.readable(patience) {
			return false
		}
	}
	n, _ := syscall.Read(s.answer, make([]byte, 16))
	return n <= 0
}

// noteEnd records how the standby ended, unless it was we who killed it.
func (s *standby) noteEnd(status syscall.WaitStatus) {
	s.reaped = true
	if status.Signaled() && status.Signal() != syscall.SIGKILL {
		s.killedBy = status.Signal()
	}
}

func (s *standby) readable(within time.Duration) bool {
	for deadline := time.Now().Add(within); time.Now().Before(deadline); {
		watched := []unix.PollFd{{Fd: int32(s.answer), Events: unix.POLLIN}}
		ready, _ := unix.Poll(watched, int(time.Until(deadline).Milliseconds())+1)
		if ready > 0 {
			return true
		}
	}
	return false
}

func (s *standby) restart() {
	s.dismiss(false)
	s.start()
}

// dismiss ends the standby, or leaves it to read pipes that are still open.
func (s *standby) dismiss(takeOver bool) {
	if s.pid == 0 {
		return
	}
	if !takeOver && !s.reaped {
		_ = syscall.Kill(s.pid, syscall.SIGKILL) // it may be dead already
		var status syscall.WaitStatus
		_, _ = syscall.Wait4(s.pid, &status, 0, nil)
		s.noteEnd(status)
	}
	closeAll(s.ask, s.answer)
}
