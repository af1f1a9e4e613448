package rules

import (
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// rhythm is a learned limit on the wait after the last successful run.
type rhythm struct {
	Usual time.Duration `json:"usual"`
	Long  time.Duration `json:"long"`
	// Pause is the wait that usually follows a run at this time of day or week, if that is longer.
	Pause time.Duration `json:"pause,omitempty"`
	Limit time.Duration `json:"limit"`
	// FirstWeekend says that the limit allows for a rest that has not been seen, only feared.
	FirstWeekend bool `json:"first_weekend,omitempty"`
}

func (r rhythm) explain() string {
	message := "Learned: it usually succeeds every " + text.Span(r.Usual)
	switch {
	case r.Pause > r.Long:
		message += ", with a pause of " + text.Span(r.Pause) + " at this point of the day or week"
	case r.Long > r.Usual*5/4:
		message += ", and at times only after " + text.Span(r.Long)
	}
	if r.FirstWeekend {
		message += ". It has not been watched over a weekend yet, so the limit allows for one without runs"
	}
	return message
}

type pause struct {
	From    int64 `json:"t"`
	Seconds int64 `json:"s"`
}

// gapHistory is the waits between a source's successful runs.
type gapHistory struct {
	First int64 `json:"first,omitempty"`
	// Waits leaves out the pauses that recur, such as nights and weekends.
	Waits   level   `json:"waits,omitzero"`
	Pauses  []pause `json:"pauses,omitempty"` // of the last two weeks
	Longest int64   `json:"longest,omitempty"`
	// Weekends says that a run has been seen on a Saturday or Sunday.
	Weekends bool `json:"weekends,omitempty"`
}

func (h *gapHistory) oldest() time.Time { return h.Waits.oldest() }

func (h *gapHistory) add(previous, at time.Time) {
	const maxPauses = 60
	weekday := at.UTC().Weekday()
	h.Weekends = h.Weekends || weekday == time.Saturday || weekday == time.Sunday
	if previous.IsZero() {
		h.First = at.Unix()
		return
	}
	wait := at.Sub(previous)
	h.Longest = max(h.Longest, int64(wait.Seconds()))
	recurring := wait <= h.pauseAfter(previous)*5/4
	if len(h.Waits.Good) > 0 && wait > time.Hour && wait.Seconds() > 1.5*median(h.Waits.Good) {
		h.Pauses = slices.DeleteFunc(h.Pauses, func(p pause) bool { return at.Sub(time.Unix(p.From, 0)) > 15*crawl.Day })
		h.Pauses = lastOf(append(h.Pauses, pause{previous.Unix(), int64(wait.Seconds())}), maxPauses)
		if recurring {
			return
		}
	}
	h.Waits.addGood(previous, wait.Round(time.Second).Seconds())
}

// pauseAfter returns the longest pause that began at this time yesterday, a week or two weeks ago.
func (h *gapHistory) pauseAfter(at time.Time) (longest time.Duration) {
	for _, p := range h.Pauses {
		length, ago := time.Duration(p.Seconds)*time.Second, at.Sub(time.Unix(p.From, 0))
		for _, cycle := range []time.Duration{crawl.Day, week, 2 * week} {
			if length < min(cycle, week) && (ago-cycle).Abs() <= min(length/6, 12*time.Hour) {
				longest = max(longest, length)
			}
		}
	}
	return longest
}

// rhythm is zero for a source that has none yet, such as a one-off job or a burst of trial runs.
func (h *gapHistory) rhythm(last time.Time) rhythm {
	const enoughWaits, enoughSpan, slack = 5, 12 * time.Hour, 15 * time.Minute
	span := last.Sub(time.Unix(h.First, 0))
	if len(h.Waits.Good) < enoughWaits || span-time.Duration(h.Longest)*time.Second < enoughSpan {
		return rhythm{}
	}
	// The second longest, so that one outage does not loosen the limit.
	waits := slices.Sorted(slices.Values(h.Waits.Good))
	r := rhythm{Usual: seconds(median(waits)), Long: seconds(waits[len(waits)-2]), Pause: h.pauseAfter(last)}
	allowed := r.Pause
	r.FirstWeekend = span < week && !h.Weekends && last.UTC().Weekday() == time.Friday
	if r.FirstWeekend {
		allowed = max(r.Pause, r.Long) + 2*crawl.Day
	}
	r.Limit = (max(r.Long*3/2, allowed+r.Long/2) + slack).Round(time.Minute)
	return r
}
