package recap

import (
	"math"
	"slices"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
)

// judgedSigns are what the judge has failed, or has marked as changed.
func (t *timeline) judgedSigns() (signs []sign) {
	for i := range t.points {
		p := &t.points[i]
		if p.run.Status == crawl.Failed {
			signs = append(signs, t.newSign(i, subject{kind: FailedRun, rule: "failed"}, "a run "+p.run.Outcome(), 0))
			continue
		}
		for _, m := range p.Measures {
			if m.Failed || m.Changed && !hasOwnSigns(m) {
				signs = append(signs, t.signOf(i, m))
			}
		}
		for _, f := range p.Failed {
			isMeasured := slices.ContainsFunc(p.Measures, func(m rules.Measure) bool { return m.Failed && m.Rule == f.Rule && m.Field == f.Field })
			if !isMeasured {
				s := t.newSign(i, subject{kind: FailedCheck, rule: f.Rule, field: f.Field}, f.Title, 0)
				signs = append(signs, t.madeSendable(s))
			}
		}
	}
	return signs
}

func hasOwnSigns(m rules.Measure) bool { return m.Figure == metric.Items || m.Figure == metric.Fields }

func (t *timeline) signOf(point int, m rules.Measure) sign {
	about := subject{kind: Step, rule: m.Rule, field: m.Field, figure: m.Figure, part: m.Part}
	if m.Failed {
		about.kind = FailedCheck
	}
	if m.Figure == metric.Items && m.Usual != nil {
		m.Says = itemsAgainst(m.Value, *m.Usual)
	}
	s := t.newSign(point, about, m.Sentence(), sizeOf(m))
	if !finding.IsCommonValue(float64(m.Count), float64(m.Total)) {
		m.Category = ""
	}
	s.sendable = m.Sentence()
	return t.madeSendable(s)
}

// madeSendable names a field only if it has been common, since a rare one's name may be data.
func (t *timeline) madeSendable(s sign) sign {
	s.sendable = notice.SendableWords(t.source, s.rule, s.sendable)
	isCommonIn := func(p point) bool { return p.hasCommonly(s.field) }
	if s.field != "" && !slices.ContainsFunc(t.points, isCommonIn) {
		s.sendable = "a rare field changed"
	}
	return s
}

// sizeOf is how far a figure has moved, from 0 to 1.
func sizeOf(m rules.Measure) float64 {
	switch {
	case m.Usual == nil || m.Value == *m.Usual:
		return 0
	case m.Unit == check.Share:
		return min(math.Abs(m.Value-*m.Usual), 1)
	}
	return apart(m.Value, *m.Usual)
}

func apart(a, b float64) float64 { return math.Abs(a-b) / max(a, b) }
