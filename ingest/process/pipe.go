package process

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipe is a blocking pipe that no child inherits by accident.
type pipe struct{ read, write int }

func newPipe() (pipe, error) {
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := syscall.Pipe(ends[:]); err != nil {
		return pipe{read: -1, write: -1}, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return pipe{read: ends[0], write: ends[1]}, nil
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		_ = syscall.Close(fd) // closing a pipe loses nothing
	}
}

// otherEndClosed reports whether a pipe has no writer left or, given its write end, no reader.
func otherEndClosed(fd int) bool {
	state := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(state, 0) // after a failure it counts as open
	return state[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0
}

func hasMode(file *os.File, mode fs.FileMode) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&mode != 0
}

// writeAll waits for a slow reader even if another process has made the descriptor non-blocking.
func writeAll(fd int, chunk []byte) error {
	for len(chunk) > 0 {
		n, err := syscall.Write(fd, chunk)
		switch {
		case err == nil:
			chunk = chunk[n:]
		case errors.Is(err, syscall.EAGAIN):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, -1) // the next write shows any failure
		case !errors.Is(err, syscall.EINTR):
			return err
		}
	}
	return nil
}

// readerLeft reports whether a write failed because no one reads any more.
func readerLeft(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}
