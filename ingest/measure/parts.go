package measure

import (
	"fmt"
	"maps"
	"slices"

	"crawlwatch/ingest/logs"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// partRuns gives each site and spider of a job a run, so that one that finds nothing is not hidden in the sum.
func partRuns(job *crawl.Run, log *logs.Summary) (runs []crawl.Run) {
	for _, name := range slices.Sorted(maps.Keys(log.Sites)) {
		if name != job.Source {
			runs = append(runs, partRun(job, name, crawl.OriginStats, log.Sites[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(log.Spiders)) {
		source := text.Clip(job.Source+"/"+name, crawl.MaxNameBytes)
		runs = append(runs, partRun(job, source, crawl.OriginScrapy, log.Spiders[name]))
	}
	for i := range runs {
		runs[i].ID = fmt.Sprintf("%s-%d", job.ID, i+1)
	}
	return runs
}

func partRun(job *crawl.Run, source, origin string, part *logs.Site) crawl.Run {
	run := crawl.Run{
		Source: source, StartedAt: job.StartedAt, FinishedAt: job.FinishedAt, Status: job.Status, Excluded: job.Excluded,
		Details: crawl.Details{
			Reason: job.Reason, ExitCode: job.ExitCode, Host: job.Host, Presumed: job.Presumed, Past: job.Past,
			Batch: job.Batch, Work: job.Work, Slice: job.Slice,
			Notes: []string{"part of run " + job.ID + " of " + job.Source},
		},
	}
	if part.Failed && run.Status == crawl.OK {
		run.Status, run.ExitCode = crawl.Failed, nil
	}
	run.Apply(crawl.Reading{Origin: origin, Figures: part.Figures})
	run.Imply429()
	run.BoundNulls()
	return run
}
