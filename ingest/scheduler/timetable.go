package scheduler

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"crawlwatch/internal/config"
)

// start is a run that should begin. A triggered one has no slot.
type start struct {
	source string
	slot   time.Time
}

// timetable says which slots have come. It reads no clock and does no I/O.
type timetable struct {
	entries map[string]*entry
}

type entry struct {
	source *config.Source
	last   time.Time // every slot up to here has been handled
	due    time.Time // the slot after that, with its jitter
}

func (e *entry) plan() {
	e.due = e.source.Schedule.Next(e.last)
	if e.source.Jitter > 0 {
		e.due = e.due.Add(rand.N(e.source.Jitter))
	}
}

// set replaces the sources. handledUpTo gives the starting point of one that is new or has a new schedule.
func (t *timetable) set(sources map[string]*config.Source, handledUpTo func(name string) time.Time) {
	entries := map[string]*entry{}
	for name, source := range sources {
		if !source.Scheduled() {
			continue
		}
		e := t.entries[name]
		if e == nil || e.source.Schedule.String() != source.Schedule.String() {
			e = &entry{source: source, last: handledUpTo(name)}
			e.plan()
		}
		e.source, entries[name] = source, e
	}
	t.entries = entries
}

// due returns what should start now. However many slots were missed, a source starts once.
func (t *timetable) due(now time.Time) (starts []start) {
	// A smaller step back must not repeat slots; after a larger one, waiting would miss too many.
	const clockCorrection = 3 * time.Hour
	for _, name := range slices.Sorted(maps.Keys(t.entries)) {
		e := t.entries[name]
		if e.last.Sub(now) > clockCorrection {
			e.last = now
			e.plan()
		}
		if !e.due.After(now) {
			e.last = e.source.Schedule.Latest(now)
			starts = append(starts, start{source: name, slot: e.last})
			e.plan()
		}
	}
	return starts
}
