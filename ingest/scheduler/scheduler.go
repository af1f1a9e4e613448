// Package scheduler starts sources at their slots, in one process.
package scheduler

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

const (
	tick = 500 * time.Millisecond
	// databaseLimit is how long the database may hold up a start. After it the run goes ahead.
	databaseLimit = 5 * time.Second
)

// Scheduler runs each job as its own crawl-ingest run, so that one cannot harm another.
type Scheduler struct {
	only []string
	log  *slog.Logger
	db   *store.Lazy
	name string

	setup            atomic.Pointer[config.Setup]
	tickedAt, beatAt atomic.Int64

	timetable timetable
	waiting   []start
	running   map[string]int
	active    int
}

// New makes a scheduler for the named sources, or for all that have a command.
func New(setup *config.Setup, only []string, log *slog.Logger) (*Scheduler, error) {
	host, _ := os.Hostname()
	s := &Scheduler{
		only: only, log: log, db: &store.Lazy{Target: setup.Database},
		name: host + ":" + setup.StateDir, running: map[string]int{},
	}
	if len(only) > 0 {
		s.name += fmt.Sprint(" ", only)
	}
	s.setup.Store(setup)
	s.tickedAt.Store(time.Now().UnixNano())
	sources := s.sources()
	for _, name := range only {
		if sources[name] == nil {
			return nil, config.Errorf("the source %q has no command in the config", name)
		}
	}
	if len(sources) == 0 {
		return nil, config.Errorf("no source in the config has a command")
	}
	return s, nil
}

func (s *Scheduler) sources() map[string]*config.Source {
	sources := map[string]*config.Source{}
	for name, source := range s.setup.Load().Config.Sources {
		if len(source.Command) > 0 && !source.Retired && (len(s.only) == 0 || slices.Contains(s.only, name)) {
			sources[name] = source
		}
	}
	return sources
}

func overdue(stamp *atomic.Int64, what string) error {
	if time.Since(time.Unix(0, stamp.Load())) > store.SchedulerPatience {
		return errors.New(what)
	}
	return nil
}

// Live fails if the loop that starts jobs has stalled.
func (s *Scheduler) Live(context.Context) error {
	return overdue(&s.tickedAt, "the scheduler has stalled")
}

// Ready also fails while the database cannot be written.
func (s *Scheduler) Ready(ctx context.Context) error {
	return errors.Join(s.Live(ctx), overdue(&s.beatAt, "the database is unavailable"))
}

// Run schedules until the context ends. It then passes TERM to the running jobs and waits for them.
func (s *Scheduler) Run(ctx context.Context) {
	hangup := make(chan os.Signal, 1)
	signal.Notify(hangup, syscall.SIGHUP)
	defer signal.Stop(hangup)
	triggered, ended, attended := make(chan string), make(chan string), make(chan struct{})
	watcher := watchConfig(s.setup.Load())
	s.timetable.set(s.sources(), s.handledUpTo(ctx))
	go func() {
		defer close(attended)
		s.attend(ctx, triggered)
	}()
	s.log.Info("scheduler started", "sources", len(s.timetable.entries))

	for ticks := time.Tick(tick); ctx.Err() == nil; {
		s.tickedAt.Store(time.Now().UnixNano())
		s.enqueue(s.timetable.due(time.Now())...)
		s.startWaiting(ctx, ended)
		select {
		case <-ctx.Done():
		case <-ticks:
			if watcher.changed() {
				watcher = s.reload()
			}
		case <-hangup:
			watcher = s.reload()
		case name := <-triggered:
			s.enqueue(start{source: name})
		case name := <-ended:
			s.running[name]--
			s.active--
		}
	}
	for ; s.active > 0; s.active-- {
		<-ended
	}
	<-attended
	s.log.Info("scheduler stopped")
}

func (s *Scheduler) enqueue(starts ...start) {
	for _, next := range starts {
		i := slices.IndexFunc(s.waiting, func(w start) bool { return w.source == next.source })
		if i < 0 {
			s.waiting = append(s.waiting, next)
		} else if !next.slot.IsZero() && !s.waiting[i].slot.IsZero() {
			s.waiting[i] = next
		}
	}
}

func (s *Scheduler) startWaiting(ctx context.Context, ended chan<- string) {
	setup := s.setup.Load()
	s.waiting = slices.DeleteFunc(s.waiting, func(next start) bool {
		source := setup.Config.Source(next.source)
		if len(source.Command) == 0 || !next.slot.IsZero() && !source.Scheduled() {
			return true // an edit has taken it away
		}
		if source.Slice > 0 && s.running[next.source] > 0 {
			return true // a worker's schedule only starts it again when it has ended
		}
		if source.Slice == 0 && s.jobsThatEnd(setup) >= setup.Config.Scheduler.MaxConcurrent || s.running[next.source] > 0 && source.Lock == config.LockWait {
			return false
		}
		s.running[next.source]++
		s.active++
		go func() {
			if s.claim(ctx, next) {
				s.runJob(ctx, setup, next.source)
			}
			ended <- next.source
		}()
		return true
	})
}

// jobsThatEnd leaves out the workers, which would hold their places for ever.
func (s *Scheduler) jobsThatEnd(setup *config.Setup) (count int) {
	for name, running := range s.running {
		if setup.Config.Source(name).Slice == 0 {
			count += running
		}
	}
	return count
}

// claim reports whether this host should run a slot.
func (s *Scheduler) claim(ctx context.Context, next start) bool {
	if next.slot.IsZero() {
		return true
	}
	holder := fmt.Sprintf("the scheduler %s (%s)", s.name, crawl.NewID())
	owner, err := bounded.Get(ctx, databaseLimit, func(ctx context.Context) (string, error) {
		db, err := s.db.Get(ctx)
		if err != nil {
			return "", err
		}
		return db.ClaimSlot(ctx, next.source, next.slot, holder)
	})
	if err != nil && ctx.Err() == nil {
		s.log.Warn("the slot could not be claimed, so the run goes ahead", "source", next.source, "error", err)
	} else if err == nil && owner != holder {
		s.log.Info("slot already claimed", "source", next.source, "slot", next.slot, "holder", owner)
	}
	return ctx.Err() == nil && (err != nil || owner == holder)
}

func (s *Scheduler) runJob(ctx context.Context, setup *config.Setup, source string) {
	self, err := os.Executable()
	if err == nil {
		job := exec.CommandContext(ctx, self, "--config", setup.Config.Path, "run", "--source="+source)
		job.Env = os.Environ()
		if setup.DatabaseGiven {
			job.Env = append(job.Env, config.EnvDatabase+"="+setup.Database)
		}
		// In a group of its own, a job hears of Ctrl-C once, from us.
		job.Stdout, job.Stderr, job.SysProcAttr = os.Stdout, os.Stderr, &syscall.SysProcAttr{Setpgid: true}
		job.Cancel = func() error { return job.Process.Signal(syscall.SIGTERM) }
		err = job.Run()
	}
	_, recorded := errors.AsType[*exec.ExitError](err)
	if err != nil && !recorded && ctx.Err() == nil {
		s.log.Error("the job could not be started", "source", source, "error", err)
	}
}
