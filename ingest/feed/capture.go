package feed

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"crawlwatch/internal/text"
)

const maxCaptureBytes = 16 << 30

// Capture keeps output that is in no file, in a nameless temporary one, since a format may need to read it twice.
type Capture struct {
	file *os.File
	room int64

	mutex sync.Mutex
	size  int64
	err   error
}

// NewCapture takes at most half of the free space, so that the scraper is never left without.
func NewCapture() (*Capture, error) {
	file, err := os.CreateTemp("", "crawlwatch-feed-")
	if err != nil {
		return nil, fmt.Errorf("its temporary copy: %w", err)
	}
	var disk unix.Statfs_t
	err = errors.Join(os.Remove(file.Name()), unix.Statfs(os.TempDir(), &disk))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	free := int64(disk.Bavail) * int64(disk.Bsize) //nolint:unconvert // narrower on some systems
	return &Capture{file: file, room: min(free/2, maxCaptureBytes)}, nil
}

// CaptureAll captures a stream to its end.
func CaptureAll(stream io.Reader) (*Capture, error) {
	c, err := NewCapture()
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(c, stream)
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Write fails for good at its first error, and frees the space.
func (c *Capture) Write(chunk []byte) (n int, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case c.err != nil:
		return 0, c.err
	case c.size+int64(len(chunk)) > c.room:
		err = fmt.Errorf("it is larger than the limit of %s; TMPDIR says where it goes", text.Bytes(c.room))
	default:
		n, err = c.file.Write(chunk)
		c.size += int64(n)
	}
	if err != nil {
		c.err = fmt.Errorf("its temporary copy: %w", cmp.Or(errors.Unwrap(err), err))
		c.Close()
	}
	return n, c.err
}

// Content is what has been written, unless some of it was lost.
func (c *Capture) Content() (*io.SectionReader, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return io.NewSectionReader(c.file, 0, c.size), c.err
}

// Close frees the space.
func (c *Capture) Close() { _ = c.file.Close() } // nothing in it is needed any more
