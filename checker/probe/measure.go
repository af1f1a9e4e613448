package probe

import (
	"cmp"
	"context"
	"slices"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/userdb"
	"crawlwatch/rules"
)

// measure profiles the table and counts the sinks for a run, where no one has yet.
func (p *Prober) measure(ctx context.Context, source *config.Source, run crawl.Run, seen *rules.Observation) {
	asFound := run // a probe that was given up on may still be reading it
	changed := false
	if source.Table.IsSet() && !run.TableRead {
		table, ok := try(ctx, p, seen, "table", func(ctx context.Context) (table tableReading, err error) {
			table.Reading, table.notes, err = userdb.Profile(ctx, source, p.Database, &asFound)
			return table, err
		})
		if ok {
			table.applyTo(&run)
			changed = true
		}
	}
	uncounted := func(sink string) bool {
		_, counted := run.Sinks[sink]
		return !counted
	}
	if slices.ContainsFunc(source.Rules.Sinks, uncounted) {
		counts := p.countSinks(ctx, source, &asFound, seen)
		if len(counts) == len(source.Sinks) {
			run.Sinks, changed = counts, true
		}
	}
	if changed {
		run = keep.Run(run, source.Rules.Privacy())
		try(ctx, p, seen, "storing its figures", func(ctx context.Context) (struct{}, error) {
			return struct{}{}, p.DB.Amend(ctx, &run)
		})
	}
}

type tableReading struct {
	crawl.Reading
	notes []string
}

func (t tableReading) applyTo(run *crawl.Run) {
	run.Notes = append(run.Notes, t.notes...)
	run.ForgetBlind(crawl.PlaceTable)
	run.Reported = cmp.Or(run.Reported, run.Items) // the table's count is about to take its place
	run.Apply(t.Reading)
	run.BoundNulls()
}

// countSinks leaves out those that cannot be counted.
func (p *Prober) countSinks(
	ctx context.Context, source *config.Source, run *crawl.Run, seen *rules.Observation,
) map[string]crawl.SinkRows {
	counts := map[string]crawl.SinkRows{}
	for name, sink := range source.Sinks {
		rows, ok := try(ctx, p, seen, "sink "+name, func(ctx context.Context) (crawl.SinkRows, error) {
			return userdb.Count(ctx, sink, p.Database, run)
		})
		if ok {
			counts[name] = rows
		}
	}
	return counts
}
