package report

import (
	"slices"

	"crawlwatch/internal/crawl"
)

// ItemsLacking names a few of a run's items that lack a field.
func ItemsLacking(run *crawl.Run, field string) []string {
	missing, listed := run.Nulls[field]
	p := run.Profile
	if len(run.Examples[field]) > 0 || p == nil || listed && missing < p.Items {
		return run.Examples[field]
	}
	// The run could keep none for a field that it never met. But then any item will do.
	var names []string
	if len(p.Samples) > 0 && len(p.Samples[0].Key) > 0 {
		sample := &p.Samples[0]
		names = slices.Clone(sample.Columns[sample.Key[0]].Values)
	}
	if len(names) == 0 {
		names = []string{p.Item}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
