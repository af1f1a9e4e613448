package process

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// helpers are children that work for the wrapper itself, while the scraper may be running.
var helpers = struct {
	sync.Mutex
	count int // with those that are being started
	pids  map[int]bool
}{pids: map[int]bool{}}

// StartHelper starts a child that is none of the scraper's: its end is left to wait, and a stop passes it by.
func StartHelper(command *exec.Cmd) (wait func() error, err error) {
	note := func(change func()) {
		helpers.Lock()
		defer helpers.Unlock()
		change()
	}
	note(func() { helpers.count++ })
	leave := func() {
		note(func() { helpers.count-- })
		_ = syscall.Kill(os.Getpid(), syscall.SIGCHLD) // orphans may have been left uncollected
	}
	if err := command.Start(); err != nil {
		leave()
		return nil, err
	}
	note(func() { helpers.pids[command.Process.Pid] = true })
	return func() error {
		defer leave()
		defer note(func() { delete(helpers.pids, command.Process.Pid) })
		return command.Wait()
	}, nil
}

func isHelper(pid int) bool {
	helpers.Lock()
	defer helpers.Unlock()
	return helpers.pids[pid]
}

// collect takes one child that has ended: any, unless that could be a helper, and then only one of those given.
func collect(status *syscall.WaitStatus, usage *syscall.Rusage, own ...int) (pid int, err error) {
	helpers.Lock()
	defer helpers.Unlock()
	if helpers.count == 0 {
		return syscall.Wait4(-1, status, syscall.WNOHANG, usage)
	}
	for _, wanted := range own {
		if wanted > 0 && pid <= 0 && !helpers.pids[wanted] {
			pid, err = syscall.Wait4(wanted, status, syscall.WNOHANG, usage)
		}
	}
	return pid, err
}
