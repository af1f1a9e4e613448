package series

import (
	"slices"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// The turn of a month reaches this far to either side.
	turnOfMonth = 3 * day
	// A calendar keeps this many dips, for at most three turns of the month.
	dipsKept = 64
	keptFor  = 14 * week
	// A dip that comes at this time is expected, unless more than this many like it have come at other times.
	mostRivals = 2
)

// calendar remembers when a figure was worse than usual, and came back by itself.
type calendar struct {
	Past []dip `json:"past,omitempty"`
	Open dip   `json:"open,omitzero"`
}

// dip reaches from halfway between the last usual value and its first, to halfway between its last and the next.
type dip struct {
	From int64 `json:"from"`
	To   int64 `json:"to,omitempty"`
	// Span is the whole time between those halfway points, of which From and To cover at most half a day beyond its values.
	Span  int64   `json:"span,omitempty"`
	Worst float64 `json:"worst"`
	// Expected says that it came when it was due.
	Expected bool `json:"expected,omitempty"`
}

func (d *dip) length() time.Duration { return time.Duration(d.Span) * time.Second }

// cycle is a period of the calendar. A dip is due if it came in so many of the last periods.
type cycle struct {
	basis       Basis
	period      time.Duration
	times, last int
}

var cycles = []cycle{
	{basis: Daily, period: day, times: 3, last: 7},
	{basis: Weekly, period: week, times: 2, last: 5},
	{basis: Monthly, period: 4 * week, times: 2, last: 3},
}

// back returns the same time, some periods earlier. For a month that is as far from its nearest turn.
func (c *cycle) back(at time.Time, periods int) time.Time {
	if c.basis != Monthly {
		return at.Add(-time.Duration(periods) * c.period)
	}
	return c.turn(at).AddDate(0, -periods, 0).Add(at.Sub(c.turn(at)))
}

func (c *cycle) turn(at time.Time) time.Time {
	year, month, _ := at.UTC().Add(c.period / 2).Date()
	return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
}

func (s *Series) noteCalendar(m *Model, v *Verdict) {
	c, at := &s.Calendar, v.At.Unix()
	half := (at - s.Last) / 2
	reach := min(half, int64(day.Seconds()/2))
	isOdd, isOpen := v.Odd || v.Standing == Bad, c.Open.From != 0
	switch {
	case isOdd && isOpen:
		c.Open.Worst, c.Open.Span = m.looser(c.Open.Worst, short(v.Value)), c.Open.Span+at-s.Last
	case isOdd && v.Growing:
		c.Open = dip{From: at - int64(v.Value), Span: int64(v.Value), Worst: v.Value, Expected: v.Basis.OfCalendar()}
	case isOdd && s.Last != 0:
		c.Open = dip{From: at - reach, Span: half, Worst: short(v.Value), Expected: v.Basis.OfCalendar()}
	case isOpen:
		c.Open.To, c.Open.Span = s.Last+reach, c.Open.Span+half
		c.add(c.Open)
		c.Open = dip{}
	}
}

func (c *calendar) add(ended dip) {
	c.Past = slices.DeleteFunc(c.Past, func(d dip) bool { return ended.To-d.To > int64(keptFor.Seconds()) })
	c.Past = Last(append(c.Past, ended), dipsKept)
}

// expected returns the worst level that is due at a time, and the cycle that makes it so. The basis is Learned if none is.
func (c *calendar) expected(m *Model, at time.Time) (level float64, basis Basis) {
	if len(c.Past) == 0 {
		return 0, Learned
	}
	for _, cycle := range cycles {
		if m.Wait > 0 { // waiting one out costs little, so having seen it once is enough
			cycle.times = 1
		}
		due, isDue := c.due(&cycle, at)
		if isDue && (basis == Learned || m.worse(due, level)) {
			level, basis = due, cycle.basis
		}
	}
	return level, basis
}

func (c *calendar) due(cycle *cycle, at time.Time) (level float64, isDue bool) {
	if cycle.basis == Monthly && at.Sub(cycle.turn(at)).Abs() > turnOfMonth {
		return 0, false
	}
	var matches []int
	var levels []float64
	shortest := cycle.period
	for periods := 1; periods <= cycle.last; periods++ {
		then := cycle.back(at, periods).Unix()
		// One that took nearly the whole period is an outage, and tells nothing of the time.
		i := slices.IndexFunc(c.Past, func(d dip) bool { return d.From <= then && then <= d.To && 7*d.length() < 6*cycle.period })
		if i >= 0 {
			matches, levels = append(matches, i), append(levels, c.Past[i].Worst)
			shortest = min(shortest, c.Past[i].length())
		}
	}
	if len(matches) < cycle.times {
		return 0, false
	}
	rivals := 0
	for i := matches[len(matches)-1]; i < len(c.Past); i++ {
		d := &c.Past[i]
		if !d.Expected && !slices.Contains(matches, i) && 3*d.length() > 2*shortest {
			rivals++
		}
	}
	return Median(levels), rivals <= mostRivals
}

// HasDipped reports whether a value has lately been worse than usual by a change worth telling.
func (s *Series) HasDipped() bool { return len(s.Calendar.Past) > 0 || s.Calendar.Open.From != 0 }
