package rules

import (
	"cmp"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// A job of seconds that takes a minute is not worth a message.
const durationSlack = 5 * time.Minute

var finishedDuration = learnedRule{
	name:  "duration",
	key:   Key{Name: "max_duration", Unit: Seconds},
	model: baseline.Size(durationSlack.Seconds()),
	measure: func(run *crawl.Run) (measure, bool) {
		took, known := run.Duration()
		return measure{value: took.Seconds()}, known
	},
	growsWithWork: true,
	setLimit: func(s *Settings, _ string) (float64, bool) {
		limit := s.maxDuration()
		return limit.Seconds(), limit > 0
	},
	title:   "runs are too slow",
	figure:  "both its start and its end",
	says:    "The run took %s",
	usually: "it usually takes %s, and at most %s",
	explain: explainDuration,
	advice:  "Look for a slow site, retries or a growing queue. If the job really takes longer now, run crawl-checker accept.",
}

// duration also judges the runs that are still going.
var duration = func() rule {
	r := *finishedDuration.rule()
	r.onPass = judgeLiveDuration
	return r
}()

func (s *Settings) maxDuration() time.Duration {
	return cmp.Or(s.MaxDuration, seconds(s.Limits["max_duration"]))
}

func explainDuration() string {
	return "the limit is 3 times its usual duration, or 1.5 times its longest recent one if that is more"
}

// learnedDurationLimit is 0 until enough durations are known.
func (m *Memory) learnedDurationLimit() time.Duration {
	history := cmp.Or(m.Baselines[finishedDuration.name][""], &baseline.Baseline{})
	limit, _ := history.Limit(finishedDuration.model, baseline.Point{})
	return seconds(limit.Line)
}

func judgeLiveDuration(v passView) []verdict {
	limit := cmp.Or(v.maxDuration(), v.state.DurationLimit)
	if limit == 0 {
		return nil
	}
	result := verdict{Outcome: fail, Title: "run is taking too long", Threshold: new(limit.Seconds())}
	if v.maxDuration() == 0 {
		result.Learned = explainDuration
	}
	for _, live := range v.Live {
		taken := v.now.Sub(live.StartedAt)
		if taken > limit {
			result.Value, result.RunID = new(taken.Seconds()), live.ID
			result.Text = say("The run has been going for %s; the limit is %s", text.Span(taken), text.Span(limit))
			return []verdict{result}
		}
	}
	if !v.finding().Firing() {
		return nil
	}
	// The slow run's end is no recovery; a run within the limit is.
	last := v.state.Last
	result.Outcome, result.Value, result.RunID = marginal, new(last.Took.Seconds()), last.ID
	result.Text = say("The latest run took %s; the limit is %s", text.Span(last.Took), text.Span(limit))
	if last.Took <= limit && !last.Failed {
		result.Outcome = pass
	}
	return []verdict{result}
}
