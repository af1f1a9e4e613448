package wrapper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/internal/bounded"
)

// logLimit is how long the rest of a log file may take to read.
const logLimit = time.Minute

// errNothingLogged is no fault: a quiet log level writes nothing in a good run.
var errNothingLogged = errors.New("this run wrote nothing")

// logFollower copies what a run adds to a log file, as it is written, so that it counts as progress.
type logFollower struct {
	path   string
	before *feed.Snapshot
	to     io.Writer
	file   *os.File              // nil until the run has written to it
	latest atomic.Pointer[error] // of the latest try
	stop   chan struct{}
	done   chan error
}

func followLog(paths []string, to io.Writer) *logFollower {
	f := &logFollower{before: snapshot(paths...), to: to, stop: make(chan struct{}), done: make(chan error, 1)}
	f.path = f.before.Path()
	go func() {
		tick := time.Tick(watchInterval)
		for {
			select {
			case <-tick:
				f.latest.Store(new(f.catchUp())) // it may not exist yet; only the last try is reported
			case <-f.stop:
				f.latest.Store(new(f.catchUp()))
				f.done <- *f.latest.Load()
				return
			}
		}
	}()
	return f
}

func (f *logFollower) catchUp() (err error) {
	if f.file == nil {
		parts, err := f.before.Written()
		if err != nil {
			return err
		}
		if len(parts) == 0 {
			return fmt.Errorf("%w to %s", errNothingLogged, f.path)
		}
		f.path = parts[0].Path
		return f.copyFrom(parts[0].Offset)
	}
	_, err = io.Copy(f.to, f.file)
	if err != nil {
		return err
	}
	position, _ := f.file.Seek(0, io.SeekCurrent)
	followed, _ := f.file.Stat()
	current, err := os.Stat(f.path)
	if err == nil && (!os.SameFile(current, followed) || current.Size() < position) {
		return errors.Join(f.file.Close(), f.copyFrom(0)) // rotated or truncated
	}
	return nil
}

func (f *logFollower) copyFrom(offset int64) (err error) {
	f.file, err = os.Open(f.path)
	if err != nil {
		return err
	}
	_, err = f.file.Seek(offset, io.SeekStart)
	if err == nil {
		_, err = io.Copy(f.to, f.file)
	}
	return err
}

// failure says why the log cannot be read at present.
func (f *logFollower) failure() error {
	latest := f.latest.Load()
	if latest == nil || errors.Is(*latest, errNothingLogged) {
		return nil
	}
	return *latest
}

func (f *logFollower) end() error {
	close(f.stop)
	return bounded.Do(context.Background(), logLimit, func(context.Context) error {
		err := <-f.done
		f.before.Close()
		if f.file != nil {
			err = errors.Join(err, f.file.Close())
		}
		return err
	})
}
