package scheduler

import (
	"context"
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/store"
)

// handledUpTo gives each source's last claimed slot, or else its last run, from which a
// missed slot is caught up. With neither, or with no database, a source starts from now.
func (s *Scheduler) handledUpTo(ctx context.Context) func(string) time.Time {
	known, err := bounded.Get(ctx, store.SchedulerPatience/2, func(ctx context.Context) (map[string]time.Time, error) {
		db, err := s.db.Get(ctx)
		if err != nil {
			return nil, err
		}
		slots, err := db.Slots(ctx)
		if err != nil {
			return nil, err
		}
		for name := range s.sources() {
			runs, err := db.Runs(ctx, name, 1)
			if err != nil {
				return nil, err
			}
			if len(runs) > 0 && !runs[0].Excluded && runs[0].StartedAt.After(slots[name]) {
				slots[name] = runs[0].StartedAt
			}
		}
		return slots, nil
	})
	if err != nil {
		s.log.Warn("missed slots cannot be caught up", "error", err)
	}
	return func(name string) time.Time {
		last, ok := known[name]
		if ok && last.Before(time.Now()) {
			return last
		}
		return time.Now()
	}
}

// attend keeps the scheduler's heartbeat and picks up triggers, apart from the loop so that a stuck database delays no slot.
func (s *Scheduler) attend(ctx context.Context, triggered chan<- string) {
	defer s.db.Close()
	failing := false
	for ticks := time.Tick(tick); ctx.Err() == nil; {
		err := bounded.Do(ctx, databaseLimit, func(limited context.Context) error {
			return s.db.Use(limited, func(db *store.Store) error { return s.attendOnce(limited, db, triggered) })
		})
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Warn("the database is unavailable; jobs still start on time", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
	_ = bounded.Do(context.WithoutCancel(ctx), databaseLimit, func(ctx context.Context) error { // failing, it is reported as stalled
		return s.db.Use(ctx, func(db *store.Store) error { return db.ForgetScheduler(ctx, s.name) })
	})
}

func (s *Scheduler) attendOnce(ctx context.Context, db *store.Store, triggered chan<- string) error {
	sources := s.sources()
	if time.Since(time.Unix(0, s.beatAt.Load())) >= store.SchedulerBeatInterval && s.Live(ctx) == nil {
		if err := db.SchedulerBeat(ctx, s.name, slices.Sorted(maps.Keys(sources))); err != nil {
			return err
		}
		s.beatAt.Store(time.Now().UnixNano())
	}
	names, err := db.Triggered(ctx)
	for i := 0; i < len(names) && err == nil; i++ {
		taken := false
		if sources[names[i]] != nil {
			taken, err = db.TakeTrigger(ctx, names[i])
		}
		if taken {
			select {
			case triggered <- names[i]:
			case <-ctx.Done():
			}
		}
	}
	return err
}
