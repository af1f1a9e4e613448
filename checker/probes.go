package checker

import (
	"context"
	"slices"
	"sync"

	"crawlwatch/checker/internal/probe"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/userdb"
	"crawlwatch/rules"
)

const concurrentProbes = 32

// probeAll probes the sources side by side, so that a slow one holds up no other.
func (s *survey) probeAll(ctx context.Context, names []string) map[string]*rules.Observation {
	probed := map[string]*rules.Observation{}
	prober := &probe.Prober{Database: s.Setup.Database, Limit: s.Setup.Config.Checker.ProbeTimeout}
	var running sync.WaitGroup
	slots := make(chan struct{}, concurrentProbes)
	for _, name := range names {
		source := s.Setup.Config.Source(name)
		if !s.probing || name == "" || !probe.Needed(source) {
			continue
		}
		seen := &rules.Observation{Beat: s.beats[name]}
		probed[name], s.queued[name] = seen, true // measuring a run queues it again
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			runs, _ := probe.Try(ctx, prober, seen, "runs", func(ctx context.Context) ([]crawl.Run, error) { return s.DB.Runs(ctx, name, 20) })
			runs = slices.DeleteFunc(runs, func(run crawl.Run) bool { return run.Status == crawl.Skipped || run.Excluded })
			prober.Look(ctx, source, slices.ContainsFunc(runs, func(run crawl.Run) bool { return run.Counts() }), seen)
			// Rows that a later run has begun to write would be counted as this one's.
			if len(runs) > 0 && runs[0].Status == crawl.OK && s.lead != nil {
				s.measure(ctx, prober, source, runs[0], seen)
			}
		})
	}
	running.Wait()
	return probed
}

type tableReading struct {
	crawl.Reading
	notes []string
}

// measure profiles the table and counts the sinks for a run, where no one has yet.
func (s *survey) measure(ctx context.Context, prober *probe.Prober, source *config.Source, run crawl.Run, seen *rules.Observation) {
	asFound, changed := run, false
	if source.Table.IsSet() && !run.TableRead {
		table, ok := probe.Try(ctx, prober, seen, "table", func(ctx context.Context) (table tableReading, err error) {
			table.Reading, table.notes, err = userdb.Profile(ctx, source, prober.Database, &asFound)
			return table, err
		})
		if changed = ok; ok {
			reading := table.Reading
			run.Notes = append(run.Notes, table.notes...)
			run.ForgetBlind(crawl.PlaceTable)
			if run.Origins[crawl.FigureItems] == crawl.OriginStats {
				reading.Items = nil
			}
			run.Apply(reading)
			run.BoundNulls()
		}
	}
	if slices.ContainsFunc(source.Rules.Sinks, func(name string) bool { _, counted := run.Sinks[name]; return !counted }) {
		counts := map[string]crawl.SinkRows{}
		for name, sink := range source.Sinks {
			if rows, ok := probe.Try(ctx, prober, seen, "sink "+name, func(ctx context.Context) (crawl.SinkRows, error) {
				return userdb.Count(ctx, sink, prober.Database, &asFound)
			}); ok {
				counts[name] = rows
			}
		}
		if len(counts) == len(source.Sinks) {
			run.Sinks, changed = counts, true
		}
	}
	if changed {
		secret.ScrubRun(&run)
		probe.Try(ctx, prober, seen, "storing its figures", func(ctx context.Context) (struct{}, error) { return struct{}{}, s.DB.Amend(ctx, &run) })
	}
}
