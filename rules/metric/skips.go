package metric

import (
	"math/bits"

	"crawlwatch/internal/crawl"
)

// Skips counts the skipped runs among the latest. It is 0 again for one that has run.
const Skips Name = "skips"

// SkipsAmong is how many runs are the latest.
const SkipsAmong = 10

// skips has a bit for each of the latest runs, set if it was skipped.
type skips struct {
	Latest uint16 `json:"latest,omitempty"`
	Ever   bool   `json:"ever,omitempty"`
}

func (s skips) with(run *crawl.Run) skips {
	s.Latest = s.Latest << 1 & (1<<SkipsAmong - 1)
	if run.Status == crawl.Skipped {
		s.Latest, s.Ever = s.Latest|1, true
	}
	return s
}

func (b *Batch) measureSkips() {
	skips := b.past.Skips.with(b.Run)
	switch {
	case b.Run.Status == crawl.Skipped:
		b.add(Figure{Name: Skips, Value: float64(bits.OnesCount16(skips.Latest))})
	case skips.Ever:
		b.add(Figure{Name: Skips})
	}
}
