package wrapper

import (
	"context"
	"errors"
	"io"
	"sync"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/config"
)

var errPartlySeen = errors.New("whatever reads the scraper's output had left, so the rest of its items were not seen")

// printedFeed keeps a copy of each attempt's standard output. A disk that fails or hangs costs only that copy.
type printedFeed struct {
	mutex    sync.Mutex
	attempts []*feed.Capture
	err      error
}

// nextAttempt returns the writer for one attempt.
func (p *printedFeed) nextAttempt() io.Writer {
	capture, err := onDisk(feed.NewCapture)
	if err != nil {
		p.fail(err)
		return io.Discard
	}
	p.attempts = append(p.attempts, capture)
	return attemptCopy{feed: p, capture: capture}
}

type attemptCopy struct {
	feed    *printedFeed
	capture *feed.Capture
}

func (a attemptCopy) Write(chunk []byte) (int, error) {
	if a.feed.failure() == nil {
		a.feed.fail(doOnDisk(func() error {
			_, err := a.capture.Write(chunk)
			return err
		}))
	}
	return len(chunk), nil
}

// fail keeps the first error.
func (p *printedFeed) fail(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.err == nil {
		p.err = err
	}
}

func (p *printedFeed) failure() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.err
}

func (p *printedFeed) read(ctx context.Context, source *config.Source) measure.Place {
	err := p.failure()
	if err != nil {
		return measure.Place{Err: err}
	}
	return measure.Printed(ctx, source, printedName, p.attempts...)
}
