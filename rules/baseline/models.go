package baseline

import (
	"math"
	"slices"
)

// Model is what differs between measures.
type Model struct {
	// WarmUp is how many good values the limit needs, and Length how many it reads, if more than usual.
	WarmUp, Length int
	Limit          func(b *Baseline, p Point) Limit
	// Accepts reports whether accepting a run moves the baseline to its point.
	Accepts func(b *Baseline, p Point) bool
	// Settles reports whether a long stretch around a level is mild and steady enough to be a new normal.
	Settles func(limit Limit, level float64, stretch []float64) bool
}

// Limit is what a point is held against.
type Limit struct {
	// A value beyond Line fails. One beyond Clear does not end an alert.
	Line, Clear float64
	// Floor says that beyond means under.
	Floor bool
	// CleanRuns is how many clear values in a row end an alert, if more than one.
	CleanRuns int

	// Usual and Highest describe the Runs good values that a learned limit rests on.
	Usual, Highest float64
	Runs           int
}

func (l *Limit) beyond(value, line float64) bool {
	if l.Floor {
		return value < line
	}
	return value > line
}

// RestingOn describes the good values, and leaves the lines to the model.
func RestingOn(b *Baseline) Limit {
	limit := Limit{Usual: b.Usual(), Runs: len(b.Good)}
	for _, value := range b.Good { // slices.Max minds NaN, and takes a twentieth of a replay for that
		if value > limit.Highest {
			limit.Highest = value
		}
	}
	return limit
}

// Ceiling is a limit that the user has set. Nothing moves it.
func Ceiling(line float64) *Model {
	return &Model{
		Limit:   func(*Baseline, Point) Limit { return Limit{Line: line, Clear: line} },
		Accepts: func(*Baseline, Point) bool { return false },
		Settles: func(Limit, float64, []float64) bool { return false },
	}
}

// Share is for a bad share of a run's items. Its limit lies above the usual share by the largest
// of minRise, twice the highest past rise, and three standard errors for a run of this size.
func Share(minRise float64) *Model {
	const (
		riseFactor = 2
		sigmas     = 3
		// A new normal has lost less than mildLoss of what was left, and strays by at most steadyWithin.
		mildLoss     = 0.3
		steadyWithin = 0.1
	)
	return &Model{
		WarmUp: MinRuns,
		Limit: func(b *Baseline, p Point) Limit {
			limit := RestingOn(b)
			// A share that has always been 0 or 1 may still be one item off by chance.
			chance := min(max(limit.Usual, 1/(p.Of+1)), p.Of/(p.Of+1))
			standardError := math.Sqrt(chance * (1 - chance) / p.Of)
			rise := max(minRise, riseFactor*(limit.Highest-limit.Usual), sigmas*standardError)
			limit.Line = min(rounded(limit.Usual+rise), 1)
			limit.Clear = limit.Usual + min(rise/2, minRise)
			return limit
		},
		Accepts: func(*Baseline, Point) bool { return true },
		Settles: func(limit Limit, level float64, stretch []float64) bool {
			mild := level-limit.Usual < mildLoss*(1-limit.Usual)
			steady := slices.Max(Last(stretch, Window))-level <= steadyWithin
			return mild && steady
		},
	}
}

// Size is for what a run costs. Its limit is the largest of three times the usual size, one and
// a half times the highest, and the usual size plus slack, which keeps small jobs from alerting.
func Size(slack float64) *Model {
	const (
		warmUp        = 10
		usualFactor   = 3
		highestFactor = 1.5
		// A new normal lies under this many times the old limit.
		mildFactor = 2
	)
	limitOf := func(b *Baseline, _ Point) Limit {
		limit := RestingOn(b)
		limit.Line = math.Round(max(usualFactor*limit.Usual, highestFactor*limit.Highest, limit.Usual+slack))
		limit.Clear = limit.Line
		return limit
	}
	return &Model{
		WarmUp: warmUp,
		Limit:  limitOf,
		// A run is often accepted because it came back short, and its low cost must not become the level.
		Accepts: func(b *Baseline, p Point) bool { return len(b.Good) >= warmUp && p.Value > limitOf(b, p).Line },
		Settles: func(limit Limit, level float64, _ []float64) bool { return level < mildFactor*limit.Line },
	}
}
