package wrapper

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/process"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// mostWaiting is how many slices may wait to be measured. Beyond that, the present one goes on to a later boundary.
const mostWaiting = 4

// slicer stores each stretch of a worker's life as a run. Nothing that it does holds up the worker.
type slicer struct {
	job *wrapper
	// model is what every slice begins as.
	model   crawl.Run
	current atomic.Pointer[wrapper]
	seen    *observer // nil until the worker is started
	items   *slicedFeed
	stats   logs.Meter

	mutex    sync.Mutex
	attempts []crawl.Attempt // that have failed in this slice
	down     *process.Exit   // while it waits for a retry

	// ending ends with the worker, and hurried with a signal that comes after that.
	ending, hurried  context.Context
	end              func()
	hurry            context.CancelCauseFunc
	waiting          chan *slice
	cutting, storing sync.WaitGroup
	number           int
	isWarned         atomic.Bool
}

// slice is one that has ended, with what was written in it.
type slice struct {
	*wrapper
	number int
	last   bool
	// finished says that the worker ended of its own accord, and so has left no item half written.
	finished bool
	evidence measure.Evidence
	written  feed.Stretch
}

// wrapSlices is wrap for a worker that never ends.
func (w *wrapper) wrapSlices() (exitCode int) {
	s := &slicer{job: w, model: w.run, waiting: make(chan *slice, mostWaiting)}
	s.ending, s.end = context.WithCancel(context.Background())
	s.hurried, s.hurry = context.WithCancelCause(context.Background())
	s.open(w.run.StartedAt)
	w.pulse = s.current.Load().pulse // the pulses share any request to stop
	s.storing.Go(s.measureAll)
	go w.Measuring(s.ending, w.Source)
	deployed := false
	exit := w.attempts(func(command process.Command) process.Exit {
		exit := s.attempt(command)
		deployed = w.wasDeployed(exit)
		return exit
	})
	w.endLine(exit)

	ctx, done := w.supervisor.Between(context.Background())
	defer done()
	defer context.AfterFunc(ctx, func() { s.hurry(context.Cause(ctx)) })()
	s.end()
	s.cutting.Wait()
	s.waiting <- s.cutLast(exit, deployed)
	close(s.waiting)
	s.storing.Wait()
	return exit.Code
}

// wasDeployed reports whether a TERM or an INT for the wrapper is what ended the worker.
func (w *wrapper) wasDeployed(exit process.Exit) bool {
	const longestShutdown = 15 * time.Minute // a worker may also ignore the signal, and crash much later
	asked := w.supervisor.StoppedBy
	if asked != syscall.SIGTERM && asked != syscall.SIGINT {
		return false
	}
	switch exit.Reason {
	case crawl.ReasonInterrupted:
		return true
	case crawl.ReasonSignal:
		return exit.Code == process.SignalExit(syscall.SIGTERM).Code || exit.Code == process.SignalExit(syscall.SIGINT).Code
	case crawl.ReasonExit:
		return time.Since(w.supervisor.StoppedAt) < longestShutdown && exit.Code != process.SignalExit(syscall.SIGKILL).Code
	default:
		return false
	}
}

func (s *slicer) attempt(command process.Command) process.Exit {
	if s.seen == nil {
		s.items = followItems(s.ending, s.job.plan)
		s.seen = observe(s.job.plan, &itemFiles{}, s)
		s.current.Load().pulse.reader.Store(s.seen.reader)
		s.cutting.Go(s.cutAtBoundaries)
	} else {
		s.seen.reader.Restart()
	}
	s.noteDown(nil, time.Time{})
	started, earlier := crawl.Now(), len(s.seen.streams)
	command.Watch, command.WatchItems = s.seen.stream, s.items.watcher(s.seen.reader)
	exit := s.job.supervisor.Run(command)
	for _, stream := range s.seen.streams[earlier:] {
		stream.Close()
	}
	if exit.Code != 0 && s.job.retries > 0 {
		s.noteDown(&exit, started)
	}
	return exit
}

func (s *slicer) notePhase(phase, detail string) { s.current.Load().pulse.notePhase(phase, detail) }

func (s *slicer) noteDown(exit *process.Exit, started time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.down = exit
	if exit != nil {
		s.attempts = append(s.attempts, crawl.Attempt{StartedAt: started, FinishedAt: crawl.Now(), ExitCode: exit.Code, Reason: exit.Reason})
	}
}

