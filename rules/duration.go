package rules

import (
	"cmp"
	"fmt"

	"crawlwatch/internal/text"
	"crawlwatch/rules/tracker"
)

// judgeLiveDuration holds the runs that are still going to the limit of the finished ones.
func judgeLiveDuration(v passView) []tracker.Verdict {
	limit := cmp.Or(v.maxDuration(), v.state.DurationLimit)
	if limit == 0 {
		return nil
	}
	result := tracker.Verdict{Outcome: tracker.Fail, Title: "run is taking too long", Threshold: new(limit.Seconds())}
	if v.maxDuration() == 0 {
		result.Learned = "that is far longer than its recent good runs took"
	}
	for _, live := range v.Live {
		taken := v.now.Sub(live.StartedAt)
		if taken > limit {
			result.Value, result.RunID = new(taken.Seconds()), live.ID
			result.Message = fmt.Sprintf("The run has been going for %s; the limit is %s", text.Span(taken), text.Span(limit))
			return []tracker.Verdict{result}
		}
	}
	if !v.finding().Firing() {
		return nil
	}
	// The slow run's end is no recovery; a run within the limit is.
	last := v.state.Last
	result.Outcome, result.Value, result.RunID = tracker.Marginal, new(last.Took.Seconds()), last.ID
	result.Message = fmt.Sprintf("The latest run took %s; the limit is %s", text.Span(last.Took), text.Span(limit))
	if last.Took <= limit && !last.Failed {
		result.Outcome = tracker.Pass
	}
	return []tracker.Verdict{result}
}
