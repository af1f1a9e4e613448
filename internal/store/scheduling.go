package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// ClaimSlot gives a scheduled slot to the first holder that asks, and returns who has it.
func (s *Store) ClaimSlot(ctx context.Context, source string, slot time.Time, holder string) (owner string, err error) {
	// A claim far in the future comes from a wrong clock and must not block every later slot.
	err = s.exec(ctx, `INSERT INTO crawl_slots (source, slot, holder) VALUES (?, ?, ?)
		ON CONFLICT (source) DO UPDATE SET slot = excluded.slot, holder = excluded.holder
		WHERE crawl_slots.slot < excluded.slot OR crawl_slots.slot > excluded.slot AND crawl_slots.slot > {now} + 600000000`,
		source, micros(slot), holder)
	if err != nil {
		return "", err
	}
	return first[string](ctx, s.session, `SELECT holder FROM crawl_slots WHERE source = ?`, source)
}

// Slots returns each source's latest claimed slot.
func (s *Store) Slots(ctx context.Context) (map[string]time.Time, error) {
	slots := map[string]time.Time{}
	return slots, s.each(ctx, `SELECT source, slot FROM crawl_slots`, nil, func(rows *sql.Rows) error {
		var source string
		var slot int64
		err := rows.Scan(&source, &slot)
		slots[source] = fromMicros(slot)
		return err
	})
}

const (
	// SchedulerBeatInterval is how often a scheduler shows that it is alive.
	SchedulerBeatInterval = 5 * time.Second
	// SchedulerPatience is how long it may go without a beat and still count as alive.
	SchedulerPatience = 30 * time.Second
)

// Scheduler is a crawl-ingest schedule process that has not stopped cleanly.
type Scheduler struct {
	Name    string
	BeatAt  time.Time
	Silence time.Duration // on the database's clock
	Sources []string
}

// SchedulerBeat records that a scheduler is alive, and which sources it can start.
func (s *Store) SchedulerBeat(ctx context.Context, name string, sources []string) error {
	text, err := json.Marshal(sources)
	if err != nil {
		return err
	}
	return s.exec(ctx, `INSERT INTO crawl_schedulers (name, beat_at, sources) VALUES (?, {now}, ?)
		ON CONFLICT (name) DO UPDATE SET beat_at = excluded.beat_at, sources = excluded.sources`, name, string(text))
}

// ForgetScheduler removes a scheduler that has stopped cleanly or been replaced.
func (s *Store) ForgetScheduler(ctx context.Context, name string) error {
	return s.exec(ctx, `DELETE FROM crawl_schedulers WHERE name = ?`, name)
}

// Schedulers lists the schedulers, alive or not.
func (s *Store) Schedulers(ctx context.Context) ([]Scheduler, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (scheduler Scheduler, err error) {
		var beat, now int64
		var sources []byte
		if err := rows.Scan(&scheduler.Name, &beat, &now, &sources); err != nil {
			return scheduler, err
		}
		scheduler.BeatAt, scheduler.Silence = fromMicros(beat), time.Duration(now-beat)*time.Microsecond
		err = json.Unmarshal(sources, &scheduler.Sources)
		return scheduler, err
	}, `SELECT name, beat_at, {now}, sources FROM crawl_schedulers ORDER BY name`)
}

// ErrNoScheduler says that nothing would act on a trigger.
var ErrNoScheduler = errors.New("no scheduler that can start this source is alive; start crawl-ingest schedule")

// Trigger asks a living scheduler to run a source now. Requests that wait together are one.
func (s *Store) Trigger(ctx context.Context, source string) error {
	schedulers, err := s.Schedulers(ctx)
	if err != nil {
		return err
	}
	canStart := func(sc Scheduler) bool { return sc.Silence < SchedulerPatience && slices.Contains(sc.Sources, source) }
	if !slices.ContainsFunc(schedulers, canStart) {
		return ErrNoScheduler
	}
	return s.exec(ctx, `INSERT INTO crawl_triggers (source, requested_at) VALUES (?, {now})
		ON CONFLICT (source) DO NOTHING`, source)
}

// Triggered lists the sources that have been asked for, the longest waiting first.
func (s *Store) Triggered(ctx context.Context) ([]string, error) {
	return collect(ctx, s.session, single[string], `SELECT source FROM crawl_triggers ORDER BY requested_at`)
}

// TakeTrigger reports whether this caller is the one that should act on a request.
func (s *Store) TakeTrigger(ctx context.Context, source string) (bool, error) {
	taken, err := s.changed(ctx, `DELETE FROM crawl_triggers WHERE source = ?`, source)
	return taken > 0, err
}
