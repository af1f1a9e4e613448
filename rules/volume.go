package rules

import (
	"fmt"
	"math"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
	"crawlwatch/rules/counts"
)

const (
	volumeName  = "volume"
	emptyAdvice = "Check the list selector, and whether the site is blocking the scraper."
)

var volume = rule{
	name: volumeName, severity: Warning, onRun: judgeVolume, live: judgeFirstItem, accepts: true, ofItems: true,
	key: Key{Name: maxItems, Unit: Count},
	suggest: func(p *proposal) {
		suggestVolume(p)
		suggestCeiling(p)
	},
	set: func(s *Settings, _ string) bool {
		_, hasCeiling := s.Limits[maxItems]
		return hasCeiling || s.MinVolume != nil || s.MinItems != nil || s.MaxQuiet > 0
	},
	advice: "Check the list selector and pagination. If the site really has less, run crawl-checker accept.",
}

func (s *Settings) ofCounts() counts.Settings {
	return counts.Settings{MinShare: s.MinVolume, MinItems: s.MinItems, Window: s.Window, MayBeQuiet: s.MaxQuiet > 0}
}

func judgeVolume(v *runView) []verdict {
	if v.run.Status != crawl.OK {
		return nil
	}
	if v.run.Items == nil {
		return []verdict{judgeUncounted(v)}
	}
	v.noteReported("")
	point := v.pointOf(measure{value: float64(*v.run.Items)})
	high, isHigh := judgeCeiling(v, point.Value)
	if high.CloseAs == NewNormal {
		point.Accepted = true // so that the floor moves up too
		judgeCount(v, point)
	}
	if isHigh {
		return []verdict{high}
	}
	if point.Value == 0 {
		quiet, normal := v.memory.Volume.Quiet(v.ofCounts(), point)
		if normal {
			return []verdict{judgeQuiet(v, point, quiet)}
		}
	}
	return []verdict{judgeCount(v, point)}
}

func judgeUncounted(v *runView) verdict {
	history := &v.memory.Volume
	if v.accepts("") {
		v.learn(func() { *history = counts.History{} })
		return verdict{CloseAs: Accepted, Text: say("The run did not report its items")}
	}
	if len(history.Good) >= baseline.MinRuns && !v.unread() {
		return verdict{
			Outcome: fail, Firm: true, Title: "items are no longer reported",
			Text:   say("The run gave no item count; earlier runs had about %s", text.Number(history.Median(v.ofCounts()))),
			Advice: "Check that the scraper still prints its totals or writes its feed.",
		}
	}
	for _, key := range v.Own {
		if slices.Contains([]string{"min_volume", "min_items", "max_quiet", maxItems}, key) {
			return v.unjudged("", "its items", key)
		}
	}
	return v.unjudged("", "its items", "min_volume")
}

// judgeQuiet judges an empty run of a source for which those are normal.
func judgeQuiet(v *runView, point baseline.Point, quiet time.Duration) verdict {
	history := &v.memory.Volume
	v.learn(func() { history.LearnQuiet(point) })
	result := verdict{
		Title: "nothing new for too long", Value: new(0.0), Tolerated: true, SetLimit: v.MaxQuiet > 0,
		Advice: "Check that the site has really published nothing, and that the list selector still matches.",
	}
	limit := v.MaxQuiet
	if limit == 0 {
		limit, result.Learned, result.Provisional = history.QuietLimit()
	}
	result.Text = func() string {
		return "0 items, and none for " + text.Span(quiet) + "; the limit is " + text.Span(limit)
	}
	result.Outcome = failsIf(quiet > limit)
	if result.Outcome == pass && point.Firing && !v.finding("").Flapping() {
		result.Outcome = marginal // finding nothing is no recovery
	}
	if point.Accepted && result.Outcome != fail {
		result.CloseAs = Accepted
	}
	return result
}

func judgeCount(v *runView, point baseline.Point) verdict {
	history, settings, items := &v.memory.Volume, v.ofCounts(), point.Value
	j := history.Judge(settings, point)
	v.learn(func() { history.Learn(settings, j) })

	expected := j.Expected
	result := verdictOf("", &j.Judgement)
	result.Text = func() string { return describeCount(j) }
	result.Learned, result.Provisional = expected.Learned, expected.Provisional
	result.Tolerated = expected.Count < expected.Median && items < expected.Share*expected.Median
	if expected.Count > 0 {
		result.Loss = max(0, 1-items/expected.Count)
	}
	result.Firm, result.SetLimit = true, settings.UnderFloor(items)
	collapsed := items == 0 || items < counts.CollapseShare*expected.Count
	result.Conclusive = collapsed || settings.UnderFloor(items)
	switch {
	case collapsed:
		result.Title, result.Severity = "volume collapsed", Critical
	case expected.Bleeding:
		result.Title = "volume is bleeding away"
	default:
		result.Title = "volume dropped"
	}
	if items == 0 {
		result.Loss, result.Advice = 1, emptyAdvice
	}
	if items == 0 && v.run.Blind[crawl.PlaceFeed] != "" {
		result.Advice = "Check where the scraper writes its items."
		return result
	}
	v.explain(&result, result.Loss)
	gotNoPages := items == 0 && result.Evidence != "" && result.Cause != finding.Layout
	if gotNoPages && expected.Count > 0 { // the limit is beside the point
		restate(&result, say("0 items, usually %s", text.Number(math.Round(expected.Count))))
		result.Provisional = nil
	}
	return result
}

func describeCount(j *counts.Judgement) string {
	switch j.Standing {
	case baseline.NewNormal:
		return fmt.Sprintf("Steady at about %s items for %d runs or more, where it used to be %s",
			text.Number(j.Level), baseline.NewNormalRuns, text.Number(j.Expected.Median))
	case baseline.Marginal:
		return fmt.Sprintf("%s, and %s to count as back to normal",
			j.Expected.Describe(j.Value), text.Number(math.Ceil(j.Expected.Clear)))
	default:
		return j.Expected.Describe(j.Value)
	}
}
