package rules

import (
	"cmp"
	"math"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// A failing run under this share of the median is a collapse, and fires at once.
const collapseShare = 0.05

var volume = rule{
	name: "volume", severity: Warning, onRun: judgeVolume,
	set:    func(s *Settings, _ string) bool { return s.MinVolume != nil || s.MinItems != nil || s.MaxQuiet > 0 },
	advice: "Check the list selector and pagination. If the site really has less, run crawl-checker accept.",
}

func judgeVolume(v runView) []verdict {
	run, history := v.run, &v.memory.Volume
	if run.Status != crawl.OK {
		return nil
	}
	if run.Items == nil {
		return []verdict{uncounted(v)}
	}
	v.noteReported("")
	items := float64(*run.Items)
	if run.Accepted {
		history.accept(run.At(), items)
	}
	var result verdict
	if items == 0 {
		result = judgeEmpty(v)
	} else {
		result = judgeCount(v, items)
	}
	result.value = &items
	if run.Accepted && result.outcome != fail {
		result.closeAs = Accepted
	}
	return []verdict{result}
}

func uncounted(v runView) verdict {
	history := &v.memory.Volume
	if v.run.Accepted {
		*history = volumeHistory{}
		return verdict{closeAs: Accepted, text: say("The run did not report its items")}
	}
	if len(history.Good) >= minBaseline && !v.unread() {
		return verdict{
			outcome: fail, title: "items are no longer reported",
			text:   say("The run gave no item count; earlier runs had about %s", text.Number(history.usual(v.Settings))),
			advice: "Check that the scraper still prints its totals or writes its feed.",
		}
	}
	own := slices.IndexFunc(v.Own, func(key string) bool { return key == "min_volume" || key == "min_items" || key == "max_quiet" })
	if own < 0 {
		return v.unjudged("", "its items", "min_volume")
	}
	return v.unjudged("", "its items", v.Own[own])
}

func judgeEmpty(v runView) verdict {
	history, at := &v.memory.Volume, v.run.At()
	if !incremental(v) {
		limit := volumeLimitFor(v)
		limit.least = max(limit.least, 1)
		history.addOff(at, 0, limit)
		advice := "Check the list selector, and whether the site is blocking the scraper."
		if v.run.Blind[crawl.PlaceFeed] != "" {
			advice = "Check where the scraper writes its items."
		}
		return verdict{
			outcome: fail, conclusive: true, severity: Critical, loss: 1, title: "volume collapsed", threshold: &limit.least,
			text: limit.describe(0), learned: limit.learned, advice: advice,
		}
	}

	quiet := history.addEmpty(at)
	limit, learned := v.MaxQuiet, (func() string)(nil)
	if limit == 0 {
		limit, learned = history.quietLimit()
	}
	result := verdict{
		outcome: failsIf(quiet > limit), title: "nothing new for too long", learned: learned, tolerated: true,
		advice: "Check that the site has really published nothing, and that the list selector still matches.",
		text: func() string {
			return "0 items, and none for " + text.Span(quiet) + "; the limit is " + text.Span(limit)
		},
	}
	if previous := v.finding(""); result.outcome == pass && previous.firing() && previous.Relapses < flappingRelapses {
		result.outcome = marginal // finding nothing is no recovery
	}
	return result
}

func judgeCount(v runView, items float64) verdict {
	history, at, previous := &v.memory.Volume, v.run.At(), v.finding("")
	limit := volumeLimitFor(v)
	result := verdict{
		outcome: failsIf(items < limit.least), title: "volume dropped", threshold: &limit.least,
		text: limit.describe(items), learned: limit.learned, cleanRuns: limit.cleanRuns,
		tolerated: limit.expected < limit.median && items < limit.share*limit.median,
	}
	if limit.expected > 0 {
		result.loss = max(0, 1-items/limit.expected)
	}
	if result.outcome == fail {
		collapsed := items < collapseShare*limit.expected
		result.conclusive = collapsed || v.MinItems != nil && items < float64(*v.MinItems)
		switch {
		case collapsed:
			result.title, result.severity = "volume collapsed", Critical
		case limit.bleeding:
			result.title = "volume is bleeding away"
		}
	} else if previous.firing() && items < limit.clear {
		result.outcome = marginal
		result.text = say("%s, and %s to count as back to normal", limit.describe(items)(), text.Number(math.Ceil(limit.clear)))
	}

	// One good run of a noisy source may be luck, so it does not yet count as good.
	if result.outcome == pass && (!previous.firing() || previous.Clean+1 >= limit.cleanRuns) {
		history.addGood(at, items, limit, cmp.Or(v.Window, defaultWindow))
		return result
	}
	history.addOff(at, items, limit)
	underFloor := v.MinItems != nil && items < float64(*v.MinItems)
	if previous.firing() && v.MinVolume == nil && !underFloor {
		if level, ok := history.adoptNewNormal(at, limit); ok {
			result.outcome, result.closeAs = pass, NewNormal
			result.text = say("Steady at about %s items for %d runs or more, where it used to be %s",
				text.Number(level), newNormalRuns, text.Number(limit.median))
		}
	}
	return result
}
