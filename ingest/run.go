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
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/spool"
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
func (r *Reporter) Run(job Job) int {
	host, _ := os.Hostname()
	w := &wrapper{Reporter: r, plan: r.plan(job), supervisor: process.NewSupervisor()}
	w.run = crawl.Run{ID: crawl.NewID(), Source: job.Source, Status: crawl.Running, StartedAt: crawl.Now(), Excluded: job.Adhoc}
	w.run.Host, w.log = cmp.Or(host, "unknown"), r.log.With("source", job.Source, "run_id", w.run.ID)

	ctx, done := w.supervisor.Between(context.Background())
	held, skip := r.exclude(ctx, w.plan, &w.run)
	done()
	w.held, w.run.StartedAt = held, crawl.Now()
	if stop := w.supervisor.StoppedBy; skip != "" || stop != 0 {
		held.release()
		w.run.Status, w.run.FinishedAt, w.run.Notes = crawl.Skipped, w.run.StartedAt, []string{cmp.Or(skip, "it was stopped before it began")}
		w.finish(nil, w.run)
		if stop != 0 {
			return process.SignalExit(stop).Code
		}
		return 0
	}

	entry, _ := spool.Create(r.setup.StateDir, r.destination(), w.run) // deliver tries again if it is needed
	w.pulse = startPulse(r, w.run, entry, w.HeartbeatFile)
	exit, seen := w.attempts()
	if exit.OpenLine && w.log.Enabled(ctx, slog.LevelInfo) {
		fmt.Fprintln(os.Stderr)
	}
	w.run.Close(exit.Code, exit.Reason, crawl.Now())
	w.run.PeakMemory = exit.PeakMemory
	if entry != nil {
		_ = entry.Update(w.run) // so that a kill while a large feed is read keeps the outcome
	}
	ctx, done = w.supervisor.Between(context.Background())
	runs := w.measure(ctx, seen, exit.Problem)
	done()
	w.problems = append(w.problems, w.pulse.end())
	held.release()
	w.finish(entry, runs...)
	return exit.Code
}

// attempts runs the command until it succeeds or has no retries left.
func (w *wrapper) attempts() (process.Exit, *observer) {
	if err := w.enter(); err != nil {
		return process.Exit{Code: process.ExitNotExecutable, Reason: crawl.ReasonNotStarted, Problem: err}, nil
	}
	command := process.Command{Args: w.Command, Env: w.childEnvironment(w.plan, w.run.ID), Timeout: w.timeout, Started: func(int) {}}
	if file := w.held.file; file != nil {
		command.Inherit, command.Started = file.File, file.NoteScraper
	}
	for {
		seen, started := observe(w.plan, w.pulse), crawl.Now()
		command.Watch = seen.stream
		exit := w.supervisor.Run(command)
		seen.end()
		if exit.Reason == "" && seen.Interrupted {
			exit.Reason = crawl.ReasonInterrupted
		}
		last := exit.Code == 0 || seen.Skipped || exit.Reason == crawl.ReasonNotStarted || w.supervisor.StoppedBy != 0 || len(w.run.Attempts) >= w.retries
		if !last || len(w.run.Attempts) > 0 {
			w.run.Attempts = append(w.run.Attempts, crawl.Attempt{StartedAt: started, FinishedAt: crawl.Now(), ExitCode: exit.Code, Reason: exit.Reason})
		}
		if last {
			return exit, seen
		}
		wait := w.source.RetryWait(len(w.run.Attempts) - 1)
		w.log.Warn("attempt failed", "attempt", len(w.run.Attempts), "exit_code", exit.Code, "retry_in", crawl.Span(wait))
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
	err := w.deliver(ctx, entry, runs...)
	if err == nil {
		// What does not get done in this time is left for the next run or pass.
		_ = bounded.Do(ctx, flushLimit, func(ctx context.Context) error {
			if w.pulse != nil {
				_ = w.pulse.sendBeats(ctx, false)
			}
			w.Flush(ctx)
			return nil
		})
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
	if run.Status == crawl.OK && run.Items == nil && w.firstTimeUncounted() {
		w.log.Info("no item count was found; name the scraper's output with --feed PATH, or have it print event=stats with items=N")
	}
	w.logSummary(run)
}

func (w *wrapper) firstTimeUncounted() bool {
	marker := filepath.Join(w.setup.StateDir, "hints", fileNameOf(w.Source)+".items")
	_, err := os.Stat(marker)
	if err != nil && os.MkdirAll(filepath.Dir(marker), 0o770) == nil {
		_ = os.WriteFile(marker, nil, 0o660) // without it the hint is merely repeated
	}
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
	if run.Reason != "" {
		attributes = append(attributes, "reason", string(run.Reason))
	}
	if len(run.Notes) > 0 {
		attributes = append(attributes, "note", strings.Join(run.Notes, "; "))
	}
	w.log.Info("run finished", attributes...)
}
