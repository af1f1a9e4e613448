package process

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// linger is how long output is still watched after the child has ended, as from a tee that it started.
const linger = 250 * time.Millisecond

// stream copies one of the child's outputs to ours.
type stream struct {
	pipe
	target
	watcher  io.Writer
	aside    chan []byte // to the watcher's own goroutine, if it has one
	closed   bool        // the read end; guarded by output.mutex
	loss     atomic.Pointer[loss]
	cut      atomic.Bool // our reader left while the child could still write
	openLine atomic.Bool
}

// target is one of our own outputs. Its descriptor is kept apart because File.Fd changes the blocking mode.
type target struct {
	name string
	fd   int
	file *os.File
}

// loss is output that could not be written.
type loss struct {
	cause error
	// tooLate says that the child had closed the stream by then, so it cannot have found out.
	tooLate bool
}

// copy returns false if it gave up on a pipe that a descendant still holds.
func (s *stream) copy(childEnded int) (ended bool) {
	const floodBytes = 256 << 10
	buffer := make([]byte, 32<<10)
	var spare []byte // which the watcher may still be reading
	var watching sync.WaitGroup
	defer func() {
		if s.aside != nil {
			close(s.aside)
			watching.Wait()
		}
	}()
	watched := []unix.PollFd{{Fd: int32(s.read), Events: unix.POLLIN}, {Fd: int32(childEnded), Events: unix.POLLIN}, {Fd: -1}}
	data, end, reader := &watched[0], &watched[1], &watched[2]
	if hasMode(s.file, fs.ModeNamedPipe) {
		reader.Fd = int32(s.fd) // with no events asked for, it reports only that the reader has left
	}
	var deadline time.Time
	owed := 0 // what the child had written when it ended, which is watched however long that takes
	for {
		wait := -1
		if !deadline.IsZero() {
			wait = int(max(time.Until(deadline), 0).Milliseconds())
		}
		if wait == 0 && owed <= 0 && !otherEndClosed(s.read) {
			return false
		}
		if _, err := unix.Poll(watched, wait); err != nil {
			continue
		}
		if end.Revents != 0 {
			end.Fd, deadline = -1, time.Now().Add(linger)
			owed, _ = unix.IoctlGetInt(s.read, bytesWaiting)
		}
		if data.Revents == 0 && reader.Revents != 0 {
			s.cut.Store(deadline.IsZero())
			return true
		}
		if data.Revents == 0 {
			continue
		}
		n, err := syscall.Read(s.read, buffer)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if n <= 0 || !s.pass(buffer[:n]) {
			return true
		}
		owed -= n
		// Large pipes count against a limit for the whole user, so only a flood gets one.
		if n == len(buffer) && n < floodBytes {
			buffer, spare = make([]byte, floodBytes), make([]byte, floodBytes)
			enlargePipe(s.read, 4*floodBytes)
			s.aside = make(chan []byte)
			watching.Go(s.watchAside)
		}
		if spare != nil {
			buffer, spare = spare, buffer
		}
	}
}

// watchAside lets another core read one chunk while the next is passed on. It takes that only when it is done with this one.
func (s *stream) watchAside() {
	for chunk := range s.aside {
		s.show(chunk)
	}
}

// pass returns false once our reader has left, which the child should find out as it would unwrapped.
// After any other failure the child goes on: a pipe cannot tell it that a disk is full.
func (s *stream) pass(chunk []byte) bool {
	err := writeAll(s.fd, chunk)
	if err != nil {
		s.loss.CompareAndSwap(nil, &loss{cause: err, tooLate: otherEndClosed(s.read)})
	}
	s.openLine.Store(chunk[len(chunk)-1] != '\n')
	if s.aside == nil {
		s.show(chunk)
	} else {
		s.aside <- chunk
	}
	if readerLeft(err) {
		s.cut.Store(true)
		return false
	}
	return true
}

// show lets no fault of the watcher stop the output.
func (s *stream) show(chunk []byte) {
	defer func() { _ = recover() }()
	_, _ = s.watcher.Write(chunk)
}
