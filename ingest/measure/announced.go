package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/logs"
	"crawlwatch/internal/config"
)

// coarsestStamp is how far a file system or a log may round a time.
const coarsestStamp = 2 * time.Second

var readableFormats = []string{"jl", "jsonl", "jsonlines", "json", "csv", "tsv", "xml", "parquet", "xlsx"}

// Span is when a job ran. An end that is zero is open.
type Span struct{ From, To time.Time }

// Holds reports whether a time lies in the span, as far as stamps can tell.
func (s Span) Holds(at time.Time) bool {
	tooEarly := !s.From.IsZero() && at.Before(s.From.Add(-coarsestStamp))
	tooLate := !s.To.IsZero() && at.After(s.To.Add(coarsestStamp))
	return !tooEarly && !tooLate
}

// localPath is empty for a feed that Scrapy did not store in a file.
func localPath(announced logs.AnnouncedFeed) string {
	path := strings.TrimPrefix(announced.URI, "file://")
	if strings.Contains(path, "://") || path == "stdout:" {
		return ""
	}
	return path
}

// Announced profiles the local feeds that Scrapy said it had stored, which must have been last written in the span.
// The same items may have gone to several files, and each spider may have a file of its own, so it picks
// those that together hold each item once.
func Announced(ctx context.Context, source *config.Source, log *logs.Summary, span Span) Place {
	logged := log.Logged().Items
	var parts []feed.Part
	var total, everywhere int64
	format := ""
	for _, announced := range log.Feeds {
		everywhere += announced.Items
		path := localPath(announced)
		readable := path != "" && slices.Contains(readableFormats, announced.Format)
		sameFormat := format == "" || format == announced.Format
		if !readable || !sameFormat || announced.Items <= 0 {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			continue // such as /dev/stdout, which keeps nothing to read
		}
		if err != nil || !span.Holds(info.ModTime()) {
			return Place{Err: fmt.Errorf("%s, which Scrapy said it had stored, %w", path, errNotFoundHere)}
		}
		format, total = announced.Format, total+announced.Items
		parts = append(parts, feed.Part{Path: path, LastItems: announced.Items})
		if logged != nil && total == *logged {
			return Feed(ctx, source, parts...)
		}
	}
	switch {
	case len(parts) == 0:
		return Place{}
	case logged != nil && everywhere >= *logged:
		return Place{Notes: []string{"Scrapy's feeds do not add up to its item count; name one with --feed to have its fields checked"}}
	}
	return Feed(ctx, source, parts...)
}

var errNotFoundHere = errors.New("was not found from this folder; name it with --feed")
