package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// linger is how long output may keep coming after the child has ended, as from a tee that it started.
const linger = 250 * time.Millisecond

// pipe is a blocking pipe that no child inherits by accident.
type pipe struct{ read, write int }

func newPipe() (pipe, error) {
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := syscall.Pipe(ends[:]); err != nil {
		return pipe{-1, -1}, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return pipe{ends[0], ends[1]}, nil
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		_ = syscall.Close(fd) // closing a pipe loses nothing
	}
}

// stream copies one of the child's outputs to ours.
type stream struct {
	pipe
	to       *os.File
	watcher  io.Writer
	closed   bool // the read end; guarded by output.mutex
	failure  atomic.Pointer[error]
	openLine atomic.Bool
}

type output struct {
	streams    []*stream
	childEnded pipe
	readerGone chan struct{}
	mutex      sync.Mutex
	copying    sync.WaitGroup
}

// newOutput has no streams if there are no pipes to be had. The child then writes straight to our outputs.
func newOutput(watch func() io.Writer) *output {
	o := &output{readerGone: make(chan struct{}, 2)}
	targets := []*os.File{os.Stdout, os.Stderr}
	out, outErr := os.Stdout.Stat()
	errs, errsErr := os.Stderr.Stat()
	if outErr == nil && errsErr == nil && os.SameFile(out, errs) {
		targets = targets[:1] // after 2>&1, only one pipe keeps the lines in order
	}
	var err error
	o.childEnded, err = newPipe()
	for i := 0; i < len(targets) && err == nil; i++ {
		var p pipe
		p, err = newPipe()
		o.streams = append(o.streams, &stream{pipe: p, to: targets[i], watcher: watch()})
	}
	if err != nil {
		o.streams = nil
	}
	return o
}

func (o *output) childFiles() []uintptr {
	if len(o.streams) == 0 {
		return []uintptr{0, 1, 2}
	}
	return []uintptr{0, uintptr(o.streams[0].write), uintptr(o.streams[len(o.streams)-1].write)}
}

func (o *output) start() {
	for _, s := range o.streams {
		closeAll(s.write)
		o.copying.Go(func() {
			if ended := o.copy(s); ended {
				o.mutex.Lock()
				closeAll(s.read)
				s.closed = true
				o.mutex.Unlock()
			}
			if failure := s.failure.Load(); failure != nil && errors.Is(*failure, syscall.EPIPE) {
				o.readerGone <- struct{}{}
			}
		})
	}
}

// copy returns false if it gave up on a pipe that a descendant still holds.
func (o *output) copy(s *stream) (ended bool) {
	const floodBytes = 256 << 10
	buffer := make([]byte, 32<<10)
	watched := []unix.PollFd{{Fd: int32(s.read), Events: unix.POLLIN}, {Fd: int32(o.childEnded.read), Events: unix.POLLIN}}
	var deadline time.Time
	owed := 0 // what the child had written when it ended, which is passed on however long that takes
	for {
		wait := -1
		if !deadline.IsZero() {
			if wait = int(max(time.Until(deadline), 0).Milliseconds()); wait == 0 && owed <= 0 && !hungUp(s.read) {
				return false
			}
		}
		if _, err := unix.Poll(watched, wait); err != nil {
			continue
		}
		if len(watched) > 1 && watched[1].Revents != 0 {
			watched, deadline = watched[:1], time.Now().Add(linger)
			owed, _ = unix.IoctlGetInt(s.read, bytesWaiting)
		}
		if watched[0].Revents == 0 {
			continue
		}
		n, err := syscall.Read(s.read, buffer)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if n <= 0 || !s.pass(buffer[:n]) {
			return true
		}
		// Large pipes count against a limit for the whole user, so only a flood gets one.
		if owed -= n; n == len(buffer) && n < floodBytes {
			buffer = make([]byte, floodBytes)
			enlargePipe(s.read, 4*floodBytes)
		}
	}
}

// hungUp reports whether a pipe has no writer left, so that reading it will come to an end.
func hungUp(fd int) bool {
	state := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(state, 0)
	return state[0].Revents&unix.POLLHUP != 0
}

// pass returns false once our reader has gone, which the child should find out as it would unwrapped.
func (s *stream) pass(chunk []byte) bool {
	_, err := s.to.Write(chunk)
	if err != nil {
		s.failure.Store(&err)
	}
	s.openLine.Store(chunk[len(chunk)-1] != '\n')
	s.show(chunk)
	return !errors.Is(err, syscall.EPIPE)
}

// show lets no fault of the watcher stop the output.
func (s *stream) show(chunk []byte) {
	defer func() { _ = recover() }()
	_, _ = s.watcher.Write(chunk)
}

// finish waits for the rest of the child's output, and reports whether a descendant still holds a pipe.
func (o *output) finish(ctx context.Context) (stillOpen bool) {
	closeAll(o.childEnded.write)
	done := make(chan struct{})
	go func() {
		o.copying.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		return false
	}
	closeAll(o.childEnded.read)
	for _, s := range o.streams {
		if !s.closed {
			stillOpen = true
			closeAll(s.read)
		}
	}
	return stillOpen
}

func (o *output) problem() error {
	for _, s := range o.streams {
		if failure := s.failure.Load(); failure != nil && !errors.Is(*failure, syscall.EPIPE) {
			return fmt.Errorf("some output was lost: %w", *failure)
		}
	}
	return nil
}

func (o *output) openLine() bool {
	return len(o.streams) > 0 && o.streams[len(o.streams)-1].openLine.Load()
}
