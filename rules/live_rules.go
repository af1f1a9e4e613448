package rules

import (
	"cmp"
	"fmt"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/tracker"
)

// A run in progress is judged by its latest requests, so that an hour of refusals shows after nine good ones,
// and a short burst is forgotten by the next pass. Nothing is learned from it.
const (
	// leastLiveLimit is the lowest limit for a share of those requests. A milder fault can wait for the run's end.
	leastLiveLimit = 0.2
	// A run may take this many times as long as any recent one to find its first item, and the slack on top.
	firstItemFactor = 2
	firstItemSlack  = 5 * time.Minute
)

// liveRules has the checks that also judge a run in progress.
var liveRules = map[*check.Check]func(liveView) (tracker.Verdict, bool){
	check.Blocked: judgeLiveBlocked, check.RateLimited: judgeLive429, check.Errors: judgeLiveErrors, check.Floor: judgeFirstItem,
}

func judgeLiveBlocked(v liveView) (tracker.Verdict, bool) {
	limit, isSet := v.Limit(check.Blocked.Key, "")
	if !isSet {
		limit.Value = cmp.Or(v.state.Habits.BlockedLimit, check.Blocked.Provisional)
	}
	return v.judgeShare(check.Blocked, limit.Value, "were refused or failed", func(run *crawl.Run) (float64, bool) {
		refused, known := metric.RefusedIn(run)
		return refused.Value, known
	})
}

func judgeLive429(v liveView) (tracker.Verdict, bool) {
	limit, _ := v.Limit(check.RateLimited.Key, "")
	if limit.OnCount {
		withinCount := v.soFar.HTTP429 != nil && float64(*v.soFar.HTTP429) <= limit.Value
		limit.Value = 0
		if withinCount {
			limit.Value = 1
		}
	}
	return v.judgeShare(check.RateLimited, limit.Value, "got status 429", shareOfRequests(crawl.FigureHTTP429))
}

func judgeLiveErrors(v liveView) (tracker.Verdict, bool) {
	limit := *cmp.Or(v.MaxErrorRate, check.Errors.Default)
	return v.judgeShare(check.Errors, limit, "ended in an error", shareOfRequests(crawl.FigureErrors))
}

func shareOfRequests(figure string) func(*crawl.Run) (float64, bool) {
	return func(run *crawl.Run) (float64, bool) {
		count := *run.Count(figure)
		if count == nil {
			return 0, false
		}
		return min(1, float64(*count)/float64(max(1, requestsOf(&run.Figures)))), true
	}
}

// judgeShare holds a bad share of the latest requests against a check's limit.
func (v liveView) judgeShare(
	c *check.Check, limit float64, fate string, shareOf func(*crawl.Run) (float64, bool),
) (result tracker.Verdict, judged bool) {
	requests := requestsOf(&v.lately.Figures)
	share, known := shareOf(v.lately)
	if !known || requests < check.EnoughRequests {
		return result, false
	}
	limit = max(limit, leastLiveLimit)
	result = tracker.Verdict{
		Outcome: tracker.Pass, Title: c.Title, Value: &share, Threshold: &limit, CleanRuns: tracker.LivePasses, Unchanged: !v.advanced,
		Message: fmt.Sprintf("%s, and %s of its latest %s %s", v.age(), text.Percent(share), text.Plural(requests, "request"), fate),
	}
	if share <= limit {
		return result, true
	}
	// A crawl that has mostly been turned away and then waits is no better off for the wait.
	overall, _ := shareOf(v.soFar)
	result.Outcome, result.Unchanged = tracker.Fail, !v.advanced && overall < check.MostlyLost
	if share >= check.MostlyLost {
		result.Severity = finding.Critical
	}
	v.inquiry(v.lately).Explain(c.Figure, &result, share)
	if result.Evidence != "" { // the figures are left to it, so that rules that fail for one cause read as one
		incident.Restate(&result, v.age()+", and its latest requests are failing")
	}
	return result, true
}

// judgeFirstItem finds fault with a run that has no items, where earlier runs had some by now.
func judgeFirstItem(v liveView) (result tracker.Verdict, judged bool) {
	usual, items := &v.state.Habits, v.soFar.Items
	if items != nil && *items > 0 {
		return tracker.Verdict{Outcome: tracker.Pass, Message: "The run has " + text.Plural(*items, "item") + " so far"}, true
	}
	limit := firstItemFactor*usual.FirstItem + firstItemSlack
	if usual.FirstItem == 0 || items == nil && !usual.LogsItems || v.now.Sub(v.soFar.StartedAt) <= limit {
		return result, false
	}
	result = tracker.Verdict{
		Outcome: tracker.Fail, Title: "the run is finding nothing", Value: new(0.0), Severity: finding.Critical,
		Message: v.age() + ", and has no items yet", Advice: check.ReadRun,
		Learned: "its recent runs all had an item within " + text.Span(usual.FirstItem),
	}
	v.inquiry(v.soFar).ExplainLoss(&result, 1)
	return result, true
}
