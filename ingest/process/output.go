package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"crawlwatch/internal/crawl"
)

// exitWriteFailed is what most programs exit with when they cannot write their output.
const exitWriteFailed = 1

// output stands between the child's standard output and error and ours.
type output struct {
	streams []*stream
	// childFiles are the child's descriptors 0 to 2: ours, apart from those that a stream replaces.
	childFiles []uintptr
	unwatched  bool // one of the outputs has no stream
	childEnded pipe
	readerGone chan struct{}
	mutex      sync.Mutex
	copying    sync.WaitGroup
}

// newOutput leaves the child an output of ours that no one reads, so that its first write fails
// as it would unwrapped. It does the same if there is no pipe to be had.
func newOutput(watch func() io.Writer, watchItems io.Writer) *output {
	o := &output{childFiles: []uintptr{0, 1, 2}, readerGone: make(chan struct{}, 2)}
	targets := []target{{name: "standard output", fd: 1, file: os.Stdout}, {name: "standard error", fd: 2, file: os.Stderr}}
	merged := watchItems == nil && sameFile(os.Stdout, os.Stderr)
	if merged {
		targets = targets[:1] // after 2>&1, only one pipe keeps the lines in order
	}
	var err error
	o.childEnded, err = newPipe()
	for _, to := range targets {
		if err != nil || hasMode(to.file, fs.ModeNamedPipe) && otherEndClosed(to.fd) {
			o.unwatched = true
			continue
		}
		ends, err := newPipe()
		if err != nil {
			o.unwatched = true
			continue
		}
		watcher := watchItems
		if watcher == nil || to.file != os.Stdout {
			watcher = watch()
		}
		o.streams = append(o.streams, &stream{pipe: ends, target: to, watcher: watcher})
		o.childFiles[to.fd] = uintptr(ends.write)
		if merged {
			o.childFiles[2] = uintptr(ends.write)
		}
	}
	return o
}

func sameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (o *output) start() {
	for _, s := range o.streams {
		closeAll(s.write)
		o.copying.Go(func() {
			ended := s.copy(o.childEnded.read)
			if ended {
				o.mutex.Lock()
				closeAll(s.read)
				s.closed = true
				o.mutex.Unlock()
			}
			if s.cut.Load() {
				o.readerGone <- struct{}{}
			}
		})
	}
}

// lastChance is how long the output may still take once it is given up. The signal that
// ended the child can reach the wrapper after that end, and must not cut its last lines off.
const lastChance = time.Second

// finish waits for the rest of the child's output. It reports false if the context ends first.
func (o *output) finish(ctx context.Context) bool {
	closeAll(o.childEnded.write)
	done := make(chan struct{})
	go func() {
		o.copying.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	select {
	case <-done:
		closeAll(o.childEnded.read)
		return true
	case <-time.After(lastChance):
		return false
	}
}

// handOver gives each pipe that a descendant still holds to a relay, and reports whether all have one.
func (o *output) handOver() (relayed bool) {
	relayed = true
	for _, s := range o.streams {
		if s.closed {
			continue
		}
		if startRelay(s.read, s.fd) != nil {
			relayed = false
		}
		closeAll(s.read)
	}
	return relayed
}

// amend adds to an exit what became of the output. A child whose output was lost has not succeeded.
func (o *output) amend(exit *Exit) {
	exit.PartlyWatched = o.unwatched
	for _, s := range o.streams {
		exit.PartlyWatched = exit.PartlyWatched || s.cut.Load()
		exit.OpenLine = s.openLine.Load()
		lost := s.loss.Load()
		switch {
		case lost == nil:
		case !readerLeft(lost.cause):
			exit.loseOutput(exitWriteFailed, fmt.Errorf("some of its %s was lost: %w", s.name, lost.cause))
		case exit.Code != 0: // it has most likely found out by itself
		case lost.tooLate:
			exit.loseOutput(SignalExit(syscall.SIGPIPE).Code, fmt.Errorf("the reader of its %s left before the end", s.name))
		default:
			exit.loseOutput(0, fmt.Errorf("the reader of its %s left before the end", s.name))
		}
	}
}

// loseOutput turns a success into a failure with this code.
func (e *Exit) loseOutput(code int, problem error) {
	e.Problem = errors.Join(e.Problem, problem)
	if e.Code == 0 {
		e.Code, e.Reason = code, crawl.ReasonOutputLost
	}
}
