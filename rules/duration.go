package rules

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

var duration = rule{
	name: "duration", severity: Warning, onRun: judgeDuration, onPass: judgeLiveDuration,
	set:    func(s *Settings, _ string) bool { return s.MaxDuration > 0 },
	advice: "Look for a slow site, retries or a growing queue. If the job really takes longer now, run crawl-checker accept.",
}

// learnedDurationLimit is 0 until enough durations are known.
func learnedDurationLimit(history *level) time.Duration {
	const slack = 5 * time.Minute // a job of seconds that takes a minute is not worth a message
	if len(history.Good) < spreadRuns {
		return 0
	}
	usual := seconds(history.usual())
	return max(3*usual, seconds(1.5*slices.Max(history.Good)), usual+slack).Round(time.Second)
}

func seconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Second))
}

const learnedDuration = "Learned: the limit is 3 times its usual duration, or 1.5 times its longest recent one if that is more"

func judgeDuration(v runView) []verdict {
	run, history := v.run, &v.memory.Durations
	if run.Status != crawl.OK {
		return nil
	}
	took, known := run.Duration()
	if !known {
		if v.MaxDuration == 0 {
			return nil
		}
		return []verdict{v.unjudged("", "both its start and its end", "max_duration")}
	}
	v.noteReported("")
	result := verdict{outcome: pass, title: "runs are too slow", value: new(took.Seconds())}
	if v.MaxDuration == 0 && run.Accepted && took > learnedDurationLimit(history) && len(history.Good) >= spreadRuns {
		history.restartAt(run.At(), slices.Repeat([]float64{took.Seconds()}, spreadRuns)...)
		result.closeAs = Accepted
	}
	limit := cmp.Or(v.MaxDuration, learnedDurationLimit(history))
	result.text = func() string {
		if limit == 0 {
			return "The run took " + text.Span(took)
		}
		return "The run took " + text.Span(took) + "; the limit is " + text.Span(limit)
	}
	if limit > 0 {
		result.outcome, result.threshold = failsIf(took > limit), new(limit.Seconds())
	}
	if limit > 0 && v.MaxDuration == 0 {
		result.learned = say(learnedDuration)
	}
	if result.outcome == pass {
		// A run that came back empty or short says nothing about how long the work takes.
		if volumeFinding := v.memory.Trackers.peek(key{rule: "volume"}); volumeFinding.Failures == 0 {
			history.addGood(run.At(), took.Seconds())
		}
		return []verdict{result}
	}
	history.addOff(run.At(), took.Seconds())
	if level, lasted := history.shifted(run.At()); lasted && v.MaxDuration == 0 && seconds(level) < 2*limit {
		history.restartAt(run.At(), history.Off...)
		result.outcome, result.closeAs = pass, NewNormal
	}
	return []verdict{result}
}

func judgeLiveDuration(v passView) []verdict {
	limit := cmp.Or(v.MaxDuration, v.state.DurationLimit)
	if limit == 0 {
		return nil
	}
	result := verdict{outcome: fail, title: "run is taking too long", threshold: new(limit.Seconds())}
	if v.MaxDuration == 0 {
		result.learned = say(learnedDuration)
	}
	for _, live := range v.Live {
		if taken := v.now.Sub(live.StartedAt); taken > limit {
			result.value, result.runID = new(taken.Seconds()), live.ID
			result.text = say("The run has been going for %s; the limit is %s", text.Span(taken), text.Span(limit))
			return []verdict{result}
		}
	}
	if !v.finding().firing() {
		return nil
	}
	// The slow run's end is no recovery; a run within the limit is.
	last := v.state.Last
	result.outcome, result.value, result.runID = marginal, new(last.Took.Seconds()), last.ID
	result.text = say("The latest run took %s; the limit is %s", text.Span(last.Took), text.Span(limit))
	if last.Took <= limit && !last.Failed {
		result.outcome = pass
	}
	return []verdict{result}
}
