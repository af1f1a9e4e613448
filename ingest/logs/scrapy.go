package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	seen                  bool // any record of its own
	opened, closed, dumps int
	totals                scrapyDump
	reasons               []string // every finish reason but "finished"
	eachDump              []*scrapyDump
	loggedBySpider        map[string]scrapyDump // what the error records that name a spider add to its dump
	// The first record of each kind, to be quoted.
	lostOutput, cutShort, firstDrop string
	lostBecause                     string // the exception behind lostOutput
	unhandled                       bool   // an error that nothing caught
	feeds                           []AnnouncedFeed
	traffic                         scrapyTraffic
}

const (
	dumpRecord      = "Dumping Scrapy stats:"
	downloadRecord  = "Error downloading "
	exporterRecord  = "Error caught on signal handler: <bound method FeedExporter."
	unhandledRecord = "Unhandled error in Deferred"
	finishedReason  = "finished"
)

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

var (
	exceptionLine = text.Pattern(`^[\w.]+(: |$)`)
	// scrapyLogger finds Scrapy's records under a LOG_FORMAT that leaves out the brackets.
	scrapyLogger = text.Pattern(`(^|[ :|])scrapy\.(core|utils|extensions|\w*middlewares?|crawler|statscollectors)\b`)
)

// scrapyRecord is the first line of a record, from a text log or a JSON one.
type scrapyRecord struct{ level, spider, message string }

type scrapyStream struct {
	dump *scrapyDump // while inside one
	// inItem marks the lines that print a scraped item, whose text must not be read as events.
	inItem bool
	// causeFollows marks the traceback of the first record of lost output, whose last line says why.
	causeFollows bool
}

const scrapyPrefix = len("2026-12-25 08:24:22 ")

// skipsScrapy is the fast path past the lines that make up nearly all of a DEBUG log.
func (s *Stream) skipsScrapy(line []byte) bool {
	const engine, scraper = "[scrapy.core.engine] DEBUG: ", "[scrapy.core.scraper] DEBUG: "
	if s.scrapy.inItem && len(line) > 1 && (line[0] == ' ' || line[0] == '{' && line[1] == '\'') {
		return true
	}
	record := line[min(len(line), scrapyPrefix):]
	message, isRoutine := bytes.CutPrefix(record, []byte(scraper))
	s.scrapy.inItem = isRoutine
	if !isRoutine {
		message, isRoutine = bytes.CutPrefix(record, []byte(engine))
	}
	if isRoutine {
		s.Reader.scrapy.text.traffic.readRoutine(message)
	}
	return isRoutine
}

// readScrapy reports whether the line was Scrapy's own.
func (s *Stream) readScrapy(line []byte) bool {
	all := &s.Reader.scrapy.text
	header, isDump := bytes.CutSuffix(line, []byte(dumpRecord))
	if isDump {
		s.scrapy.beginRecord(all, scrapyRecord{spider: spiderInHeader(string(header)), message: dumpRecord})
		return true
	}
	if s.scrapy.continueDump(all, line) {
		return true
	}
	const maxRecordBytes = 4 << 10
	line = line[:min(len(line), maxRecordBytes)]
	if contains(line, "[twisted] CRITICAL: "+unhandledRecord) {
		all.seen = true
		all.unhandled = true
		return true
	}
	_, rest, found := bytes.Cut(line, []byte("[scrapy"))
	if !found {
		s.scrapy.continueTraceback(all, line)
		if contains(line, "scrapy.") && scrapyLogger().Match(line[:min(len(line), maxHeaderBytes)]) {
			all.seen = true
		}
		return false
	}
	_, rest, _ = bytes.Cut(rest, []byte("] "))
	level, message, _ := bytes.Cut(rest, []byte(": "))
	level = level[bytes.LastIndexByte(level, ' ')+1:] // the spider's name may come first
	record := scrapyRecord{level: string(level), message: string(message)}
	if record.level == "ERROR" {
		record.spider = spiderInHeader(string(line[:len(line)-len(message)]))
	}
	s.scrapy.beginRecord(all, record)
	return true
}

func (s *scrapyStream) beginRecord(all *scrapy, record scrapyRecord) {
	all.seen = true
	s.dump = nil
	all.traffic.read(record.message)
	lostBefore := all.lostOutput
	switch {
	case record.message == dumpRecord:
		s.dump = &scrapyDump{spider: record.spider, feedsBefore: len(all.feeds)}
	case strings.HasPrefix(record.message, unhandledRecord):
		all.unhandled = true
	case record.level != "DEBUG":
		s.inItem = all.readRecord(record)
	}
	s.causeFollows = all.lostOutput != lostBefore
}

// continueDump reports whether the line was part of a stats dump.
func (s *scrapyStream) continueDump(all *scrapy, line []byte) bool {
	dump := s.dump
	if dump == nil || !dump.read(line) {
		return false
	}
	if line[len(line)-1] == '}' {
		all.dumps++
		all.totals.add(*dump)
		all.noteReason(dump.reason)
		if len(all.eachDump) < maxSites {
			all.eachDump = append(all.eachDump, dump)
		}
		s.dump = nil
	}
	return true
}

