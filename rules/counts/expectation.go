package counts

import (
	"fmt"
	"math"
	"slices"
	"time"

	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	// Until spreadRuns runs are known, the limit is fallbackShare of the median.
	spreadRuns    = 10
	fallbackShare = 0.5
	// The learned share lies spreadMargin under the source's own low point, within these bounds.
	// The tightest lets a catalogue shed a fifth, and sees it lose a quarter.
	spreadMargin  = 0.15
	loosestShare  = 0.35
	tightestShare = 0.78
	// A source that has lost a third in good runs may do so again.
	wanderingShare = 0.6
	// A source with a looser share than this is noisy, and needs noisyCleanRuns clear runs to recover.
	noisyShare     = 0.7
	noisyCleanRuns = 2
	// A drop must also exceed counting noise: this many standard deviations of a Poisson count.
	countingSigmas = 2.5
	// Under this count even a source that never moves has counting noise, and no decline can be told.
	tinyCount = 20
	// A steady decline that has reached declinedShare of the level before it fails under bleedShare of that level.
	declinedShare = 0.9
	bleedShare    = 0.8
)

// Expectation is what a run's item count is held against.
type Expectation struct {
	baseline.Limit
	Median   float64 // of the latest good runs
	Count    float64 // the median, or less: at a quiet time, in a swell, or on the way down
	Share    float64 // of Count
	Bleeding bool

	Learned, Provisional func() string
	derivation           func() string // of the line

	inSeason         float64 // the median, or less at a quiet time
	wanders, inSwell bool
}

func (h *History) expect(b *baseline.Baseline, s Settings, p baseline.Point) *Expectation {
	e := &Expectation{Limit: baseline.Limit{Floor: true}}
	if len(b.Good) > 0 {
		e.Median = s.median(b)
		e.Count = e.Median
	}
	switch {
	case len(b.Good) < baseline.MinRuns:
		if !h.incremental(b, s) {
			e.Clear = fallbackShare * e.Median
		}
	case s.MinShare != nil:
		e.setShare(*s.MinShare, theMedian)
	default:
		h.learnLimit(e, b, s, p)
	}
	if s.UnderFloor(e.Line) {
		e.Line = float64(*s.MinItems)
		e.Clear, e.CleanRuns = e.Line, 1
		e.Learned, e.Provisional = nil, nil
		e.derivation = func() string { return "min_items" }
	}
	if p.Value == 0 {
		e.Line = max(e.Line, 1)
	}
	return e
}

// basis is what an expected count rests on.
type basis struct {
	name string // a format for the count
	why  string // ends the sentence about the spread
}

var (
	theMedian  = basis{name: "the median %s"}
	latestRuns = basis{name: "its latest level, %s", why: ", and its level wanders, so it is held to its last two good runs"}
	earlyRuns  = basis{
		name: latestRuns.name,
		why:  ", and it has too few runs to be known as steady, so it is held to its last two good runs",
	}
	lowOfDay = basis{name: "its ordinary day's %s", why: ", and it has lately more than doubled, so it may return to where it was"}
)

func quietTime(cycle string) basis {
	return basis{name: "this time's usual %s", why: ", and it is lower at this time of " + cycle}
}

func (e *Expectation) setShare(share float64, of basis) {
	const precision = 1e6 // so that 0.7 × 1000 is 700
	e.Share = share
	e.Line = math.Round(share*e.Count*precision) / precision
	e.derivation = func() string { return text.Percent(share) + " of " + fmt.Sprintf(of.name, text.Number(e.Count)) }
}

// Spread is how far a source's ordinary runs fall, and the limit that allows for it.
type Spread struct {
	Low, Share float64 // of the expected count
	Runs       int
	ordinary   day
}

// Known reports whether there are enough runs to tell.
func (s Spread) Known() bool { return s.Runs >= spreadRuns || s.ordinary.swings() }

// Spread reads the latest samples.
func (h *History) Spread() Spread {
	samples := h.ordinarySamples()
	low := lowPoint(samples)
	spread := Spread{Low: wholePercent(low), Share: fallbackShare, Runs: len(samples), ordinary: h.Days.ordinary()}
	if spread.ordinary.swings() {
		spread.Share = loosestShare
	} else if spread.Known() {
		spread.Share = min(max(wholePercent(low-spreadMargin), loosestShare), tightestShare)
	}
	return spread
}

