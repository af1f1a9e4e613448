package rules

import (
	"math"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
)

// Assessment is what the rules made of one run, for those who show it.
type Assessment struct {
	Band
	// Failed are the findings that it failed.
	Failed []Finding
	// LastGood is the id of the last run, up to this one, that broke no rule.
	LastGood string
	Measures []Measure
}

// Measure is one figure of a field in one run. Its limits are nil where there were none.
type Measure struct {
	Name        string
	Value       float64
	Share       bool
	Least, Most *float64
	Failed      bool
}

// measureField must be called before the run is added, since the limits are those of the runs before it.
func (m *Memory) measureField(settings *Settings, run *crawl.Run, field string) (measures []Measure) {
	p := profileOf(run)
	f := p.Field(field)
	if field == "" || f == nil || f.Values == 0 {
		return nil
	}
	expectation, expected := settings.Profiling.Expect[field]
	if expected && f.Expected == expectation.ID() {
		share := float64(f.Broken) / float64(f.Values)
		measures = append(measures, Measure{
			Name: "Not as expected", Value: share, Share: true, Most: &expectation.Allow, Failed: share > expectation.Allow,
		})
	}
	view := &runView{Settings: settings, run: run, memory: m, rule: &values}
	for i := range statistics {
		j, known := judgeStatistic(view, &statistics[i], p, f)
		isMedian := statistics[i].count == nil
		if known && (!isMedian || !f.Withheld) {
			measures = append(measures, j.asMeasure())
		}
	}
	return measures
}

func (j *judgedStatistic) asMeasure() Measure {
	shown := Measure{Name: j.label, Value: j.Value, Share: j.count != nil, Failed: j.Standing == baseline.Bad}
	if !shown.Share {
		shown.Value = math.Pow(10, j.Value)
	}
	switch {
	case !j.Warm:
	case shown.Share:
		shown.Most = new(j.Limit.Line)
	default:
		shown.Least, shown.Most = j.sizeLimit(-1), j.sizeLimit(+1)
	}
	return shown
}

// sizeLimit is the limit for a size that lies on one side of the usual one.
func (j *judgedStatistic) sizeLimit(side float64) *float64 {
	history := j.history
	if j.Moved {
		history = &baseline.Baseline{Good: []float64{j.Value}}
	}
	limit := j.limits.Limit(history, baseline.Point{Value: j.Limit.Usual + side})
	return new(math.Pow(10, limit.Line))
}

// conclude reads the verdicts on the run that has just been added.
func (a *Assessment) conclude(settings *Settings, m *Memory, summary *Summary, field string) {
	runID := summary.Last.ID
	a.LastGood = summary.Good().ID
	for _, f := range summary.Trouble {
		if f.RunID == runID && f.LastFailure == "" {
			settings.present(&f)
			a.Failed = append(a.Failed, f)
		}
	}
	counted := m.Trackers.Peek(volumeName, "")
	if counted.RunID == runID {
		a.Least = counted.Threshold
	}
	if field == "" {
		return
	}

	ofValues := m.Trackers.Peek(valuesName, field)
	if ofValues.RunID != runID || ofValues.State == Unknown { // the limits did not apply
		for i, unjudged := range a.Measures {
			a.Measures[i] = Measure{Name: unjudged.Name, Value: unjudged.Value, Share: unjudged.Share}
		}
	}
	missing := m.Trackers.Peek(nullShare.name, field)
	if missing.RunID == runID && missing.Value != nil {
		failed := slices.ContainsFunc(a.Failed, func(f Finding) bool { return f.Rule == nullShare.name && f.Field == field })
		shown := Measure{Name: "Missing", Value: *missing.Value, Share: true, Most: missing.Threshold, Failed: failed}
		a.Measures = slices.Insert(a.Measures, 0, shown)
	}
}
