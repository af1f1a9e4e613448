package process

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// overridden are the signals that callers ignore, and that Go's runtime takes over even so.
var overridden = [...]syscall.Signal{syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGPIPE, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}

// maskBytes is the size of the kernel's set of signals.
const maskBytes = 8

// inheritedIgnores begins to find the signals that were ignored when this process started, and returns how to wait for them.
//
// Go tells that for HUP and INT only. For the others it remembers the old setting, and acts on it
// when its handler gets a signal that it has been told to leave alone. So a copy of this process
// sends itself each one, and those that it survives were ignored.
func inheritedIgnores() func() []os.Signal {
	ignored, trials, ready := ignoredByName(), 0, true
	for _, sig := range overridden {
		ready = ready && leaveAlone(sig)
	}
	if ready {
		trials = startTrials()
	}
	signal.Ignore(syscall.SIGPIPE) // or Go would take its own handler for another library's, and pass PIPE on to it
	return sync.OnceValue(func() []os.Signal {
		if trials == 0 {
			return ignored
		}
		var status syscall.WaitStatus
		_, err := syscall.Wait4(trials, &status, 0, nil)
		for i, sig := range overridden {
			if err == nil && status.Exited() && status.ExitStatus()&(1<<i) != 0 {
				ignored = append(ignored, sig)
			}
		}
		return ignored
	})
}

// leaveAlone keeps Go's handler in place. The signal has to be caught anew afterwards.
func leaveAlone(sig syscall.Signal) bool {
	var handler [8]uint64 // the kernel's struct sigaction, which is only put back
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(sig), 0, uintptr(unsafe.Pointer(&handler)), maskBytes, 0, 0)
	if errno != 0 {
		return false
	}
	signal.Ignore(sig)
	_, _, errno = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&handler)), 0, maskBytes, 0, 0)
	return errno == 0
}

// startTrials leaves the trials to one copy, since they take a sixth of a short run. It exits with a bit for each signal survived.
// It returns 0 if it could not start. A copy has no Go runtime to fall back on, so it makes raw system calls only.
//
//go:nosplit
//go:norace
func startTrials() int {
	pid, _, errno := syscall.RawSyscall6(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 {
		return 0
	}
	if pid != 0 {
		return int(pid)
	}
	block(^uint64(0))
	_, _, _ = syscall.RawSyscall6(syscall.SYS_PRCTL, unix.PR_SET_DUMPABLE, 0, 0, 0, 0, 0) // QUIT must leave no core
	var survived uintptr
	for i := range overridden {
		if survives(overridden[i]) {
			survived |= 1 << i
		}
	}
	_, _, _ = syscall.RawSyscall6(syscall.SYS_EXIT_GROUP, survived, 0, 0, 0, 0, 0)
	return 0
}

//go:nosplit
//go:norace
func survives(sig syscall.Signal) bool {
	pid, _, errno := syscall.RawSyscall6(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 {
		return false
	}
	if pid == 0 {
		block(0)
		self, _, _ := syscall.RawSyscall6(syscall.SYS_GETPID, 0, 0, 0, 0, 0, 0)
		_, _, refused := syscall.RawSyscall6(syscall.SYS_KILL, self, uintptr(sig), 0, 0, 0, 0)
		_, _, _ = syscall.RawSyscall6(syscall.SYS_EXIT_GROUP, uintptr(refused), 0, 0, 0, 0, 0)
	}
	var status int32
	_, _, errno = syscall.RawSyscall6(syscall.SYS_WAIT4, pid, uintptr(unsafe.Pointer(&status)), 0, 0, 0, 0)
	return errno == 0 && status == 0
}

//go:nosplit
//go:norace
func block(signals uint64) {
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&signals)), 0, maskBytes, 0, 0)
}
