package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	nullShareRise = 0.15
	// Repeats of a few items cannot explain a field that is missing in nearlyAll.
	nearlyAll = 0.9
	// maxLearnedFields bounds the state of a feed whose keys are data. Fields with a set limit do not wait for room.
	maxLearnedFields = 1000
)

var missingShare = learnedRule{
	name:     "null_share",
	metric:   Metric{Name: "source_null_ratio", Help: "Share of items that lack a field."},
	model:    baseline.Share(nullShareRise),
	setLimit: func(s *Settings, field string) (float64, bool) { return lookUp(s.MaxNullShare, field) },
	usually:  "it is usually missing in %s of items, and in at most %s",
	advice:   "Check that field's selector. If the site really dropped it, run crawl-checker accept.",
}

// nullShare has a finding for each field.
var nullShare = func() rule {
	r := *missingShare.rule()
	r.onRun, r.suggest, r.ofItems = judgeNullShares, suggestNullShares, true
	return r
}()

func judgeNullShares(v *runView) []verdict {
	run := v.run
	if run.Status != crawl.OK || run.Items != nil && *run.Items == 0 {
		return nil
	}
	fields := watchedFields(v)
	verdicts := make([]verdict, len(fields))
	for i, field := range fields {
		verdicts[i] = judgeField(v, field)
	}
	if sparseNulls(run) {
		v.learn(func() { v.memory.SparseRuns++ })
	}
	return verdicts
}

// sparseNulls reports whether the run names a field only when an item lacks it.
func sparseNulls(run *crawl.Run) bool {
	return !run.Profiled && run.Origins[crawl.FigureNulls] == crawl.OriginEvents
}

// missingIn counts the items that lack a field, if the run reveals that.
func missingIn(run *crawl.Run, field string, history *baseline.Baseline) (missing int64, known bool) {
	if run.Items == nil {
		return 0, false
	}
	missing, listed := run.Nulls[field]
	if listed || sparseNulls(run) {
		return min(missing, *run.Items), true
	}
	// A reporter that lists a field even when it is complete leaves it out only when it is gone.
	vanished := history != nil && (run.Profiled || len(run.Nulls) > 0 && slices.Contains(history.Good, 0))
	return *run.Items, vanished
}

func judgeField(v *runView, field string) verdict {
	run, history := v.run, v.memory.Baselines[v.rule.name][field]
	_, named := v.MaxNullShare[field]
	missing, known := missingIn(run, field, history)
	switch {
	case !known && named:
		return v.unjudged(field, "the field "+field, "max_null_share")
	case !known:
		return verdict{Field: field, Text: func() string { return "The run did not report the field " + field }}
	case named:
		v.noteReported(field)
	}
	if history == nil {
		history = v.baseline(field)
		if sparseNulls(run) { // the earlier runs would have named it, had it been missing
			complete := make([]float64, min(v.memory.SparseRuns, baseline.Length))
			history.Add(missingShare.model, run.At(), complete...)
		}
	}
	return judgeMissing(v, history, field, missing)
}

func judgeMissing(v *runView, history *baseline.Baseline, field string, missing int64) verdict {
	run := v.run
	share := float64(missing) / float64(*run.Items)
	successors := ""
	words := func(failed bool) string {
		message := fmt.Sprintf("%s missing in %s of %s (%s)",
			field, text.Number(missing), text.Plural(*run.Items, "item"), text.Percent(share))
		if failed && successors != "" {
			message += ", and " + successors + " appeared at the same time"
		}
		return message
	}
	result := missingShare.judge(v, history, measure{field: field, value: share, of: float64(*run.Items), words: words})
	if result.Outcome == fail {
		result.Title, successors = field+" is missing", successorsOf(v, field, share)
		result.Firm = result.Firm || share >= nearlyAll
	}
	return result
}

// successorsOf names the fields that came when one went missing, and fill about as many items: it may have been renamed.
func successorsOf(v *runView, field string, lost float64) string {
	var names []string
	since := v.finding(field).Since
	for name, missing := range v.run.Nulls {
		history := v.memory.Baselines[v.rule.name][name]
		isNew := history == nil || beganSince(history, since)
		items := float64(*v.run.Items)
		filled := items - float64(missing)
		if isNew && name != field && filled >= items*lost/2 && finding.IsCommonField(filled, items) && v.memory.Summary.Runs > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return text.Clip(strings.Join(names, " and "), listBytes)
}

// beganSince reports whether a baseline's first value came no earlier than a time, which is not zero.
func beganSince(history *baseline.Baseline, since time.Time) bool {
	keepsFirst := history.Count == len(history.Good)
	return !since.IsZero() && keepsFirst && !history.Oldest().Before(since.Truncate(time.Second))
}

// watchedFields lists the fields to judge: the known ones that are not gone, those that
// max_null_share names, and as many new ones as there is room for.
func watchedFields(v *runView) []string {
	known := v.memory.Baselines[v.rule.name]
	var fresh []string
	for field := range v.run.Nulls {
		if known[field] == nil && field != Any && !v.Profiling.Ignore.Match(field) {
			fresh = append(fresh, field)
		}
	}
	fields := make([]string, 0, len(known)+len(fresh))
	for field, history := range known {
		if isGone(v, field, history, len(fresh) > 0) {
			v.forget(field)
		} else {
			fields = append(fields, field)
		}
	}
	if v.run.Items != nil {
		fields = admit(v, fields, fresh)
	}
	for field := range v.MaxNullShare {
		if field != Any {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// isGone reports whether the run lacks a field, and that is no news.
func isGone(v *runView, field string, history *baseline.Baseline, replaced bool) bool {
	const alwaysMissing = 1
	_, listed := v.run.Nulls[field]
	_, named := v.MaxNullShare[field]
	if listed || named {
		return false
	}
	missing, known := missingIn(v.run, field, history)
	previous := v.finding(field)
	healthy := previous.Failures == 0 && !previous.Firing()
	return known && missing > 0 && healthy && history.Forgettable(alwaysMissing, replaced)
}

// admit adds fresh fields while there is room: the least nested first, and then the best filled.
func admit(v *runView, fields, fresh []string) []string {
	slices.SortFunc(fresh, func(a, b string) int {
		nesting := strings.Count(a, ".") - strings.Count(b, ".")
		return cmp.Or(nesting, cmp.Compare(v.run.Nulls[a], v.run.Nulls[b]), strings.Compare(a, b))
	})
	_, allSet := v.MaxNullShare[Any]
	room := maxLearnedFields
	if allSet {
		room = crawl.MaxFields
	}
	unwatched := 0
	for _, field := range fresh {
		_, named := v.MaxNullShare[field]
		if named || len(fields) < room {
			fields = append(fields, field)
		} else {
			unwatched++
		}
	}
	v.learn(func() { v.memory.UnwatchedFields = unwatched })
	return fields
}

func suggestNullShares(p *proposal) {
	const loosest = 0.8 // a field that is missing nearly this often is not worth a limit
	suggestion := Suggestion{Key: "max_null_share", Fields: map[string]string{}, Why: "each field's learned limit"}
	p.MaxNullShare = map[string]float64{}
	for field, history := range p.memory.Baselines[missingShare.name] {
		limit, known := missingShare.proposed(p, history)
		if known && limit.Line <= loosest {
			p.MaxNullShare[field] = limit.Line
			suggestion.Fields[field] = Share.literal(limit.Line)
		}
	}
	if len(suggestion.Fields) > 0 {
		p.add(suggestion)
	}
}
