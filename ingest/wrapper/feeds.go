package wrapper

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"crawlwatch/ingest/measure"
	"crawlwatch/internal/crawl"
)

// readFeed profiles what this run wrote to the named feed, or else to one that Scrapy or Crawlee left.
func (o *observer) readFeed(ctx context.Context, p *plan, run *crawl.Run) measure.Place {
	switch {
	case o.printed != nil:
		return o.printed.read(ctx, p.source)
	case o.feed != nil:
		return o.readNamedFeed(ctx, p)
	case len(p.source.FeedCommand) > 0 && (run.Status != crawl.OK || o.Skipped):
		return measure.Place{} // it would fetch what another run stored
	case len(p.source.FeedCommand) > 0:
		return measure.Command(ctx, p.source, run, o.Feeds)
	case len(o.Feeds) > 0:
		return measure.Announced(ctx, p.source, &o.Summary, measure.Span{From: o.startedAt})
	}
	return o.readDataset(ctx, p)
}

func (o *observer) readNamedFeed(ctx context.Context, p *plan) measure.Place {
	parts, err := o.feed.Written()
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return measure.Place{Err: err}
	case len(parts) > 0:
		return measure.Feed(ctx, p.source, parts...)
	}
	gone := o.feed.Gone()
	if gone != "" {
		return measure.Place{Err: fmt.Errorf("the run wrote %s, and the file is gone; name the place that it is moved to, "+
			"or move it after crawl-ingest run", gone)}
	}
	return measure.NothingWritten(o.feed.Path())
}

// readDataset looks in Crawlee's default storage. Most scrapers are not Crawlee, and have no such folder.
func (o *observer) readDataset(ctx context.Context, p *plan) measure.Place {
	parts, err := o.dataset.Written()
	if o.Crawlee && err != nil && !errors.Is(err, fs.ErrNotExist) {
		return measure.Place{Err: err}
	}
	if len(parts) > 0 {
		return measure.Feed(ctx, p.source, parts...)
	}
	_, storageErr := os.Stat(o.storage)
	if !o.Crawlee || storageErr != nil || p.source.Table.IsSet() {
		return measure.Place{}
	}
	return measure.Place{
		Fallback: measure.NoItems("Crawlee dataset"),
		Notes:    []string{"Crawlee left no default dataset; if the items go elsewhere, set feed or table"},
	}
}
