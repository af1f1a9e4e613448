package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/segments"
)

// segment has a finding for each field that holds categories.
var segment = rule{
	name: "segment", severity: Warning, onRun: judgeSegments, suggest: suggestSegments, accepts: true, ofItems: true,
	metric: Metric{Name: "source_segment_lost_ratio", Help: "Share of the usual items that a field's lost categories held."},
	advice: "Check the part of the scraper, or of the site, that supplies that category. " +
		"If it is gone for good, run crawl-checker accept.",
}

func judgeSegments(v *runView) []verdict {
	p := profileOf(v.run)
	if p == nil {
		return v.lacksProfile("segment_by")
	}
	verdicts := v.gotProfile()
	var all []segmentVerdict
	for _, name := range segmentedFields(v, p) {
		result, judged := judgeCategories(v, p, name)
		if judged {
			all = append(all, result)
		}
	}
	for _, given := range all {
		cause := slices.IndexFunc(all, func(other segmentVerdict) bool { return other.explains(given) })
		if cause >= 0 && v.Profiling.SegmentBy == nil && !v.finding(given.Field).Firing() {
			given.verdict = notJudged(given.Field, all[cause].Field+" has lost a larger category")
		}
		verdicts = append(verdicts, given.verdict)
	}
	return verdicts
}

type segmentVerdict struct {
	verdict
	lost int // categories
}

// explains reports whether a field has lost more items than another, or as many in fewer categories.
// A lost maker takes its models along.
func (s segmentVerdict) explains(other segmentVerdict) bool {
	const asMany = 0.9
	if s.Outcome != fail || other.Outcome != fail {
		return false
	}
	return other.Loss < asMany*s.Loss || s.Loss >= asMany*other.Loss && s.lost < other.lost
}

func segmentedFields(v *runView, p *crawl.Profile) []string {
	names := slices.Clone(v.Profiling.SegmentBy)
	if names == nil {
		names = slices.Collect(maps.Keys(v.memory.Segments))
		for i := range p.Fields {
			f := &p.Fields[i]
			if f.HoldsLabels() && len(f.Common) > 1 && !v.Profiling.Ignore.Match(f.Name) {
				names = append(names, f.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func judgeCategories(v *runView, p *crawl.Profile, name string) (result segmentVerdict, judged bool) {
	f, set := cmp.Or(p.Field(name), &crawl.FieldProfile{}), v.Profiling.SegmentBy != nil
	history, tracked := v.categoriesOf(name), v.memory.Trackers.Has(v.rule.name, name)
	why := v.whyUnlike(name)
	if v.fails(valuesName, name) {
		why = "its values are wrong"
	}
	switch {
	case why != "":
		return segmentVerdict{verdict: notJudged(name, why)}, tracked
	case set && f.Values == 0 && !v.accepts(name):
		return segmentVerdict{verdict: v.unjudged(name, "the field "+name, "segment_by")}, true
	case set && f.Values > 0: // or an accept would silence a segment_by that has never had data
		v.noteReported(name)
	}

	run := segments.Run{Profile: p, Field: f, Shortfall: v.shortfall(), Named: set}
	j := history.Judge(run, v.pointOf(measure{field: name}))
	teaches := v.teachesValues()
	v.learnOf(name, func() {
		history.Learn(j, teaches)
		v.memory.setSegments(name, history)
	})
	if j.Watched == 0 && !set && !v.finding(name).Firing() {
		v.forget(name)
		return result, false
	}
	result = segmentVerdict{verdict: categoriesVerdict(p, name, j), lost: len(j.Lost)}
	v.explain(&result.verdict, j.Loss)
	// Refusals beyond the limit and a lost category bear each other out, so there is no need to see them twice.
	result.Conclusive = v.proven != nil && result.Cause == v.proven.name
	return result, true
}

// categoriesOf returns a field's history.
// If a drop alone is accepted, each category is expected to have shrunk with it.
func (v *runView) categoriesOf(field string) *segments.History {
	history := cmp.Or(v.memory.Segments[field], &segments.History{})
	if v.accepts(field) || !v.run.Accepts(crawl.Subject{Rule: volumeName}) {
		return history
	}
	shrunk := history.Shrunk(v.shareOfUsual())
	v.lessons = append(v.lessons, lesson{learn: func() { v.memory.setSegments(field, shrunk) }, accepted: true})
	return shrunk
}

func (m *Memory) setSegments(field string, history *segments.History) {
	if m.Segments == nil {
		m.Segments = map[string]*segments.History{}
	}
	m.Segments[field] = history
	if history.Empty() {
		delete(m.Segments, field)
	}
}

func categoriesVerdict(p *crawl.Profile, field string, j *segments.Judgement) verdict {
	verdicts := []verdict{{Field: field, Outcome: pass}}
	for i := range j.Lost {
		verdicts = append(verdicts, verdictOf(field, &j.Lost[i].Judgement))
	}
	result := gravest(verdicts)
	result.Value, result.Threshold, result.Loss = &j.Loss, nil, j.Loss
	result.Text = func() string {
		return fmt.Sprintf("%s: none of its %d steady categories is gone", field, j.Watched)
	}
	if len(j.Lost) == 0 {
		return result
	}
	result.Title = "a value of " + field + " is gone or has collapsed"
	result.Text = func() string { return field + ": " + describeLost(p, j.Lost) }
	result.Learned = func() string {
		return "it was there in each of the last " + text.Plural(j.Lost[0].Limit.Runs, "good run")
	}
	return result
}

func describeLost(p *crawl.Profile, lost []segments.Category) string {
	const mostNamed = 3
	// Only segment_by watches a category this small, and its value may as well be an item's name.
	const fewestItems = 3
	var parts []string
	for _, c := range lost[:min(len(lost), mostNamed)] {
		name, count := "a category", text.Plural(c.Count, "item")
		if c.Name != "" && c.Usual >= fewestItems {
			name = quoted(c.Name)
		}
		if !c.Counted {
			count = "at most " + count
		}
		if p.Sampled > 0 && !c.Exact {
			count += " by a sample"
		}
		parts = append(parts, fmt.Sprintf("%s has %s, usually %s", name, count, text.Number(c.Usual)))
	}
	if len(lost) > mostNamed {
		parts = append(parts, fmt.Sprintf("and %d more", len(lost)-mostNamed))
	}
	return strings.Join(parts, "; ")
}

func suggestSegments(p *proposal) {
	var fields []string
	for _, field := range slices.Sorted(maps.Keys(p.memory.Segments)) {
		if p.memory.Segments[field].Watched(false) > 0 {
			fields = append(fields, strconv.Quote(field))
		}
	}
	if len(fields) > 0 {
		why := "the steady categories of " + text.Clip(strings.Join(fields, ", "), listBytes) + " are watched"
		p.add(Suggestion{Key: "segment_by", Why: why})
	}
}
