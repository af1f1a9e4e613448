package wrapper

import (
	"cmp"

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
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if logged.Items != nil && *logged.Items > 0 {
		wait := cmp.Or(p.firstItemAt.Load(), &run.FinishedAt).Sub(run.StartedAt)
		run.FirstItem = max(1, int64(wait.Seconds()))
	}
	if run.Reason == crawl.ReasonStopped {
		run.Notes = append(run.Notes, p.stopReason)
	}
}

func (p *pulse) noteStopRequest(why string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if why != "" && p.stopReason == "" {
		p.stopReason = why
		close(p.stopAsked)
	}
}
