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

// NeverMild returns a model under which no fault becomes the new normal by itself.
func (m *Model) NeverMild() *Model {
	strict := *m
	strict.Settles = func(Limit, float64, []float64) bool { return false }
	return &strict
}

// Lead is Share for the share of a value that was common already. Such a share may double, short of being nearly all.
func Lead(minRise float64) *Model {
	const nearlyAll = 0.95
	model := Share(minRise)
	limitOfShare := model.Limit
	model.Limit = func(b *Baseline, p Point) Limit {
		limit := limitOfShare(b, p)
		limit.Line = max(limit.Line, min(limit.Line+limit.Usual, nearlyAll))
		limit.Clear = (limit.Usual + limit.Line) / 2
		return limit
	}
	return model
}

// Scale is for a power of ten that may move either way: by minStep more than its widest past step from the usual.
// The usual value lags behind a small step, which must not hide a large one after it. So neither may it move from
// the latest value by minStep more than it has ever done from run to run.
func Scale(minStep float64) *Model {
	return &Model{
		WarmUp: MinRuns,
		Limit: func(b *Baseline, p Point) Limit {
			limit := Limit{Usual: b.Usual(), Runs: len(b.Good)}
			widest := max(slices.Max(b.Good)-limit.Usual, limit.Usual-slices.Min(b.Good))
			direction := math.Copysign(1, p.Value-limit.Usual)
			latestLead := direction * (b.Good[len(b.Good)-1] - limit.Usual)
			allowance := min(widest, max(0, latestLead+widestJump(b.Good)))
			step := direction * (minStep + allowance)
			limit.Line, limit.Clear, limit.Floor = limit.Usual+step, limit.Usual+step/2, step < 0
			return limit
		},
	}
}

// widestJump is the largest difference between a value and the next.
func widestJump(values []float64) (widest float64) {
	for i := 1; i < len(values); i++ {
		widest = max(widest, math.Abs(values[i]-values[i-1]))
	}
	return widest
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
