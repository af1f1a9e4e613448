package wrapper

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
)

// take ends the present slice's share of the log and the feed.
func (s *slicer) take(last bool) *slice {
	ended := &slice{wrapper: s.current.Load(), number: s.number, last: last}
	s.number++
	if s.seen == nil {
		return ended
	}
	ended.evidence.Log = s.seen.reader.Cut(last)
	// A file that is not there yet is no fault in the moment before the first boundary.
	isWhole := time.Since(ended.run.StartedAt) >= ended.slice
	if s.seen.logFile != nil && (isWhole || last) {
		ended.evidence.LogErr = s.seen.logFile.failure()
	}
	ended.written = s.items.cut()
	if s.seen.statsFile != nil {
		ended.evidence.StatsFile = s.readStats(ended, isWhole)
	}
	return ended
}

func (s *slicer) readStats(ended *slice, isWhole bool) measure.Place {
	since, source := s.seen.statsFile, ended.source
	s.seen.statsFile = snapshot(ended.statsFiles...)
	place := measure.Within(s.hurried, reporter.StoreLimit, func(context.Context) measure.Place {
		defer since.Close()
		return readStatsFile(since, source.StatsKeys, measure.Place{})
	})
	if !isWhole && (errors.Is(place.Err, errNotWritten) || errors.Is(place.Err, fs.ErrNotExist)) {
		place.Err = nil
	}
	place.Reading.Figures = s.stats.Read(place.Reading.Figures, ended.number)
	return place
}

func (s *slicer) measure(ended *slice) []crawl.Run {
	ctx := s.hurried
	source := ended.Measuring(ctx, ended.Source)
	ended.source = source
	if ended.run.Reason == crawl.ReasonNotStarted {
		return []crawl.Run{ended.run}
	}
	found, run := &ended.evidence, ended.run
	log := found.Log
	found.Feed = measure.Within(ctx, measure.FeedLimit+source.CommandLimit(), func(ctx context.Context) measure.Place {
		if len(source.FeedCommand) == 0 || ended.feeds != nil {
			return s.items.read(ctx, source, ended.written, ended.finished)
		}
		if run.Status != crawl.OK || log.Skipped {
			return measure.Place{}
		}
		return measure.Command(ctx, source, &run, nil)
	})
	if source.Table.TimeColumn != "" && !ended.last {
		// A row is stamped before it is committed.
		const longestCommit = 30 * time.Second
		bounded.Wait(s.ending, time.Until(run.FinishedAt.Add(min(ended.slice/2, longestCommit))))
	}
	return ended.conclude(ctx, found)
}
