package rules

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

const (
	defaultMaxAge = 8 * crawl.Day
	defaultGrace  = time.Hour
)

var stale = rule{
	name: "stale", severity: Critical, onPass: judgeStale,
	set:    func(s *Settings, _ string) bool { return s.MaxAge > 0 || s.Schedule != nil },
	advice: "Check that its timer or cron entry exists and that its host is up.",
}

// deadline is when a source turns stale.
type deadline struct {
	from    time.Time // its last success, or the first pass that saw it
	limit   time.Duration
	slot    time.Time // set if the limit comes from the schedule
	learned func() string
}

func staleDeadline(s *Settings, state *State, lastSuccess time.Time) (deadline, bool) {
	d := deadline{from: cmp.Or(lastSuccess, state.FirstSeen), limit: s.MaxAge}
	switch {
	case s.Schedule != nil:
		// A host whose clock is a little ahead starts just before its slot.
		started := state.LastOK.At.Add(-state.LastOK.Took)
		slot := s.Schedule.Next(crawl.Latest(d.from, started.Add(30*time.Second)))
		bySchedule := slot.Add(cmp.Or(s.Grace, defaultGrace) + s.Jitter).Sub(d.from)
		if !s.owns("max_age") || bySchedule < s.MaxAge {
			d.slot, d.limit = slot, bySchedule
		}
	case s.MaxAge > 0:
	case state.Rhythm.Limit > 0:
		d.limit, d.learned = state.Rhythm.Limit, state.Rhythm.explain
	case s.Listed:
		d.limit, d.learned = defaultMaxAge, say("Until its rhythm is learned, the limit is %s", text.Span(defaultMaxAge))
	}
	return d, d.limit > 0
}

// NextExpected returns when the source's next run should come, or the zero time if nothing says.
func NextExpected(settings *Settings, state *State) time.Time {
	if d, _ := staleDeadline(settings, state, state.LastOK.At); !d.slot.IsZero() {
		return d.slot
	}
	if state.Rhythm.Limit > 0 {
		return state.LastOK.At.Add(max(state.Rhythm.Usual, state.Rhythm.Pause))
	}
	return time.Time{}
}

// lastSuccess falls back on an unwrapped scraper's traces when there are no runs.
func lastSuccess(v passView) (at time.Time, what string) {
	switch {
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

func judgeStale(v passView) []verdict {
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
		return []verdict{{
			outcome: fail, title: "stamped in the future", advice: "Correct that time, and the clock or the code that wrote it.",
			text: say("The last %s is stamped %s, so its age cannot be told", what, text.Moment(last)),
		}}
	}
	age := max(v.now.Sub(d.from), 0)
	result := verdict{
		outcome: failsIf(age > d.limit), title: "stale", learned: d.learned,
		value: new(age.Seconds()), threshold: new(d.limit.Seconds()),
	}
	if last.IsZero() && result.outcome == pass {
		result.outcome = unknown
	}
	if result.outcome == fail && slotIsBeingRun(v, d, age) {
		return []verdict{{threshold: result.threshold, text: say("A run is in progress")}}
	}
	unfinished := len(v.Live) + v.Overtaken
	if unfinished > 0 {
		result.advice = unfinishedAdvice
	}
	neverStarted := last.IsZero() && v.state.Last.ID == "" && unfinished == 0
	if neverStarted {
		result.title = "stale, never started"
	}
	result.text = func() string {
		message := "The last " + what + " was " + text.Span(age) + " ago, at " + text.Moment(last)
		switch {
		case neverStarted && v.Watched != "":
			message = "Nothing in " + v.Watched + " in the " + text.Span(age) + " since it was first checked"
		case last.IsZero():
			message = "No successful run in the " + text.Span(age) + " since it was first checked"
		}
		if v.state.Last.Failed {
			message += ", and the latest run failed"
		}
		if unfinished > 0 {
			message += ", with " + text.Plural(unfinished, "run") + " started and not finished"
		}
		if d.slot.IsZero() {
			return message + "; the limit is " + text.Span(d.limit)
		}
		return message + "; its slot is " + text.Moment(d.slot) + ", with " + text.Span(d.from.Add(d.limit).Sub(d.slot)) + " of grace"
	}
	return []verdict{result}
}
