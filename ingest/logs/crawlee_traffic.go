package logs

import (
	"net/url"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

var (
	// A failed attempt's record in JavaScript goes on for some lines, the last of which has the address.
	crawleeFailure = text.Pattern(`Crawler: (?:Reclaiming failed request back to the list or queue|` +
		`Request failed and reached maximum retries)\. (?:Error: )?(.*)`)
	crawleeAddress = text.Pattern(`"url":"([^"]*)"`)
	pythonFailure  = text.Pattern(`Retrying request to (\S+) due to: (.*)`)
	// crawleeProgress counts the requests that are done with.
	crawleeProgress = text.Pattern(`"requestsTotal":(\d+)|Crawled (\d+)/\d+ pages`)
	connectedTo     = text.Pattern(`\bconnect E[A-Z]+ \S+:(\d+)`)
)

// sessionError stands before the real reason, which is on the next line.
const sessionError = "Detected a session error, rotating session..."

// crawleeTraffic counts the failed attempts, which are all that Crawlee logs of its requests.
type crawleeTraffic struct {
	statuses statusCounts
	failures
	attempts, gaveUp int64
	// soFar is the totals at the latest progress record. Later failures have nothing to be a share of.
	soFar crawl.Figures
}

// readCrawleeTraffic looks at a line, and leaves it to the other readers too.
func (s *Stream) readCrawleeTraffic(line []byte) {
	t := &s.Reader.crawlee.traffic
	switch {
	case contains(line, "Crawler: Re"):
		s.endCrawleeFailure("")
		s.crawleeReason = firstGroup(crawleeFailure(), string(line))
		if contains(line, "reached maximum retries") {
			t.gaveUp++
		}
	case contains(line, "Retrying request to "):
		groups := pythonFailure().FindStringSubmatch(string(line))
		if groups != nil {
			t.noteFailure(groups[2], groups[1])
		}
	case contains(line, "request statistics:"), contains(line, " failed requests, "):
		t.readProgress(string(line))
	case strings.TrimSpace(s.crawleeReason) == sessionError:
		s.crawleeReason = string(line)
	}
	if s.crawleeReason != "" && contains(line, `"url":"`) {
		s.endCrawleeFailure(firstGroup(crawleeAddress(), string(line)))
	}
}

func (s *Stream) endCrawleeFailure(address string) {
	if s.crawleeReason != "" {
		s.Reader.crawlee.traffic.noteFailure(s.crawleeReason, address)
	}
	s.crawleeReason = ""
}

func (t *crawleeTraffic) noteFailure(reason, address string) {
	reason, _, _ = strings.Cut(reason, ` {"id":`)
	found := errorIn(reason)
	t.attempts++
	if found.Kind == crawl.ErrorException {
		return // the handler threw it
	}
	if isNetwork(found.Kind) && connectedElsewhere(reason, address) {
		found.Kind = crawl.ErrorProxy
	}
	t.statuses[found.Status]++
	t.noteError(found)
	t.noteAddress(address)
}

// connectedElsewhere reports whether an error names another port than the request does, and so a proxy's.
func connectedElsewhere(reason, address string) bool {
	port := firstGroup(connectedTo(), reason)
	requested, err := url.Parse(address)
	if port == "" || err != nil || requested.Host == "" {
		return false
	}
	isWebPort := port == "80" || port == "443" // a redirect may lead from one to the other
	return !isWebPort && port != requested.Port()
}

func (t *crawleeTraffic) readProgress(line string) {
	groups := crawleeProgress().FindStringSubmatch(line)
	if groups == nil {
		return
	}
	done, _ := strconv.ParseInt(groups[1]+groups[2], 10, 32) // too many digits give the largest number
	succeeded := max(0, done-t.gaveUp)
	t.soFar = crawl.Figures{
		Errors: new(t.gaveUp), HTTP429: new(t.statuses[tooManyRequests]), Requests: new(t.attempts + succeeded),
	}
	t.describe(&t.soFar, succeeded)
}

// describe adds the statuses and network errors, beside the requests that reached their handler, as a 404 does.
func (t *crawleeTraffic) describe(figures *crawl.Figures, succeeded int64) {
	figures.Statuses, figures.NetworkErrors = t.statuses.byName(), t.counts()
	_ = figures.SetStatus(crawl.StatusOther, succeeded) // it is a valid key
}
