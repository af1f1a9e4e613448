package recap

import (
	"math"
	"slices"
	"sort"
	"time"

	"crawlwatch/rules/series"
)

const (
	// A count must move by about a tenth, and by this many items, to be worth telling.
	leastMove, leastItems = 0.1, 5
	// A level lies this many times as far out as nine in ten of the earlier counts did, and a lone count twice as far.
	levelMargin, loneMargin = 1.75, 2
	// noiseRuns are the fewest that show the noise, unless the source is younger. A whole week's are taken in any case.
	noiseRuns = 21
)

// count is the items of one good run.
type count struct {
	point int
	at    time.Time
	items float64
	// earlier is the place of the count that it is compared with, and move the logarithm of their ratio.
	earlier int
	move    float64
}

// counts compares each with that of a week before, which takes out any daily or weekly rhythm.
type counts []count

func (c counts) with(point int, at time.Time, items float64) counts {
	target := at.Add(-week)
	i := sort.Search(len(c), func(i int) bool { return !c[i].at.Before(target) })
	if i > 0 && (i == len(c) || target.Sub(c[i-1].at) < c[i].at.Sub(target)) {
		i--
	}
	next := count{point: point, at: at, items: items, earlier: max(min(i, len(c)-series.Few), 0)}
	if len(c) > 0 {
		next.move = moveBetween(c[next.earlier].items, items)
	}
	return append(c, next)
}

func (c counts) median(of func(count) float64) float64 {
	values := make([]float64, len(c))
	for i := range c {
		values[i] = of(c[i])
	}
	return series.Median(values)
}

func itemsOf(c count) float64 { return c.items }
func moveOf(c count) float64  { return c.move }

// noise is the largest move at a place that the counts before it make unremarkable. With too few of them that is any.
func (c counts) noise(i int) float64 {
	if i < series.Window {
		return math.Inf(1)
	}
	var moves []float64
	for _, earlier := range c[max(min(c[i].earlier, i-noiseRuns), 1):i] {
		moves = append(moves, math.Abs(earlier.move))
	}
	slices.Sort(moves)
	return levelMargin * moves[len(moves)*9/10]
}

// isLone reports whether one count is out of the ordinary by itself.
func (c counts) isLone(i int) bool {
	return math.Abs(c[i].move) > max(loneMargin*c.noise(i), leastMove)
}

// level is a stretch of counts that all lie above, or below, those of a week before.
type level struct {
	first, end int
	was, is    float64
}

// levels finds the lasting changes. It takes each out of the moves, so that it is not the noise that hides the next.
func (c counts) levels() (found []level) {
	for i := 0; i+series.Few <= len(c); i++ {
		l, shift := c.levelAt(i)
		if shift == 0 {
			continue
		}
		for j := l.first; j < l.end; j++ {
			c[j].move -= shift
		}
		found = append(found, l)
	}
	return found
}

// levelAt gives a shift of 0 unless a level begins there, and lasts for a week or to the last count.
func (c counts) levelAt(first int) (l level, shift float64) {
	end := sort.Search(len(c), func(i int) bool { return c[i].earlier >= first })
	if first == 0 || !c.mayBeLevel(first, end) {
		return l, 0
	}
	after, noise := c[first:end], c.noise(first)
	shift = after.median(moveOf)
	isSudden := isMostOf(c[first].move-c[first-1].move, shift)
	wanders := noise > leastMove // such a count gets anywhere, given time
	if math.Abs(shift) < max(leastMove, noise) || wanders && !isSudden || !after.keepTo(shift) {
		return l, 0
	}
	l = level{first: first, end: end, is: after.median(itemsOf)}
	l.was = after.median(func(n count) float64 { return c[n.earlier].items })
	// A week after a dip the counts have risen against it, but not against the rest of that week.
	weekBefore := c[max(min(c[first].earlier, first-series.Window), 0):first].median(itemsOf)
	if !isMostOf(moveBetween(weekBefore, l.is), shift) || math.Abs(l.is-l.was) < leastItems {
		return l, 0
	}
	return l, shift
}

// mayBeLevel is the cheap part of the test: the stretch begins with a move, and its next and last counts go the same way.
func (c counts) mayBeLevel(first, end int) bool {
	least := math.Copysign(leastMove, c[first].move)
	hasMoved := c[first].move/least >= 1
	begins := c[first-1].move/least < 1 || isMostOf(c[first].move-c[first-1].move, least)
	return hasMoved && begins && isMostOf(c[first+1].move, least) && isMostOf(c[end-1].move, least)
}

// keepTo reports whether the last count has moved so, and nearly all the others.
func (c counts) keepTo(shift float64) bool {
	keeps := func(n count) bool { return isMostOf(n.move, shift) }
	strays := slices.DeleteFunc(slices.Clone(c), keeps)
	return keeps(c[len(c)-1]) && len(strays) <= len(c)/series.Window
}

func isMostOf(move, whole float64) bool { return move/whole > 0.5 }

func moveBetween(from, to float64) float64 { return math.Log(max(to, 1) / max(from, 1)) }
