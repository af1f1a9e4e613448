package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/metric"
)

// Crawl is a batch as it is shown: one run, with its parts beneath. A run that has no siblings is just itself.
type Crawl struct {
	// Run is the sum of the parts, under the id of their lead.
	*crawl.Run
	// Began is the start of its first part. The sum's own is only as early as its longest part needs.
	Began time.Time
	// Parts are in the order of their names, and Missing names the usual ones that are not among them.
	Parts   []Part
	Missing []string
	// PartsIn is "4 parts", or "3 of its usual 4 parts, without shard=2".
	PartsIn string
	Waiting *rules.Waiting
}

// Part is one run of a crawl. Its Name is empty if its command does not tell it from the others.
type Part struct {
	*crawl.Run
	Name string
	// Retried says that a later try has replaced it, so that it is not in the sum.
	Retried bool
}

// Label is never empty.
func (p Part) Label() string { return cmp.Or(p.Name, "run "+p.ID) }

// CrawlOf is the crawl that a run was assessed with.
func CrawlOf(run *crawl.Run, assessment rules.Assessment) *Crawl {
	c, judged := &Crawl{Run: run, Began: run.StartedAt, Waiting: assessment.Waiting}, assessment.Crawl
	switch {
	case judged != nil:
	case c.Waiting != nil && run.At().Equal(c.Waiting.From): // the first part to end
		judged = &rules.Crawl{Batch: &batch.Batch{Parts: []*crawl.Run{run}}, Sum: run}
	default:
		return c
	}
	c.Run, c.Began, c.Missing, c.PartsIn = sumOf(judged), judged.Start(), judged.Missing, judged.PartsIn()
	for i, name := range judged.Names() {
		c.Parts = append(c.Parts, Part{Run: judged.Parts[i], Name: name})
	}
	for _, try := range judged.Retried {
		part := Part{Run: try, Retried: true}
		if i := slices.IndexFunc(c.Parts, func(p Part) bool { return try.Work != nil && slices.Equal(p.Work, try.Work) }); i >= 0 {
			part.Name = c.Parts[i].Name
		}
		c.Parts, c.Began = append(c.Parts, part), slices.MinFunc([]time.Time{c.Began, try.StartedAt}, time.Time.Compare)
	}
	slices.SortStableFunc(c.Parts, func(a, b Part) int { // shard=9 before shard=10
		return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name), a.StartedAt.Compare(b.StartedAt))
	})
	return c
}

// sumOf adds to the judge's sum what only a reader needs.
func sumOf(c *rules.Crawl) *crawl.Run {
	sum := *c.Sum
	if len(c.Parts) == 1 {
		return &sum
	}
	if sum.Status == crawl.Failed { // the judge's has the items of all parts, but the other figures of one
		all := c.Total()
		all.Items = cmp.Or(all.Items, sum.Items)
		sum.Figures, sum.Profile, sum.Profiled, sum.PeakMemory = all.Figures, all.Profile, all.Profiled, all.PeakMemory
		sum.StartedAt, sum.FinishedAt, sum.Reported = all.StartedAt, all.FinishedAt, all.Reported
	}
	const examplesOfField = 5
	sum.Examples = map[string][]string{}
	for _, part := range c.Parts {
		for field, items := range part.Examples {
			kept := sum.Examples[field]
			sum.Examples[field] = append(kept, items[:min(len(items), examplesOfField-len(kept))]...)
		}
	}
	return &sum
}

// Noun is what to call it.
func (c *Crawl) Noun() string {
	if c != nil && c.Parts != nil {
		return "crawl"
	}
	return "run"
}

// Part finds one of its runs, or is nil.
func (c *Crawl) Part(id string) *Part {
	for i := range c.Parts {
		if c.Parts[i].ID == id {
			return &c.Parts[i]
		}
	}
	return nil
}

// Summed lists the runs that its figures are from.
func (c *Crawl) Summed() (runs []*crawl.Run) {
	if c.Parts == nil {
		return []*crawl.Run{c.Run}
	}
	for _, part := range c.Parts {
		if !part.Retried {
			runs = append(runs, part.Run)
		}
	}
	return runs
}

// Awaited says what it waits for. It is empty once it is judged.
func (c *Crawl) Awaited() string {
	switch {
	case c.Waiting == nil:
		return ""
	case c.Parts == nil:
		return "awaiting an earlier crawl"
	case c.Waiting.Due.IsZero():
		return "awaiting a part that is still running"
	}
	return "awaiting the rest until " + text.Moment(c.Waiting.Due)
}

// Remark tells where a measure was counted, unless that is in all of the crawl's items.
func (c *Crawl) Remark(m rules.Measure) string {
	switch {
	case m.Pooled:
		return "in the newest items"
	case m.Figure == metric.Gap && c.Parts != nil: // its "category" may be a part
		return m.Says
	}
	return ""
}

// Crawl is that of one of the history's runs.
func (h *History) Crawl(run *crawl.Run) *Crawl { return CrawlOf(run, h.Assessments[run.ID]) }

// CrawlsOf has each crawl of some runs once, in the place of the first of its runs.
func (h *History) CrawlsOf(runs []crawl.Run) (crawls []*Crawl) {
	seen := map[*rules.Crawl]bool{}
	for i := range runs {
		if c := h.Assessments[runs[i].ID].Crawl; c == nil || !seen[c] {
			crawls, seen[c] = append(crawls, h.Crawl(&runs[i])), true
		}
	}
	return crawls
}

// joinParts leaves one run for each batch that has been judged, in the place of its first part.
func (h *History) joinParts() {
	var waiting *rules.Waiting
	stored, seen := h.Runs, map[*rules.Crawl]bool{}
	h.Runs, h.replayed = make([]crawl.Run, 0, len(stored)), make([]crawl.Run, 0, len(stored))
	for _, run := range stored {
		assessment, judged := h.Assessments[run.ID]
		waiting = cmp.Or(waiting, assessment.Waiting)
		if !judged && run.Counts() { // it stands behind the batch that waits
			h.Assessments[run.ID] = rules.Assessment{Waiting: waiting}
		}
		if !judged || assessment.Waiting != nil {
			continue
		}
		h.replayed = append(h.replayed, run)
		switch c := assessment.Crawl; {
		case isSkipped(run):
		case c == nil:
			h.Runs = append(h.Runs, run)
		case !seen[c]:
			seen[c], h.hasParts = true, true
			h.Runs = append(h.Runs, *sumOf(c))
		}
	}
}

// StoredCrawl is that of a run that a state names, from a history if that has it. It is nil if the run is not stored.
func (f *Fleet) StoredCrawl(ctx context.Context, h *History, brief rules.RunBrief) (*Crawl, error) {
	run, err := f.StoredRun(ctx, brief.ID)
	if run == nil || err != nil {
		return nil, err
	}
	if _, judged := h.Assessments[run.ID]; judged || brief.Parts == 0 {
		return h.Crawl(run), nil
	}
	return f.CrawlOf(ctx, run)
}

// CrawlOf replays a source as far as a run, to find its siblings.
func (f *Fleet) CrawlOf(ctx context.Context, run *crawl.Run) (*Crawl, error) {
	h, err := f.Between(ctx, run.Source, run.At(), run.At(), "")
	if err != nil {
		return nil, err
	}
	return h.Crawl(run), nil
}

// PartsOf is about how many runs a source's crawls have, and at least 1.
func PartsOf(state *rules.State) int {
	parts := max(state.Last.Parts, state.Good().Parts, 1)
	if state.Waiting != nil {
		return max(parts, state.Waiting.Parts, state.Waiting.Usual)
	}
	return parts
}
