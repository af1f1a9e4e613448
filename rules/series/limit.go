package series

import "math"

// Basis says what a limit rests on.
type Basis int

// The bases.
const (
	// Learned is the usual value, and how far the good ones stray.
	Learned Basis = iota
	Fixed
	// Provisional holds until enough is known.
	Provisional
	// BeforeRise is the level from before a rise that has not lasted yet.
	BeforeRise
	// BeforeDrift is the level from before a slow decline.
	BeforeDrift
	// OftenZero is no limit at all.
	OftenZero
	// Unsteady is none either, for a share that has stepped before.
	Unsteady
	// These are what is usual at this time of the day, the week or the month.
	Daily
	Weekly
	Monthly
)

// OfCalendar reports whether the limit holds only at this time.
func (b Basis) OfCalendar() bool { return b >= Daily }

// Limit is what a point is held against.
type Limit struct {
	// Known says that there is one.
	Known bool
	// A value beyond Line fails. One beyond Clear does not end an alert.
	Line, Clear float64
	// Usual is the level that the line is measured from, and Worst the worst of the Runs good values.
	Usual, Worst float64
	Runs         int
	Basis        Basis
	// Noisy says that one clear value may be luck.
	Noisy bool

	// median is that of the latest good values.
	median float64
	// plain is what holds when the calendar expects nothing.
	plain plainLimit
}

type plainLimit struct {
	Usual, Line float64
	Basis       Basis
}

// Limit returns the one for a point.
func (s *Series) Limit(m *Model, p Point) Limit {
	usual := s.Usual(m)
	l := Limit{Known: true, Usual: usual, median: usual, Runs: min(len(s.Good), Length)}
	if l.Runs > 0 {
		l.Worst = m.worst(Last(s.Good, Length))
	}
	switch {
	case m.Fixed != nil:
		l.Line, l.Basis = *m.Fixed, Fixed
	case m.Fraction != nil && l.Runs >= Few:
		l.Line, l.Basis = short(*m.Fraction*l.Usual), Fixed
	case m.Wary && l.Worst == 0:
		l.Basis = Provisional
	case l.Runs < m.WarmUp || l.Usual < m.Smallest:
		l.Known, l.Line, l.Basis = m.Provisional > 0, m.looser(m.Provisional, p.Allow), Provisional
	case m.Steady && s.isUnsteady(m, p, &l):
		l.Known, l.Basis = false, Unsteady
	default:
		s.learnLimit(m, p, &l)
	}
	if m.isFloor() && m.Fixed == nil {
		s.limitZero(m, p, &l)
	}
	if !l.Basis.OfCalendar() {
		l.plain = plainLimit{l.Usual, l.Line, l.Basis}
	}
	l.Clear = l.plain.Line // a dip that is due ends no alert
	isHarmless := m.Steady && p.Allow >= p.Value && p.Allow > 0
	if l.Basis != Fixed && m.Wait == 0 && !isHarmless && m.worse(l.Clear, l.plain.Usual) {
		l.Clear = (l.Clear + l.plain.Usual) / 2
	}
	if m.Kind == Share && p.Of > 0 && s.OutOfLine() && !m.Wary { // too few to show a fault cannot show that it is over
		p.Of = 0
		l.Clear = s.Limit(m, p).Clear
	}
	return l
}

func (s *Series) learnLimit(m *Model, p Point, l *Limit) {
	spread := m.spreadOf(l.Usual, l.Worst)
	if m.isFloor() {
		spread = s.shapeFloor(m, l, m.spread(s.Good))
		l.Noisy = spread >= looseFactor && l.Basis != Provisional
	}
	if p.Spans > 0 {
		l.Usual = m.looser(l.Usual, s.gathered(p))
	}
	l.Line = m.line(l.Usual, spread, p)
	if m.Steady && m.worse(l.Worst, l.Usual) { // how far it has wandered is no part of a step
		l.Line = m.looser(l.Line, m.line(l.Worst, 0, p))
	}
	if l.Noisy && spread > loosestFactor { // a wild count's lows are small numbers themselves
		l.Line = short(max(0, l.Line-countSigmas*math.Sqrt(l.Line)))
	}
	if m.Wait > 0 {
		l.Line = max(l.Line, m.Wait*l.Worst)
	}

	level, basis := s.Calendar.expected(m, p.At)
	if !basis.OfCalendar() || !m.worse(level, l.Usual) {
		return
	}
	if m.Kind != Share { // a few dips say less about their level than many good runs do about theirs
		spread = looseFactor
	}
	if line := m.line(level, spread, p); m.worse(line, l.Line) {
		l.plain = plainLimit{l.Usual, l.Line, l.Basis}
		l.Usual, l.Line, l.Basis = level, line, basis
	}
}
