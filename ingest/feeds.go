package ingest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"crawlwatch/ingest/internal/feed"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
)

func feedOptions(source *config.Source) feed.Options {
	return feed.Options{Key: source.FeedKey, NullValues: source.NullValues, Fields: slices.Collect(maps.Keys(source.Rules.MaxNullShare))}
}

// Profile counts the items in a file, folder or glob, and those that lack each field. The notes name any file that is cut off.
func Profile(ctx context.Context, path string, source *config.Source) (reading crawl.Reading, notes []string, err error) {
	parts, err := feed.Files(path)
	if err != nil {
		return reading, nil, err
	}
	return feed.Profile(ctx, parts, feedOptions(source))
}

// readFeed profiles what this run wrote to the named feed, or else to one that Scrapy or Crawlee left.
func (o *observer) readFeed(ctx context.Context, p *plan) (m measurement, err error) {
	var parts []feed.Part
	nothing := func(origin, note string) {
		m.fallback, m.notes = crawl.Reading{Origin: origin, Figures: crawl.Figures{Items: new(int64(0))}}, []string{note}
	}
	switch {
	case o.feed != nil:
		if parts, err = o.feed.Written(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return m, err
		}
		if len(parts) == 0 {
			nothing("feed "+p.Feed, "this run wrote nothing to the feed "+p.Feed)
		}
	case len(o.Feeds) > 0:
		parts, m.notes = o.announcedParts()
	default:
		parts, _ = o.dataset.Written() // most scrapers are not Crawlee, and have no such folder
		if _, err := os.Stat(o.storage); len(parts) == 0 && o.Crawlee && err == nil && !p.source.Table.IsSet() {
			nothing("Crawlee dataset", "Crawlee left no default dataset; if the items go elsewhere, set feed or table")
		}
	}
	if len(parts) == 0 {
		return m, nil
	}
	reading, notes, err := feed.Profile(ctx, parts, feedOptions(p.source))
	return measurement{readings: []crawl.Reading{reading}, notes: notes}, err
}

// announcedParts picks the local feeds that together hold this run's items, once each.
// The same items may have gone to several files, and each spider may have a file of its own.
func (o *observer) announcedParts() (parts []feed.Part, notes []string) {
	var logged crawl.Run
	for _, reading := range o.Readings {
		logged.Apply(reading)
	}
	var total int64
	format := ""
	for _, announced := range o.Feeds {
		path := strings.TrimPrefix(announced.URI, "file://")
		readable := slices.Contains([]string{"jl", "jsonl", "jsonlines", "json", "csv", "xml"}, announced.Format)
		if !readable || announced.Items <= 0 || strings.Contains(path, "://") || path == "stdout:" || format != "" && format != announced.Format {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.ModTime().Before(o.startedAt.Add(-2*time.Second)) {
			return nil, []string{fmt.Sprintf("Scrapy's feed %s was not found from this folder; name it with --feed to have its fields checked", path)}
		}
		format, total = announced.Format, total+announced.Items
		parts = append(parts, feed.Part{Path: path, LastItems: announced.Items})
		if logged.Items != nil && total == *logged.Items {
			return parts, nil
		}
	}
	if logged.Items != nil && len(parts) > 0 {
		return nil, []string{"Scrapy's feeds do not add up to its item count; name one with --feed to have its fields checked"}
	}
	return parts, nil
}
