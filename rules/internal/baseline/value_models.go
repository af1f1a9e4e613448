package baseline

import (
	"math"
	"slices"
)

// AcceptingFaults returns a model that an accept moves only if the point is out of line.
// A source has many such measures, and the healthy ones must keep what they know of their spread.
func (m *Model) AcceptingFaults() *Model {
	only := *m
	only.Accepts = func(b *Baseline, p Point) bool {
		limit, warm := b.Limit(m, p)
		return warm && (limit.beyond(p.Value, limit.Line) || p.Firing)
	}
	return &only
}

// Scale is for a power of ten that may move either way: by the larger of minStep and twice the widest past step from the usual.
func Scale(minStep float64) *Model {
	const stepFactor = 2
	return &Model{
		WarmUp: MinRuns,
		Limit: func(b *Baseline, p Point) Limit {
			limit := Limit{Usual: b.Usual(), Runs: len(b.Good)}
			widest := max(slices.Max(b.Good)-limit.Usual, limit.Usual-slices.Min(b.Good))
			step := math.Copysign(max(minStep, stepFactor*widest), p.Value-limit.Usual)
			limit.Line, limit.Clear, limit.Floor = limit.Usual+step, limit.Usual+step/2, step < 0
			return limit
		},
		// A change of unit is never mild.
		Settles: func(Limit, float64, []float64) bool { return false },
	}
}

// Presence is for the count of something that is always there. It fails under a share of its lowest good count.
func Presence(share float64) *Model {
	return &Model{
		Limit: func(b *Baseline, _ Point) Limit {
			lowest := slices.Min(b.Good)
			return Limit{Floor: true, Line: share * lowest, Clear: lowest / 2, Usual: b.Usual(), Runs: len(b.Good)}
		},
		WarmUp: 1,
	}
}
