// Package survey loads the sources and has the rules judge them. It writes nothing,
// so a pass, a dry run, status and the pages all share it.
package survey

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/segmentio/encoding/json" // it decodes in half the time

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Options say what to look at, and when.
type Options struct {
	// Now is the time to judge by. Clock is the real one, from which a drill's may differ.
	Now, Clock time.Time
	// Only, if not empty, names the sources to load.
	Only []string
	// AllFindings also loads the healthy findings of sources with no new run.
	AllFindings bool
	// Probed is what the probes saw, by source.
	Probed map[string]*rules.Observation
	// BetweenPasses marks a look that has run no probes and adds to no count.
	BetweenPasses bool
}

// Survey is what is known of the sources before their runs are read.
type Survey struct {
	Options
	LastPass store.PassRecord
	Sources  []*Source // by name

	db    *store.Store
	beats map[string]*crawl.Heartbeat
}

// Source is one source as the last pass left it.
type Source struct {
	Name   string
	Config *config.Source
	// State is empty if it was damaged, which has it rebuilt from the runs.
	State rules.State
	// Queued counts its entries in the queue. Outdated says that all its runs have to be judged again.
	Queued   int
	Outdated bool

	stored []byte
}

// Load reads the sources' states and the sizes of their queues.
func Load(ctx context.Context, db *store.Store, cfg *config.Config, options Options) (s *Survey, err error) {
	s = &Survey{Options: options, db: db}
	s.LastPass, err = db.LastPass(ctx)
	if err != nil {
		return nil, err
	}
	s.beats, err = db.UnwrappedBeats(ctx, options.Only...)
	if err != nil {
		return nil, err
	}
	queued, err := db.QueueSizes(ctx, options.Only...)
	if err != nil {
		return nil, err
	}
	states, err := db.States(ctx, options.Only...)
	if err != nil {
		return nil, err
	}

	names := slices.Clone(options.Only)
	if len(names) == 0 {
		names = cfg.SourceNames()
		names = slices.AppendSeq(names, maps.Keys(queued))
		names = slices.AppendSeq(names, maps.Keys(states))
		names = slices.AppendSeq(names, maps.Keys(s.beats))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "" { // rows with no source are a fault of the installation
			source := &Source{Name: name, Config: cfg.Source(name), Queued: queued[name], stored: states[name]}
			s.Sources = append(s.Sources, source)
		}
	}
	// Decoding is most of a quiet pass's work.
	parallel.Each(s.Sources, (*Source).decode)
	return s, nil
}

func (s *Source) decode() {
	if json.Unmarshal(s.stored, &s.State) != nil {
		s.State = rules.State{}
	}
	s.Outdated = s.State.Outdated(&s.Config.Rules)
}

// Backlog is about how many runs it takes to judge the source.
func (s *Source) Backlog() int {
	const unknownHistory = 1000 // a state of the first release does not count its runs
	switch {
	case !s.Outdated:
		return s.Queued
	case s.State.Runs == 0 && s.State.Last.ID != "":
		return s.Queued + unknownHistory
	}
	return s.Queued + s.State.Runs
}
