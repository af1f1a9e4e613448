package counts

import (
	"cmp"
	"math"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
)

const (
	daysInWeek = 7
	daysKept   = 8 * daysInWeek
	// dipDaysKept are today, yesterday, and a week to compare that with.
	dipDaysKept = daysInWeek + 2
	// A level that leaps this many times from one run to the next is another job, such as a trial made real.
	leapFactor = 10
	// A level wanders if it has been this many times what it was later, and swings if it moves as much in a day.
	wanderFactor = 1.5
)

// day is the range of a source's level over one day, in UTC. The level is the median of the latest runs.
type day struct {
	Number int64   `json:"d"`
	Low    float64 `json:"l"`
	High   float64 `json:"h"`
}

func (d day) middle() float64 { return (d.Low + d.High) / 2 }

func (d day) swings() bool { return d.High > wanderFactor*d.Low }

func (d day) isWeekend() bool {
	weekday := time.Unix(d.Number*int64(crawl.Day.Seconds()), 0).UTC().Weekday()
	return weekday == time.Saturday || weekday == time.Sunday
}

// levels are the days that had a run, oldest first. They are read from the latest
// day back and not from the present, so the time under an alert changes nothing.
type levels []day

// with adds a level, and keeps this many days.
func (l levels) with(at time.Time, level float64, kept int) levels {
	today := day{Number: at.Unix() / int64(crawl.Day.Seconds()), Low: level, High: level}
	if len(l) == 0 || level > leapFactor*l.latest().High {
		return levels{today}
	}
	if l.latest().Number == today.Number {
		today.Low, today.High = min(level, l.latest().Low), max(level, l.latest().High)
		l = l[:len(l)-1]
	}
	return baseline.Last(append(l, today), kept)
}

func (l levels) latest() day { return l[len(l)-1] }

// split parts the last so many days from those before them.
func (l levels) split(days int64) (older, recent levels) {
	first := len(l)
	for first > 0 && l.latest().Number-l[first-1].Number < days {
		first--
	}
	return l[:first], l[first:]
}

// wanders reports whether, in the last four weeks, the level lost a third in good runs.
// The latest count shows a fall sooner than the median does.
func (l levels) wanders(latest float64) bool {
	_, recent := l.split(4 * daysInWeek)
	peak := 0.0
	for _, d := range recent {
		if peak > wanderFactor*d.Low {
			return true
		}
		peak = max(peak, d.High)
	}
	return peak > wanderFactor*latest
}

// quietest is the lowest level that the source has kept to for a whole day.
// Weekends are left out, since a weekday at their level is a fault.
func (l levels) quietest() float64 {
	level := math.Inf(1)
	for _, d := range l {
		if !d.isWeekend() {
			level = min(level, d.High)
		}
	}
	return level
}

// ordinary is the middle day of the two weeks before the latest, by its high. The first day stands for itself.
func (l levels) ordinary() day {
	const compared = 2 * daysInWeek
	_, recent := l.split(compared + 1)
	if len(recent) == 0 {
		return day{}
	}
	var room [compared]day // spares an allocation for each run
	past := append(room[:0], recent[:max(len(recent)-1, 1)]...)
	slices.SortStableFunc(past, func(a, b day) int { return cmp.Compare(a.High, b.High) })
	return past[(len(past)-1)/2]
}

// swollen reports whether the level has lately been far above that of an ordinary day.
func (l levels) swollen(ordinary day) bool {
	const factor, latelyDays = 2, 3
	_, lately := l.split(latelyDays)
	return slices.ContainsFunc(lately, func(d day) bool { return d.High > factor*ordinary.High })
}

// lastWeek returns the share of its level that the source kept over the last week, and the days before that week.
// There are none if the record is shorter, and then it kept all.
func (l levels) lastWeek() (kept float64, older levels) {
	older, _ = l.split(daysInWeek)
	if len(older) == 0 {
		return 1, nil
	}
	return l.latest().middle() / older.latest().middle(), older
}

// heldForAWeek reports whether the level has stopped falling. The latest day is left out, since it has not ended.
func (l levels) heldForAWeek() bool {
	const heldShare = 0.99
	kept, older := l[:max(len(l)-1, 0)].lastWeek()
	return len(older) > 0 && kept >= heldShare
}

// beforeDecline returns the level that a fall of two weeks or more is held against, or 0.
// It is the lowest of long ago, so a source that only comes down from a peak is not declining.
func (l levels) beforeDecline() float64 {
	const (
		weeklyFall = 0.97 // a week that kept more than this share is not part of a decline
		longAgo    = 5 * daysInWeek
	)
	kept, older := l.lastWeek()
	keptBefore, _ := older.lastWeek()
	if max(kept, keptBefore) > weeklyFall {
		return 0
	}
	level := l[0].Low
	old, _ := l.split(longAgo)
	for _, d := range old {
		level = min(level, d.Low)
	}
	return level
}

// Moves reports whether the level swings, wanders or is swollen. There must be a good run.
func (h *History) Moves() bool {
	ordinary := h.Days.ordinary()
	return ordinary.swings() || h.Days.swollen(ordinary) || h.Days.wanders(h.Usual())
}
