// Package batch finds the runs that are parts of one crawl, and adds them up. It knows no rule.
package batch

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

// Batch is what is judged: one run or, for shards, several.
type Batch struct {
	// Parts are in the order of their ends. Retried are the tries that a later one has replaced.
	Parts, Retried []*crawl.Run
	// At is its place in time, which a part that ends after the next batch has begun does not move.
	At time.Time
	// Usual is how many parts the source's batches have, or 0 if that is not known.
	Usual int
	// Due is when the parts that it lacks are overdue. It is zero if it lacks none.
	Due time.Time
}

// ID is that which its parts share, or is empty if they only overlap.
func (b *Batch) ID() string { return b.Parts[0].Batch }

// tagOf is the same for a part that was stored with its id withheld.
func tagOf(id string) string {
	if id == "" {
		return ""
	}
	return crawl.TagOf(id)
}

// Runs lists its parts and their earlier tries.
func (b *Batch) Runs() []*crawl.Run {
	if b.Retried == nil {
		return b.Parts
	}
	runs := slices.Concat(b.Parts, b.Retried)
	slices.SortStableFunc(runs, func(x, y *crawl.Run) int { return x.At().Compare(y.At()) })
	return runs
}

// Lead is the part that stands for it in a finding: the last that failed, or else the last.
func (b *Batch) Lead() *crawl.Run {
	for _, part := range slices.Backward(b.Parts) {
		if part.Status == crawl.Failed {
			return part
		}
	}
	return b.Parts[len(b.Parts)-1]
}

// From is when the first of its runs ended.
func (b *Batch) From() time.Time { return b.Runs()[0].At() }

// Start is that of its first part.
func (b *Batch) Start() time.Time {
	return slices.MinFunc(b.Parts, func(x, y *crawl.Run) int { return x.StartedAt.Compare(y.StartedAt) }).StartedAt
}

// Map returns a copy whose parts have been through a function.
func (b *Batch) Map(change func(*crawl.Run) *crawl.Run) *Batch {
	mapped := *b
	mapped.Parts = make([]*crawl.Run, len(b.Parts))
	for i, part := range b.Parts {
		mapped.Parts[i] = change(part)
	}
	return &mapped
}

// Acceptance is all that has been accepted on any of its runs.
func (b *Batch) Acceptance() (all crawl.Acceptance) {
	for _, run := range b.Runs() {
		all.Accepted = all.Accepted || run.Accepted
		all.AcceptedFindings = append(all.AcceptedFindings, run.AcceptedFindings...)
	}
	return all
}

// Sum is the batch as it is judged. One that has failed keeps the figures of its lead, since the others' would only blur the cause.
func (b *Batch) Sum() *crawl.Run {
	switch {
	case len(b.Parts) == 1 && b.Retried == nil:
		return b.Parts[0]
	case b.Lead().Status == crawl.Failed:
		return b.asLead()
	}
	return b.Total()
}

func (b *Batch) asLead() *crawl.Run {
	lead := *b.Lead()
	lead.Acceptance, lead.Placed, lead.Items = b.Acceptance(), b.At, b.items()
	for _, run := range b.Runs() {
		lead.HeldBack = cmp.Or(lead.HeldBack, run.HeldBack)
	}
	return &lead
}

// Total adds up the parts, under the id and the outcome of their lead. It takes as long as the longest.
func (b *Batch) Total() *crawl.Run {
	sum := *b.asLead()
	sum.Figures, sum.Details = crawl.Figures{}, crawl.Details{Batch: sum.Batch, Host: sum.Host, Slice: sum.Slice, OnChange: sum.OnChange}
	labels := b.Labels()
	var durations []time.Duration
	for i, part := range b.Parts {
		addTraffic(&sum, part)
		addProblems(&sum, part, labels[i])
		took, _ := part.Duration()
		durations = append(durations, took)
	}
	b.addItems(&sum)
	took := slices.Max(durations)
	if sum.Slice > 0 { // one short slice makes the whole short
		took = slices.Min(durations)
	}
	sum.StartedAt, sum.FinishedAt = b.At.Add(-took), b.At
	return &sum
}

// addTraffic leaves a count unknown only if no part has it, since a logger with nothing to say gives none.
func addTraffic(sum, part *crawl.Run) {
	for _, name := range crawl.CountNames {
		if count := *part.Count(name); count != nil && name != crawl.FigureItems {
			*sum.Count(name) = new(*count + *cmp.Or(*sum.Count(name), new(int64)))
		}
	}
	sum.Statuses, sum.NetworkErrors = crawl.AddCounts(sum.Statuses, part.Statuses), crawl.AddCounts(sum.NetworkErrors, part.NetworkErrors)
	sum.PeakMemory, sum.MemoryUnder = max(sum.PeakMemory, part.PeakMemory), max(sum.MemoryUnder, part.MemoryUnder)
	sum.FirstItem = max(sum.FirstItem, part.FirstItem)
	sum.Coverage = append(sum.Coverage, part.Coverage...)
	sum.TableRead, sum.FiguresOnly = sum.TableRead || part.TableRead, sum.FiguresOnly || part.FiguresOnly
	for figure, origin := range part.Origins {
		sum.Credit(figure, origin)
	}
}

func addProblems(sum, part *crawl.Run, name string) {
	sum.Error, sum.FailingSite = cmp.Or(sum.Error, part.Error), cmp.Or(sum.FailingSite, part.FailingSite)
	sum.NoLinkFollowed = sum.NoLinkFollowed || part.NoLinkFollowed
	sum.FeedCutOff = sum.FeedCutOff || part.FeedCutOff
	for place, cause := range part.Blind {
		sum.SetBlind(place, cmp.Or(sum.Blind[place], "in the part "+name+", "+cause))
	}
}
