package rules

import (
	"time"

	"crawlwatch/internal/crawl"
)

// shortSlices is the present row of them.
type shortSlices struct {
	Count int       `json:"count"`
	Since time.Time `json:"since"`
}

// judged takes away a short slice's excuse once no deploy can explain it, or a worker that keeps ending at once would pass for ever.
func (s *shortSlices) judged(run *crawl.Run) *crawl.Run {
	const deploys = 4
	if !run.IsShortSlice() || s.Count < deploys || run.At().Sub(s.Since).Seconds() < 2*run.Slice {
		return run
	}
	whole := *run
	whole.Slice = 0
	return &whole
}

func (s *shortSlices) note(run *crawl.Run) {
	switch {
	case !run.IsShortSlice():
		*s = shortSlices{}
	case s.Count == 0:
		*s = shortSlices{Count: 1, Since: run.At()}
	default:
		s.Count++
	}
}
