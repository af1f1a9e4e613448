package process

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"crawlwatch/internal/crawl"
)

// child is a running child and its descendants.
type child struct {
	*Supervisor
	pid     int
	output  *output
	standby *standby

	exit      *Exit
	diedOfINT bool
	timedOut  bool
	stopped   bool // by Command.Stop
	// relayedStop says that a TERM or INT was meant for the wrapper alone, so the descendants have not had one.
	relayedStop bool
	family      family
}

func (c *child) wait(timeout time.Duration, stop <-chan struct{}) Exit {
	const pollEvery = 20 * time.Millisecond
	c.family = familyOf(c.pid)
	var expired, kill, poll <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	endAll := func(grace time.Duration) {
		c.signalAll(syscall.SIGTERM)
		kill, poll = time.After(grace), time.Tick(pollEvery)
	}
	for killing := false; ; {
		c.reap()
		if c.exit != nil && c.relayedStop && poll == nil {
			endAll(stopGrace)
		}
		if c.exit != nil && (poll == nil || len(c.living()) == 0) {
			return c.verdict()
		}
		select {
		case <-c.children:
		case sig := <-c.signals:
			c.relay(sig)
		case <-c.output.readerGone:
			c.standby.restart() // its copy of the pipe would keep the child from noticing
		case <-expired:
			c.timedOut = c.exit == nil
			endAll(timeoutGrace)
		case <-stop:
			stop = nil
			if poll == nil { // nothing else is ending it already
				c.stopped = true
				endAll(stopGrace)
			}
		case <-kill:
			if killing && c.exit != nil {
				return c.verdict() // what is left belongs to another user, or is stuck in the kernel
			}
			killing, kill = true, time.After(time.Second)
		case <-poll:
			if killing {
				c.signalAll(syscall.SIGKILL)
			}
		}
	}
}

// relay passes a signal on, unless it was sent to the whole group or cgroup and so has reached the child already.
func (c *child) relay(sig os.Signal) {
	stop := c.noteStop(sig)
	if c.standby.wasSignalled(sig) {
		return
	}
	c.relayedStop = c.relayedStop || stop
	c.living() // remembered now, while they still have their parent
	number, known := sig.(syscall.Signal)
	if known && c.exit == nil {
		_ = syscall.Kill(c.pid, number) // it may have just ended
	}
}

func (c *child) living() []int {
	return c.family.living(c.standby.pid)
}

func (c *child) signalAll(sig syscall.Signal) {
	pids := c.living()
	if c.exit == nil && !slices.Contains(pids, c.pid) {
		pids = append(pids, c.pid)
	}
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig) // it may have just ended
	}
}

// reap collects every child that has ended, adopted orphans too, as process 1 must.
func (c *child) reap() {
	for {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := collect(&status, &usage, c.pid, c.standby.pid)
		switch {
		case errors.Is(err, syscall.EINTR):
		case pid <= 0:
			return
		case pid == c.standby.pid:
			c.standby.noteEnd(status)
		case pid == c.pid:
			exit := Exit{Code: status.ExitStatus()}
			if status.Signaled() {
				exit = SignalExit(status.Signal())
				c.diedOfINT = status.Signal() == syscall.SIGINT
			} else if exit.Code != 0 {
				exit.Reason = crawl.ReasonExit
			}
			exit.PeakMemory = int64(usage.Maxrss) * maxrssUnit //nolint:unconvert // 32 bits on some systems
			if exit.PeakMemory <= inheritedPeak() {
				exit.PeakMemory, exit.MemoryUnder = 0, exit.PeakMemory
			}
			c.exit = &exit
		}
	}
}

// awaitOwnSignal takes in a signal to the group that the child has ended on before it reached us.
// Later it would pass for one to us alone, which ends the measuring and replaces the exit code.
func (c *child) awaitOwnSignal() {
	const longestLag = 250 * time.Millisecond
	if len(c.signals) == 0 && c.isSignalOnItsWay() {
		select {
		case sig := <-c.signals:
			c.noteStop(sig)
		case <-time.After(longestLag): // it was not for the group after all
		}
	}
	for len(c.signals) > 0 {
		c.noteStop(<-c.signals)
	}
}

// isSignalOnItsWay asks the standby, since a child that handles a signal may exit with any code.
func (c *child) isSignalOnItsWay() bool {
	if c.standby.pid != 0 {
		return c.standby.killedBy != nil || c.standby.hasDied(0)
	}
	endedBy := syscall.Signal(c.exit.Code - exitSignalBase)
	return c.StoppedBy == 0 && (endedBy == syscall.SIGINT || endedBy == syscall.SIGTERM)
}

func (c *child) verdict() Exit {
	c.awaitOwnSignal()
	exit := *c.exit
	switch {
	case c.stopped:
		exit.Reason = crawl.ReasonStopped
	case c.timedOut:
		exit.Code, exit.Reason = exitTimeout, crawl.ReasonTimeout
	case c.diedOfINT:
		c.interrupted = true
		c.noteStop(syscall.SIGINT)
	case c.StoppedBy != 0 && exit.Code == 0:
		exit.Reason = crawl.ReasonInterrupted
	case exit.Code == exitSignalBase+int(syscall.SIGHUP):
		c.noteStop(syscall.SIGHUP, syscall.SIGHUP)
	}
	return exit
}
