// Package rhythm is the model of the waits between a source's successful runs.
package rhythm

import (
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	week = 7 * crawl.Day
	// A wait is long if it exceeds the usual one by this factor. The limit allows as much over the long ones.
	longFactor = 1.5
	// Two waits are alike if the longer is within this factor of the other.
	alikeFactor = 1.25
	// slack allows for a timer that fires a little late.
	slack = 15 * time.Minute
)

// model rests on the second longest wait, so that one outage does not loosen the limit.
var model = &baseline.Model{
	WarmUp: 5,
	Limit: func(b *baseline.Baseline, _ baseline.Point) baseline.Limit {
		waits := slices.Sorted(slices.Values(b.Good))
		return baseline.Limit{Usual: baseline.Median(waits), Highest: waits[len(waits)-2]}
	},
}

// Rhythm is a learned limit on the wait after the last successful run.
type Rhythm struct {
	Usual time.Duration `json:"usual"`
	Long  time.Duration `json:"long"`
	// Pause is the wait that usually follows a run at this time of day or week, if that is longer.
	Pause time.Duration `json:"pause,omitempty"`
	Limit time.Duration `json:"limit"`
	// FirstWeekend says that the limit allows for a rest that has not been seen, only feared.
	FirstWeekend bool `json:"first_weekend,omitempty"`
}

// Explain says what the limit rests on.
func (r Rhythm) Explain() string {
	message := "it usually succeeds every " + text.Span(r.Usual)
	switch {
	case r.Pause > r.Long:
		message += ", with a pause of " + text.Span(r.Pause) + " at this point of the day or week"
	case r.Long > times(alikeFactor, r.Usual):
		message += ", and at times only after " + text.Span(r.Long)
	}
	if r.FirstWeekend {
		message += ". It has not been watched over a weekend yet, so the limit allows for one without runs"
	}
	return message
}

func times(factor float64, d time.Duration) time.Duration { return time.Duration(factor * float64(d)) }

type pause struct {
	From    int64 `json:"t"`
	Seconds int64 `json:"s"`
}

func (p pause) began() time.Time      { return time.Unix(p.From, 0) }
func (p pause) length() time.Duration { return time.Duration(p.Seconds) * time.Second }

// History is the waits between a source's successful runs.
type History struct {
	First int64 `json:"first,omitempty"`
	// Waits leaves out the pauses that recur, such as nights and weekends.
	Waits   baseline.Baseline `json:"waits,omitzero"`
	Pauses  []pause           `json:"pauses,omitempty"` // of the last two weeks
	Longest int64             `json:"longest,omitempty"`
	// Weekends says that a run has been seen on a Saturday or Sunday.
	Weekends bool `json:"weekends,omitempty"`
}

// Learn takes in a successful run. The first has no wait, even if some run came before it.
func (h *History) Learn(previous, at time.Time) {
	const (
		shortestPause = time.Hour
		pausesKept    = 60
		keptFor       = 2*week + crawl.Day
	)
	weekday := at.UTC().Weekday()
	h.Weekends = h.Weekends || weekday == time.Saturday || weekday == time.Sunday
	if previous.IsZero() || h.First == 0 {
		h.First = at.Unix()
		return
	}
	wait := at.Sub(previous)
	h.Longest = max(h.Longest, int64(wait.Seconds()))
	isPause := len(h.Waits.Good) > 0 && wait > shortestPause && wait.Seconds() > longFactor*baseline.Median(h.Waits.Good)
	if isPause {
		recurring := wait <= times(alikeFactor, h.pauseAfter(previous))
		h.Pauses = slices.DeleteFunc(h.Pauses, func(p pause) bool { return at.Sub(p.began()) > keptFor })
		h.Pauses = baseline.Last(append(h.Pauses, pause{From: previous.Unix(), Seconds: int64(wait.Seconds())}), pausesKept)
		if recurring {
			return
		}
	}
	h.Waits.Add(model, previous, wait.Round(time.Second).Seconds())
}

// pauseAfter returns the longest pause that began at this time yesterday, a week or two weeks ago.
func (h *History) pauseAfter(at time.Time) (longest time.Duration) {
	// The same time means within this part of the pause, and within half a day.
	const tolerance, halfDay = 6, 12 * time.Hour
	for _, p := range h.Pauses {
		for _, cycle := range []time.Duration{crawl.Day, week, 2 * week} {
			fits := p.length() < min(cycle, week)
			sameTime := (at.Sub(p.began()) - cycle).Abs() <= min(p.length()/tolerance, halfDay)
			if fits && sameTime {
				longest = max(longest, p.length())
			}
		}
	}
	return longest
}

// After returns the rhythm that follows the last successful run.
// It is zero for a source that has none yet, such as a one-off job or a burst of trial runs.
func (h *History) After(last time.Time) Rhythm {
	const enoughSpan = 12 * time.Hour
	span := last.Sub(time.Unix(h.First, 0))
	if span-time.Duration(h.Longest)*time.Second < enoughSpan {
		return Rhythm{}
	}
	firstWeekend := span < week && !h.Weekends && last.UTC().Weekday() == time.Friday
	return h.allowing(h.pauseAfter(last), firstWeekend)
}

// AtAnyTime returns a rhythm whose limit also holds over each pause that has recurred.
func (h *History) AtAnyTime() Rhythm {
	var longest time.Duration
	for _, p := range h.Pauses {
		longest = max(longest, h.pauseAfter(p.began()))
	}
	return h.allowing(longest, false)
}

func (h *History) allowing(pause time.Duration, firstWeekend bool) Rhythm {
	const weekend = 2 * crawl.Day
	limit, warm := h.Waits.Limit(model, baseline.Point{})
	if !warm {
		return Rhythm{}
	}
	r := Rhythm{
		Usual:        times(limit.Usual, time.Second),
		Long:         times(limit.Highest, time.Second),
		Pause:        pause,
		FirstWeekend: firstWeekend,
	}
	allowed := max(pause, r.Long)
	if firstWeekend {
		allowed += weekend
	}
	r.Limit = (allowed + times(longFactor-1, r.Long) + slack).Round(time.Minute)
	return r
}
