package counts

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	// findsKept is the number of bits in empties.Ended.
	findsKept = 64
	// A steady source that began with this many finds in a row is a catalogue, however often it fails later.
	unbrokenFinds = 5
	// stretchesKept hold two weeks of empty nights.
	stretchesKept = 16
)

// stretch is the times of the first and the last of some empty runs in a row.
type stretch struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
	Wait int64 `json:"wait,omitempty"` // seconds between the finds on either side
}

// empties is what a source's empty runs have looked like. A find is a good run with items.
type empties struct {
	// Ended has one bit for each of the latest finds, set if it ended an empty stretch.
	Ended    uint64 `json:"ended,omitempty"`
	Found    int    `json:"found,omitempty"` // how many of those bits are in use
	Accepted bool   `json:"accepted,omitempty"`
	// Proven says that the source began with unbrokenFinds finds in a row.
	Proven bool `json:"proven,omitempty"`
	// Stretches are the latest that ended, and Open is the present one.
	Stretches []stretch `json:"stretches,omitempty"`
	Open      stretch   `json:"open,omitzero"`

	LastFound int64     `json:"last_found,omitempty"`
	Waits     []float64 `json:"waits,omitempty"` // seconds between finds
}

func (e *empties) noteEmpty(at time.Time) {
	e.Open = stretch{From: cmp.Or(e.Open.From, at.Unix()), To: at.Unix()}
}

func (e *empties) inStretch() bool { return e.Open != stretch{} }

func (e *empties) noteFind(at time.Time) {
	e.Ended <<= 1
	if e.inStretch() {
		e.Ended |= 1
		if e.Found > 0 {
			e.Open.Wait = at.Unix() - e.LastFound
		}
		e.Stretches = baseline.Last(append(e.Stretches, e.Open), stretchesKept)
		e.Open = stretch{}
	}
	if e.Found > 0 {
		e.Waits = baseline.Last(append(e.Waits, float64(at.Unix()-e.LastFound)), baseline.Length)
	}
	e.Found = min(e.Found+1, findsKept)
	e.LastFound = at.Unix()
	if e.Found == unbrokenFinds && e.Ended == 0 {
		e.Proven = true
	}
}

// lately reports whether there was an empty run among the latest finds.
func (e *empties) lately() bool {
	const latestFinds = 1<<spreadRuns - 1
	return e.inStretch() || e.Ended&latestFinds != 0
}

func (h *History) acceptEmpty(at time.Time) {
	h.Off, h.OffSince, h.Dip = nil, 0, nil
	h.Empties.Accepted, h.Empties.LastFound = true, at.Unix()
}

// Incremental reports whether an empty run is normal for the source, by its settings or else by its history.
func (h *History) Incremental(s Settings) bool { return h.incremental(&h.Baseline, s) }

func (h *History) incremental(b *baseline.Baseline, s Settings) bool {
	if s.MinItems != nil {
		return *s.MinItems == 0
	}
	return s.MayBeQuiet || h.Empties.Accepted || h.Empties.areUsual(b)
}

// areUsual reports whether the history mixes empty runs with others. The further the
// counts are from zero, the more it takes: a catalogue that fails now and then is broken.
func (e *empties) areUsual(b *baseline.Baseline) bool {
	const (
		// Zero is within the ordinary spread of counts that reach nearZero, vary twofold and are usually under small.
		nearZero = 2
		small    = 10
		// Any other source needs two empty stretches.
		fewestStretches = 2
		// That is enough if its counts leap by wildJump from run to run. If they move
		// by jumpyJump it needs one for each jumpyFinds finds, and else for each calmFinds.
		wildJump   = 2
		jumpyJump  = 1.4
		jumpyFinds = 10
		calmFinds  = 4
	)
	if len(b.Good) == 0 {
		return false
	}
	fewest, most := slices.Min(b.Good), slices.Max(b.Good)
	steady := most <= 2*fewest
	stretches := bits.OnesCount64(e.Ended)
	if !steady && b.Usual() < small {
		return fewest <= nearZero || stretches >= fewestStretches
	}
	if stretches < fewestStretches || steady && e.Proven {
		return false
	}
	jump := meanJump(b.Good)
	return jump >= wildJump || jump >= jumpyJump && stretches*jumpyFinds >= e.Found || stretches*calmFinds >= e.Found
}

// meanJump is the typical factor, up or down, between one count and the next. None may be 0.
func meanJump(counts []float64) float64 {
	sum := 0.0
	for i := 1; i < len(counts); i++ {
		sum += math.Abs(math.Log(counts[i] / counts[i-1]))
	}
	return math.Exp(sum / float64(max(len(counts)-1, 1)))
}

// areDue reports whether the source was empty at this time of each of the last weeks or days, and found items between.
func (e *empties) areDue(at time.Time) bool {
	return slices.ContainsFunc(cycles, func(c cycle) bool {
		for back := 1; back <= c.repeats; back++ {
			if !e.wasEmpty(at.Add(-time.Duration(back)*c.period), c.period) {
				return false
			}
		}
		return true
	})
}

// wasEmpty looks for a stretch around a time. One that took most of the period is an outage, and no cycle.
func (e *empties) wasEmpty(at time.Time, period time.Duration) bool {
	near := int64((period / sameTimeOneIn).Seconds())
	return slices.ContainsFunc(e.Stretches, func(s stretch) bool {
		around := s.From-near < at.Unix() && at.Unix() < s.To+near
		return around && s.To-s.From+2*near < int64(period.Seconds())
	})
}

// Quiet returns for how long nothing has been found, if an empty run at this point is normal.
func (h *History) Quiet(s Settings, p baseline.Point) (quiet time.Duration, normal bool) {
	since := h.Empties.LastFound
	if p.Accepted || since == 0 {
		since = p.At.Unix()
	}
	accepted := p.Accepted && s.MinItems == nil
	due := s.MinItems == nil && h.Empties.areDue(p.At)
	return p.At.Sub(time.Unix(since, 0)), accepted || due || h.Incremental(s)
}

// LearnQuiet notes an empty run that is normal.
func (h *History) LearnQuiet(p baseline.Point) {
	if p.Accepted {
		h.acceptEmpty(p.At)
	}
	if h.Empties.LastFound == 0 {
		h.Empties.LastFound = p.At.Unix()
	}
	h.Empties.noteEmpty(p.At)
}

// longestWait looks back over a week as well, since the latest waits of an hourly job hold no weekend.
func (e *empties) longestWait() time.Duration {
	longest := int64(slices.Max(e.Waits))
	for _, s := range e.Stretches {
		if e.LastFound-s.To < int64(week.Seconds()) {
			longest = max(longest, s.Wait)
		}
	}
	return time.Duration(longest) * time.Second
}

// QuietLimit is how long an incremental source may find nothing. One of the two explanations is nil.
func (h *History) QuietLimit() (limit time.Duration, learned, provisional func() string) {
	const (
		enoughWaits   = 5
		fallback      = 30 * crawl.Day
		longestFactor = 3
		usualFactor   = 10
	)
	waits := h.Empties.Waits
	if len(waits) < enoughWaits {
		return fallback, nil, func() string {
			return fmt.Sprintf("Until it has found something %d times, the limit is %s", enoughWaits+1, text.Span(fallback))
		}
	}
	longest := h.Empties.longestWait()
	usual := time.Duration(baseline.Median(waits)) * time.Second
	limit = max(longestFactor*longest, usualFactor*usual, crawl.Day)
	return limit, func() string { return "its longest recent wait for new items was " + text.Span(longest) }, nil
}
