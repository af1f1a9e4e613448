package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"crawlwatch/ingest/internal/process"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/text"
)

const (
	pingLimit  = 5 * time.Second
	flushLimit = 2 * time.Second
)

// wrapper is one wrapped run.
type wrapper struct {
	*Reporter
	*plan
	log        *slog.Logger
	supervisor *process.Supervisor
	run        crawl.Run
	held       *exclusion
	pulse      *pulse
}

// Run wraps a scraper and returns the code to exit with. Whatever else goes wrong, the scraper runs.
// It takes over the process's signals, children and working folder, so a process calls it once.
// If an INT ended the run, it ends the process too, once the run is stored.
func (r *Reporter) Run(job Job) int {
	host, _ := os.Hostname()
	w := &wrapper{Reporter: r, plan: r.plan(job), supervisor: process.NewSupervisor()}
	w.run = crawl.Run{ID: crawl.NewID(), Source: job.Source, Status: crawl.Running, StartedAt: crawl.Now(), Excluded: job.Adhoc}
	w.run.Host, w.log = cmp.Or(host, "unknown"), r.log.With("source", job.Source, "run_id", w.run.ID)
	code := w.wrap()
	w.supervisor.DieIfInterrupted(r.Close)
	return code
}

func (w *wrapper) wrap() (exitCode int) {
	ctx, done := w.supervisor.Between(context.Background())
	held, skip := w.exclude(ctx, w.plan, &w.run)
	done()
	w.held, w.run.StartedAt = held, crawl.Now()
	if skip != "" || w.supervisor.StoppedBy != 0 {
		return w.forgo(cmp.Or(skip, "it was stopped before it began"))
	}

	started := w.run
	// deliver tries again if it is needed.
	entry, _ := onDisk(func() (*spool.Entry, error) { return spool.Create(w.setup.StateDir, w.destination(), started) })
	w.pulse = startPulse(w.Reporter, w.run, entry, w.HeartbeatFile)
	exit, seen := w.attempts()
	if exit.OpenLine && w.log.Enabled(ctx, slog.LevelInfo) {
		fmt.Fprintln(os.Stderr)
	}
	w.run.Close(exit.Code, exit.Reason, crawl.Now())
	w.run.PeakMemory = exit.PeakMemory
	if seen != nil {
		seen.FailIfEndedBadly(&w.run)
	}
	if entry != nil {
		// A kill while a large feed is read must keep the outcome, and must not pass for a checked run.
		unmeasured := w.run
		unmeasured.NoteBlind(crawl.PlaceFeed, "the wrapper was killed before it had measured the run")
		_ = doOnDisk(func() error { return entry.Update(unmeasured) })
	}
	ctx, done = w.supervisor.Between(context.Background())
	runs := w.measure(ctx, seen, exit.Problem)
	done()
	w.problems = append(w.problems, w.pulse.end())
	held.release()
	w.finish(entry, runs...)
	return exit.Code
}

// forgo records a run whose scraper was never started. Only one that made way for another is skipped.
func (w *wrapper) forgo(why string) (exitCode int) {
	w.held.release()
	w.run.Status, w.run.FinishedAt, w.run.Notes = crawl.Skipped, w.run.StartedAt, []string{why}
	if stop := w.supervisor.StoppedBy; stop != 0 {
		exitCode = process.SignalExit(stop).Code
		w.run.Close(exitCode, crawl.ReasonInterrupted, w.run.StartedAt)
	}
	w.finish(nil, w.run)
	return exitCode
}

