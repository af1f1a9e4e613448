package reporter

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
)

// answers holds, by source, what the server has said is to be counted and withheld.
type answers struct {
	bySource sync.Map
	// asking is held during a request, so that those who want the same answer wait for it.
	asking sync.Mutex
}

// Measuring returns a source's settings for reading its items. A server is asked until it has answered,
// since its config may name private fields. Without the answer the run is still measured, and keeps only its figures.
func (r *Reporter) Measuring(ctx context.Context, name string) *config.Source {
	r.answers.asking.Lock()
	defer r.answers.asking.Unlock()
	source, whole := r.settings(name)
	if whole {
		return source
	}
	profiling, err := askProfiling(ctx, r.Server, name)
	if err == nil {
		r.answers.bySource.Store(name, profiling)
	}
	source, _ = r.settings(name)
	return source
}

// settings are not whole while a server has not answered. What to count is its word unless this host's config has one.
func (r *Reporter) settings(name string) (source *config.Source, whole bool) {
	source = new(*r.Setup.Config.Source(name))
	answer, _ := r.answers.bySource.Load(name)
	theirs, answered := answer.(crawl.Profiling)
	own := &source.Rules.Profiling
	if reflect.ValueOf(*own).IsZero() {
		*own = theirs
	}
	own.Private, own.Ignore = union(theirs.Private, own.Private), union(theirs.Ignore, own.Ignore)
	return source, answered || r.Server == ""
}

func union(some, more crawl.FieldPatterns) crawl.FieldPatterns {
	more = slices.DeleteFunc(slices.Clone(more), func(pattern string) bool { return slices.Contains(some, pattern) })
	if len(more) == 0 {
		return some
	}
	return slices.Concat(some, more)
}

// privacy goes by what Measuring has found out.
func (r *Reporter) privacy(name string) crawl.Privacy {
	source, whole := r.settings(name)
	privacy := source.Rules.Privacy()
	privacy.Unknown = !whole || r.Setup.Err != nil
	return privacy
}

// Kept is a job's run, and those of its sites or spiders, as they may be stored.
type Kept struct{ runs []crawl.Run }

// Keep takes a job's run and its parts through the door.
func (r *Reporter) Keep(runs ...crawl.Run) (kept Kept) {
	privacy := r.privacy(runs[0].Source)
	for i, run := range runs {
		if i > 0 {
			run = r.Setup.Config.Privacy(run.Source).Withhold(run)
		}
		kept.runs = append(kept.runs, keep.Run(run, privacy))
	}
	return kept
}
