// Package series learns what is usual for a number, and judges the next one. It knows nothing of runs, fields or words.
package series

import (
	"math"
	"slices"
	"time"
)

const (
	// Window is how many of the latest good values make the usual one.
	Window = 7
	// Length is how many show how it varies.
	Length = 30
	// Few good values are the least that show a level.
	Few = 3
	// A mild change is the new level once it has lasted for both of these.
	settleRuns = 2 * Window
	settleTime = 3 * day
	// From its second blip on, each one lets a figure that clusters be out of line for one point more.
	mostBlips = 4
)

// Series is the history of one figure. The zero value has none.
type Series struct {
	Good Values `json:"good,omitempty"`
	// Last is the time of the latest point.
	Last     int64    `json:"last,omitempty"`
	Spell    spell    `json:"spell,omitzero"`
	Calendar calendar `json:"calendar,omitzero"`
	Days     days     `json:"days,omitzero"`
	// Former are the good values from before an accept, and Back counts the points in a row at their level.
	Former Values    `json:"former,omitempty"`
	Back   int       `json:"back,omitempty"`
	Steps  stepTimes `json:"steps,omitempty"`
	// Blips counts the spells of a figure that Clusters which have soon ended.
	Blips int `json:"blips,omitempty"`
}

// spell is the present stretch of values that are out of line. They make the level beside the usual one.
type spell struct {
	Values []float64 `json:"values,omitempty"`
	Since  int64     `json:"since,omitempty"`
	// Further says that the latest is out of line even with that level.
	Further bool `json:"further,omitempty"`
	// Shared is that of the latest.
	Shared string `json:"shared,omitempty"`
}

// Point is one value.
type Point struct {
	At    time.Time
	Value float64
	// Of is how many a share was counted from, which sets its noise. With 0 it has none.
	Of float64
	// Shared names what the things that a share counts have in common, if that may differ from point to point.
	Shared string
	// Chance is the factor by which a size could be milder by chance, or 0.
	Chance float64
	// Allow is a value that is known to be fine, whatever has been learned. With 0 there is none.
	Allow float64
	// Growing marks a wait that goes on, and Ended is the length of one that is over.
	// Only that is learned, or a wait would carry its own limit along.
	Growing bool
	Ended   float64
	// Spans is how many runs' worth of change a share has gathered, or 0 if it gathers none.
	Spans float64
	// Accepted makes the value the new level, if it is out of line.
	Accepted bool
	// Firing says that an alert is open.
	Firing bool
}

// Standing is how a point compares with its limit.
type Standing int

// The standings.
const (
	Good Standing = iota
	// Marginal is within the limit, but too near it to end an alert.
	Marginal
	Bad
	// Settled ends a long and mild spell, whose level is the usual one from now on.
	Settled
	// Accepted is a value that was out of line, and that the user has made the level.
	Accepted
)

// Verdict is what Judge finds, and what Learn needs.
type Verdict struct {
	Point
	Limit
	Standing Standing
	// Worse says that the spell has taken a turn for the worse.
	Worse bool
	// Odd says that the value is worse than usual by a change worth telling, even if it is allowed.
	Odd bool
	// ByCalendar says that the value would fail at any other time.
	ByCalendar bool
	// Blip says that the value is out of line, but no longer than the figure's often are.
	Blip bool
	// SettledRuns is how long a level that has settled has lasted at least.
	SettledRuns int

	level   float64
	further bool
}

// OutOfLine reports whether the latest value was not good.
func (s *Series) OutOfLine() bool { return len(s.Spell.Values) > 0 }

// Judge holds a point against the series, and changes nothing.
func (s *Series) Judge(m *Model, p Point) Verdict {
	v := Verdict{Point: p, Limit: s.Limit(m, p)}
	v.Odd = len(s.Good) > 0 && m.isStep(v.median, p.Value, p)
	v.ByCalendar = v.Basis.OfCalendar() && m.worse(p.Value, v.plain.Line)
	holdsAlert := p.Firing && s.OutOfLine()
	switch {
	case !v.Known:
	case m.worse(p.Value, v.Line):
		v.Standing = Bad
	case holdsAlert && m.worse(p.Value, v.Clear):
		v.Standing = Marginal
	}
	if v.Standing == Good {
		return v
	}
	if p.Accepted && m.Fixed == nil {
		moved := Series{Good: m.moved(s.Good, p.Value)}
		return Verdict{Point: p, Limit: moved.Limit(m, p), Standing: Accepted}
	}
	if m.Clusters && !p.Firing && len(s.Spell.Values) < s.grace(m, p) {
		v.Standing, v.Blip = Marginal, true
		return v
	}
	s.judgeBeside(m, &v)
	if holdsAlert {
		s.settle(m, &v)
	}
	return v
}

// grace is how many points of a figure that clusters may be out of line for nothing.
func (s *Series) grace(m *Model, p Point) int {
	const many, points = 0.25, 2
	switch {
	case s.OutOfLine() && p.Shared != s.Spell.Shared: // another cluster, where a fault would most likely repeat itself
		return Window
	case m.Kind == Share && s.Usual(m) > many: // what many things have, a cluster may all have
		return max(s.Blips-1, points)
	}
	return s.Blips - 1
}

