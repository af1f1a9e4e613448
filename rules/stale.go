package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

const (
	defaultMaxAge = 8 * crawl.Day
	defaultGrace  = time.Hour
	// A host whose clock is a little ahead starts this much before its slot.
	earlyStart = 30 * time.Second
)

var stale = rule{
	name: "stale", severity: finding.Critical, onPass: judgeStale,
	set:    func(s *Settings) bool { return s.MaxAge > 0 || s.Schedule != nil },
	advice: "Check that its timer or cron entry exists and that its host is up.",
}

// deadline is when a source turns stale.
type deadline struct {
	from  time.Time // its last success, or the first pass that saw it
	limit time.Duration
	slot  time.Time // set if the limit comes from the schedule
	// One of these explains a limit that is not set.
	learned, provisional string
}

func (d *deadline) describe() string {
	if d.slot.IsZero() {
		return "the limit is " + text.Span(d.limit)
	}
	return "its slot is " + text.Moment(d.slot) + ", with " + text.Span(d.from.Add(d.limit).Sub(d.slot)) + " of grace"
}

func staleDeadline(s *Settings, state *State, lastSuccess time.Time) (deadline, bool) {
	d := deadline{from: cmp.Or(lastSuccess, state.FirstSeen), limit: s.MaxAge}
	switch {
	case s.Schedule != nil:
		started := state.LastOK.At.Add(-state.LastOK.Took)
		slot := s.Schedule.Next(crawl.Latest(d.from, started.Add(earlyStart)))
		bySchedule := slot.Add(cmp.Or(s.Grace, defaultGrace) + s.Jitter).Sub(d.from)
		if !s.owns("max_age") || bySchedule < s.MaxAge {
			d.slot, d.limit = slot, bySchedule
		}
	case s.MaxAge > 0:
	case state.Rhythm.Limit > 0 && !state.Rhythm.Provisional:
		d.limit, d.learned = state.Rhythm.Limit, explainRhythm(state.Rhythm)
	case s.Listed, state.Rhythm.Provisional:
		d.limit = max(defaultMaxAge, state.Rhythm.Limit)
		if !s.Listed && state.UpgradedAt.After(d.from) { // an earlier version had no limit, and an upgrade sends nothing
			d.limit += state.UpgradedAt.Sub(d.from)
		}
		d.provisional = "Until its rhythm is learned, the limit is " + text.Span(d.limit)
	}
	return d, d.limit > 0
}

// NextExpected returns when the source's next run should come, or the zero time if nothing says.
func NextExpected(settings *Settings, state *State) time.Time {
	d, _ := staleDeadline(settings, state, state.LastOK.At)
	if !d.slot.IsZero() {
		return d.slot
	}
	if state.Rhythm.Limit > 0 && !state.Rhythm.Provisional {
		return state.LastOK.At.Add(max(state.Rhythm.Usual, state.Rhythm.Pause))
	}
	return time.Time{}
}

// lastSuccess falls back on an unwrapped scraper's traces when there are no runs.
func lastSuccess(v passView) (at time.Time, what string) {
	switch {
	case v.state.Waiting != nil && v.state.Waiting.LastOK.After(v.state.LastOK.At):
		return v.state.Waiting.LastOK, "successful run"
	case v.state.Last.ID != "":
		return v.state.LastOK.At, "successful run"
	case v.Beat != nil && v.Beat.UpdatedAt.After(v.NewestRow):
		if v.Beat.Complete() {
			return v.Beat.UpdatedAt, "complete run"
		}
		return v.Beat.UpdatedAt, "heartbeat"
	}
	return v.NewestRow, "new row"
}

// slotIsBeingRun excuses a late slot only for a run that began in time for it, and never past the source's own max_age.
func slotIsBeingRun(v passView, d deadline, age time.Duration) bool {
	if d.slot.IsZero() || v.owns("max_age") && age > v.MaxAge {
		return false
	}
	due := d.from.Add(d.limit)
	return slices.ContainsFunc(v.Live, func(live LiveRun) bool { return !live.StartedAt.After(due) })
}

func judgeStale(v passView) []tracker.Verdict {
	if v.Watched != "" && v.state.Last.ID == "" && (v.Glance || len(v.ProbeFailures) > 0) {
		return v.unprobed()
	}
	last, what := lastSuccess(v)
	d, judged := staleDeadline(v.Settings, v.state, last)
	if !judged {
		return nil
	}
	// No zone is a day ahead. Such a stamp would hide every later silence.
	if v.state.Last.ID == "" && last.Sub(v.now) > crawl.Day {
		return []tracker.Verdict{{
			Outcome: tracker.Fail, Title: "stamped in the future", Advice: "Correct that time, and the clock or the code that wrote it.",
			Message: fmt.Sprintf("The last %s is stamped %s, so its age cannot be told", what, text.Moment(last)),
		}}
	}
	age := max(v.now.Sub(d.from), 0)
	result := tracker.Verdict{
		Outcome: tracker.FailsIf(age > d.limit), Title: "stale", Learned: d.learned, Provisional: d.provisional,
		Value: new(age.Seconds()), Threshold: new(d.limit.Seconds()),
	}
	if last.IsZero() && result.Outcome == tracker.Pass {
		result.Outcome = tracker.Unknown
	}
	if result.Outcome == tracker.Fail && slotIsBeingRun(v, d, age) {
		return []tracker.Verdict{{Threshold: result.Threshold, Message: "A run is in progress"}}
	}
	unfinished := len(v.Live) + v.Overtaken
	if unfinished > 0 {
		result.Advice = unfinishedAdvice
	}
	neverStarted := last.IsZero() && v.state.Last.ID == "" && unfinished == 0
	if neverStarted {
		result.Title = "stale, never started"
	}
	result.Message = "The last " + what + " was " + text.Span(age) + " ago, at " + text.Moment(last)
	switch {
	case neverStarted && v.Watched != "":
		result.Message = "Nothing in " + v.Watched + " in the " + text.Span(age) + " since it was first checked"
	case last.IsZero():
		result.Message = "No successful run in the " + text.Span(age) + " since it was first checked"
	}
	if v.state.Last.Failed {
		result.Message += ", and the latest run failed"
	}
	if unfinished > 0 {
		result.Message += ", with " + text.Plural(unfinished, "run") + " started and not finished"
	}
	result.Message += "; " + d.describe()
	if result.Outcome == tracker.Fail && unfinished == 0 {
		explainStale(v.state, &result)
	}
	return []tracker.Verdict{result}
}

// explainStale tells of a single failed run, which has raised no alert of its own.
func explainStale(state *State, result *tracker.Verdict) {
	if !state.Last.Failed {
		result.Shared = incident.OnHost(state.Last.Host)
		return
	}
	failure := state.troubleWith(failed.name)
	result.Diagnosis, result.Advice = failure.Diagnosis, cmp.Or(failure.Advice, failed.advice)
	incident.Restate(result, result.Message)
}

func explainRhythm(r series.Rhythm) string {
	message := "it usually runs every " + text.Span(r.Usual)
	switch {
	case r.Pause > r.Long:
		message += ", with a pause of " + text.Span(r.Pause) + " at this point of the day or week"
	case text.Span(r.Long) != text.Span(r.Usual):
		message += ", and at times only after " + text.Span(r.Long)
	}
	if r.FirstWeekend {
		message += ". It has not been watched over a weekend yet, so the limit allows for one without runs"
	}
	return message
}
