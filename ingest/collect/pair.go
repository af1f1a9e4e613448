package collect

import (
	"cmp"
	"context"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
)

// How long after its last change a job is still taken to run, where no process is seen to have its files open.
const (
	// quietUnended is for a log with no end, or a feed that breaks off. A running Scrapy logs every minute.
	quietUnended = 15 * time.Minute
	// quietWhole is for the newest feed, if nothing shows whether more will come.
	quietWhole = 2 * time.Minute
	// longAgo is the age of a run that cannot be going on, however lately its files were copied and in whatever zone.
	longAgo = 2 * crawl.Day
)

// pair is a job's feed and its log. Either may be nil.
type pair struct {
	feed, log *file
	source    string
	// scrapyd is set for a job of Scrapyd's, which has a name of its own.
	scrapyd *scrapydJob
	newest  bool
}

// main is the file that tells when the job ran, if the lines of its log do not.
func (p pair) main() *file {
	if p.feed != nil && (p.log == nil || p.log.dated.isZero()) {
		return p.feed
	}
	return p.log
}

func (c *collector) jobOf(p pair) job {
	j := job{source: p.source, read: func(ctx context.Context) ([]found, error) { return c.readPair(ctx, p), nil }}
	switch {
	case p.scrapyd != nil:
		j.id, j.changed = p.scrapyd.id(p.source), p.log.modified
	case p.feed != nil:
		j.id = p.feed.id // with a log too, in case the feed was collected without it
	}
	return j
}

// readPair finds several runs in a log to which each was appended. The feed is that of the last.
func (c *collector) readPair(ctx context.Context, p pair) (all []found) {
	source := c.source(ctx, p.source)
	var logged []logs.Past
	var logErr error
	if p.log != nil {
		logged, logErr = measure.ReadLog(ctx, source, p.log.path, nil)
	}
	if len(logged) == 0 {
		logged = []logs.Past{{}}
	}
	for i := range logged {
		past, isLast := &logged[i], i == len(logged)-1
		run := c.runOf(p, past, i == 0)
		if c.stored[p.source].isFinal(run.ID) {
			all = append(all, found{runs: []crawl.Run{run}}) // its feed need not be read again
			continue
		}
		evidence := measure.Evidence{Log: past.Summary, LogErr: logErr}
		evidence.Feed = measure.Within(ctx, measure.FeedLimit, func(ctx context.Context) measure.Place {
			if p.feed == nil || !isLast {
				return measure.StillAnnounced(ctx, source, past)
			}
			return lastFeed(ctx, source, p.feed.parts, logged)
		})
		all = append(all, found{
			runs:    evidence.Runs(run),
			running: isLast && c.mayBeRunning(p, past, &run, evidence.Feed),
			byStamp: past.Began.IsZero() && p.main().dated.isZero() && p.scrapyd == nil,
		})
	}
	return all
}

// lastFeed leaves out what the earlier processes of one log have written to the same file.
func lastFeed(ctx context.Context, source *config.Source, parts []feed.Part, logged []logs.Past) measure.Place {
	items := logged[len(logged)-1].Logged().Items
	if len(logged) > 1 && len(parts) == 1 && items != nil {
		if *items == 0 {
			return measure.Place{}
		}
		parts = []feed.Part{{Path: parts[0].Path, LastItems: *items}}
	}
	return measure.Feed(ctx, source, parts...)
}

func (c *collector) runOf(p pair, past *logs.Past, isFirst bool) crawl.Run {
	span, id := measure.Span{From: p.main().at()}, cmp.Or(p.feed, p.log).id
	if !past.Began.IsZero() {
		span, id = measure.Span{From: past.Began, To: past.Ended}, c.fileID(fromLog, p.log, past.Began)
	}
	if p.scrapyd != nil {
		id = p.scrapyd.idOfProcess(c.stored[p.source], p.source, past.Began, isFirst)
	}
	run := c.newRun(id, p.source, span)
	past.FailIfEndedBadly(&run)
	run.Presumed = past.Unended != "" && past.Failure == ""
	if p.log != nil {
		run.Notes = append(run.Notes, "collected from "+p.log.path)
	}
	return run
}

func (c *collector) mayBeRunning(p pair, past *logs.Past, run *crawl.Run, written measure.Place) bool {
	var changed time.Time
	for _, f := range []*file{p.feed, p.log} {
		if f == nil {
			continue
		}
		if c.writers.hold(f) {
			return true
		}
		changed = crawl.Latest(changed, f.modified)
	}
	quiet := c.now.Sub(changed)
	switch {
	case past.Finished, c.now.Sub(run.At()) > longAgo:
		return false
	case past.Unended != "", written.CutOff, written.Err != nil, p.scrapyd != nil:
		return quiet < quietUnended
	}
	return p.newest && quiet < quietWhole
}
