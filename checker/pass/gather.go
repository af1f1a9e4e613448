package pass

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"crawlwatch/checker/probe"
	"crawlwatch/checker/report"
	"crawlwatch/internal/spool"
	"crawlwatch/rules"
)

const concurrentProbes = 32

// gathered is what a pass found outside the database.
type gathered struct {
	probed map[string]*rules.Observation
	// spoolErr says why runs that are meant for this database still wait in the spool.
	spoolErr error
}

// gather stores the spooled runs and the figures of the scrapers' own tables, and runs the probes.
func (p *pass) gather(ctx context.Context) (g gathered, err error) {
	if err := p.DB.EnsureWatched(ctx); err != nil {
		return g, err
	}
	p.previous, err = p.DB.LastPass(ctx)
	if err != nil {
		return g, err
	}
	flushed := spool.FlushInto(ctx, p.Setup, p.DB)
	if flushed.Err() != nil {
		p.log.Warn("the spool was not emptied", "waiting", flushed.Left, "error", flushed.Err())
	}
	g.spoolErr = flushed.Waiting[spool.DestinationOf(p.Setup)]
	g.probed, err = probeAll(ctx, p.Fleet, p.Now, true)
	return g, err
}

// probeAll probes the sources side by side, so that a slow one holds up no other.
// With measure it also stores what their tables say of their latest runs.
func probeAll(ctx context.Context, f *report.Fleet, now time.Time, measure bool) (map[string]*rules.Observation, error) {
	names, err := probeable(ctx, f)
	if err != nil {
		return nil, err
	}
	cfg := f.Setup.Config
	prober := &probe.Prober{DB: f.DB, Database: f.Setup.Database, Limit: cfg.Checker.ProbeTimeout, Now: now, Measure: measure}
	probed := map[string]*rules.Observation{}
	slots := make(chan struct{}, concurrentProbes)
	var running sync.WaitGroup
	for _, name := range names {
		source := cfg.Source(name)
		if probed[name] != nil || !probe.Needed(source) {
			continue
		}
		seen := &rules.Observation{}
		probed[name] = seen
		slots <- struct{}{}
		running.Go(func() {
			*seen = *prober.Look(ctx, name, source)
			<-slots
		})
	}
	running.Wait()
	return probed, nil
}

// probeable lists the sources that may have probes, some of them twice.
func probeable(ctx context.Context, f *report.Fleet) ([]string, error) {
	if len(f.Setup.Config.SourcePatterns) == 0 && !probe.Needed(f.Setup.Config.Defaults) {
		return f.Setup.Config.SourceNames(), nil
	}
	names, err := f.SourceNames(ctx)
	if err != nil {
		return nil, err
	}
	beats, err := f.DB.UnwrappedBeats(ctx)
	return slices.AppendSeq(names, maps.Keys(beats)), err
}