func (s *scrapyStream) continueTraceback(all *scrapy, line []byte) {
	if s.causeFollows && exceptionLine().Match(line) {
		s.causeFollows = false
		all.lostBecause = text.Clip(string(line), quoteBytes)
	}
}

func beginsWithAny(message string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(message, start) })
}

// readRecord reports whether the lines that follow may print an item.
func (s *scrapy) readRecord(record scrapyRecord) (itemFollows bool) {
	message := record.message
	reason, dropped := strings.CutPrefix(message, "Dropped: ")
	if dropped {
		reason, _, _ = strings.Cut(reason, "{") // it may go on with the item
		s.firstDrop = cmp.Or(s.firstDrop, text.Clip(strings.TrimRight(reason, ": "), quoteBytes))
		return true
	}
	if record.level == "ERROR" {
		s.readError(message, record.spider)
		return strings.HasPrefix(message, "Error processing ")
	}
	switch {
	case strings.HasPrefix(message, "Spider opened"):
		s.opened++
	case strings.HasPrefix(message, "Spider closed ("):
		s.closed++
		s.noteReason(strings.TrimSuffix(strings.TrimPrefix(message, "Spider closed ("), ")")) // the dump may be off, or lack it
	case strings.HasPrefix(message, "Stored "):
		s.readStored(message)
	}
	return false
}

func (s *scrapy) readError(message, spider string) {
	var logged scrapyDump
	switch {
	case beginsWithAny(message, lostOutputRecords):
		s.lostOutput = cmp.Or(s.lostOutput, text.Clip(message, quoteBytes))
		logged.failed = true
	case beginsWithAny(message, cutShortRecords):
		s.cutShort = cmp.Or(s.cutShort, text.Clip(message, quoteBytes))
		logged.failed = true
	case beginsWithAny(message, uncountedRecords):
		logged.otherErrors = 1
	case strings.HasPrefix(message, downloadRecord) && !strings.Contains(message, robotsAddress):
		logged.downloadErrors = 1
	}
	s.totals.add(logged)
	if spider == "" || len(s.loggedBySpider) > maxSites {
		return
	}
	if s.loggedBySpider == nil {
		s.loggedBySpider = map[string]scrapyDump{}
	}
	logged.add(s.loggedBySpider[spider])
	s.loggedBySpider[spider] = logged
}

func (s *scrapy) readStored(message string) {
	const maxFeeds = 100_000
	var feed AnnouncedFeed
	counts, uri, _ := strings.Cut(message, " in: ")
	_, err := fmt.Sscanf(counts, "Stored %s feed (%d items)", &feed.Format, &feed.Items)
	if err == nil && len(s.feeds) < maxFeeds {
		feed.URI = uri
		s.feeds = append(s.feeds, feed)
	}
}

// noteReason keeps a few of the spiders' own reasons, and every bad one.
func (s *scrapy) noteReason(reason string) {
	const maxOwnReasons = 10
	reason = strings.TrimSpace(text.Clip(reason, quoteBytes))
	if reason == "" || reason == finishedReason || slices.Contains(s.reasons, reason) {
		return
	}
	if len(s.reasons) < maxOwnReasons || slices.Contains(badFinishReasons, reason) {
		s.reasons = append(s.reasons, reason)
	}
}

func (s *scrapy) summarise(summary *Summary) {
	summary.Feeds = s.feeds
	s.traffic.summarise(summary)
	s.summariseEnding(summary)
	if s.opened > s.dumps {
		soFar := s.soFar()
		if summary.Unended != "" {
			summary.soFar = soFar
		}
		summary.Readings = append(summary.Readings, partial(soFar))
		summary.Notes = append(summary.Notes, "a Scrapy spider ended without its stats dump, so the log gives no totals")
		return
	}
	if s.dumps == 0 {
		return
	}
	t := &s.totals
	figures := t.figures()
	summary.NoLinkFollowed = t.items == 0 && !t.followedLinks
	if summary.Failure == crawl.ReasonOutputLost {
		figures.Items = nil // how many of them were written is not known
		summary.Notes = append(summary.Notes, "Scrapy had scraped "+text.Plural(t.items, "item"))
	}
	if t.droppedItems > 0 && s.firstDrop != "" {
		note := fmt.Sprintf("a pipeline dropped %s, the first with %q", text.Plural(t.droppedItems, "item"), s.firstDrop)
		summary.Notes = append(summary.Notes, note)
	}
	summary.Readings = append(summary.Readings, crawl.Reading{Origin: crawl.OriginScrapy, Figures: figures})
	s.summariseSpiders(summary)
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
		summary.Error = cmp.Or(DiskFullIn(s.describeLoss()), summary.Error)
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
	} else if ended > 0 {
		summary.FinishReason = cmp.Or(strings.Join(s.reasons, ", "), finishedReason)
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
