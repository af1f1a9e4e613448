package rules

import (
	"time"

	"crawlwatch/internal/text"
)

// A run may take this many times as long as any recent one to find its first item, and the slack on top.
const (
	firstItemFactor = 2
	firstItemSlack  = 5 * time.Minute
)

// judgeFirstItem finds fault with a run in progress that has no items, where earlier runs had some by now.
func judgeFirstItem(v liveView) (result verdict, judged bool) {
	usual, items := &v.state.Habits, v.soFar.Items
	if items != nil && *items > 0 {
		return verdict{Outcome: pass, Text: say("The run has %s so far", text.Plural(*items, "item"))}, true
	}
	limit := firstItemFactor*usual.FirstItem + firstItemSlack
	if usual.FirstItem == 0 || items == nil && !usual.LogsItems || v.now.Sub(v.soFar.StartedAt) <= limit {
		return result, false
	}
	result = verdict{
		Outcome: fail, Title: "the run is finding nothing", Value: new(0.0), Loss: 1, Severity: Critical,
		Text:    say("%s, and has no items yet", v.age()),
		Learned: say("its recent runs all had an item within %s", text.Span(usual.FirstItem)),
		Advice:  emptyAdvice,
	}
	v.inquiry(v.soFar).explain(&result, result.Loss)
	return result, true
}
