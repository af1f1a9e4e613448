package counts

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/internal/baseline"
)

// findsKept is the number of bits in empties.Ended.
const findsKept = 64

// empties is what a source's empty runs have looked like. A find is a good run with items.
type empties struct {
	// Ended has one bit for each of the latest finds, set if it ended an empty stretch.
	Ended    uint64 `json:"ended,omitempty"`
	Found    int    `json:"found,omitempty"` // how many of those bits are in use
	InQuiet  bool   `json:"in_quiet,omitempty"`
	Accepted bool   `json:"accepted,omitempty"`

	LastFound int64     `json:"last_found,omitempty"`
	Waits     []float64 `json:"waits,omitempty"` // seconds between finds
}

func (e *empties) noteFind(at time.Time, afterEmpty bool) {
	e.Ended <<= 1
	if afterEmpty || e.InQuiet {
		e.Ended |= 1
	}
	if e.Found > 0 {
		e.Waits = baseline.Last(append(e.Waits, float64(at.Unix()-e.LastFound)), baseline.Length)
	}
	e.Found = min(e.Found+1, findsKept)
	e.InQuiet, e.LastFound = false, at.Unix()
}

// lately reports whether there was an empty run among the latest finds.
func (e *empties) lately() bool {
	const latestFinds = 1<<spreadRuns - 1
	return e.InQuiet || e.Ended&latestFinds != 0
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

// areUsual reports whether the history mixes empty runs with others. A steady
// catalogue that has begun to come back empty now and then is broken, not incremental.
func (e *empties) areUsual(b *baseline.Baseline) bool {
	const (
		// Zero is within the ordinary spread of counts that reach nearZero, vary twofold and are usually under small.
		nearZero = 2
		small    = 10
		// It takes two empty stretches. A steady source must also have had one within
		// its first unbrokenFinds finds, and at least one for each findsPerStretch.
		fewestStretches = 2
		unbrokenFinds   = 5
		findsPerStretch = 10
	)
	if len(b.Good) == 0 {
		return false
	}
	fewest, most := slices.Min(b.Good), slices.Max(b.Good)
	if fewest <= nearZero && most > 2*fewest && b.Usual() < small {
		return true
	}
	stretches := bits.OnesCount64(e.Ended)
	steady := fewest >= most/2
	beganUnbroken := e.Found-bits.Len64(e.Ended) >= unbrokenFinds
	frequent := stretches*findsPerStretch >= e.Found
	return stretches >= fewestStretches && (!steady || !beganUnbroken && frequent)
}

// Quiet returns for how long nothing has been found, if an empty run at this point is normal.
func (h *History) Quiet(s Settings, p baseline.Point) (quiet time.Duration, normal bool) {
	since := h.Empties.LastFound
	if p.Accepted || since == 0 {
		since = p.At.Unix()
	}
	accepted := p.Accepted && s.MinItems == nil
	return p.At.Sub(time.Unix(since, 0)), accepted || h.Incremental(s)
}

// LearnQuiet notes an empty run that is normal.
func (h *History) LearnQuiet(p baseline.Point) {
	if p.Accepted {
		h.acceptEmpty(p.At)
	}
	if h.Empties.LastFound == 0 {
		h.Empties.LastFound = p.At.Unix()
	}
	h.Empties.InQuiet = true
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
	longest := time.Duration(slices.Max(waits)) * time.Second
	usual := time.Duration(baseline.Median(waits)) * time.Second
	limit = max(longestFactor*longest, usualFactor*usual, crawl.Day)
	return limit, func() string { return "its longest recent wait for new items was " + text.Span(longest) }, nil
}
