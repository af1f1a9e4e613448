package wrapper

import (
	"cmp"
	"sync"

	"crawlwatch/ingest/logs"
	"crawlwatch/internal/crawl"
)

// The pulse is what learns when a run had its first item, and that it is asked to stop.

func (p *pulse) lookForFirstItem(reader *logs.Reader) {
	if p.firstItemAt.Load() != nil {
		return
	}
	items := reader.Totals().Items // not under the pulse's mutex, which the reader takes for each phase
	if items != nil && *items > 0 {
		p.firstItemAt.Store(new(crawl.Now()))
	}
}

// describe gives a run that has ended what only the pulse has seen of it.
func (p *pulse) describe(run *crawl.Run, logged crawl.Figures) {
	if logged.Items != nil && *logged.Items > 0 {
		wait := cmp.Or(p.firstItemAt.Load(), &run.FinishedAt).Sub(run.StartedAt)
		run.FirstItem = max(1, int64(wait.Seconds()))
	}
	if run.Reason == crawl.ReasonStopped {
		run.Notes = append(run.Notes, p.request.reason)
	}
}

// stopRequest is the checker's. Its reason may be read once asked is closed.
type stopRequest struct {
	once   sync.Once
	reason string
	asked  chan struct{}
}

func (r *stopRequest) note(why string) {
	if why != "" {
		r.once.Do(func() {
			r.reason = why
			close(r.asked)
		})
	}
}
