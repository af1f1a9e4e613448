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
	"slices"
	"strings"
	"syscall"
	"time"

	"crawlwatch/internal/crawl"
)

// The exit codes that are the wrapper's own, as a shell and timeout(1) use them.
const (
	exitTimeout       = 124
	ExitNotExecutable = 126
	exitNotFound      = 127
	exitSignalBase    = 128
)

// How long processes get between TERM and KILL.
const (
	timeoutGrace = 5 * time.Second
	stopGrace    = 30 * time.Second
)

// Command is a child to run.
type Command struct {
	Args, Env []string
	Timeout   time.Duration
	// Watch returns a writer that is shown a copy of one output stream.
	Watch func() io.Writer
	// WatchItems, if it is set, is shown the standard output in place of such a writer, and nothing else.
	WatchItems io.Writer
	Started    func(pid int)
	// Stop is closed to have the child and its descendants ended gracefully.
	Stop <-chan struct{}
}

// Exit is how a child ended.
type Exit struct {
	Code   int
	Reason crawl.Reason // empty for success
	// PeakMemory is 0 if it is unknown. It is then no more than MemoryUnder.
	PeakMemory, MemoryUnder int64
	// Problem says why it could not start, or why some of its output could not be written.
	Problem error
	// OpenLine says that what it printed to stderr did not end with a line end.
	OpenLine bool
	// PartlyWatched says that it may have printed more than the watchers were shown.
	PartlyWatched bool
}

// SignalExit is the exit of a process that a signal ended.
func SignalExit(sig syscall.Signal) Exit {
	return Exit{Code: exitSignalBase + int(sig), Reason: crawl.ReasonSignal}
}

// Run starts the child and returns when it has ended and its output has been passed on.
func (s *Supervisor) Run(command Command) Exit {
	output := newOutput(command.Watch, command.WatchItems)
	spare := startStandby(output)
	var pid int
	var err error
	s.asInherited(func() { pid, err = start(command, output.childFiles) })
	output.start()
	exit := Exit{Code: ExitNotExecutable, Reason: crawl.ReasonNotStarted, Problem: err}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		exit.Code = exitNotFound
	}
	if err == nil {
		command.Started(pid)
		exit = (&child{Supervisor: s, pid: pid, output: output, standby: spare}).wait(command.Timeout, command.Stop)
	}

	// A reader that has stopped reading holds us up as it would have held the child, until a stop or a timeout.
	hurried := exit.Reason == crawl.ReasonTimeout || exit.Reason == crawl.ReasonStopped || s.StoppedBy != 0
	ctx, done := s.Between(context.Background())
	if hurried {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, timeoutGrace-lastChance)
		defer cancel()
	}
	finished := output.finish(ctx)
	done()
	spare.dismiss(finished && !output.handOver())
	output.amend(&exit)
	if !finished {
		exit.loseOutput(SignalExit(s.StoppedBy).Code, errors.New("it was stopped before the reader had taken all of its output"))
	}
	return exit
}

func start(command Command, files []uintptr) (int, error) {
	path := command.Args[0]
	if !strings.Contains(path, "/") {
		found, err := exec.LookPath(path)
		if err != nil && !errors.Is(err, exec.ErrDot) {
			return 0, err
		}
		path = found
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
	const headBytes = 80
	head := make([]byte, headBytes)
	n, _ := file.Read(head) // an empty file is an empty script
	return !slices.Contains(head[:n], 0)
}
