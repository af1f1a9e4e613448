// Package wrapper is one wrapped run: it takes the locks, runs the scraper, measures what that left, and reports it.
package wrapper

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"crawlwatch/ingest/process"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/text"
)

// wrapper is one wrapped run.
type wrapper struct {
	*reporter.Reporter
	*plan
	log        *slog.Logger
	supervisor *process.Supervisor
	run        crawl.Run
	held       *exclusion
	entry      *spool.Entry
	pulse      *pulse
}

// gcPercent puts the first collection off to 8 MB, which a short run does not reach. It would be a tenth of that run's work.
const gcPercent = 200

// Run wraps a scraper and returns the code to exit with. Whatever else goes wrong, the scraper runs.
// It takes over the process's signals, children and working folder, so a process calls it once.
// If an INT ended the run, it ends the process too, once the run is stored.
func Run(r *reporter.Reporter, job Job) int {
	debug.SetGCPercent(gcPercent)
	host, _ := os.Hostname()
	w := &wrapper{Reporter: r, plan: planOf(r, job), supervisor: process.NewSupervisor()}
	w.run = crawl.Run{ID: crawl.NewID(), Source: job.Source, Status: crawl.Running, StartedAt: crawl.Now(), Excluded: job.Adhoc}
	w.run.Host = cmp.Or(host, "unknown")
	secret.RegisterArguments(w.Command)
	w.run.Batch, w.run.Work, w.run.Slice = job.Batch, w.work(), w.slice.Seconds()
	w.log = r.Log.With("source", job.Source, "run_id", w.run.ID)
	code := w.wrap()
	w.supervisor.DieIfInterrupted(r.Close)
	return code
}

func (w *wrapper) wrap() (exitCode int) {
	ctx, done := w.supervisor.Between(context.Background())
	held, skip := exclude(ctx, w.Reporter, w.plan, &w.run)
	done()
	w.held, w.run.StartedAt = held, crawl.Now()
	if skip != "" || w.supervisor.StoppedBy != 0 {
		return w.forgo(cmp.Or(skip, "it was stopped before it began"))
	}

	if w.slice > 0 {
		return w.wrapSlices()
	}

	w.begin(nil)
	measuring := make(chan *config.Source, 1)
	go func() { measuring <- w.Measuring(context.Background(), w.Source) }() // a server's answer must not keep the scraper waiting
	exit, seen := w.observedAttempts()
	w.endLine(exit)
	w.run.Close(exit.Code, exit.Reason, crawl.Now())
	w.run.PeakMemory, w.run.MemoryUnder = exit.PeakMemory, exit.MemoryUnder
	if seen != nil {
		seen.FailIfEndedBadly(&w.run)
		w.pulse.describe(&w.run, seen.Logged())
	}
	w.keepOutcome()
	ctx, done = w.supervisor.Between(context.Background())
	select {
	case <-measuring:
		w.source = w.Measuring(ctx, w.Source) // a server that was away at the start may be back
	default:
		w.source = <-measuring
	}
	runs := w.measure(ctx, seen, exit.Problem)
	done()
	w.problems = append(w.problems, w.pulse.end())
	held.release()
	w.finish(runs...)
	return exit.Code
}

// begin puts the run in the spool and starts its pulse, which takes over from that of any slice before it.
func (w *wrapper) begin(before *pulse) {
	started := w.Keep(w.run)
	// Deliver tries again if it is needed.
	w.entry, _ = onDisk(func() (*spool.Entry, error) {
		entry, _ := w.Spool(started)
		return entry, nil
	})
	w.pulse = startPulse(w.Reporter, w.run, w.entry, w.HeartbeatFile, before)
}

// endLine keeps our own lines off the scraper's last one.
func (w *wrapper) endLine(exit process.Exit) {
	if exit.OpenLine && w.log.Enabled(context.Background(), slog.LevelInfo) {
		fmt.Fprintln(os.Stderr)
	}
}

// keepOutcome is for a kill while a large feed is read, which must keep the outcome and must not pass for a checked run.
func (w *wrapper) keepOutcome() {
	if w.entry == nil {
		return
	}
	unmeasured := w.run
	unmeasured.NoteBlind(crawl.PlaceFeed, "the wrapper was killed before it had measured the run")
	_ = doOnDisk(func() error { return reporter.Respool(w.entry, w.Keep(unmeasured)) })
}

// forgo records a run whose scraper was never started. Only one that made way for another is skipped.
func (w *wrapper) forgo(why string) (exitCode int) {
	w.held.release()
	w.run.Status, w.run.FinishedAt, w.run.Notes = crawl.Skipped, w.run.StartedAt, []string{why}
	if w.supervisor.StoppedBy != 0 {
		exitCode = process.SignalExit(w.supervisor.StoppedBy).Code
		w.run.Close(exitCode, crawl.ReasonInterrupted, w.run.StartedAt)
	}
	w.Measuring(context.Background(), w.Source)
	w.finish(w.run)
	return exitCode
}

// observedAttempts also returns what was seen of the last attempt, if one was made.
func (w *wrapper) observedAttempts() (exit process.Exit, seen *observer) {
	var files *itemFiles
	exit = w.attempts(func(command process.Command) process.Exit {
		if seen == nil {
			files = watchItemFiles(w.plan)
		} else {
			seen.release()
		}
		seen = observe(w.plan, files, w.pulse)
		w.pulse.reader.Store(seen.reader)
		command.Watch, command.WatchItems = seen.stream, seen.items()
		exit := w.supervisor.Run(command)
		seen.end(exit.PartlyWatched)
		return exit
	})
	return exit, seen
}

// attempts tries the command until it succeeds or has no retries left.
func (w *wrapper) attempts(try func(process.Command) process.Exit) process.Exit {
	if err := w.enter(); err != nil {
		return process.Exit{Code: process.ExitNotExecutable, Reason: crawl.ReasonNotStarted, Problem: err}
	}
	command := process.Command{
		Args: w.Command, Env: childEnvironment(w.Reporter, w.plan, w.run.ID),
		Timeout: w.timeout, Started: w.held.noteScraper, Stop: w.pulse.request.asked,
	}
	for {
		started := crawl.Now()
		exit := try(command)
		pointless := exit.Reason == crawl.ReasonNotStarted || exit.Reason == crawl.ReasonStopped || w.supervisor.StoppedBy != 0
		last := exit.Code == 0 || pointless || len(w.run.Attempts) >= w.retries
		if !last || len(w.run.Attempts) > 0 {
			attempt := crawl.Attempt{StartedAt: started, FinishedAt: crawl.Now(), ExitCode: exit.Code, Reason: exit.Reason}
			w.run.Attempts = append(w.run.Attempts, attempt)
		}
		if last {
			return exit
		}
		wait := w.source.RetryWait(len(w.run.Attempts) - 1)
		w.log.Warn("attempt failed", "attempt", len(w.run.Attempts), "exit_code", exit.Code, "retry_in", text.Span(wait))
		stopAsked := w.pause(wait)
		if stopAsked {
			exit.Reason = crawl.ReasonStopped
		}
		if stopAsked || w.supervisor.StoppedBy != 0 {
			return exit
		}
	}
}

// pause ends early on a signal to stop, or if the checker asks for a stop. It reports the latter.
func (w *wrapper) pause(wait time.Duration) (stopAsked bool) {
	ctx, done := w.supervisor.Between(context.Background())
	defer done()
	select {
	case <-w.pulse.request.asked:
		return true
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return false
}
