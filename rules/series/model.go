package series

import (
	"math"
	"slices"
)

// Kind says how a figure varies.
type Kind int

const (
	// Share is a part of some things, from 0 to 1. It varies by points.
	Share Kind = iota
	// Size varies by a factor.
	Size
	// Count is a size that numbers things, so a small one varies by chance too.
	Count
)

// Model is what differs between figures.
type Model struct {
	Kind Kind
	// Falls says that less is worse.
	Falls bool
	// A change is worth telling only if it is more than Least, and more than a factor of Times.
	Least, Times float64
	// Mild is the largest change that may become the new level by itself: in points for a share, or else a factor.
	Mild float64
	// WarmUp is how many good values a learned limit needs. Until then the limit is Provisional, unless that is 0.
	WarmUp      int
	Provisional float64
	// Smallest is the least usual value that has a limit.
	Smallest float64
	// Wait marks the time since something happened, which may be this many times its longest.
	Wait float64
	// Wary allows none at all, until a mild amount has been told of once.
	Wary bool
	// Steady marks a share whose step is a fault only if it has long been steady. Otherwise the step is just a change.
	Steady bool
	// Clusters marks a figure of other things each time, which may all be of one kind by chance.
	Clusters bool

	// The rest is the user's. Fixed is the limit, and Fraction makes it a part of the usual value.
	Fixed, Fraction *float64
	// Window is how many good values make the usual one, if not the default.
	Window int
	// MayBeZero says that nothing at all is fine.
	MayBeZero bool
}

const (
	// Chance may move a share, and a count, by this many standard deviations.
	shareSigmas = 3.75
	countSigmas = 2.5
	// It is no chance that all things are alike, if that would happen this rarely.
	rarely = 0.001
	// Under this count even a steady one varies by chance.
	smallCount = 20
	// A limit lies this many times as far from the usual value as the worst good one: for a share, and for a size.
	shareMargin = 1.5
	sizeMargin  = 1.5
)

func (m *Model) worse(value, than float64) bool {
	if m.Falls {
		return value < than
	}
	return value > than
}

// worst needs a value.
func (m *Model) worst(values []float64) float64 {
	worst := values[0]
	for _, value := range values {
		if m.worse(value, worst) {
			worst = value
		}
	}
	return worst
}

// looser returns the line that allows more.
func (m *Model) looser(a, b float64) float64 {
	if m.worse(a, b) {
		return a
	}
	return b
}

// away moves a level in the bad direction, by points for a share and otherwise by a factor.
func (m *Model) away(level, points, factor float64) float64 {
	if m.Falls {
		return max(0, min(level-points, level/max(factor, 1)))
	}
	return max(level+points, level*factor)
}

func (m *Model) mild(usual, level float64) bool {
	if m.Kind == Share {
		return math.Abs(level-usual) <= m.Mild
	}
	return m.Mild > 0 && (math.IsInf(m.Mild, 1) || !m.worse(level, m.away(usual, 0, m.Mild)))
}

// isFloor reports whether the figure is a count that must not fall, such as that of the items.
func (m *Model) isFloor() bool { return m.Kind == Count && m.Falls }

// spread is how far values like these may stray: in points for a share, and otherwise as a factor.
func (m *Model) spread(values []float64) float64 {
	if m.isFloor() {
		return countSpread(values, m.Times)
	}
	values = Last(values, Length)
	if len(values) == 0 {
		return 0
	}
	return m.spreadOf(Median(Last(values, Window)), m.worst(values))
}

// spreadOf is spread for a figure that is no floor, from the usual and the worst of its values.
func (m *Model) spreadOf(usual, worst float64) float64 {
	const nearlyAll = 0.9 // once that has been good, all is no news
	switch {
	case m.Kind == Share && m.Clusters && worst <= nearlyAll: // the first things of a fault may have passed among good ones, and must not excuse the rest
		return min(shareMargin*math.Abs(worst-usual), (1+worst)/2-usual)
	case m.Kind == Share:
		return shareMargin * math.Abs(worst-usual)
	case usual == 0 || worst == 0:
		return 0
	}
	return sizeMargin * max(worst/usual, usual/worst)
}

// line is the limit around a level: the loosest of the least change, the spread and counting noise.
func (m *Model) line(level, spread float64, p Point) float64 {
	least := m.Least
	if m.Kind == Size && p.Of > 0 {
		least /= p.Of
	}
	line := m.away(level, least, m.Times*max(p.Chance, 1))
	if m.Kind == Share {
		line = m.looser(line, m.away(level, spread, 1))
		line = min(m.looser(line, m.shareByChance(level, p.Of)), 1)
	} else {
		line = m.looser(line, m.away(level, 0, spread))
	}
	if m.isFloor() && (level < smallCount || spread > steadyWithin) {
		line = min(line, max(0, level-countSigmas*math.Sqrt(level)))
	}
	if p.Allow > 0 {
		line = m.looser(line, p.Allow)
	}
	return short(line)
}

// shareByChance goes by the angle whose sine is the share's root. Its noise is the same for any share, even for 0.
func (m *Model) shareByChance(level, of float64) float64 {
	if of == 0 {
		return level
	}
	noise := shareSigmas / (2 * math.Sqrt(of))
	if of < Few {
		noise = math.Pi // one or two things show nothing
	}
	if m.Clusters && math.Pow(level, of) > rarely { // among so few, the angle makes too little of the chance that all are alike
		return 1
	}
	if m.Falls {
		noise = -noise
	}
	sine := math.Sin(min(max(math.Asin(math.Sqrt(min(level, 1)))+noise, 0), math.Pi/2))
	return sine * sine
}

// moved returns values that vary as these do, around another level.
func (m *Model) moved(values []float64, level float64) []float64 {
	usual := Median(Last(values, Window))
	moved := slices.Repeat([]float64{short(level)}, max(len(values), m.WarmUp, 1))
	for i, value := range values {
		if m.Kind != Share && usual > 0 && m.Wait == 0 {
			moved[len(moved)-len(values)+i] = short(value * level / usual)
		} else if m.Kind == Share && level > 0 && level < 1 {
			moved[len(moved)-len(values)+i] = short(min(max(value+level-usual, 0), 1))
		}
	}
	return moved
}

// isStep reports whether a value is worse than a level by a change worth telling.
func (m *Model) isStep(level, value float64, p Point) bool {
	return m.worse(value, level) && m.worse(value, m.line(level, 0, p))
}

// Differ reports whether two values lie a change worth telling apart, in either direction.
func (m *Model) Differ(a, b float64, p Point) bool { return m.isStep(a, b, p) || m.isStep(b, a, p) }
