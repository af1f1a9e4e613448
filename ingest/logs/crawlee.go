package logs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// crawlee adds up the final statistics of Crawlee for JavaScript and for Python.
type crawlee struct {
	seen           bool
	logged         bool // any record of its own, which a warning alone does not make seen
	started, ended int
	// The first record of each kind, to be quoted.
	cutShort, stopped  string
	uncounted          int64 // lost requests that the statistics leave out
	finals             int
	failed, attempts   int64
	attemptsUnknown    bool
	retried            bool
	retryLines, got429 int64
	succeeded          int64
	traffic            crawleeTraffic
}

// What Crawlee 3.18 for JavaScript and 1.9 for Python log when they leave work undone and may still exit 0.
var (
	crawleeCutShort = newMarks(
		"Pausing...", "The crawl was interrupted", "Aborting crawler run due to error", "crawling will be terminated",
		"runTaskFunction failed", "isTaskReadyFunction failed", "isFinishedFunction failed",
	)
	// These are endings that the user asked for.
	crawleeStopped   = newMarks("Crawler.stop() was called", "reached the maxRequestsPerCrawl limit", "has been gracefully stopped")
	crawleeUncounted = newMarks("consistently rejected by the request queue", "Error loading sitemap contents")
)

// crawleeTable collects the rows of Python's box-drawn statistics. It is nil outside one.
type crawleeTable map[string]json.RawMessage

// readCrawlee reports whether the line was Crawlee's own.
func (s *Stream) readCrawlee(line []byte) bool {
	all := &s.Reader.crawlee
	if s.crawlee != nil && s.readTableRow(string(line)) {
		return true
	}
	isMarked := crawleeMarks.in(line)
	if s.crawleeReason != "" || isMarked && (all.ran() || crawleeLogger().Match(line)) {
		s.readCrawleeTraffic(line)
	}
	if !isMarked {
		return false
	}
	all.logged = all.logged || crawleeLogger().Match(line)
	_, rest, final := bytes.Cut(line, []byte("Final request statistics:"))
	if final {
		all.logged = true
		all.ended++
		var stats crawleeTable
		start := bytes.IndexByte(rest, '{')
		if start < 0 {
			s.crawlee = crawleeTable{}
		} else if json.NewDecoder(bytes.NewReader(rest[start:])).Decode(&stats) == nil {
			all.add(stats)
		}
		return true
	}
	switch {
	case contains(line, "Crawler: Reclaiming failed request"), contains(line, "Crawler: Request failed and reached maximum retries"):
		all.retryLines++
		if contains(line, "received 429 status code") {
			all.got429++
		}
	case contains(line, "Crawler: Starting the crawler"):
		all.seen = true
		all.started++
	case contains(line, "Current request statistics:"): // Python logs no start, but this at once
		all.seen = true
		all.started = max(all.started, all.ended+1)
	case crawleeCutShort.in(line):
		all.cutShort = cmp.Or(all.cutShort, text.Clip(string(line), quoteBytes))
	case crawleeStopped.in(line):
		all.stopped = cmp.Or(all.stopped, text.Clip(string(line), quoteBytes))
	case crawleeUncounted.in(line):
		all.uncounted++
	default:
		return false
	}
	return true
}

// crawleeLogger matches how Crawlee's records begin: "WARN  HttpCrawler:", or "[HttpCrawler] WARN" in Python.
var crawleeLogger = text.Pattern(`^([A-Z]+ +|\[)(crawlee\.|RequestQueue\b|` +
	`(Basic|Http|Cheerio|JSDOM|LinkeDOM|Puppeteer|(Adaptive)?Playwright|BeautifulSoup|Parsel)Crawler\b)`)

// crawleeMarks are the names of Crawlee's loggers, and words that a crawler of any other name logs too.
var crawleeMarks = newMarks("rawle", "request statistics:", "Press CTRL+C again", "RequestQueue", "SitemapRequestList")

// crawleeWords are those of which readCrawlee needs one to learn anything. A logger called "crawler" is not among them.
var crawleeWords = slices.Concat(
	newMarks("Crawler", "crawlee.", "RequestQueue", "request statistics:"), crawleeCutShort, crawleeStopped, crawleeUncounted,
)

func (s *Stream) readTableRow(line string) bool {
	const maxRows = 100
	cells := strings.FieldsFunc(line, func(c rune) bool { return c == '│' || c == '|' })
	line = strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(line, "┌"):
	case strings.HasPrefix(line, "│") && len(cells) >= 2 && len(s.crawlee) < maxRows:
		s.crawlee[strings.TrimSpace(cells[len(cells)-2])] = json.RawMessage(cells[len(cells)-1])
	default:
		s.Reader.crawlee.add(s.crawlee)
		s.crawlee = nil
		return strings.HasPrefix(line, "└")
	}
	return true
}

func (c *crawlee) add(stats crawleeTable) {
	read := func(into any, javaScriptKey, pythonKey string) bool {
		return json.Unmarshal(stats[javaScriptKey], into) == nil || json.Unmarshal(stats[pythonKey], into) == nil
	}
	var failed uint32
	if !read(&failed, "requestsFailed", "requests_failed") {
		return
	}
	c.seen, c.finals, c.failed = true, c.finals+1, c.failed+int64(failed)
	var succeeded uint32
	read(&succeeded, "requestsFinished", "requests_finished")
	c.succeeded += int64(succeeded)
	// Entry n counts the requests that took n retries. The totals leave retries out.
	var histogram []uint32
	c.attemptsUnknown = c.attemptsUnknown || !read(&histogram, "retryHistogram", "retry_histogram")
	for retries, requests := range histogram {
		c.attempts += int64(retries+1) * int64(requests)
		c.retried = c.retried || retries > 0 && requests > 0
	}
}

// ran reports whether the log is Crawlee's.
func (c *crawlee) ran() bool { return c.seen || c.logged || c.retryLines > 0 }

func (c *crawlee) summarise(summary *Summary) {
	summary.Crawlee = c.seen
	if c.cutShort != "" {
		summary.fail(crawl.ReasonInterrupted, "Crawlee did not finish: "+c.cutShort)
	}
	if c.stopped != "" {
		summary.Notes = append(summary.Notes, "Crawlee was told to stop early: "+c.stopped)
	}
	c.traffic.summarise(summary)
	if c.started > c.ended {
		summary.Unended, summary.soFar = "Crawlee", c.traffic.soFar
	}
	if c.finals == 0 {
		reading := partial(c.traffic.soFar)
		if c.got429 > 0 {
			reading.HTTP429 = &c.got429
		}
		summary.Readings = append(summary.Readings, reading)
		return
	}
	reading := crawl.Reading{Origin: "Crawlee statistics", Figures: crawl.Figures{Errors: new(c.failed + c.uncounted)}}
	// With its warnings out of view, the requests that failed would pass for none.
	if c.traffic.attempts > 0 || !c.retried && c.failed == 0 {
		c.traffic.describe(&reading.Figures, c.succeeded)
	}
	if !c.attemptsUnknown {
		reading.Requests = &c.attempts
	}
	// A 429 shows only in the warning about its retry, so those warnings must be in view.
	if c.retryLines > 0 || !c.attemptsUnknown && !c.retried && c.failed == 0 {
		reading.HTTP429 = &c.got429
	}
	summary.Readings = append(summary.Readings, reading)
}
