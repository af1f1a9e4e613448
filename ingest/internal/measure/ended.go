package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"crawlwatch/ingest/internal/feed"
	"crawlwatch/ingest/internal/logs"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/textfile"
)

// Left names what a job that has ended left behind. Either may be empty.
type Left struct{ Feed, LogFile string }

// ReadLog reads a finished log, which tells of several jobs if each was appended to it.
func ReadLog(ctx context.Context, source *config.Source, path string) ([]logs.Past, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := textfile.Decode(file)
	var jobs []logs.Past
	if err == nil {
		jobs, err = logs.ReadPast(ctx, text, LogOptions(source))
	}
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

// Ended measures a job that has ended. What the report states already outranks what is measured.
func Ended(ctx context.Context, source *config.Source, report crawl.Run, left Left) ([]crawl.Run, error) {
	var evidence Evidence
	var job logs.Past
	if left.LogFile != "" {
		var jobs []logs.Past
		jobs, evidence.LogErr = ReadLog(ctx, source, left.LogFile)
		if len(jobs) > 0 {
			job = jobs[len(jobs)-1]
		}
	}
	evidence.Log = job.Summary
	run, stated := report, report.Figures
	run.Figures = crawl.Figures{}
	if run.StartedAt.IsZero() && run.FinishedAt.IsZero() {
		run.StartedAt, run.FinishedAt = job.Began, job.Ended
	}
	startedAt := run.StartedAt
	err := run.Prepare(crawl.Now())
	if err != nil {
		return nil, err
	}
	if report.Status == "" {
		job.FailIfEndedBadly(&run)
	}
	evidence.Feed = Within(ctx, FeedLimit, func(ctx context.Context) Place {
		if left.Feed == "" {
			return StillAnnounced(ctx, source, &job)
		}
		return writtenIn(ctx, source, left.Feed, Span{From: startedAt})
	})
	runs := evidence.Runs(run)
	runs[0].Apply(crawl.Reading{Origin: "the command line", Figures: stated})
	runs[0].BoundNulls()
	return runs, cmp.Or(ctx.Err(), runs[0].Prepare(crawl.Now()))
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
