package checker

import (
	"context"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts"
	"crawlwatch/checker/internal/probe"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// batchRows keeps a transaction short enough that no wrapper waits long for SQLite's lock.
const batchRows = 5000

// survey is one walk over the sources. A pass, a dry run and a glance differ only in these fields.
type survey struct {
	*Checker
	now         time.Time
	probing     bool
	allFindings bool
	only        []string    // if set, the sources to look at
	lead        *store.Lead // nil if nothing is to be stored
	desk        *alerts.Desk

	previous store.PassRecord
	states   map[string]*store.StoredState
	queued   map[string]bool
	beats    map[string]*crawl.Heartbeat
	batch    store.Batch
	// nameless describes the rows of crawl_runs that have no source.
	nameless []string
}

// load reads what every source needs, and returns their names.
func (s *survey) load(ctx context.Context) (names []string, err error) {
	if s.previous, err = s.DB.LastPass(ctx); err != nil {
		return nil, err
	}
	if s.beats, err = s.DB.UnwrappedBeats(ctx); err != nil {
		return nil, err
	}
	if s.states, err = s.DB.States(ctx, s.only...); err != nil {
		return nil, err
	}
	queued := s.only
	if queued == nil {
		if queued, err = s.DB.QueuedSources(ctx); err != nil {
			return nil, err
		}
		names = slices.Concat(queued, s.Setup.Config.SourceNames(), slices.Collect(maps.Keys(s.states)), slices.Collect(maps.Keys(s.beats)))
	}
	s.queued = map[string]bool{}
	for _, name := range queued {
		s.queued[name] = true
	}
	names = append(names, s.only...)
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (s *survey) run(ctx context.Context) (*Report, error) {
	names, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	probed := s.probeAll(ctx, names)
	report := &Report{Now: s.now, Sources: make([]SourceReport, 0, len(names))}
	for _, name := range names {
		seen := probed[name]
		if seen == nil {
			seen = &rules.Observation{Beat: s.beats[name], Glance: !s.probing}
		}
		source, err := s.judge(ctx, name, seen)
		if err == nil && s.lead != nil && s.batch.Size() >= batchRows {
			err = s.lead.Commit(ctx, &s.batch)
		}
		if err != nil {
			return nil, err
		}
		if source != nil {
			report.Sources = append(report.Sources, *source)
		}
	}
	if s.lead != nil {
		return report, s.lead.Commit(ctx, &s.batch)
	}
	report.Faults, err = s.ownFaults(ctx, false)
	if !s.previous.At.IsZero() {
		report.Pass = &s.previous
	}
	if s.failure != nil && s.failure.At.After(s.previous.At) {
		failed := *s.failure
		failed.CompleteAt = s.previous.CompleteAt
		report.Pass = &failed
	}
	return report, err
}

// judge returns nil for a name that is no source to report on.
func (s *survey) judge(ctx context.Context, name string, seen *rules.Observation) (*SourceReport, error) {
	stored := s.states[name]
	if stored == nil {
		stored = &store.StoredState{}
	}
	source, state := s.Setup.Config.Source(name), stored.State
	probe.Describe(source, seen)
	var fresh arrivals
	if s.queued[name] {
		if err := s.readQueue(ctx, name, &state, seen, &fresh); err != nil {
			return nil, err
		}
	}
	if name == "" {
		s.nameless = seen.Unreadable
		return nil, nil
	}
	if err := s.loadRuns(ctx, name, &state, seen, &fresh); err != nil {
		return nil, err
	}
	result := rules.Judge(&source.Rules, state, seen, s.now)
	if s.lead != nil {
		if err := s.batch.SetState(name, stored, &result.State, seen.Replay || len(seen.Runs) > 0); err != nil {
			return nil, err
		}
		if err := s.desk.Plan(ctx, &s.batch, name, &result); err != nil {
			return nil, err
		}
	}
	result.State.Memory = nil // thousands of them need not stay in memory
	if source.Retired {
		return nil, nil
	}
	if !source.Rules.Listed && result.State.Last.ID == "" && seen.Overtaken+len(seen.Live)+len(seen.Unreadable)+len(seen.Runs) == 0 && seen.Beat == nil {
		// Perhaps it was only ever a name in the config, and has been removed from there.
		if runs, err := s.DB.Runs(ctx, name, 1); err != nil || len(runs) == 0 {
			return nil, err
		}
	}
	return &SourceReport{
		Name: name, State: result.State, Findings: result.Findings, Changes: result.Changes, Live: seen.Live,
		Unchecked: result.State.Unchecked(&source.Rules),
	}, nil
}

// loadRuns gives the observation its runs: the new ones if they can be added to the state, and else the history.
func (s *survey) loadRuns(ctx context.Context, name string, state *rules.State, seen *rules.Observation, fresh *arrivals) (err error) {
	seen.Runs = store.Merge(fresh.rows)
	seen.Replay = fresh.rewritesHistory || rules.NeedsReplay(&s.Setup.Config.Source(name).Rules, state, seen.Runs)
	if !seen.Replay && (len(seen.Runs) > 0 || s.allFindings) {
		if state.Memory, err = s.DB.Memory(ctx, name); err != nil {
			return err
		}
		seen.Replay = state.Memory == nil
	}
	if seen.Replay {
		history, err := s.DB.History(ctx, name, state.KeepFrom)
		if err != nil {
			return err
		}
		seen.Runs = store.Merge(fresh.rows, history)
	}
	return nil
}
