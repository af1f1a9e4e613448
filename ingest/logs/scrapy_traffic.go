package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
)

// scrapyTraffic counts what Scrapy logs as it goes, which is all there is until the stats dump.
type scrapyTraffic struct {
	// answered is every response, which only DEBUG shows. Above it, only those that were lost show, in two ways.
	answered, ignored, gaveUp statusCounts
	failures
	// A LogFormatter may silence either kind of record.
	crawled, scraped int64
	// otherErrors are the lost requests and items that no status explains.
	otherErrors int64
	// atProgress is the totals at the latest progress record. Later failures have nothing to be a share of.
	atProgress crawl.Figures
}

const (
	crawledRecord = "Crawled ("
	scrapedRecord = "Scraped from "
	robotsAddress = "/robots.txt>"
)

// readRoutine counts the two records that make up nearly all of a DEBUG log.
func (t *scrapyTraffic) readRoutine(message []byte) {
	if bytes.HasPrefix(message, []byte(scrapedRecord)) {
		t.scraped++
		return
	}
	rest, crawled := bytes.CutPrefix(message, []byte(crawledRecord))
	if !crawled {
		return
	}
	t.crawled++
	status := statusAt(rest)
	if status < firstErrorStatus || !contains(rest, robotsAddress) {
		t.answered[status]++
	}
}

func (t *scrapyTraffic) read(message string) {
	t.readRoutine([]byte(message))
	// The others are "WORDS <METHOD URL> (failed 3 times): REASON", or have a status in place of the method.
	words, request, _ := strings.Cut(message, " <")
	request, rest, _ := strings.Cut(request, ">")
	_, address, _ := strings.Cut(request, " ")
	_, reason, _ := strings.Cut(rest, "): ")
	if strings.HasSuffix(address+">", robotsAddress) {
		return
	}
	switch words {
	case "Ignoring response":
		t.ignored[statusAt([]byte(request))]++
	case "Retrying":
		t.noteFailure(&t.answered, reason)
	case "Gave up retrying":
		t.noteFailure(&t.gaveUp, reason)
	case "Spider error processing":
		t.otherErrors++
		return
	case "Error downloading":
		t.otherErrors++
	default:
		t.readProgress(message)
		return
	}
	t.noteAddress(address)
}

func (t *scrapyTraffic) noteFailure(counts *statusCounts, reason string) {
	status := statusAt([]byte(reason))
	if status > 0 {
		counts[status]++
		return
	}
	t.noteError(errorIn(reason))
}

func (t *scrapyTraffic) readProgress(message string) {
	if !strings.HasPrefix(message, "Crawled ") || strings.HasPrefix(message, crawledRecord) {
		return
	}
	var pages, items uint32
	var rate float64
	_, err := fmt.Sscanf(message, "Crawled %d pages (at %g pages/min), scraped %d items", &pages, &rate, &items)
	if err != nil {
		return
	}
	totals := t.totals()
	lostPages := *totals.Errors - t.otherErrors
	unnamed := max(0, int64(pages)-lostPages)
	_ = totals.SetStatus(crawl.StatusOther, unnamed) // it is a valid key
	totals.Items, totals.Requests = new(int64(items)), new(*totals.Requests+unnamed)
	t.atProgress = totals
}

func (t *scrapyTraffic) totals() crawl.Figures {
	var all statusCounts
	errors := t.otherErrors
	for status := range all {
		lost := max(t.ignored[status], t.gaveUp[status])
		all[status] = max(t.answered[status], lost)
		errors += lost
	}
	figures := crawl.Figures{
		Items: new(t.scraped), Errors: &errors, HTTP429: new(all[tooManyRequests]),
		Statuses: all.byName(), NetworkErrors: t.counts(),
	}
	figures.Requests = new(crawl.Total(figures.Statuses) + crawl.Total(figures.NetworkErrors))
	return figures
}

// soFar returns the totals of a crawl that has not ended. They are unknown if the log shows only what went wrong.
func (s *scrapy) soFar() crawl.Figures {
	if s.traffic.crawled > 0 {
		totals := s.traffic.totals()
		if s.traffic.scraped == 0 {
			totals.Items = cmp.Or(s.traffic.atProgress.Items, totals.Items)
		}
		return totals
	}
	if s.opened > 1 {
		return crawl.Figures{} // the progress records do not say whose they are
	}
	totals := s.traffic.atProgress
	totals.NetworkErrors = maps.Clone(totals.NetworkErrors) // for blameProxy to change
	return totals
}

// blameProxy corrects a summary whose requests went through a proxy. Scrapy then connects to nothing else,
// but tells of a dead proxy in the words that it has for a dead site.
func (t *scrapyTraffic) blameProxy(summary *Summary, proxied func(*url.URL) bool) {
	if t.first == nil || (proxied == nil || !proxied(t.first)) && !t.lookedUpAnother(summary.Error) {
		return
	}
	for _, reading := range summary.Readings {
		countForProxy(reading.NetworkErrors)
	}
	for _, spider := range summary.Spiders {
		countForProxy(spider.NetworkErrors)
	}
	if summary.Error != nil && slices.Contains(unreachedKinds, summary.Error.Kind) {
		summary.Error.Kind, summary.Error.Unplaced = crawl.ErrorProxy, false
	}
}

// lookedUpAnother reports whether the name that could not be looked up is not the site's, and so a proxy's.
func (t *scrapyTraffic) lookedUpAnother(example *crawl.Error) bool {
	if example == nil || t.severalSites {
		return false
	}
	_, name, found := strings.Cut(example.Line, "no results for hostname lookup: ")
	return found && !strings.HasPrefix(name, t.first.Hostname())
}

// unreachedKinds are the errors of the first hop.
var unreachedKinds = []crawl.ErrorKind{crawl.ErrorRefused, crawl.ErrorDNS}

func countForProxy(counts map[crawl.ErrorKind]int64) {
	for _, kind := range unreachedKinds {
		if counts[kind] > 0 {
			counts[crawl.ErrorProxy] += counts[kind]
			delete(counts, kind)
		}
	}
}
