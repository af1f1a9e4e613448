package wrapper

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
)

const (
	// A feed is looked at this often, unless that would take more than a twentieth of the time.
	pollInterval, pollShare = 100 * time.Millisecond, 20
	// cutLimit is how long the end of a slice's feed may take to copy.
	cutLimit    = 30 * time.Second
	printedName = "on standard output"
)

// slicedFeed gives each slice the items that were written in it.
type slicedFeed struct {
	name     string // empty if no feed is named, and only Crawlee's default storage is watched
	recorder *feed.Recorder
	tail     *feed.Tail // nil if the items are printed
	// broken says why nothing more is recorded.
	broken atomic.Pointer[error]

	reading  sync.Mutex // a reading that was given up on may still go on
	splitter feed.Splitter
}

func followItems(ctx context.Context, p *plan) *slicedFeed {
	if slices.Equal(p.feeds, []string{config.PrintedFeed}) {
		return &slicedFeed{name: printedName, recorder: &feed.Recorder{}}
	}
	f, paths := &slicedFeed{}, p.feeds
	if paths == nil {
		paths = []string{filepath.Join(crawleeStorage(), "datasets", "default")}
	} else {
		f.name = paths[0]
	}
	tail, err := onDisk(func() (*feed.Tail, error) { return feed.Follow(paths...), nil })
	if err != nil {
		f.broken.Store(&err)
		return f
	}
	f.tail, f.recorder = tail, &tail.Recorder
	go func() {
		for pause := pollInterval; bounded.Wait(ctx, pause); {
			began := time.Now()
			// It has no limit to speak of, but a fault in it must not end the wrapper. The poll at a cut reports it.
			_ = bounded.Do(ctx, measure.FeedLimit, func(context.Context) error { return tail.Poll() })
			pause = max(pollInterval, pollShare*time.Since(began))
		}
	}()
	return f
}

func crawleeStorage() string { return cmp.Or(os.Getenv("CRAWLEE_STORAGE_DIR"), "storage") }

// watcher is that of one attempt's standard output, or nil if that holds no items.
func (f *slicedFeed) watcher(reader *logs.Reader) io.Writer {
	if f.name != printedName {
		return nil
	}
	return io.MultiWriter(reader.Progress(), slicedCopy{feed: f, to: f.recorder.Printed(printedName)})
}

// slicedCopy gives up for good on a disk that hangs, which would otherwise hold up the worker in every slice.
type slicedCopy struct {
	feed *slicedFeed
	to   io.Writer
}

func (c slicedCopy) Write(chunk []byte) (int, error) {
	if c.feed.broken.Load() == nil {
		err := doOnDisk(func() error { _, err := c.to.Write(chunk); return err })
		if err != nil {
			c.feed.broken.Store(&err)
		}
	}
	return len(chunk), nil
}

func (f *slicedFeed) cut() feed.Stretch {
	var stretch feed.Stretch
	if broken := f.broken.Load(); broken != nil {
		stretch.Fail(*broken)
		return stretch
	}
	stretch, err := bounded.Get(context.Background(), cutLimit, func(ctx context.Context) (stretch feed.Stretch, err error) {
		if f.tail != nil {
			err = f.tail.Poll()
		}
		if ctx.Err() == nil { // otherwise it is left for the next slice
			stretch = f.recorder.Cut()
		}
		return stretch, err
	})
	stretch.Fail(err)
	return stretch
}

func (f *slicedFeed) read(ctx context.Context, source *config.Source, stretch feed.Stretch, finished bool) (place measure.Place) {
	f.reading.Lock()
	defer f.reading.Unlock()
	defer f.splitter.Release()
	parts, err := f.splitter.Parts(stretch, finished)
	switch {
	case len(parts) == 0 && f.name == "":
	case err != nil:
		place.Err = err
	case len(parts) > 0:
		place = measure.Feed(ctx, source, parts...)
	default:
		// The log is no rival here: what it tells of may still be in the worker's buffer.
		place = measure.Place{Reading: measure.NoItems("feed " + f.name), Notes: measure.NothingWritten(f.name).Notes}
	}
	place.Notes = append(place.Notes, stretch.Notes...)
	return place
}
