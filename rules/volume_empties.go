package rules

import (
	"math/bits"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// empties is what a source's empty runs have looked like.
type empties struct {
	// Ended has one bit for each of the last 64 runs that found something, set if it ended an empty stretch.
	Ended    uint64 `json:"ended,omitempty"`
	Found    int    `json:"found,omitempty"` // runs that found something, up to 64
	InQuiet  bool   `json:"in_quiet,omitempty"`
	Accepted bool   `json:"accepted,omitempty"`

	LastFound int64     `json:"last_found,omitempty"`
	Waits     []float64 `json:"waits,omitempty"` // seconds between runs that found something
}

func (e *empties) endStretch(at time.Time, afterEmpty bool) {
	e.Ended <<= 1
	if afterEmpty || e.InQuiet {
		e.Ended |= 1
	}
	if e.Found > 0 {
		e.Waits = lastOf(append(e.Waits, float64(at.Unix()-e.LastFound)), levelLength)
	}
	e.Found, e.InQuiet, e.LastFound = min(e.Found+1, 64), false, at.Unix()
}

// addEmpty notes an empty run that is normal, and returns how long nothing has been found.
func (h *volumeHistory) addEmpty(at time.Time) time.Duration {
	e := &h.Empties
	if e.LastFound == 0 {
		e.LastFound = at.Unix()
	}
	e.InQuiet = true
	return at.Sub(time.Unix(e.LastFound, 0))
}

// emptyIsUsual reports whether the source's history mixes empty runs with others. A steady
// catalogue that has begun to come back empty now and then is broken, not incremental.
func (h *volumeHistory) emptyIsUsual() bool {
	const small, unbroken = 10, 5
	e := &h.Empties
	if e.Accepted || len(h.Good) == 0 {
		return e.Accepted
	}
	fewest, most := slices.Min(h.Good), slices.Max(h.Good)
	if fewest <= 2 && most > 2*fewest && median(lastOf(h.Good, defaultWindow)) < small {
		return true // zero is within this source's ordinary spread
	}
	stretches := bits.OnesCount64(e.Ended)
	beganUnbroken := e.Found-bits.Len64(e.Ended) >= unbroken
	steady := fewest >= most/2
	return stretches >= 2 && (!steady || !beganUnbroken && stretches*10 >= e.Found)
}

func (h *volumeHistory) hadEmptyLately() bool {
	const lately = 1<<spreadRuns - 1
	return h.Empties.InQuiet || h.Empties.Ended&lately != 0
}

// quietLimit is how long an incremental source may find nothing.
func (h *volumeHistory) quietLimit() (time.Duration, func() string) {
	const enough, fallback = 5, 30 * crawl.Day
	waits := h.Empties.Waits
	if len(waits) < enough {
		return fallback, say("Until it has found something %d times, the limit is %s", enough+1, text.Span(fallback))
	}
	longest := time.Duration(slices.Max(waits)) * time.Second
	limit := max(3*longest, 10*time.Duration(median(waits))*time.Second, crawl.Day)
	return limit, func() string {
		return "Learned: its longest recent wait for new items was " + text.Span(longest)
	}
}
