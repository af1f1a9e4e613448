package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
	"crawlwatch/rules/stillness"
)

const (
	frozenName   = "frozen"
	maxUnchanged = "max_unchanged"
)

var frozen = rule{
	name: frozenName, severity: Warning, onRun: judgeFrozen, suggest: suggestFrozen, accepts: true, ofItems: true,
	key:    Key{Name: maxUnchanged, Unit: Seconds},
	metric: Metric{Name: "source_unchanged_seconds", Help: "How long the content had stood still at the latest ok run."},
	set:    func(s *Settings, _ string) bool { return s.Limits[maxUnchanged] > 0 },
	advice: "Check for a cache, a proxy or an old address between the scraper and the site. " +
		"If the site really stands still, run crawl-checker accept.",
}

func judgeFrozen(v *runView) []verdict {
	p := profileOf(v.run)
	if p == nil {
		return v.lacksProfile(maxUnchanged)
	}
	v.noteReported("")
	history, line := &v.memory.Stillness, v.Limits[maxUnchanged]
	j := history.Judge(v.run, v.pointOf(measure{}), line, v.memory.usualWait())
	v.learn(func() { history.Learn(j) })

	fieldIsBroken := v.failsAnyField(valuesName) || v.failsAnyField(missingShare.name)
	if j.Standing == baseline.Bad && line == 0 && fieldIsBroken && !v.finding("").Firing() {
		return []verdict{notJudged("", "the field that changes may be the one that is broken")}
	}
	result := verdictOf("", &j.Judgement)
	result.Title, result.Conclusive = "content is frozen", true
	result.Firm, result.SetLimit = line > 0, line > 0
	if j.Warm && line == 0 {
		result.Learned = j.Explain
	}
	result.Text = func() string {
		if j.Repeats == 0 {
			return "The content is new"
		}
		message := fmt.Sprintf("The content of its %s has not changed for %s, in %d runs",
			text.Plural(p.Items, "item"), text.Span(seconds(j.Value)), j.Repeats+1)
		stamps := slices.DeleteFunc(slices.Clone(j.Stamps), func(name string) bool {
			f := p.Field(name)
			return f == nil || !finding.IsCommonField(float64(f.Values), float64(p.Items))
		})
		if len(stamps) > 0 {
			message += ", apart from " + text.Clip(strings.Join(stamps, ", "), listBytes)
		}
		if j.Standing == baseline.Bad || line > 0 {
			message += "; the limit is " + text.Span(seconds(j.Limit.Line))
		}
		return message
	}
	return []verdict{result}
}

// listBytes bounds a list of names in a message.
const listBytes = 200

// usualWait is that between two ok runs, or 0.
func (m *Memory) usualWait() time.Duration {
	if len(m.Gaps.Waits.Good) == 0 {
		return 0
	}
	return seconds(baseline.Median(m.Gaps.Waits.Good))
}

func suggestFrozen(p *proposal) {
	limit, known := p.memory.Stillness.Limit(p.memory.Summary.LastOK.At, p.memory.usualWait())
	if known {
		p.Limits[maxUnchanged] = Seconds.roundUp(limit.Line)
		why := stillness.DescribeLongest(limit)
		p.add(Suggestion{Key: maxUnchanged, Value: Seconds.literal(p.Limits[maxUnchanged]), Why: why})
	}
}
