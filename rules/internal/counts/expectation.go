package counts

import (
	"fmt"
	"math"

	"crawlwatch/internal/text"
	"crawlwatch/rules/internal/baseline"
)

const (
	// Until spreadRuns runs are known, the limit is fallbackShare of the median.
	spreadRuns    = 10
	fallbackShare = 0.5
	// The learned share lies spreadMargin under the source's own low point, within these bounds.
	spreadMargin  = 0.15
	loosestShare  = 0.35
	tightestShare = 0.8
	// A source with a looser share than this is noisy, and needs noisyCleanRuns clear runs to recover.
	noisyShare     = 0.7
	noisyCleanRuns = 2
	// A drop must also exceed counting noise: this many standard deviations of a Poisson count.
	countingSigmas = 2.5
	// Under this count even a source that never moves has counting noise, and no decline can be told.
	tinyCount = 20
	// A steady decline fails under this share of the level before it began.
	bleedShare = 0.7
)

// Expectation is what a run's item count is held against.
type Expectation struct {
	baseline.Limit
	Median   float64 // of the latest good runs
	Count    float64 // the median, or less at a time that is usually quiet
	Share    float64 // of Count
	Bleeding bool

	Learned, Provisional func() string
	derivation           func() string // of the line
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
		e.setShare(*s.MinShare)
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

func (e *Expectation) setShare(share float64) {
	const precision = 1e6 // so that 0.7 × 1000 is 700
	e.Share = share
	e.Line = math.Round(share*e.Count*precision) / precision
	e.derivation = func() string {
		of := "the median"
		if e.Count < e.Median {
			of = "this time's usual"
		}
		return text.Percent(share) + " of " + of + " " + text.Number(e.Count)
	}
}

// Spread is how far a source's ordinary runs fall, and the limit that allows for it.
type Spread struct {
	Low, Share float64 // of the expected count
	Runs       int
}

func (s Spread) known() bool { return s.Runs >= spreadRuns }

// Spread reads the latest samples.
func (h *History) Spread() Spread {
	samples := baseline.Last(h.Samples, spreadLength)
	low := lowPoint(samples)
	spread := Spread{Low: wholePercent(low), Share: fallbackShare, Runs: len(samples)}
	if spread.known() {
		spread.Share = min(max(wholePercent(low-spreadMargin), loosestShare), tightestShare)
	}
	return spread
}

func (s Spread) String() string {
	if !s.known() {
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

	factor, cycle := h.season(p.At)
	e.Count *= factor
	e.setShare(spread.Share)
	switch {
	case !spread.known():
		e.Provisional = spread.String
	case cycle == "":
		e.Learned = spread.String
	default:
		e.Learned = func() string { return spread.String() + ", and it is lower at this time of " + cycle }
	}

	moves := spread.known() && spread.Share < tightestShare
	noiseLine := e.Count - countingSigmas*math.Sqrt(e.Count)
	if noiseLine < e.Line && (moves || e.Count < tinyCount) {
		e.Line = max(noiseLine, 0)
		e.derivation = func() string { return "the usual " + text.Number(e.Count) + " less counting noise" }
	}
	e.Clear = (e.Line + e.Count) / 2
	if noisy && spread.known() {
		e.CleanRuns = noisyCleanRuns
	}

	before, days := h.decline()
	movedByAccept := p.Accepted && p.Value > 0
	if !noisy && !movedByAccept && before >= tinyCount && bleedShare*before*factor > e.Line {
		e.Line = bleedShare * before * factor
		e.holdTo(before*factor, days)
	}
}

// holdTo explains a line that rests on the level before a decline.
func (e *Expectation) holdTo(before float64, days int) {
	e.Bleeding = true
	e.Clear = (e.Line + before) / 2
	e.Learned = func() string {
		return "it has fallen week after week, so it is held against its level before the decline"
	}
	e.derivation = func() string {
		return fmt.Sprintf("%s of the %s it had %d days before its last good run", text.Percent(bleedShare), text.Number(before), days)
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
