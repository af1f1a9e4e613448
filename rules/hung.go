package rules

import (
	"cmp"
	"fmt"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/tracker"
)

const defaultMaxSilence = 6 * time.Hour

var hung = rule{
	name: "hung", severity: finding.Critical, onPass: judgeHung,
	set:    func(s *Settings) bool { return s.MaxSilence > 0 || s.MaxPhase != nil },
	advice: "See what the process is waiting for, stop it, and give the job a timeout.",
}

func judgeHung(v passView) []tracker.Verdict {
	if v.Watched != "" && len(v.Live) == 0 && (v.Glance || len(v.ProbeFailures) > 0) {
		return v.unprobed()
	}
	var results []tracker.Verdict
	for _, live := range v.Live {
		subject := "The run is alive but"
		if live.Beat.PulseAt.IsZero() {
			subject = "The run is still marked running but" // nothing shows whether it lives
		}
		beat := live.Beat
		beat.UpdatedAt = crawl.Latest(beat.UpdatedAt, live.StartedAt)
		result := judgeBeat(v, beat, subject)
		result.RunID = live.ID
		results = append(results, result)
	}
	// A bare timestamp cannot tell a stuck scraper from a finished one, unless the user says how often it beats.
	beat := v.Beat
	isRunning := beat != nil && !beat.Complete() && beat.UpdatedAt.After(v.state.Last.At)
	if isRunning && (beat.Phase != "" || v.owns("max_silence")) {
		results = append(results, judgeBeat(v, *beat, "The scraper"))
	}
	for _, result := range results {
		if result.Outcome == tracker.Fail {
			return []tracker.Verdict{result}
		}
	}

	previous, last := v.finding(), v.state.Last
	endedInFailure := last.Failed && last.At.After(v.state.LastOK.At)
	switch {
	case previous.Firing() && endedInFailure && (last.ID == previous.RunID || len(results) == 0):
		return []tracker.Verdict{{Outcome: tracker.Marginal, Threshold: previous.Threshold, RunID: last.ID,
			Message: "The hung run ended in failure, and no run has succeeded since"}}
	case len(results) > 0:
		return results[:1]
	case previous.Idle():
		return nil
	}
	return []tracker.Verdict{{Outcome: tracker.Pass, Threshold: previous.Threshold, Message: "No run is stuck now"}}
}

func judgeBeat(v passView, beat crawl.Heartbeat, subject string) tracker.Verdict {
	silence, limit := max(v.now.Sub(beat.UpdatedAt), 0), cmp.Or(v.MaxSilence, defaultMaxSilence)
	where := ""
	if beat.Phase != "" {
		where = " " + finding.InPhase + beat.Phase
		if beat.Detail != "" {
			where += " (" + beat.Detail + ")"
		}
	}
	phaseLimit, limited := lookUp(v.MaxPhase, beat.Phase)
	inPhase := v.now.Sub(cmp.Or(beat.PhaseSince, beat.UpdatedAt))
	if limited && beat.Phase != "" && inPhase > phaseLimit {
		return tracker.Verdict{
			Outcome: tracker.Fail, Title: "hung " + finding.InPhase + beat.Phase, Value: new(inPhase.Seconds()), Threshold: new(phaseLimit.Seconds()),
			Message: fmt.Sprintf("Stuck%s for %s; the limit is %s", where, text.Span(inPhase), text.Span(phaseLimit)),
		}
	}
	result := tracker.Verdict{
		Outcome: tracker.FailsIf(silence > limit), Title: "hung", Value: new(silence.Seconds()), Threshold: new(limit.Seconds()),
		Message: fmt.Sprintf("The last progress%s was %s ago; the limit is %s", where, text.Span(silence), text.Span(limit)),
	}
	if result.Outcome == tracker.Fail {
		result.Message = fmt.Sprintf("%s has made no progress%s for %s; the limit is %s", subject, where, text.Span(silence), text.Span(limit))
	}
	return result
}

// Patience is how long a run that a later one has overtaken may stay silent before it counts as unfinished.
// Runs may overlap, so it is the time after which a rule would have found fault with this one anyway.
func (s *State) Patience(settings *Settings) time.Duration {
	patience := cmp.Or(settings.MaxSilence, defaultMaxSilence)
	for _, limit := range []time.Duration{settings.MaxAge, cmp.Or(settings.maxDuration(), s.DurationLimit)} {
		if limit > 0 {
			patience = min(patience, limit)
		}
	}
	return patience
}
