package process

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"crawlwatch/internal/crawl"
)

// relayed are the signals that another process may mean for the scraper, and that would end it by default.
var relayed = []os.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM,
	syscall.SIGABRT, syscall.SIGILL, syscall.SIGTRAP, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV, syscall.SIGSYS,
	syscall.SIGVTALRM,
}

var errStopped = errors.New(crawl.StoppedEarly + "; let whatever stops the job wait longer")

// Supervisor owns the process's signals and children. There is one for each process.
type Supervisor struct {
	signals, children, brokenPipes chan os.Signal
	// ignored are the signals that our caller had set to be ignored. They stop nothing.
	ignored func() []os.Signal
	// StoppedBy is the first request to stop that arrived, or 0.
	StoppedBy syscall.Signal
	// StoppedAt is when the latest one did.
	StoppedAt time.Time
	// interrupted says that an INT ended the child, or came while there was none to decide what it means.
	interrupted bool
}

// NewSupervisor starts catching signals. It must come before any other use of os/signal.
func NewSupervisor() *Supervisor {
	s := &Supervisor{signals: make(chan os.Signal, 16), children: make(chan os.Signal, 1), brokenPipes: make(chan os.Signal, 1)}
	s.ignored = inheritedIgnores()
	s.catch()
	signal.Notify(s.children, syscall.SIGCHLD)
	adoptOrphans()
	return s
}

// catch takes the ignored signals too, since the child may set a handler of its own for one.
func (s *Supervisor) catch() {
	signal.Notify(s.signals, relayed...)
	signal.Notify(s.brokenPipes, syscall.SIGPIPE) // so that a closed pipe is an error, not our death
}

// asInherited runs some work with the signals as our caller left them, for a child to inherit.
func (s *Supervisor) asInherited(work func()) {
	if ignored := s.ignored(); len(ignored) > 0 {
		signal.Ignore(ignored...)
		defer s.catch()
	}
	work()
}

// Between returns a context that a request to stop ends, for the work between children.
// The returned function must be called before the next Run.
func (s *Supervisor) Between(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			select {
			case sig := <-s.signals:
				if s.noteWithoutChild(sig) {
					cancel(errStopped)
				}
			case <-ctx.Done():
			}
		}
	}()
	return ctx, func() { cancel(nil); <-done }
}

func (s *Supervisor) noteWithoutChild(sig os.Signal) (stop bool) {
	stop = s.noteStop(sig, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT)
	if stop && sig == syscall.SIGINT {
		s.interrupted = true
	}
	return stop
}

// noteStop reports whether a signal is a request to stop: TERM, INT, or one of the others given.
func (s *Supervisor) noteStop(sig os.Signal, also ...os.Signal) bool {
	stop := sig == syscall.SIGTERM || sig == syscall.SIGINT || slices.Contains(also, sig)
	if !stop || slices.Contains(s.ignored(), sig) {
		return false
	}
	s.StoppedAt = time.Now()
	if s.StoppedBy == 0 {
		s.StoppedBy, _ = sig.(syscall.Signal)
	}
	return true
}

// DieIfInterrupted ends this process by INT, after some last work, if that is how the run was ended.
// A shell stops its script after Ctrl-C only if the command died of it; exit 130 is not enough.
func (s *Supervisor) DieIfInterrupted(last func()) {
	for len(s.signals) > 0 {
		s.noteWithoutChild(<-s.signals)
	}
	if !s.interrupted || os.Getpid() == 1 { // process 1 cannot die of a signal
		return
	}
	last()
	signal.Reset(syscall.SIGINT)
	if syscall.Kill(os.Getpid(), syscall.SIGINT) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
}

// ignoredByName lists the ignored signals that os/signal knows of.
func ignoredByName() []os.Signal {
	return slices.DeleteFunc([]os.Signal{syscall.SIGHUP, syscall.SIGINT}, func(sig os.Signal) bool { return !signal.Ignored(sig) })
}
