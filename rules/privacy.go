package rules

import (
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/batch"
)

// Privacy is what these settings let be stored and shown of a scraper's text.
func (s *Settings) Privacy() crawl.Privacy {
	names := slices.Concat(s.Profiling.Named(), s.Sinks)
	names = slices.AppendSeq(names, maps.Keys(s.MaxNullShare))
	names = slices.AppendSeq(names, maps.Keys(s.MaxPhase))
	return crawl.Privacy{Private: s.Profiling.Private, Ignore: s.Profiling.Ignore, Names: names}
}

// visible returns a batch as the rules may see it. Nameless counts the fields that had to be left out.
func (m *Memory) visible(settings *Settings, stored *batch.Batch) (b *batch.Batch, nameless int) {
	b = stored.Map(func(part *crawl.Run) *crawl.Run {
		run, leftOut := m.toJudge(settings, part)
		nameless = max(nameless, leftOut)
		return run
	})
	return b, nameless
}

func (m *Memory) toJudge(settings *Settings, stored *crawl.Run) (run *crawl.Run, nameless int) {
	if settings.Profiling.Private == nil && !stored.FiguresOnly {
		return stored, 0
	}
	privacy := settings.Privacy()
	run = new(privacy.Withhold(*stored)) // it may have been stored before that was set
	if !run.FiguresOnly {
		return run, 0
	}
	// Some of its fields have tags, by which those of earlier runs are known again.
	known := map[string]string{}
	for _, field := range slices.Concat(slices.Sorted(maps.Keys(m.Past.Fields)), privacy.Names) {
		known[crawl.TagOf(field)] = field
	}
	fields := len(run.Nulls)
	run.RenameFields(func(field string) string {
		if !crawl.IsTagged(field) {
			return field
		}
		name, found := known[crawl.TagOf(field)]
		if !found && privacy.Private.Match(field) {
			return field
		}
		return name
	})
	return run, fields - len(run.Nulls)
}