// Suspects reports whether a judged value looks wrong, also if it may be chance.
func (s *Series) Suspects(m *Model, v *Verdict) bool {
	switch {
	case v.Standing == Bad || v.Blip:
		return m.Clusters // any other simply fails
	case !v.Known || v.Standing == Settled:
		return false
	case s.OutOfLine(): // chance is no excuse for more of the same
		exact := v.Point
		exact.Of, exact.Chance = 0, 0
		limit := s.Limit(m, exact)
		return limit.Known && m.worse(v.Value, limit.Line)
	}
	isAllOfFew := m.Clusters && m.Kind == Share && v.Of < Few && v.Value == 1 && v.Allow < 1
	// The latest good value may hold a fault's first things.
	return isAllOfFew && v.Runs > Few && math.Pow(mean(s.Good[:len(s.Good)-1]), v.Of) <= rarely
}

// judgeBeside holds a value that is out of line against the level of its spell.
// As with a first failure, it takes two to be news, or one that is nothing at all.
func (s *Series) judgeBeside(m *Model, v *Verdict) {
	before := s.Spell.Values
	if s.Spell.Further {
		before = before[:len(before)-1]
	}
	if len(before) == 0 || v.Growing {
		return
	}
	recent := Last(before, Window)
	level := Median(recent)
	spread := max(m.spread(s.Good), m.spread(before))
	v.further = m.worse(v.Value, m.line(level, spread, v.Point))
	v.Worse = v.further && s.Spell.Further
	if m.Falls && v.Value == 0 {
		v.Worse = !slices.Contains(Last(s.Spell.Values, Window), 0)
	}
}

func (s *Series) settle(m *Model, v *Verdict) {
	lasted := len(s.Spell.Values)+1 >= settleRuns && v.At.Sub(time.Unix(s.Spell.Since, 0)) >= settleTime
	if m.Wary {
		lasted = len(s.Spell.Values) >= Window
	}
	if !lasted || m.Fixed != nil || m.Fraction != nil || v.plain.Basis == BeforeDrift {
		return
	}
	recent := slices.Concat(Last(s.Spell.Values, Window-1), []float64{v.Value})
	if m.mild(v.plain.Usual, m.worst(recent)) {
		v.Standing, v.SettledRuns, v.level, v.Worse = Settled, len(s.Spell.Values), Median(recent), false
	}
}

// Learn takes in a judged point. A good one joins the usual values only if it is trusted.
func (s *Series) Learn(m *Model, v *Verdict, trusted bool) {
	if m.Steady && (v.Standing == Accepted || v.Standing == Good && v.Odd && trusted) {
		s.Steps = s.Steps.with(v.At)
	}
	switch v.Standing {
	case Accepted:
		s.moveTo(m, v.Value, s.Good)
	case Settled:
		s.moveTo(m, v.level, nil)
	case Good:
		s.noteCalendar(m, v)
		endsFault := m.Wait > 0 && s.OutOfLine()
		s.endSpell(m, v)
		if trusted && !v.ByCalendar && !endsFault && !v.Growing {
			s.learnGood(m, v)
		}
	default:
		s.noteCalendar(m, v)
		s.Spell.add(v)
		s.Back = 0
	}
	s.Last = v.At.Unix()
}

func (s *spell) add(v *Verdict) {
	if len(s.Values) == 0 {
		s.Since = v.At.Unix()
	}
	s.Values = Last(append(s.Values, short(v.Value)), settleRuns)
	switch {
	case v.further && !v.Firing: // an alert would tell of this level from the first
		s.Values = Last(s.Values, 1)
	case v.further && s.Further:
		s.Values, s.Since = Last(s.Values, 2), v.At.Unix()
	}
	s.Further, s.Shared = v.further && v.Firing && !s.Further, v.Shared
}

func (s *Series) endSpell(m *Model, v *Verdict) {
	if m.Wary && v.Firing && s.OutOfLine() && m.mild(v.Usual, m.worst(s.Spell.Values)) {
		s.Add(m.worst(s.Spell.Values))
	}
	if m.Clusters && s.OutOfLine() && len(s.Spell.Values) <= mostBlips {
		s.Blips = min(s.Blips+1, mostBlips)
	}
	s.Spell = spell{}
}

func (s *Series) learnGood(m *Model, v *Verdict) {
	if s.Former != nil && s.lapses(m, v.Point) {
		return
	}
	length := Length
	if m.isFloor() {
		length = max(countLength, m.Window)
	}
	s.Good = Last(append(s.Good, short(max(v.Value, v.Ended))), length)
	if m.isFloor() {
		s.Days.note(v.At, v.Value)
	}
}

// lapses reports whether a point is back at the level from before an accept. A few in a row end the accept.
func (s *Series) lapses(m *Model, p Point) bool {
	former := Series{Good: s.Former}
	if m.worse(p.Value, former.Limit(m, Point{At: p.At, Of: p.Of}).Clear) {
		s.Back = 0
		return false
	}
	s.Back++
	if s.Back == Few {
		s.Good, s.Former, s.Back, s.Days = s.Former, nil, 0, days{}
	}
	return true
}

func (s *Series) moveTo(m *Model, level float64, former []float64) {
	if m.Wait > 0 || len(former) == 0 { // a wait that ends is not thereby back at an old level
		former = nil
	}
	*s = Series{Good: m.moved(s.Good, level), Calendar: calendar{Past: s.Calendar.Past}, Former: former, Steps: s.Steps}
}

// Add takes a value as good, with no judgement.
func (s *Series) Add(value float64) { s.Good = Last(append(s.Good, short(value)), Length) }

// Usual is the median of the latest good values, or 0 if there are none. The model may be nil.
func (s *Series) Usual(m *Model) float64 {
	if m != nil && m.Window > 0 {
		return Median(Last(s.Good, m.Window))
	}
	return Median(Last(s.Good, Window))
}