func (s *slicer) open(at time.Time) {
	length := s.job.slice
	next := &wrapper{Reporter: s.job.Reporter, plan: new(*s.job.plan), held: s.job.held, run: s.model}
	next.problems = slices.Clone(next.problems)
	next.run.ID, next.run.StartedAt = crawl.SliceID(s.model.ID, at, length), at
	if s.model.Batch != "" { // or the worker's whole life would be one batch
		suffix := crawl.SliceID("", at, length)
		next.run.Batch = text.Clip(s.model.Batch, crawl.MaxNameBytes-len(suffix)) + suffix
	}
	next.log = next.Log.With("source", next.Source, "run_id", next.run.ID)
	if before := s.current.Load(); before == nil {
		next.begin(nil)
	} else {
		next.begin(before.pulse)
	}
	s.current.Store(next)
}

func (s *slicer) cutAtBoundaries() {
	length := s.job.slice
	for due := crawl.SliceStart(s.model.StartedAt, length).Add(length); ; {
		// A timer does not see the clock being set, or the machine asleep.
		if !bounded.Wait(s.ending, min(time.Until(due), time.Second)) {
			return
		}
		at := crawl.SliceStart(crawl.Now(), length)
		if at.Before(due) {
			continue
		}
		due = at.Add(length)
		if len(s.waiting) < mostWaiting {
			s.waiting <- s.cut(at)
		}
	}
}

func (s *slicer) cut(at time.Time) *slice {
	ended := s.take(false)
	s.open(at) // first, so that the spool is never without a running slice
	ended.run.Status, ended.run.FinishedAt = crawl.OK, at
	s.mutex.Lock()
	if s.down != nil {
		ended.run.Close(s.down.Code, s.down.Reason, at)
	}
	ended.run.Attempts, s.attempts = s.attempts, nil
	s.mutex.Unlock()
	ended.evidence.Log.FailIfEndedBadly(&ended.run)
	ended.keepOutcome()
	return ended
}

func (s *slicer) cutLast(exit process.Exit, deployed bool) *slice {
	now := crawl.Now()
	if s.seen != nil {
		s.seen.endStreams()
	}
	last := s.take(true)
	run, log := &last.run, &last.evidence.Log
	if exit.PartlyWatched && s.seen != nil {
		log.Unended, log.Unread = "", partlySeen
		if s.items.name == printedName {
			last.written.Fail(errPartlySeen)
		}
	}
	if deployed {
		exit.Reason, log.Unended = "", ""
		if log.Failure == crawl.ReasonInterrupted {
			log.Failure = ""
		}
		run.Notes = append(run.Notes, "a signal to crawl-ingest ended the worker")
	} else {
		run.Attempts = s.attempts
	}
	run.Close(exit.Code, exit.Reason, now)
	log.FailIfEndedBadly(run)
	if run.Status == crawl.Failed { // it is the peak of the worker's whole life, and of use only as a cause
		run.PeakMemory, run.MemoryUnder = exit.PeakMemory, exit.MemoryUnder
	}
	last.finished = run.Status == crawl.OK && !deployed
	last.pulse.describe(run, crawl.Figures{})
	last.noteProblem(exit.Problem)
	last.keepOutcome()
	return last
}

// measureAll measures the slices in order. They are stored side by side, so that a dead database makes no queue.
func (s *slicer) measureAll() {
	var delivering sync.WaitGroup
	for ended := range s.waiting {
		runs := s.measure(ended)
		ended.problems = append(ended.problems, ended.pulse.end())
		if ended.last {
			ended.held.release()
			ended.finish(runs...)
			continue
		}
		delivering.Go(func() {
			problem := ended.deliver(runs...)
			if wasWarned := s.isWarned.Swap(problem != nil); problem != nil && !wasWarned {
				ended.log.Warn("monitoring was incomplete", "error", problem)
			}
		})
	}
	delivering.Wait()
}

// envSlice tells crawl-ingest beat, inside a run, how long its slices are.
const envSlice = "CRAWLWATCH_SLICE"

// currentRun is the id of the slice that a worker is in. For any other run it is the id that is given.
func currentRun(id string, at time.Time) string {
	length, err := time.ParseDuration(os.Getenv(envSlice))
	if err != nil || length < crawl.MinSlice {
		return id
	}
	return crawl.SliceID(id, at, length)
}
