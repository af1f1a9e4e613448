package series

import (
	"slices"
	"time"
)

const (
	// A gap may be this much longer than the long ones, and late by lateness on top.
	longFactor = 1.5
	lateness   = 15 * time.Minute
	// A rhythm needs this many gaps, over this long, so that a burst of trial runs has none.
	rhythmGaps = 5
	rhythmSpan = 12 * time.Hour
)

var pauses = &Model{Kind: Size, Wait: longFactor}

// Gaps is the history of the time between events.
type Gaps struct {
	// Series holds the seconds of each gap, apart from the pauses that were due.
	Series
	First   int64 `json:"first,omitempty"`
	Longest int64 `json:"longest,omitempty"`
	// Weekends says that an event has been seen on a Saturday or Sunday.
	Weekends bool `json:"weekends,omitempty"`
}

// Rhythm is a learned limit on the wait for the next event. The zero value is none.
type Rhythm struct {
	Usual time.Duration `json:"usual"`
	Long  time.Duration `json:"long"`
	// Pause is the gap that is due at this time, if any.
	Pause time.Duration `json:"pause,omitempty"`
	Limit time.Duration `json:"limit"`
	// FirstWeekend says that the limit allows for a rest that has not been seen, only feared.
	FirstWeekend bool `json:"first_weekend,omitempty"`
	// Provisional says that too few gaps are known for a tighter limit.
	Provisional bool `json:"provisional,omitempty"`
}

// Seconds is the duration of so many.
func Seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// UsualGap is 0 until there has been one.
func (g *Gaps) UsualGap() time.Duration { return Seconds(Median(g.Good)) }

// Note takes in an event.
func (g *Gaps) Note(at time.Time) {
	weekday := at.UTC().Weekday()
	g.Weekends = g.Weekends || weekday == time.Saturday || weekday == time.Sunday
	previous, usual, due := g.Last, Median(g.Good), g.pauseAfter(time.Unix(g.Last, 0))
	g.Last = at.Unix()
	if g.First == 0 {
		g.First = g.Last
		return
	}
	gap := g.Last - previous
	g.Longest = max(g.Longest, gap)
	if usual > 0 && float64(gap) > max(longFactor*usual, time.Hour.Seconds()) {
		pause := dip{From: previous + int64(usual/2), To: g.Last - int64(usual/2), Worst: float64(gap)}
		pause.Span, pause.Expected = pause.To-pause.From, pause.Worst <= longFactor*due.Seconds()
		g.Calendar.add(pause)
		if pause.Expected {
			return
		}
	}
	g.Add(float64(gap))
}

func (g *Gaps) pauseAfter(at time.Time) time.Duration {
	pause, _ := g.Calendar.expected(pauses, at.Add(g.UsualGap()))
	return Seconds(pause)
}

func (g *Gaps) span() time.Duration { return time.Duration(g.Last-g.First) * time.Second }

// After returns the rhythm that follows an event.
func (g *Gaps) After(last time.Time) Rhythm {
	firstWeekend := g.span() < week && !g.Weekends && last.UTC().Weekday() == time.Friday
	return g.allowing(g.pauseAfter(last), firstWeekend)
}

// AtAnyTime returns a rhythm whose limit also holds over each pause that has recurred.
func (g *Gaps) AtAnyTime() Rhythm {
	var longest float64
	for _, pause := range g.Calendar.Past {
		if pause.Expected {
			longest = max(longest, pause.Worst)
		}
	}
	return g.allowing(Seconds(longest), false)
}

// allowing rests on the second longest gap, so that one outage does not loosen the limit.
func (g *Gaps) allowing(pause time.Duration, firstWeekend bool) Rhythm {
	if g.span()-time.Duration(g.Longest)*time.Second < rhythmSpan {
		return Rhythm{}
	}
	if len(g.Good) < rhythmGaps {
		return Rhythm{Usual: g.UsualGap(), Limit: Few * time.Duration(g.Longest) * time.Second, Provisional: true}
	}
	gaps := slices.Sorted(slices.Values(g.Good))
	r := Rhythm{Usual: g.UsualGap(), Long: Seconds(gaps[len(gaps)-2]), Pause: pause, FirstWeekend: firstWeekend}
	allowed := max(pause, r.Long)
	if firstWeekend {
		allowed += 2 * day
	}
	r.Limit = (allowed + Seconds((longFactor-1)*r.Long.Seconds()) + lateness).Round(time.Minute)
	return r
}
