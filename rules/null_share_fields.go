package rules

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
)

func newFields(v runView) (fields []string) {
	for field := range v.run.Nulls {
		if v.memory.Fields[field] == nil && field != Any {
			fields = append(fields, field)
		}
	}
	return fields
}

// forgetGoneFields makes room by dropping the fields whose absence is no news: those that are usually
// absent by now, and those that were there once and have made way for another, as a key that holds a date does.
func forgetGoneFields(v runView) {
	replaced := len(newFields(v)) > 0
	gone := map[string]bool{}
	for field, history := range v.memory.Fields {
		_, listed := v.run.Nulls[field]
		_, named := v.MaxNullShare[field]
		if listed || named || len(history.Good) == 0 {
			continue
		}
		missing, known := missingIn(v.run, field, history)
		if !known || missing == 0 {
			continue
		}
		passing := history.Count == 1 && replaced
		if finding := v.finding(field); finding.Failures == 0 && !finding.firing() && (passing || history.usual() == 1) {
			gone[field] = true
			delete(v.memory.Fields, field)
		}
	}
	if len(gone) > 0 {
		v.memory.Trackers = slices.DeleteFunc(v.memory.Trackers, func(t *tracker) bool { return t.Rule == v.rule.name && gone[t.Field] })
	}
}

// admitNewFields starts to watch as many as there is room for: the least nested first, and then the best filled.
func admitNewFields(v runView) {
	if v.run.Items == nil {
		return
	}
	fields := newFields(v)
	slices.SortFunc(fields, func(a, b string) int {
		return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), cmp.Compare(v.run.Nulls[a], v.run.Nulls[b]), strings.Compare(a, b))
	})
	v.memory.UnwatchedFields = 0
	for _, field := range fields {
		room := maxLearnedFields
		if _, set := lookUp(v.MaxNullShare, field); set {
			room = crawl.MaxFields
		}
		if _, named := v.MaxNullShare[field]; named || len(v.memory.Fields) < room {
			startField(v, field)
		} else {
			v.memory.UnwatchedFields++
		}
	}
}

func startField(v runView, field string) *level {
	history := &level{}
	v.memory.Fields[field] = history
	if sparseNulls(v.run) {
		history.addGood(v.run.At(), make([]float64, min(v.memory.SparseRuns, levelLength))...)
	}
	return history
}
