// Package process runs a child so that it cannot tell it is being watched.
//
// The child stays in the wrapper's process group, so the terminal, job control
// and a supervisor's group kill reach it exactly as they would unwrapped.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"crawlwatch/internal/crawl"
)

// The exit codes that are the wrapper's own, as a shell and timeout(1) use them.
const (
	ExitTimeout       = 124
	ExitNotExecutable = 126
	ExitNotFound      = 127
	exitSignalBase    = 128
)

// How long processes get between TERM and KILL.
const (
	TimeoutGrace = 5 * time.Second
	StopGrace    = 30 * time.Second
)

// Supervisor owns the process's signals and children. There is one for each process.
type Supervisor struct {
	signals, children chan os.Signal
	// StoppedBy is the first TERM or INT that arrived, or 0.
	StoppedBy syscall.Signal
}

// NewSupervisor starts catching signals, apart from those that nohup and its like have set to be ignored.
func NewSupervisor() *Supervisor {
	s := &Supervisor{signals: make(chan os.Signal, 16), children: make(chan os.Signal, 1)}
	for _, sig := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM} {
		if !signal.Ignored(sig) {
			signal.Notify(s.signals, sig)
		}
	}
	signal.Notify(s.children, syscall.SIGCHLD)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that a closed pipe is an error, not our death
	adoptOrphans()
	return s
}

// Between returns a context that a request to stop ends, for the work between children.
// The returned function must be called before the next Run.
func (s *Supervisor) Between(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			select {
			case sig := <-s.signals:
				if number, _ := sig.(syscall.Signal); s.noteStop(number, syscall.SIGHUP, syscall.SIGQUIT) {
					cancel()
				}
			case <-ctx.Done():
			}
		}
	}()
	return ctx, func() { cancel(); <-done }
}

func (s *Supervisor) noteStop(sig syscall.Signal, also ...syscall.Signal) bool {
	stop := sig == syscall.SIGTERM || sig == syscall.SIGINT || slices.Contains(also, sig)
	if stop && s.StoppedBy == 0 {
		s.StoppedBy = sig
	}
	return stop
}

// Command is a child to run.
type Command struct {
	Args, Env []string
	Timeout   time.Duration
	// Watch returns a writer that is shown a copy of one output stream.
	Watch func() io.Writer
	// Inherit, if not nil, stays open in the child under a high descriptor.
	Inherit *os.File
	Started func(pid int)
}

// Exit is how a child ended.
type Exit struct {
	Code       int
	Reason     crawl.Reason // empty for success
	PeakMemory int64
	// Problem says why it could not start, or why some of its output could not be written.
	Problem error
	// OpenLine says that what it printed to stderr did not end with a line end.
	OpenLine bool
}

// SignalExit is the exit of a process that a signal ended.
func SignalExit(sig syscall.Signal) Exit {
	return Exit{Code: exitSignalBase + int(sig), Reason: crawl.ReasonSignal}
}

// Run starts the child and returns when it has ended and its output has been passed on.
func (s *Supervisor) Run(command Command) Exit {
	output := newOutput(command.Watch)
	spare := startStandby(output)
	pid, err := start(command, output.childFiles())
	output.start()
	exit := Exit{Code: ExitNotExecutable, Reason: crawl.ReasonNotStarted, Problem: err}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		exit.Code = ExitNotFound
	}
	if err == nil {
		command.Started(pid)
		exit = (&child{Supervisor: s, pid: pid, output: output, standby: spare}).wait(command.Timeout)
	}

	// A reader that has stopped reading holds us up as it would have held the child, until a stop or a timeout.
	ctx, done := s.Between(context.Background())
	defer done()
	if exit.Reason == crawl.ReasonTimeout || s.StoppedBy != 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, TimeoutGrace)
		defer cancel()
	}
	stillOpen := output.finish(ctx)
	spare.dismiss(stillOpen)
	exit.Problem, exit.OpenLine = errors.Join(exit.Problem, output.problem()), output.openLine()
	return exit
}

func start(command Command, files []uintptr) (int, error) {
	path := command.Args[0]
	if !strings.Contains(path, "/") {
		var err error
		if path, err = exec.LookPath(path); err != nil && !errors.Is(err, exec.ErrDot) {
			return 0, err
		}
	}
	if command.Inherit != nil {
		// High, so that it takes no descriptor that the caller passed on or that a script opens by number.
		if inherited, err := unix.FcntlInt(command.Inherit.Fd(), unix.F_DUPFD, 100); err == nil {
			defer unix.Close(inherited)
		}
	}
	attributes := &syscall.ProcAttr{Env: command.Env, Files: files}
	pid, err := syscall.ForkExec(path, command.Args, attributes)
	if errors.Is(err, syscall.ENOEXEC) && looksLikeText(path) { // a script with no #! line, which a shell would run
		pid, err = syscall.ForkExec(shell, append([]string{"sh", path}, command.Args[1:]...), attributes)
	}
	if err != nil {
		return 0, fmt.Errorf("start %s: %w", path, err)
	}
	return pid, nil
}

func looksLikeText(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 80)
	n, _ := file.Read(head) // an empty file is an empty script
	return !slices.Contains(head[:n], 0)
}
