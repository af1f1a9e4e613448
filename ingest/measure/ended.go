package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// staleAfter is the age of a file that no job can have just written, however long its last steps took.
const staleAfter = crawl.Day

// Left names what a job that has ended left behind. Either may be empty.
type Left struct {
	Feed, LogFile string
	// Bookmark, if not nil, says how much of the log is of earlier runs, and is moved to its end.
	Bookmark *Bookmark
}

// ReadLog reads a finished log, which tells of several jobs if each was appended to it.
func ReadLog(ctx context.Context, source *config.Source, path string, bookmark *Bookmark) (jobs []logs.Past, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = bookmark.readOn(file, func(text io.Reader) error {
		jobs, err = logs.ReadPast(ctx, text, LogOptions(source))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return jobs, nil
}

// StillAnnounced is Announced for a job in the past, whose feeds may be gone or written over. Then its log is all there is.
func StillAnnounced(ctx context.Context, source *config.Source, job *logs.Past) Place {
	if job.Ended.IsZero() {
		return Place{}
	}
	place := Announced(ctx, source, &job.Summary, Span{From: job.Began, To: job.Ended})
	if errors.Is(place.Err, errNotFoundHere) {
		return Place{}
	}
	return place
}

// Ended measures a job that has ended. What the report states outranks its log.
func Ended(ctx context.Context, source *config.Source, report crawl.Run, left Left) ([]crawl.Run, error) {
	evidence := Evidence{Stated: crawl.Reading{Origin: "the command line", Figures: report.Figures}}
	var job logs.Past
	if left.LogFile != "" {
		var jobs []logs.Past
		jobs, evidence.LogErr = ReadLog(ctx, source, left.LogFile, left.Bookmark)
		if len(jobs) > 0 {
			job = jobs[len(jobs)-1]
		}
	}
	run := report
	run.Figures = crawl.Figures{}
	if run.StartedAt.IsZero() && run.FinishedAt.IsZero() {
		run.StartedAt, run.FinishedAt = job.Began, job.Ended
	}
	startedAt := run.StartedAt
	var staleFeed, staleLog error
	if startedAt.IsZero() {
		staleFeed, staleLog = left.date(&run, crawl.Now())
	}
	if staleLog != nil {
		job, evidence.LogErr = logs.Past{}, staleLog
	}
	evidence.Log = job.Summary
	err := run.Prepare(crawl.Now())
	if err != nil {
		return nil, err
	}
	if report.Status == "" {
		job.FailIfEndedBadly(&run)
	}
	evidence.Feed = Within(ctx, FeedLimit, func(ctx context.Context) Place {
		switch {
		case staleFeed != nil:
			return Place{Err: staleFeed}
		case left.Feed == "":
			return StillAnnounced(ctx, source, &job)
		}
		return writtenIn(ctx, source, left.Feed, Span{From: startedAt})
	})
	runs := evidence.Runs(run)
	return runs, cmp.Or(ctx.Err(), runs[0].Prepare(crawl.Now()))
}

// date is for a run whose start is unknown. It is no fresher than its files, and one that is far older is none of its own.
func (l Left) date(run *crawl.Run, now time.Time) (staleFeed, staleLog error) {
	// justNow keeps a run that is recorded as it ends in its place among the others.
	const justNow = time.Minute
	end := cmp.Or(run.FinishedAt, now)
	stale := func(path string, written time.Time) error {
		if written.IsZero() || end.Sub(written) <= staleAfter {
			return nil
		}
		return fmt.Errorf("%s: it was last written at %s, so it is not this run's; for a past run, give --finished-at",
			path, text.Moment(written))
	}
	feedWritten, logWritten := lastWritten(l.Feed), lastWritten(l.LogFile)
	staleFeed, staleLog = stale(l.Feed, feedWritten), stale(l.LogFile, logWritten)
	written := cmp.Or(feedWritten, logWritten)
	if run.FinishedAt.IsZero() && staleFeed == nil && staleLog == nil && !written.IsZero() && now.Sub(written) > justNow {
		run.FinishedAt = written.UTC().Truncate(time.Microsecond)
	}
	return staleFeed, staleLog
}

// lastWritten is zero if the path names no file.
func lastWritten(path string) (last time.Time) {
	if path == "" || path == config.PrintedFeed {
		return last
	}
	parts, _ := feed.Files(path) // reading it will say what is wrong
	for _, part := range parts {
		info, err := os.Stat(part.Path)
		if err == nil {
			last = crawl.Latest(last, info.ModTime())
		}
	}
	return last
}

// writtenIn leaves out the files that are older than the job, which would vouch for one that wrote nothing.
func writtenIn(ctx context.Context, source *config.Source, path string, span Span) Place {
	if path == config.PrintedFeed {
		return stream(ctx, source, "standard input", os.Stdin)
	}
	parts, err := feed.Files(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Place{Err: err}
	}
	parts = slices.DeleteFunc(parts, func(part feed.Part) bool {
		info, err := os.Stat(part.Path)
		return err == nil && !span.Holds(info.ModTime())
	})
	if len(parts) == 0 {
		return NothingWritten(path)
	}
	return Feed(ctx, source, parts...)
}
