package wrapper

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
	limited := slices.Collect(maps.Keys(source.Rules.MaxNullShare))
	return feed.Options{Key: source.FeedKey, NullValues: source.NullValues, Fields: limited}
}

// Profile counts the items in a file, folder or glob, and those that lack each field. The notes name any file that is cut off.
func Profile(ctx context.Context, path string, source *config.Source) (reading crawl.Reading, notes []string, err error) {
	parts, err := feed.Files(path)
	if err != nil {
		return reading, nil, err
	}
	result, err := feed.Profile(ctx, parts, feedOptions(source))
	return result.Reading, result.Notes, err
}

// readFeed profiles what this run wrote to the named feed, or else to one that Scrapy or Crawlee left.
func (o *observer) readFeed(ctx context.Context, p *plan) (m measurement, err error) {
	var parts []feed.Part
	noItems := func(origin string) crawl.Reading {
		return crawl.Reading{Origin: origin, Figures: crawl.Figures{Items: new(int64(0))}}
	}
	switch {
	case o.feed != nil:
		parts, err = o.feed.Written()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return m, err
		}
		if len(parts) == 0 {
			m.fallback, m.notes = noItems("feed "+p.Feed), []string{"this run wrote nothing to the feed " + p.Feed}
			m.unwritten = true
		}
	case len(o.Feeds) > 0:
		parts, m.notes, err = o.announcedParts()
		if err != nil {
			return m, err
		}
	default:
		parts, err = o.dataset.Written()
		// Most scrapers are not Crawlee, and have no such folder.
		if o.Crawlee && err != nil && !errors.Is(err, fs.ErrNotExist) {
			return m, err
		}
		_, storageErr := os.Stat(o.storage)
		if len(parts) == 0 && o.Crawlee && storageErr == nil && !p.source.Table.IsSet() {
			m.fallback = noItems("Crawlee dataset")
			m.notes = []string{"Crawlee left no default dataset; if the items go elsewhere, set feed or table"}
		}
	}
	if len(parts) == 0 {
		return m, nil
	}
	result, err := feed.Profile(ctx, parts, feedOptions(p.source))
	m.reading, m.notes = result.Reading, result.Notes
	return m, err
}

// coarsestStamp is how far a file system may round a modification time down.
const coarsestStamp = 2 * time.Second

var readableFormats = []string{"jl", "jsonl", "jsonlines", "json", "csv", "xml"}

// announcedParts picks the local feeds that together hold this run's items, once each.
// The same items may have gone to several files, and each spider may have a file of its own.
func (o *observer) announcedParts() (parts []feed.Part, notes []string, err error) {
	logged := o.Logged().Items
	var total, everywhere int64
	format := ""
	for _, announced := range o.Feeds {
		everywhere += announced.Items
		path := strings.TrimPrefix(announced.URI, "file://")
		local := !strings.Contains(path, "://") && path != "stdout:"
		readable := local && slices.Contains(readableFormats, announced.Format)
		sameFormat := format == "" || format == announced.Format
		if !readable || !sameFormat || announced.Items <= 0 {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			continue // such as /dev/stdout, which keeps nothing to read
		}
		if err != nil || info.ModTime().Before(o.startedAt.Add(-coarsestStamp)) {
			return nil, nil, fmt.Errorf("%s, which Scrapy said it had stored, was not found from this folder; name it with --feed", path)
		}
		format, total = announced.Format, total+announced.Items
		parts = append(parts, feed.Part{Path: path, LastItems: announced.Items})
		if logged != nil && total == *logged {
			return parts, nil, nil
		}
	}
	if logged != nil && len(parts) > 0 && everywhere >= *logged {
		return nil, []string{"Scrapy's feeds do not add up to its item count; name one with --feed to have its fields checked"}, nil
	}
	return parts, nil, nil
}
