package batch

import (
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

// cluster is runs that overlap.
type cluster struct {
	Batch
	start, firstEnd, end time.Time
	lone                 bool
}

func (s *Stream) clusterOf(runs ...*crawl.Run) *cluster {
	c := &cluster{start: runs[0].StartedAt, firstEnd: runs[0].FinishedAt, lone: s.Usual.Lone}
	for _, run := range runs {
		c.add(run)
	}
	return c
}

func (c *cluster) add(run *crawl.Run) {
	c.Parts, c.end = append(c.Parts, run), crawl.Latest(c.end, run.FinishedAt)
	if run.StartedAt.Before(c.start) {
		c.start = run.StartedAt
	}
}

// admits takes any overlap by another command, unless the source has always run alone: then that is a backfill or the like.
// Nor does a job that hangs, or starts again before it has ended, make a batch. So other runs have to lie beside all the rest,
// for most of their time, and to have started with them.
func (c *cluster) admits(run *crawl.Run, end time.Time) bool {
	const aboutTogether = 10 // parts of the longer one
	shorter, longer := min(c.end.Sub(c.start), end.Sub(run.StartedAt)), max(c.end.Sub(c.start), end.Sub(run.StartedAt))
	overlap, apart := min(c.end.Sub(run.StartedAt), end.Sub(c.start), shorter), run.StartedAt.Sub(c.start).Abs()
	switch {
	case overlap <= 0 || run.Batch != "" || longer > longestPart:
		return false
	case run.Work != nil && c.Parts[0].Work != nil && !c.hasCommandOf(run) && !c.lone:
		return apart < longestCrawl
	}
	return run.StartedAt.Before(c.firstEnd) && 2*overlap > shorter && apart < max(shorter, longer/aboutTogether)
}

func commandOf(run *crawl.Run) string { return strings.Join(run.Work, " ") }

func (b *Batch) hasCommandOf(run *crawl.Run) bool {
	return slices.ContainsFunc(b.Parts, func(part *crawl.Run) bool { return slices.Equal(part.Work, run.Work) })
}
