package pass

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/checker/survey"
)

const (
	// A source with at most this many runs to judge has no backlog.
	fewRuns = 100
	// A backlog of this many runs in all takes under a second, which is not worth parting one flood into two digests.
	smallBacklog = 20_000

	// A batch is committed once it has this many rows to write.
	commitRows = 200_000
)

// catchUpLimit is how long a pass may work on backlogs before it makes way for the next, which looks for fresh incidents first.
func catchUpLimit(interval time.Duration) time.Duration {
	const shortest, longest = time.Minute, 10 * time.Minute
	return min(max(cmp.Or(interval, longest), shortest), longest)
}

// round is the sources whose news is delivered together.
type round struct {
	sources []*survey.Source
	// mayWait says that what there is no time for is left to the next pass.
	mayWait bool
}

// batchRuns is how many runs a batch stands for. Larger ones fill an index faster; smaller ones
// let the writing of one overlap the judging of the next, and lose less to an interruption.
func (r round) batchRuns() int {
	const batches, most = 8, 100_000
	backlog := 0
	for _, source := range r.sources {
		backlog += source.Backlog()
	}
	return min(max(backlog/batches, smallBacklog), most)
}

// rounds puts first the sources with no backlog, then those that have one and fresh runs too, and then the rest.
func rounds(sources []*survey.Source) []round {
	var current, fresh, rest []*survey.Source
	backlog := 0
	for _, source := range sources {
		switch {
		case source.Backlog() <= fewRuns:
			current = append(current, source)
			continue
		case source.Queued > 0 && source.Queued <= fewRuns:
			fresh = append(fresh, source)
		default:
			rest = append(rest, source)
		}
		backlog += source.Backlog()
	}
	if backlog <= smallBacklog {
		return []round{{sources: sources}}
	}
	smallestFirst := func(a, b *survey.Source) int { return a.Backlog() - b.Backlog() }
	slices.SortStableFunc(fresh, smallestFirst)
	slices.SortStableFunc(rest, smallestFirst)
	return []round{{sources: current}, {sources: fresh, mayWait: true}, {sources: rest, mayWait: true}}
}
