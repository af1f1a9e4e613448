package logs

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
)

// AnnouncedFeed is a feed that Scrapy said it had stored.
type AnnouncedFeed struct {
	Format, URI string
	Items       int64
}

// scrapy adds up the stats dumps of all spiders in a run.
type scrapy struct {
	opened, dumps int
	totals        scrapyDump
	// Failures that no counter in the dump includes.
	pipelineErrors, downloadErrors int64
	feeds                          []AnnouncedFeed
}

type scrapyDump struct {
	items, requests, rateLimited       int64
	gaveUp, droppedRetryable, failures int64
	reasons                            []string
}

type scrapyStream struct {
	dump *scrapyDump // while inside one
	// inItem marks the lines that print a scraped item, whose text must not be read as events.
	inItem bool
}

const scrapyPrefix = len("2026-12-25 08:24:22 ")

// skips is the fast path past the lines that make up nearly all of a DEBUG log.
func (s *scrapyStream) skips(line []byte) bool {
	const engine, scraper = "[scrapy.core.engine] DEBUG: ", "[scrapy.core.scraper] DEBUG: "
	if s.inItem && len(line) > 1 && (line[0] == ' ' || line[0] == '{' && line[1] == '\'') {
		return true
	}
	s.inItem = len(line) >= scrapyPrefix+len(scraper) && string(line[scrapyPrefix:scrapyPrefix+len(scraper)]) == scraper
	return s.inItem || len(line) >= scrapyPrefix+len(engine) && string(line[scrapyPrefix:scrapyPrefix+len(engine)]) == engine
}

// readScrapy reports whether the line was Scrapy's own.
func (s *Stream) readScrapy(line []byte) bool {
	all := &s.Reader.scrapy
	if bytes.HasSuffix(line, []byte("Dumping Scrapy stats:")) {
		s.scrapy.dump = &scrapyDump{}
		return true
	}
	if dump := s.scrapy.dump; dump != nil && dump.read(line) {
		if line[len(line)-1] == '}' {
			all.add(dump)
			s.scrapy.dump = nil
		}
		return true
	}
	_, record, found := bytes.Cut(line[:min(len(line), 4096)], []byte("[scrapy"))
	if !found {
		return false
	}
	s.scrapy.dump = nil
	_, record, _ = bytes.Cut(record, []byte("] "))
	switch {
	case bytes.HasPrefix(record, []byte("INFO: Spider opened")):
		all.opened++
	case bytes.HasPrefix(record, []byte("ERROR: Error processing ")):
		all.pipelineErrors++
		s.scrapy.inItem = true
	case bytes.HasPrefix(record, []byte("ERROR: Error downloading ")) && !bytes.Contains(record, []byte("/robots.txt>")):
		all.downloadErrors++
	case bytes.HasPrefix(record, []byte("INFO: Stored ")) && len(all.feeds) < 1000:
		var feed AnnouncedFeed
		counts, uri, _ := strings.Cut(string(record), " in: ")
		if _, err := fmt.Sscanf(counts, "INFO: Stored %s feed (%d items)", &feed.Format, &feed.Items); err == nil {
			feed.URI = uri
			all.feeds = append(all.feeds, feed)
		}
	}
	return true
}

var retriedStatuses = []string{"408", "429", "500", "502", "503", "504", "522", "524"}

// read takes one line of the Python dict, and reports whether it was one.
func (d *scrapyDump) read(line []byte) bool {
	_, entry, _ := strings.Cut(string(line), "'")
	key, value, isEntry := strings.Cut(entry, "': ")
	if !isEntry {
		return bytes.HasPrefix(line, []byte("  ")) // the rest of a long value
	}
	value = strings.TrimRight(value, ",}")
	count, _ := strconv.ParseInt(value, 10, 64) // a value that is not a number is under a key that is not used
	count = max(count, 0)
	status, dropped := strings.CutPrefix(key, "httperror/response_ignored_status_count/")
	switch {
	case key == "item_scraped_count":
		d.items = count
	case key == "downloader/request_count":
		d.requests = count
	case key == "downloader/response_status_count/429":
		d.rateLimited = count
	case key == "retry/max_reached":
		d.gaveUp = count
	case key == "finish_reason":
		d.reasons = []string{crawl.Clip(strings.Trim(value, `'"`), 100)}
	case dropped && slices.Contains(retriedStatuses, status):
		d.droppedRetryable += count
	case dropped, strings.HasPrefix(key, "spider_exceptions/") && key != "spider_exceptions/count":
		d.failures += count
	}
	return true
}

func (s *scrapy) add(dump *scrapyDump) {
	t := &s.totals
	s.dumps++
	t.items, t.requests, t.rateLimited = t.items+dump.items, t.requests+dump.requests, t.rateLimited+dump.rateLimited
	t.gaveUp, t.droppedRetryable, t.failures = t.gaveUp+dump.gaveUp, t.droppedRetryable+dump.droppedRetryable, t.failures+dump.failures
	for _, reason := range dump.reasons {
		if reason != "finished" && !slices.Contains(t.reasons, reason) && len(t.reasons) < 10 {
			t.reasons = append(t.reasons, reason)
		}
	}
}

// Other reasons, such as closespider_itemcount or a spider's own, are endings that the user asked for.
var interruptions = []string{"shutdown", "cancelled", "closespider_errorcount", "closespider_timeout_no_item", "memusage_exceeded"}

func (s *scrapy) summarise(summary *Summary) {
	t := &s.totals
	summary.Feeds = s.feeds
	for _, reason := range t.reasons {
		summary.Notes = append(summary.Notes, "Scrapy's finish_reason was "+reason)
		summary.Interrupted = summary.Interrupted || slices.Contains(interruptions, reason)
	}
	if s.opened > s.dumps {
		summary.Notes = append(summary.Notes, "a Scrapy spider ended without its stats dump, so the log gives no totals")
	} else if s.dumps > 0 {
		// A request that used up its retries is also dropped or logged; with retries off it is only that.
		errors := max(t.gaveUp, t.droppedRetryable+s.downloadErrors) + t.failures + s.pipelineErrors
		summary.Readings = append(summary.Readings, crawl.Reading{
			Origin: "Scrapy stats", Figures: crawl.Figures{Items: &t.items, Errors: &errors, HTTP429: &t.rateLimited, Requests: &t.requests},
		})
	}
}