// attempts runs the command until it succeeds or has no retries left.
func (w *wrapper) attempts() (process.Exit, *observer) {
	if err := w.enter(); err != nil {
		return process.Exit{Code: process.ExitNotExecutable, Reason: crawl.ReasonNotStarted, Problem: err}, nil
	}
	command := process.Command{Args: w.Command, Env: w.childEnvironment(w.plan, w.run.ID), Timeout: w.timeout, Started: func(int) {}}
	if file := w.held.file; file != nil {
		command.Started = file.NoteScraper
	}
	files := watchItemFiles(w.plan)
	for {
		seen, started := observe(w.plan, files, w.pulse), crawl.Now()
		command.Watch = seen.stream
		exit := w.supervisor.Run(command)
		seen.end(exit.PartlyWatched)
		last := exit.Code == 0 || exit.Reason == crawl.ReasonNotStarted || w.supervisor.StoppedBy != 0 || len(w.run.Attempts) >= w.retries
		if !last || len(w.run.Attempts) > 0 {
			w.run.Attempts = append(w.run.Attempts, crawl.Attempt{StartedAt: started, FinishedAt: crawl.Now(), ExitCode: exit.Code, Reason: exit.Reason})
		}
		if last {
			return exit, seen
		}
		wait := w.source.RetryWait(len(w.run.Attempts) - 1)
		w.log.Warn("attempt failed", "attempt", len(w.run.Attempts), "exit_code", exit.Code, "retry_in", text.Span(wait))
		if !w.pause(wait) {
			return exit, seen
		}
		seen.release()
	}
}

// pause reports false if the wrapper was told to stop.
func (w *wrapper) pause(wait time.Duration) bool {
	ctx, done := w.supervisor.Between(context.Background())
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	done()
	return w.supervisor.StoppedBy == 0
}

// finish stores the runs and says how it went, with at most one warning.
func (w *wrapper) finish(entry *spool.Entry, runs ...crawl.Run) {
	ctx, run := context.Background(), runs[0]
	var pingErr error
	var pinging sync.WaitGroup
	if run.Status == crawl.OK && w.HeartbeatURL != "" && !run.Excluded {
		pinging.Go(func() {
			pingErr = bounded.Do(ctx, pingLimit, func(ctx context.Context) error { return outbound.Ping(ctx, "", w.HeartbeatURL, nil) })
		})
	}
	err := bounded.Do(ctx, storeLimit+config.DiskLimit, func(ctx context.Context) error { return w.deliver(ctx, entry, runs...) })
	if err == nil {
		// What does not get done in this time is left for the next run or pass.
		setAside, _ := bounded.Get(ctx, flushLimit, func(ctx context.Context) ([]error, error) {
			if w.pulse != nil {
				_ = w.pulse.sendBeats(ctx, false)
			}
			return w.Flush(ctx).Damaged, nil
		})
		if w.server != "" { // no checker sees this host's spool
			w.problems = append(w.problems, setAside...)
		}
	}
	if pinging.Wait(); pingErr != nil {
		pingErr = fmt.Errorf("heartbeat URL: %w", pingErr)
	}
	if w.setup.Database != "" || w.server != "" {
		w.problems = append(w.problems, w.setup.Err) // otherwise it is the reason in err
	}
	if all := errors.Join(err, w.held.problems, pingErr, errors.Join(w.problems...)); all != nil {
		w.log.Warn("monitoring was incomplete", "error", all)
	}
	if run.Status == crawl.OK && run.Items == nil && len(run.Blind) == 0 && w.firstTimeUncounted() {
		w.log.Info("no item count was found; name the scraper's output with --feed PATH or its log with --log-file PATH, or have it print event=stats with items=N")
	}
	w.logSummary(run)
}

func (w *wrapper) firstTimeUncounted() bool {
	marker := filepath.Join(w.setup.StateDir, "hints", fileNameOf(w.Source)+".items")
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
	attributes := []any{"status", string(run.Status), "duration", took.Round(time.Millisecond), "items", count(run.Items), "errors", count(run.Errors)}
	if run.Dropped != nil && *run.Dropped > 0 {
		attributes = append(attributes, "dropped", *run.Dropped)
	}
	if run.Reason != "" {
		attributes = append(attributes, "reason", string(run.Reason))
	}
	if len(run.Notes) > 0 {
		attributes = append(attributes, "note", strings.Join(run.Notes, "; "))
	}
	w.log.Info("run finished", attributes...)
}
