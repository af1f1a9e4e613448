package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// AnnouncedFeed is a feed that Scrapy said it had stored.
type AnnouncedFeed struct {
	Format, URI string
	Items       int64
}

// scrapy gathers what all the spiders of a run logged.
type scrapy struct {
	opened, closed, dumps int
	totals                scrapyDump
	reasons               []string // every finish reason but "finished"
	// Failures that no counter in the dump includes.
	otherErrors, downloadErrors int64
	// The first record of each kind, to be quoted.
	lostOutput, cutShort, firstDrop string
	lostBecause                     string // the exception behind lostOutput
	unhandled                       bool   // an error that nothing caught
	feeds                           []AnnouncedFeed
}

const exporterRecord = "Error caught on signal handler: <bound method FeedExporter."

// The records with which Scrapy 2.8 to 2.18 loses items and still exits 0, by how they begin.
var (
	lostOutputRecords = []string{
		"Error storing ", "Unknown feed format", "Unknown feed storage scheme", "Disabled feed storage scheme",
		"%(batch_time)s or %(batch_id)d must be in the feed URI",
		exporterRecord,
		"Scraper close failure", // a pipeline failed as it closed, which is when many of them commit
	}
	cutShortRecords = []string{
		"Error while obtaining start requests", "Error while reading start items and requests",
		"Error while processing requests from start()",
	}
	// Each of these loses one item or one response.
	uncountedRecords = []string{
		"Error processing ", "Scraper bug processing ", "Spider must return ", "Error while enqueuing ",
		"Error caught on signal handler: ",
	}
	// Other reasons, such as closespider_itemcount or a spider's own, are endings that the user asked for.
	badFinishReasons = []string{
		"shutdown", "cancelled", "start_error", "memusage_exceeded",
		"closespider_errorcount", "closespider_timeout_no_item", "closespider_pagecount_no_item",
	}
)

const quoteBytes = 200

var exceptionLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.]+(: |$)`) })

type scrapyStream struct {
	dump *scrapyDump // while inside one
	// inItem marks the lines that print a scraped item, whose text must not be read as events.
	inItem bool
	// causeFollows marks the traceback of the first record of lost output, whose last line says why.
	causeFollows bool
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
			all.dumps++
			all.totals.add(dump)
			all.noteReason(dump.reason)
			s.scrapy.dump = nil
		}
		return true
	}
	line = line[:min(len(line), 4096)]
	if bytes.Contains(line, []byte("[twisted] CRITICAL: Unhandled error in Deferred")) {
		all.unhandled = true
		return true
	}
	_, record, found := bytes.Cut(line, []byte("[scrapy"))
	if !found {
		if s.scrapy.causeFollows && exceptionLine().Match(line) {
			s.scrapy.causeFollows = false
			all.lostBecause = text.Clip(string(line), quoteBytes)
		}
		return false
	}
	s.scrapy.dump = nil
	_, record, _ = bytes.Cut(record, []byte("] "))
	level, message, _ := bytes.Cut(record, []byte(": "))
	lostBefore := all.lostOutput
	if string(level) != "DEBUG" {
		s.scrapy.inItem = all.readRecord(string(level), string(message))
	}
	s.scrapy.causeFollows = all.lostOutput != lostBefore
	return true
}

func beginsWithAny(message string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(message, start) })
}

// readRecord reports whether the lines that follow may print an item.
func (s *scrapy) readRecord(level, message string) (itemFollows bool) {
	if reason, dropped := strings.CutPrefix(message, "Dropped: "); dropped {
		s.firstDrop = cmp.Or(s.firstDrop, text.Clip(reason, quoteBytes))
		return true
	}
	if level == "ERROR" {
		s.readError(message)
		return strings.HasPrefix(message, "Error processing ")
	}
	switch {
	case strings.HasPrefix(message, "Spider opened"):
		s.opened++
	case strings.HasPrefix(message, "Spider closed ("):
		s.closed++
		if s.closed > s.dumps { // STATS_DUMP is off
			s.noteReason(strings.TrimSuffix(strings.TrimPrefix(message, "Spider closed ("), ")"))
		}
	case strings.HasPrefix(message, "Stored "):
		s.readStored(message)
	}
	return false
}

func (s *scrapy) readError(message string) {
	switch {
	case beginsWithAny(message, lostOutputRecords):
		s.lostOutput = cmp.Or(s.lostOutput, text.Clip(message, quoteBytes))
	case beginsWithAny(message, cutShortRecords):
		s.cutShort = cmp.Or(s.cutShort, text.Clip(message, quoteBytes))
	case beginsWithAny(message, uncountedRecords):
		s.otherErrors++
	case strings.HasPrefix(message, "Error downloading ") && !strings.Contains(message, "/robots.txt>"):
		s.downloadErrors++
	}
}

func (s *scrapy) readStored(message string) {
	const maxFeeds = 100_000
	var feed AnnouncedFeed
	counts, uri, _ := strings.Cut(message, " in: ")
	if _, err := fmt.Sscanf(counts, "Stored %s feed (%d items)", &feed.Format, &feed.Items); err == nil && len(s.feeds) < maxFeeds {
		feed.URI = uri
		s.feeds = append(s.feeds, feed)
	}
}

// noteReason keeps a few of the spiders' own reasons, and every bad one.
func (s *scrapy) noteReason(reason string) {
	const maxOwnReasons = 10
	reason = strings.TrimSpace(text.Clip(reason, quoteBytes))
	if reason == "" || reason == "finished" || slices.Contains(s.reasons, reason) {
		return
	}
	if len(s.reasons) < maxOwnReasons || slices.Contains(badFinishReasons, reason) {
		s.reasons = append(s.reasons, reason)
	}
}

func (s *scrapy) summarise(summary *Summary) {
	summary.Feeds = s.feeds
	s.summariseEnding(summary)
	if s.opened > s.dumps {
		summary.Notes = append(summary.Notes, "a Scrapy spider ended without its stats dump, so the log gives no totals")
		return
	}
	if s.dumps == 0 {
		return
	}
	t := &s.totals
	// A request that used up its retries is also ignored or logged; with retries off it is only that.
	errors := max(t.gaveUp, t.ignoredRetryable+s.downloadErrors) + t.failures + s.otherErrors
	figures := crawl.Figures{Items: &t.items, Errors: &errors, HTTP429: &t.rateLimited, Requests: &t.requests, Dropped: &t.droppedItems}
	if summary.Failure == crawl.ReasonOutputLost {
		figures.Items = nil // how many of them were written is not known
		summary.Notes = append(summary.Notes, "Scrapy had scraped "+text.Plural(t.items, "item"))
	}
	if t.droppedItems > 0 && s.firstDrop != "" {
		summary.Notes = append(summary.Notes, fmt.Sprintf("a pipeline dropped %s, the first with %q", text.Plural(t.droppedItems, "item"), s.firstDrop))
	}
	summary.Readings = append(summary.Readings, crawl.Reading{Origin: "Scrapy stats", Figures: figures})
}

func (s *scrapy) summariseEnding(summary *Summary) {
	for _, reason := range s.reasons {
		note := "Scrapy's finish_reason was " + reason
		if slices.Contains(badFinishReasons, reason) {
			summary.fail(crawl.ReasonInterrupted, note)
		} else {
			summary.Notes = append(summary.Notes, note)
		}
	}
	if s.lostOutput != "" {
		summary.fail(crawl.ReasonOutputLost, "Scrapy could not store its output: "+s.describeLoss())
	} else if s.totals.failedFeeds > 0 {
		summary.fail(crawl.ReasonOutputLost, "Scrapy could not store "+text.Plural(s.totals.failedFeeds, "feed"))
	}
	if s.cutShort != "" {
		summary.fail(crawl.ReasonInterrupted, "Scrapy did not make all of its start requests: "+s.cutShort)
	}
	ended := max(s.dumps, s.closed)
	if s.unhandled && ended == 0 {
		summary.fail(crawl.ReasonInterrupted, "Scrapy met an unhandled error, and no spider finished")
	}
	if s.opened > ended {
		summary.Unended = "Scrapy"
	}
}

func (s *scrapy) describeLoss() string {
	switch {
	case s.lostBecause == "":
		return s.lostOutput
	case strings.HasPrefix(s.lostOutput, exporterRecord): // it holds only a memory address
		return s.lostBecause
	}
	return s.lostOutput + " (" + s.lostBecause + ")"
}
