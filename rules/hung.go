package rules

import (
	"cmp"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

const defaultMaxSilence = 6 * time.Hour

var hung = rule{
	name: "hung", severity: Critical, onPass: judgeHung,
	set:    func(s *Settings, _ string) bool { return s.MaxSilence > 0 || s.MaxPhase != nil },
	advice: "See what the process is waiting for, stop it, and give the job a timeout.",
}

func judgeHung(v passView) []verdict {
	if v.Watched != "" && len(v.Live) == 0 && (v.Glance || len(v.ProbeFailures) > 0) {
		return v.unprobed()
	}
	var results []verdict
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
		if result.Outcome == fail {
			return []verdict{result}
		}
	}

	previous, last := v.finding(), v.state.Last
	endedInFailure := last.Failed && last.At.After(v.state.LastOK.At)
	switch {
	case previous.Firing() && endedInFailure && (last.ID == previous.RunID || len(results) == 0):
		return []verdict{{Outcome: marginal, Threshold: previous.Threshold, RunID: last.ID,
			Text: say("The hung run ended in failure, and no run has succeeded since")}}
	case len(results) > 0:
		return results[:1]
	case previous.Idle():
		return nil
	}
	return []verdict{{Outcome: pass, Threshold: previous.Threshold, Text: say("No run is stuck now")}}
}

func judgeBeat(v passView, beat crawl.Heartbeat, subject string) verdict {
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
		return verdict{
			Outcome: fail, Title: "hung " + finding.InPhase + beat.Phase, Value: new(inPhase.Seconds()), Threshold: new(phaseLimit.Seconds()),
			Text: say("Stuck%s for %s; the limit is %s", where, text.Span(inPhase), text.Span(phaseLimit)),
		}
	}
	result := verdict{
		Outcome: failsIf(silence > limit), Title: "hung", Value: new(silence.Seconds()), Threshold: new(limit.Seconds()),
		Text: say("The last progress%s was %s ago; the limit is %s", where, text.Span(silence), text.Span(limit)),
	}
	if result.Outcome == fail {
		result.Text = say("%s has made no progress%s for %s; the limit is %s", subject, where, text.Span(silence), text.Span(limit))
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
