// Package baseline is how every rule learns: warm-up, good and bad points, the margin for a
// recovery, accept, a new normal, and forgetting. A Model adds only the limit.
package baseline

import (
	"math"
	"slices"
	"time"
)

const (
	// Window is how many of the latest good values make the usual one.
	Window = 7
	// Length is how many good values are kept, unless the model needs more.
	Length = 30
	// MinRuns is the fewest good values that say anything.
	MinRuns = 3
	// NewNormalRuns and newNormalTime must both have passed before a mild, steady shift becomes the new normal.
	NewNormalRuns = 14
	newNormalTime = 3 * 24 * time.Hour
	// The time of one good value in this many is kept, which is enough to know how far back they go.
	startStride = 10
)

// Baseline is the recent history of one measure, such as a field's null share.
type Baseline struct {
	Good   []float64 `json:"good,omitempty"`
	Starts []int64   `json:"starts,omitempty"`
	Count  int       `json:"count,omitempty"` // of good values since the level began
	// Off holds the latest values of a stretch that has not been let into Good.
	Off      []float64 `json:"off,omitempty"`
	OffSince int64     `json:"off_since,omitempty"`
}

// Point is one run's measure.
type Point struct {
	At    time.Time
	Value float64
	// Of is the number of items that a share was taken of.
	Of       float64
	Accepted bool
	// Firing says that an alert is open, and Clean how many checks in a row have passed since.
	Firing bool
	Clean  int
}

// Standing is how a point compares with its limit.
type Standing int

// The standings. Only Good and NewNormal teach the baseline.
const (
	Good Standing = iota
	// Unproven is clear of the limit, but one such run of a noisy source may be luck.
	Unproven
	// Marginal is within the limit, but too near it to end an alert.
	Marginal
	Bad
	// NewNormal ends a long, mild and steady stretch, whose level is the baseline from now on.
	NewNormal
)

// Judgement is what Judge found, and what Learn needs.
type Judgement struct {
	Point
	Standing Standing
	// Warm says that there is a limit.
	Warm  bool
	Limit Limit
	// Moved says that an accept has made the point's value the level.
	Moved bool
	// Level is that of a new normal.
	Level float64
}

// Judge holds a point against the baseline, and changes nothing.
func (b *Baseline) Judge(m *Model, p Point) Judgement {
	j := Judgement{Point: p, Moved: p.Accepted && m.Accepts(b, p)}
	if j.Moved {
		b = startedAt(m, p.At, p.Value)
	}
	j.Limit, j.Warm = b.Limit(m, p)
	switch {
	case !j.Warm:
	case j.Limit.beyond(p.Value, j.Limit.Line):
		j.Standing = Bad
	case p.Firing && j.Limit.beyond(p.Value, j.Limit.Clear):
		j.Standing = Marginal
	case p.Firing && p.Clean+1 < j.Limit.CleanRuns:
		j.Standing = Unproven
	}
	if j.Standing != Good && p.Firing && b.hasLasted(p.At) {
		stretch := slices.Concat(Last(b.Off, NewNormalRuns-1), []float64{rounded(p.Value)})
		level := Median(Last(stretch, Window))
		if m.Settles(j.Limit, level, stretch) {
			j.Standing, j.Level = NewNormal, level
		}
	}
	return j
}

// Learn lets a judged point into the baseline.
func (b *Baseline) Learn(m *Model, j *Judgement) {
	if j.Moved {
		*b = *startedAt(m, j.At, j.Value)
	}
	if j.Standing == Good {
		b.Add(m, j.At, j.Value)
		return
	}
	if len(b.Off) == 0 {
		b.OffSince = j.At.Unix()
	}
	b.Off = Last(append(b.Off, rounded(j.Value)), NewNormalRuns)
	if j.Standing != NewNormal {
		return
	}
	level := b.Off
	if m.WarmUp <= Window {
		level = Last(level, Window) // the start of the stretch may still have been on its way
	}
	*b = *startedAt(m, j.At, level...)
}

// Limit returns the model's limit, once the baseline has warmed up.
func (b *Baseline) Limit(m *Model, p Point) (limit Limit, warm bool) {
	if len(b.Good) < m.WarmUp {
		return limit, false
	}
	return m.Limit(b, p), true
}

// Add takes values as good with no judgement, and ends any stretch.
func (b *Baseline) Add(m *Model, at time.Time, values ...float64) {
	length := max(m.Length, Length)
	for _, value := range values {
		if b.Count%startStride == 0 {
			b.Starts = Last(append(b.Starts, at.Unix()), length/startStride+1)
		}
		b.Count++
		b.Good = Last(append(b.Good, rounded(value)), length)
	}
	b.Off, b.OffSince = nil, 0
}

// startedAt returns a baseline that is warm, and knows these values only.
func startedAt(m *Model, at time.Time, values ...float64) *Baseline {
	b := &Baseline{}
	for len(b.Good) < max(m.WarmUp, MinRuns) {
		b.Add(m, at, values...)
	}
	return b
}

// hasLasted reports whether one more point makes the stretch long enough for a new normal.
func (b *Baseline) hasLasted(at time.Time) bool {
	return len(b.Off)+1 >= NewNormalRuns && at.Sub(time.Unix(b.OffSince, 0)) >= newNormalTime
}

// Usual is the median of the latest good values. There must be one.
func (b *Baseline) Usual() float64 { return Median(Last(b.Good, Window)) }

// Oldest is about the time of the oldest good value, or earlier. It is zero if there is none.
func (b *Baseline) Oldest() time.Time {
	if len(b.Starts) == 0 {
		return time.Time{}
	}
	return time.Unix(b.Starts[0], 0).UTC()
}

// Forgettable reports whether it is no news that a field is gone: absent is its usual value
// by now, or it was there once and another has taken its place, as with a key that holds a date.
func (b *Baseline) Forgettable(absent float64, replaced bool) bool {
	return len(b.Good) > 0 && (b.Usual() == absent || b.Count == 1 && replaced)
}

// Median needs at least one value.
func Median(values []float64) float64 {
	var room [32]float64 // spares an allocation for the usual short windows
	sorted := append(room[:0], values...)
	slices.Sort(sorted)
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// Last returns the last n values, or all if there are fewer.
func Last[T any](values []T, n int) []T {
	return values[max(0, len(values)-n):]
}

// rounded keeps stored baselines short.
func rounded(value float64) float64 {
	const precision = 1e4
	return math.Round(value*precision) / precision
}
