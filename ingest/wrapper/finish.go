package wrapper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

const (
	pingLimit  = 5 * time.Second
	flushLimit = 2 * time.Second
)

// finish stores the runs and says how it went, with at most one warning.
func (w *wrapper) finish(runs ...crawl.Run) {
	if problems := w.deliver(runs...); problems != nil {
		w.log.Warn("monitoring was incomplete", "error", problems)
	}
	run := runs[0]
	if run.Status == crawl.OK && run.Items == nil && run.Slice == 0 && len(run.Blind) == 0 && w.firstTimeUncounted() {
		w.log.Info("no item count was found; name the scraper's output with --feed PATH or its log with --log-file PATH, " +
			"or have it print event=stats with items=N")
	}
	w.logSummary(run)
}

// deliver stores the runs, and returns all that has gone wrong in monitoring them.
func (w *wrapper) deliver(runs ...crawl.Run) error {
	ctx, run := context.Background(), runs[0]
	var pingErr error
	var pinging sync.WaitGroup
	if run.Status == crawl.OK && w.HeartbeatURL != "" && !run.Excluded {
		pinging.Go(func() {
			pingErr = bounded.Do(ctx, pingLimit, func(ctx context.Context) error {
				return outbound.Ping(ctx, "", w.HeartbeatURL, nil)
			})
		})
	}
	err := bounded.Do(ctx, reporter.StoreLimit+config.DiskLimit, func(ctx context.Context) error {
		return w.Deliver(ctx, w.entry, w.Keep(runs...))
	})
	if err == nil {
		// What does not get done in this time is left for the next run or pass.
		setAside, _ := bounded.Get(ctx, flushLimit, func(ctx context.Context) ([]error, error) {
			if w.pulse != nil {
				_ = w.pulse.sendBeats(ctx, w.slice > 0) // a request to stop a slice holds for the next one
			}
			return w.Flush(ctx).Damaged, nil
		})
		if w.Server != "" { // no checker sees this host's spool
			w.problems = append(w.problems, setAside...)
		}
	}
	pinging.Wait()
	if pingErr != nil {
		pingErr = fmt.Errorf("heartbeat URL: %w", pingErr)
	}
	if w.Setup.Database != "" || w.Server != "" {
		w.problems = append(w.problems, w.Setup.Err) // otherwise it is the reason in err
	}
	return errors.Join(err, w.held.problems, pingErr, errors.Join(w.problems...))
}

func (w *wrapper) firstTimeUncounted() bool {
	marker := filepath.Join(w.Setup.StateDir, "hints", fileNameOf(w.Source)+".items")
	err := doOnDisk(func() error {
		_, err := os.Stat(marker)
		if err != nil && os.MkdirAll(filepath.Dir(marker), 0o770) == nil {
			_ = os.WriteFile(marker, nil, 0o660) // without it the hint is merely repeated
		}
		return err
	})
	return err != nil
}

func (w *wrapper) logSummary(run crawl.Run) {
	count := func(n *int64) any {
		if n == nil {
			return "unknown"
		}
		return *n
	}
	took, _ := run.Duration()
	attributes := []any{"status", string(run.Status), "duration", took.Round(time.Millisecond),
		"items", count(run.Items), "errors", count(run.Errors)}
	if run.Dropped != nil && *run.Dropped > 0 {
		attributes = append(attributes, "dropped", *run.Dropped)
	}
	if run.Reason != "" {
		attributes = append(attributes, "reason", string(run.Reason))
	}
	if len(run.Notes) > 0 {
		attributes = append(attributes, "note", text.Clip(secret.Scrub(strings.Join(run.Notes, "; ")), secret.MaxUnscrubbedBytes))
	}
	w.log.Info("run finished", attributes...)
}
