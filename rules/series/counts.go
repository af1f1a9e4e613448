package series

import (
	"math"
	"slices"
)

// A count is held to a part of its usual value from the first, and more tightly as it gets known.
const (
	firstFactor = 5
	looseFactor = 2
	earlyRuns   = 10
	// countLength good values are kept, since a count's falls are rare.
	countLength = 2 * Length

	// A count may fall by this many of its mean steps, on top of the least change.
	steps = 3
	// One whose steps are this large is wild, and its limit may be looser than loosestFactor.
	wildStep      = 0.45
	loosestFactor = 2.5
	// A count is steady while it keeps within this factor.
	steadyWithin = 1.4
)

// meanStep is how far a count moves from one value to the next, as a logarithm.
func meanStep(counts []float64) float64 {
	var sum float64
	for i := 1; i < len(counts); i++ {
		sum += min(1, math.Abs(math.Log(max(counts[i], 1)/max(counts[i-1], 1)))) // a leap is one large step
	}
	return sum / float64(max(len(counts)-1, 1))
}

// deepestFall is the factor by which counts have been under an earlier level. It may be 0 for steady ones.
// It takes two in a row to alert, so a single low one needs no room.
func deepestFall(counts []float64) (fall float64) {
	if len(counts) == 0 || slices.Max(counts) <= steadyWithin*slices.Min(counts) { // which spares most counts the search
		return 0
	}
	var high float64
	for i := Few + 1; i < len(counts); i++ {
		high = max(high, Median(Last(counts[:i-1], Window)))
		fall = max(fall, high/max(counts[i], counts[i-1], 1))
	}
	return fall
}

// countSpread is the factor by which counts like these may fall. A short history has not shown its falls yet, but its steps.
func countSpread(counts []float64, least float64) float64 {
	step := meanStep(counts)
	spread := least * math.Exp(steps*step)
	if step > wildStep {
		return spread
	}
	if len(counts) >= Length {
		spread = min(spread, looseFactor)
	}
	if fall := deepestFall(counts); fall > steadyWithin {
		spread = max(spread, least*fall)
	}
	return min(spread, loosestFactor)
}

// shapeFloor allows for a count that is new, has only lately risen, or is in a slow decline. It returns the spread to go by.
func (s *Series) shapeFloor(m *Model, l *Limit, spread float64) float64 {
	lasting := Median(Last(s.Good, Length))
	if swollenFrom := s.Days.lasting(); swollenFrom > 0 && looseFactor*swollenFrom < lasting {
		lasting = swollenFrom
	}
	before, drifts := s.Days.beforeDrift(m)
	switch {
	case lasting*math.Sqrt(steadyWithin) < l.Usual:
		l.Usual, l.Basis = lasting, BeforeRise
	case drifts && l.Usual*m.Times < before && math.Exp(steps*meanStep(s.Good)) < steadyWithin:
		l.Usual, l.Basis = before, BeforeDrift
		return m.Times // weeks of values leave no room for chance
	}
	switch {
	case l.Runs < Few:
		l.Basis = Provisional
		return firstFactor
	case l.Runs < earlyRuns && spread < looseFactor:
		l.Basis = Provisional
		return looseFactor
	}
	return spread
}

// limitZero sees to it that nothing at all fails, unless the count is known to reach it.
func (s *Series) limitZero(m *Model, p Point, l *Limit) {
	recent := Last(s.Good, Length)
	hasBeenZero := slices.Contains(recent, 0) && m.Fraction == nil
	nearZero := len(recent) > 0 && l.Line < 1 && slices.Max(recent) >= looseFactor*l.Worst
	switch {
	case l.Basis.OfCalendar() && l.Usual == 0:
	case hasBeenZero, nearZero, m.MayBeZero && p.Value == 0:
		l.Line, l.Basis = 0, OftenZero
	default:
		l.Line = max(l.Line, 1)
	}
}
