package metric

import (
	"math/bits"
	"slices"
)

// Capped is 1 if a count that used to move stands at a round number under its last good one, and otherwise 0.
const Capped Name = "capped"

// counts is how the number of items has gone in the good runs.
type counts struct {
	Last int64 `json:"last,omitempty"`
	// Loose has a bit for each of the latest, set if its count had moved, to one that is not round.
	Loose uint8 `json:"loose,omitempty"`
}

func isRound(count int64) bool {
	const least, step = 100, 50
	return count >= least && count%step == 0
}

func (b *Batch) measureCap() {
	const mostRuns, clearlyUnder = 5, 0.98
	past, items := &b.past.Counts, b.Profile.Items
	figure := Figure{Name: Capped, Count: items}
	if bits.OnesCount8(past.Loose) >= mostRuns && isRound(items) && float64(items) < clearlyUnder*float64(past.Last) {
		figure.Value = 1
	}
	b.add(figure)
}

func (c *counts) learn(b *Batch) {
	if slices.ContainsFunc(b.Figures, func(f Figure) bool { return f.Name == Capped && f.Fate == Unfit }) {
		return
	}
	c.Loose <<= 1
	if b.Profile.Items != c.Last && !isRound(b.Profile.Items) {
		c.Loose |= 1
	}
	c.Last = b.Profile.Items
}