func (s Spread) String() string {
	if s.ordinary.swings() {
		return fmt.Sprintf("on an ordinary day its median moves between %s and %s",
			text.Number(s.ordinary.Low), text.Number(s.ordinary.High))
	}
	if !s.Known() {
		return fmt.Sprintf("Until %d good runs are known, the limit is half the median", spreadRuns)
	}
	return fmt.Sprintf("over its last %d runs its ordinary lows reach about %s of the usual count", s.Runs, text.Percent(s.Low))
}

func (h *History) learnLimit(e *Expectation, b *baseline.Baseline, s Settings, p baseline.Point) {
	spread := h.Spread()
	noisy := spread.Share < noisyShare
	if noisy && h.Empties.lately() && h.incremental(b, s) {
		e.Count = 0
		e.Learned = func() string { return "it is often empty, so any count is normal" }
		return
	}

	of := h.lowerCount(e, b, p.At, spread)
	if e.wanders && spread.Share > wanderingShare {
		spread.Share, of.why = wanderingShare, of.why+", and it has lately lost a third in good runs, so it may again"
	}
	e.setShare(spread.Share, of)
	if spread.Known() {
		e.Learned = func() string { return spread.String() + of.why }
	} else {
		e.Provisional = spread.String
	}

	moves := spread.Known() && spread.Share < tightestShare
	noiseLine := e.Count - countingSigmas*math.Sqrt(e.Count)
	if noiseLine < e.Line && (moves || e.Count < tinyCount) {
		e.Line = max(noiseLine, 0)
		e.derivation = func() string { return "the usual " + text.Number(e.Count) + " less counting noise" }
	}
	e.Clear = (e.Line + e.Count) / 2
	if noisy && spread.Known() {
		e.CleanRuns = noisyCleanRuns
	}

	before := h.Days.beforeDecline()
	movedByAccept := p.Accepted && p.Value > 0
	if !noisy && !movedByAccept && before >= tinyCount && e.Median < declinedShare*before {
		e.holdTo(before * e.inSeason / e.Median)
	}
}

// lowerCount takes the expected count down to the lowest that the history gives a reason for.
func (h *History) lowerCount(e *Expectation, b *baseline.Baseline, at time.Time, spread Spread) basis {
	of := theMedian
	lower := func(count float64, reason basis) {
		if count < e.Count {
			e.Count, of = count, reason
		}
	}
	factor, cycle := h.season(at)
	e.inSeason = factor * e.Median
	if cycle != "" {
		lower(e.inSeason, quietTime(cycle))
	}
	ordinary := spread.ordinary
	lastTwo := baseline.Last(b.Good, 2)
	latest := slices.Max(lastTwo)
	if h.justAfterQuietTime() {
		latest = e.Median // a Monday at the level of the weekend is a fault
	}
	e.wanders = ordinary.swings() || h.Days.wanders(latest)
	switch {
	case ordinary.swings():
		lower(slices.Min(lastTwo), latestRuns)
	case e.wanders:
		lower(latest, latestRuns)
	case spread.Known() && len(b.Good) < baseline.Length:
		lower(latest, earlyRuns)
	}
	e.inSwell = h.Days.swollen(ordinary)
	if e.inSwell {
		lower(factor*ordinary.Low, lowOfDay)
	}
	return of
}

// holdTo rests the line on the level before a decline.
func (e *Expectation) holdTo(before float64) {
	e.Bleeding = true
	e.Line = bleedShare * before
	e.Clear = (e.Line + before) / 2
	e.Learned = func() string {
		return "it has fallen week after week, so it is held against its level before the decline"
	}
	e.derivation = func() string {
		return fmt.Sprintf("%s of the %s it had before the decline", text.Percent(bleedShare), text.Number(before))
	}
}

// Describe words a count beside its limit.
func (e *Expectation) Describe(items float64) string {
	message := text.Plural(int64(items), "item")
	if e.Line == 0 {
		return message
	}
	message += "; expected at least " + text.Number(math.Ceil(e.Line))
	if e.derivation != nil {
		message += " (" + e.derivation() + ")"
	}
	return message
}
