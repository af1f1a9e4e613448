package rules

import (
	"fmt"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const valuesName = "values"

// values has a finding for each field. It goes by the field's expectation, and then by its statistics.
var values = rule{
	name: valuesName, severity: Warning, onRun: judgeValues, suggest: suggestExpectations, accepts: true, ofItems: true,
	set: func(s *Settings, field string) bool {
		_, expected := s.Profiling.Expect[field]
		return expected
	},
	advice: "Check that field's selector and parsing against the examples. If the change is real, run crawl-checker accept.",
}

func judgeValues(v *runView) []verdict {
	p := profileOf(v.run)
	if p == nil {
		return v.lacksProfile("expect")
	}
	verdicts := slices.Grow(v.gotProfile(), len(p.Fields))
	for i := range p.Fields {
		f := &p.Fields[i]
		if v.Profiling.Ignore.Match(f.Name) {
			continue
		}
		found := append(judgeExpectation(v, p, f), judgeStatistics(v, p, f)...)
		if len(found) > 0 {
			verdicts = append(verdicts, gravest(found))
		}
	}
	return append(verdicts, judgeLostFields(v, p)...)
}

func judgeExpectation(v *runView, p *crawl.Profile, f *crawl.FieldProfile) []verdict {
	expectation, expected := v.Profiling.Expect[f.Name]
	switch {
	case !expected:
		return nil
	case f.Expected != expectation.ID():
		return []verdict{notJudged(f.Name, "the run was not measured with this expectation")}
	case f.Values == 0:
		return []verdict{v.unjudged(f.Name, "the field "+f.Name, "expect")}
	}
	v.noteReported(f.Name)
	share := float64(f.Broken) / float64(f.Values)
	return []verdict{{
		Field: f.Name, Outcome: failsIf(share > expectation.Allow), Value: &share, Threshold: &expectation.Allow,
		Title: f.Name + " is not as expected", Loss: share, Firm: true, SetLimit: true,
		Advice: "Check that field's selector and parsing against the examples. If such values are right, change expect.",
		Text: func() string {
			return fmt.Sprintf("%s: %s of %s (%s) not %s; the limit is %s%s",
				f.Name, text.Number(f.Broken), text.Plural(f.Values, "value"), text.Percent(share),
				expectation, text.Percent(expectation.Allow), illustrate(p, f, crawl.TraitBroken))
		},
	}}
}

// judgeStatistics gives a verdict for each statistic that is out of line. The field is learned from only if none fails.
func judgeStatistics(v *runView, p *crawl.Profile, f *crawl.FieldProfile) (verdicts []verdict) {
	why := v.whyUnlike(f.Name)
	if why == "" && v.tooFew(f) {
		why = "it has too few values"
	}
	if why != "" {
		return withoutStatistics(v, f.Name, why)
	}
	judged := make([]judgedStatistic, 0, len(statistics))
	for i := range statistics {
		j, known := judgeStatistic(v, &statistics[i], p, f)
		if known {
			judged = append(judged, j)
		}
	}
	faulty := slices.ContainsFunc(judged, func(j judgedStatistic) bool { return j.Standing == baseline.Bad })
	teaches := !faulty && v.teachesValues()
	v.learnOf(f.Name, func() {
		if teaches {
			v.memory.setCommon(f.Name, commonValues(f))
		}
		for i := range judged {
			j := &judged[i]
			if teaches || j.Standing != baseline.Good || j.Moved {
				j.history.Learn(j.limits, &j.Judgement)
			}
		}
	})
	for i := range judged {
		j := &judged[i]
		if j.Standing != baseline.Good || j.Moved {
			verdicts = append(verdicts, j.verdict())
		}
	}
	// A fault is not over just because its statistic can no longer be taken.
	for _, history := range v.memory.outOfLine(f.Name) {
		if !slices.ContainsFunc(judged, func(j judgedStatistic) bool { return j.history == history }) {
			return append(verdicts, withoutStatistics(v, f.Name, "its values cannot be compared with those that were wrong")...)
		}
	}
	return append(verdicts, usualValues(f.Name, judged))
}

// outOfLine lists the baselines of a field whose latest value was not good.
func (m *Memory) outOfLine(field string) (histories []*baseline.Baseline) {
	for i := range statistics {
		history := m.Baselines[statistics[i].name][field]
		if history != nil && len(history.Off) > 0 {
			histories = append(histories, history)
		}
	}
	return histories
}

// withoutStatistics leaves a field whose statistics were in line to its expectation, if it has one.
func withoutStatistics(v *runView, field, why string) []verdict {
	result := notJudged(field, why)
	_, expected := v.Profiling.Expect[field]
	wasWrong := len(v.memory.outOfLine(field)) > 0
	if expected && !wasWrong {
		return nil
	}
	if v.accepts(field) && wasWrong {
		result.CloseAs = Accepted
		v.learnOf(field, func() { v.memory.forgetStatistics(field) })
	}
	return []verdict{result}
}

func (m *Memory) setCommon(field string, ids []string) {
	if len(ids) == 0 {
		delete(m.Common, field)
		return
	}
	if m.Common == nil {
		m.Common = map[string][]string{}
	}
	m.Common[field] = ids
}

func (m *Memory) forgetStatistics(field string) {
	delete(m.Common, field)
	for i := range statistics {
		delete(m.Baselines[statistics[i].name], field)
	}
}

// tooFew reports whether a field's values may be odd by chance. A short list that always has the same length,
// such as of exchange rates, is no handful drawn from many.
func (v *runView) tooFew(f *crawl.FieldProfile) bool {
	const enough, steadyShare = 15, 0.8
	if f.Values >= enough {
		return false
	}
	counts := v.memory.Volume.Good
	steady := len(counts) == 0 || min(float64(f.Values), slices.Min(counts)) >= steadyShare*slices.Max(counts)
	return f.Values == 0 || !steady
}

// usualValues is the verdict if no statistic has one of its own.
func usualValues(field string, judged []judgedStatistic) verdict {
	message := "%s has no unusual values"
	if !slices.ContainsFunc(judged, func(j judgedStatistic) bool { return j.Warm }) {
		message = "The usual values of %s are not known yet"
	}
	return verdict{Field: field, Outcome: pass, Text: func() string { return fmt.Sprintf(message, field) }}
}

// judgeLostFields leaves it to null_share to tell of a field that is gone, and forgets the field when that has.
func judgeLostFields(v *runView, p *crawl.Profile) (verdicts []verdict) {
	for _, t := range v.memory.Trackers {
		field := t.Field
		if t.Rule != valuesName || field == "" || p.Field(field) != nil {
			continue
		}
		_, isThere := v.run.Nulls[field]
		mayReturn := !isThere && v.memory.Baselines[missingShare.name][field] != nil
		if t.Firing() || mayReturn {
			verdicts = append(verdicts, withoutStatistics(v, field, "the run has no such field")...)
			continue
		}
		v.forget(field)
		v.learn(func() { v.memory.forgetStatistics(field) })
	}
	return verdicts
}

// suggestExpectations pins down the fields that have held nothing but numbers.
func suggestExpectations(p *proposal) {
	fields := map[string]string{}
	for field, history := range p.memory.Baselines[noNumbers] {
		if len(history.Good) >= baseline.Window && slices.Max(history.Good) == 0 {
			fields[field] = `{ type = "number" }`
		}
	}
	if len(fields) > 0 {
		p.add(Suggestion{Key: "expect", Fields: fields, Why: "these have held only numbers; past runs cannot be tried against it"})
	}
}
