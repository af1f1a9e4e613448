package batch

import (
	"iter"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

const (
	// ReachRuns is how many runs from its first the parts of a batch lie within.
	ReachRuns = 2000
	// A late part comes before this many other ids have.
	idsKept = 32
	// A command that comes again after this long is the next crawl, whatever its id. Nor do shards start for longer.
	longestCrawl = 20 * time.Hour
	// A run that is longer than this has a made-up start, or is no shard.
	longestPart = 14 * crawl.Day
)

// Moment is when the runs are looked at. It decides how long the latest batches are waited for, and nothing else.
type Moment struct {
	// Now is zero if nothing is waited for.
	Now time.Time
	// Live are the runs in progress.
	Live []*crawl.Run
}

// Stream turns a source's runs into batches.
type Stream struct {
	Moment
	// Usual has to learn from each batch before the next is asked for.
	Usual *Usual
	// Waiting is the first batch that has been left for later, with all after it. It is known once they have all been given.
	Waiting *Batch

	// runs has nil for one that has been taken. earliest has the first start from each place on.
	runs     []*crawl.Run
	earliest []int64
}

// Batches takes finished runs, oldest first. Each batch comes before the Usual knows of it.
func (s *Stream) Batches(pages iter.Seq[[]crawl.Run]) iter.Seq[*Batch] {
	return func(yield func(*Batch) bool) {
		giveUntil := func(left int) bool {
			for ; len(s.runs) > left; s.runs, s.earliest = s.runs[1:], s.earliest[1:] {
				if s.runs[0] == nil {
					continue
				}
				b := s.next()
				if left == 0 && s.waitsFor(b) {
					s.Waiting = b
					return false
				}
				if !yield(b) {
					return false
				}
				if b.Parts[0].Counts() {
					s.Usual.note(b)
				}
			}
			return true
		}
		for page := range pages {
			s.add(page)
			if !giveUntil(ReachRuns) {
				return
			}
		}
		giveUntil(0)
	}
}

func (s *Stream) add(page []crawl.Run) {
	for i := range page {
		if page[i].IsHistory() {
			s.runs = append(s.runs, &page[i])
		}
	}
	s.earliest = make([]int64, len(s.runs))
	earliest := int64(1<<63 - 1)
	for i, run := range slices.Backward(s.runs) {
		if run != nil {
			earliest = min(earliest, run.StartedAt.UnixMicro())
		}
		s.earliest[i] = earliest
	}
}

// next takes the first run, and those that belong with it.
func (s *Stream) next() *Batch {
	head := s.runs[0]
	var places []int
	switch {
	case !head.Counts():
		return &Batch{Parts: []*crawl.Run{head}, At: head.At()}
	case head.Batch != "":
		places = s.sharingID()
	default:
		places = s.sideBySide(0)
	}
	b := s.take(nil, places)
	// A shard that crashes at once, or is started by hand, overlaps no other. It is known by the gap that it fills.
	for !b.Due.IsZero() && b.ID() == "" {
		following := s.following()
		if following < 0 || s.runs[following].Batch != "" || !s.runs[following].At().Before(b.Due) {
			break
		}
		places = s.sideBySide(following)
		repeats := func(i int) bool { return s.Usual.Named && b.hasCommandOf(s.runs[i]) }
		if len(b.Parts)+len(places) > b.Usual || slices.ContainsFunc(places, repeats) {
			break
		}
		b = s.take(slices.Clone(b.Runs()), places)
	}
	return b
}

func (s *Stream) window() []*crawl.Run { return s.runs[:min(len(s.runs), ReachRuns)] }

// following is the place of the first run that counts and has not been taken, or -1.
func (s *Stream) following() int {
	return slices.IndexFunc(s.window(), func(run *crawl.Run) bool { return run != nil && run.Counts() })
}

func (s *Stream) take(runs []*crawl.Run, places []int) *Batch {
	for _, i := range places {
		runs, s.runs[i] = append(runs, s.runs[i]), nil
	}
	b := &Batch{Parts: runs, Usual: s.Usual.parts(), At: runs[0].At()}
	if len(runs) > 1 {
		following := s.following()
		for _, run := range runs {
			if following < 0 || !run.At().After(s.runs[following].At()) {
				b.At = crawl.Latest(b.At, run.At())
			}
		}
		s.Usual.setRetriedAside(b)
	}
	b.Due = s.Usual.due(b)
	return b
}

func (s *Stream) sharingID() (places []int) {
	head, others, done := s.runs[0], map[string]bool{}, map[string]bool{}
	for i, run := range s.window() {
		switch {
		case run == nil || !run.Counts() || run.Batch == "":
			continue
		case run.Batch != head.Batch && tagOf(run.Batch) != tagOf(head.Batch):
			others[tagOf(run.Batch)] = true
		case done[commandOf(run)] && run.StartedAt.Sub(head.StartedAt) >= longestCrawl:
			return places
		default:
			places, done[commandOf(run)] = append(places, i), run.Status == crawl.OK && run.Work != nil
		}
		if len(others) == idsKept {
			break
		}
	}
	return places
}

// sideBySide gives the places of a run and of those that overlap it, or one another.
func (s *Stream) sideBySide(first int) []int {
	places, runs := []int{first}, s.window()
	c := s.clusterOf(runs[first])
	for i := first + 1; i < len(runs) && s.earliest[i] < c.end.UnixMicro(); i++ {
		if runs[i] != nil && runs[i].Counts() && c.admits(runs[i], runs[i].FinishedAt) {
			places = append(places, i)
			c.add(runs[i])
		}
	}
	return places
}

// setRetriedAside knows a second try by its command. Failing that, a part too many replaces one that failed.
func (u *Usual) setRetriedAside(b *Batch) {
	runs, byCommand := b.Parts, b.Usual == 0 && b.commands() > 1
	b.Parts = nil
	for i, run := range runs {
		hasFailed, hasSurplus := run.Status == crawl.Failed, b.Usual > 0 && len(runs)-len(b.Retried) > b.Usual
		replaces := func(later *crawl.Run) bool {
			isSame := (u.Named || byCommand && hasFailed) && slices.Equal(later.Work, run.Work)
			return !later.StartedAt.Before(run.FinishedAt) && (isSame || hasFailed && hasSurplus)
		}
		if slices.ContainsFunc(runs[i+1:], replaces) {
			b.Retried = append(b.Retried, run)
		} else {
			b.Parts = append(b.Parts, run)
		}
	}
}

// waitsFor reports whether more parts may well come. Once the next crawl has ended a part, only one with an id may, and not for long.
func (s *Stream) waitsFor(b *Batch) bool {
	switch {
	case s.Now.IsZero() || !b.Parts[0].Counts():
		return false
	case s.following() >= 0:
		return b.ID() != "" && s.Now.Before(b.Due.Add(-patience))
	}
	isSibling := func(live *crawl.Run) bool {
		if b.ID() != "" {
			return tagOf(live.Batch) == tagOf(b.ID())
		}
		return s.clusterOf(b.Parts...).admits(live, crawl.Latest(s.Now, b.At))
	}
	return s.Now.Before(b.Due) || slices.ContainsFunc(s.Live, isSibling)
}
