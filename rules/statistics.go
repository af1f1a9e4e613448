package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// Only large changes count, so that a source with many fields raises no more false alerts than one with few.
const (
	valuesRise = 0.25
	// Few words have an accent, and a healthy feed has next to no garbled ones.
	garbledRise = 0.05
	scaleFactor = 8
	// Fewer values cannot show how alike they are.
	fewestAlike = 3

	noNumbers = "values.no_number"
)

// statistic is one thing that is learned about each field.
type statistic struct {
	name  string // of its baselines
	model *baseline.Model
	trait crawl.Trait
	title string // a format for the field
	label string // of its chart
	// A share counts the values that it is about, and says what they are. The scale does neither.
	count func(*crawl.FieldProfile) (count int64, known bool)
	says  string
	// begins, if not nil, spares a field the baseline until it has held for one of its runs.
	begins func(*crawl.FieldProfile) bool
}

var (
	valueShare = baseline.Share(valuesRise).AcceptingFaults()
	// leadShare stands in for it when the commonest value was common in the last good run too.
	leadShare = baseline.Lead(valuesRise).AcceptingFaults()
)

// statistics lists the more telling first.
var statistics = []statistic{
	{
		name: "values.markup", model: valueShare, trait: crawl.TraitMarkup,
		title: "%s holds markup", label: "With markup", says: "hold markup",
		count: func(f *crawl.FieldProfile) (int64, bool) { return f.Markup, true },
	},
	{
		name: "values.garbled", model: baseline.Share(garbledRise).AcceptingFaults().NeverMild(), trait: crawl.TraitGarbled,
		title: "%s is garbled", label: "Garbled", says: "have garbled characters",
		count: func(f *crawl.FieldProfile) (int64, bool) { return f.Garbled, true },
	},
	{
		name: noNumbers, model: valueShare, trait: crawl.TraitNoNumber,
		title: "%s is no longer a number", label: "Not a number", says: "are not numbers",
		count: func(f *crawl.FieldProfile) (int64, bool) { return f.Values - f.Numbers, true },
	},
	{
		name: "values.no_amount", model: valueShare, trait: crawl.TraitNoNumber,
		title: "%s is no longer an amount", label: "Not an amount", says: "are not amounts",
		count:  func(f *crawl.FieldProfile) (int64, bool) { return f.Values - f.Numbers - f.Formatted, true },
		begins: func(f *crawl.FieldProfile) bool { return f.Formatted > 0 },
	},
	{
		name: "values.commonest", model: valueShare, trait: crawl.TraitCommonest,
		title: "one value has taken over %s", label: "Share of the commonest value", says: "are the same",
		// Items that were scraped or updated together share their time.
		count: func(f *crawl.FieldProfile) (int64, bool) {
			isWhen := f.Stamp == crawl.StampTime || f.Stamp == crawl.StampDate
			return f.Top(), f.Distinct > 0 && f.Values >= fewestAlike && !isWhen
		},
	},
	{
		name: "values.scale", model: baseline.Scale(math.Log10(scaleFactor)).AcceptingFaults().NeverMild(),
		trait: crawl.TraitUsualSize, title: "%s has changed scale", label: "Median size",
	},
}

type judgedStatistic struct {
	*statistic
	baseline.Judgement
	profile *crawl.Profile
	field   *crawl.FieldProfile
	history *baseline.Baseline
	limits  *baseline.Model
}

func (s *statistic) measure(p *crawl.Profile, f *crawl.FieldProfile) (m measure, known bool) {
	m = measure{field: f.Name, of: float64(f.Values)}
	if p.Sampled > 0 {
		m.of = math.Ceil(m.of * float64(p.Sampled) / float64(p.Items))
	}
	if s.count == nil {
		if f.Scale == nil {
			return m, false
		}
		m.value = *f.Scale
		return m, true
	}
	count, known := s.count(f)
	m.value = float64(count) / float64(f.Values)
	return m, known
}

func judgeStatistic(v *runView, s *statistic, p *crawl.Profile, f *crawl.FieldProfile) (j judgedStatistic, known bool) {
	m, known := s.measure(p, f)
	_, expected := v.Profiling.Expect[f.Name]
	if !known || expected && s.trait == crawl.TraitNoNumber { // the expectation says how many may be odd
		return j, false
	}
	if s.begins != nil && !s.begins(f) && v.memory.Baselines[s.name][f.Name] == nil {
		return j, false
	}
	j = judgedStatistic{statistic: s, profile: p, field: f, history: v.baselineIn(s.name, f.Name)}
	j.limits = s.model
	if s.trait == crawl.TraitCommonest && wasCommon(f, v.memory.Common[f.Name]) {
		j.limits = leadShare
	}
	j.Judgement = j.history.Judge(j.limits, v.pointIn(j.history, m))
	// When some items are lost, the commonest value's share rises although it has taken nothing over.
	onlyLeftOver := s.trait == crawl.TraitCommonest && j.Standing == baseline.Bad && j.Value*v.shortfall() < j.Limit.Clear
	return j, !onlyLeftOver
}

// commonValues lists the ids of the values that a good part of the items have.
func commonValues(f *crawl.FieldProfile) (ids []string) {
	const commonShare = 0.1
	if float64(f.Top()) < commonShare*float64(f.Values) {
		return nil
	}
	for id, count := range f.CommonByID() {
		if float64(count) >= commonShare*float64(f.Values) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func wasCommon(f *crawl.FieldProfile, ids []string) bool {
	if len(ids) == 0 {
		return false
	}
	counts, top := f.CommonByID(), f.Top()
	return slices.ContainsFunc(ids, func(id string) bool { return counts[id] == top })
}

func (j *judgedStatistic) verdict() verdict {
	result := verdictOf(j.field.Name, &j.Judgement)
	result.Title, result.Text, result.Learned = fmt.Sprintf(j.title, j.field.Name), j.describe, j.explain
	if j.count == nil {
		result.Value, result.Threshold = new(math.Pow(10, j.Value)), new(math.Pow(10, j.Limit.Line))
	}
	return result
}

func (j *judgedStatistic) describe() string {
	var facts string
	if j.count == nil {
		facts = j.describeScale()
	} else {
		count, _ := j.count(j.field)
		facts = fmt.Sprintf("%s of %s (%s) %s, usually %s",
			text.Number(count), text.Plural(j.field.Values, "value"), text.Percent(j.Value), j.says, text.Percent(j.Limit.Usual))
		if j.profile.Sampled > 0 {
			facts = "about " + facts
		}
	}
	return j.field.Name + ": " + facts + illustrate(j.profile, j.field, j.trait)
}

func (j *judgedStatistic) describeScale() string {
	const usualDigits, medianDigits = 3, 4 // the whole median is one item's value
	amounts, usual := cmp.Or(j.field.Range, &crawl.Range{}), text.Amount(math.Pow(10, j.Limit.Usual), usualDigits)
	switch {
	case j.field.Range == nil:
		return "the median is about " + text.Amount(math.Pow(10, j.Value-j.Limit.Usual), 1) + " times the usual one"
	case amounts.Min > 0:
		return "the median is " + text.Amount(amounts.Median, medianDigits) + ", usually " + usual
	}
	return "the median, without signs and zeros, is " + text.Amount(math.Pow(10, j.Value), usualDigits) + ", usually " + usual
}

func (j *judgedStatistic) explain() string {
	limit := "the limit is " + text.Percent(j.Limit.Line)
	if j.count == nil {
		limit = "it may move by a factor of " + text.Amount(math.Pow(10, math.Abs(j.Limit.Line-j.Limit.Usual)), 2)
	}
	return fmt.Sprintf("going by its last %d good runs, %s", j.Limit.Runs, limit)
}
