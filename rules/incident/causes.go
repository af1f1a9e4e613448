package incident

import (
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/metric"
)

// cause is one reason for trouble, and the evidence that shows it.
type cause struct {
	name finding.Cause
	// reason is how the run ended, and shows is evidence of any other form.
	reason crawl.Reason
	shows  func(*crawl.Run) (evidence string)
	// These show it in the error that ended a run, or in enough of its requests.
	statuses []string
	errors   []crawl.ErrorKind
	// retried says that scrapers try such a request again, so that a few of them cost nothing.
	retried bool
	// title and advice replace the rule's own, unless they are empty.
	title, advice string
	// shared names what other sources that fail alike have in common with this one.
	shared func(*crawl.Run) string
}

// causes lists them all. Of those for which a run gives evidence, the first counts.
var causes = []*cause{
	{
		name: finding.OutputLost, reason: crawl.ReasonOutputLost, errors: []crawl.ErrorKind{crawl.ErrorDiskFull},
		title: "output was lost", shared: fullDisk,
		advice: "Check the disk, and the rights and credentials for the place that it writes to.",
	},
	{
		name: finding.OutOfMemory, errors: []crawl.ErrorKind{crawl.ErrorMemory}, shows: passedMemoryLimit,
		title: "out of memory", shared: itsHost,
		advice: "Lower the concurrency, look for a leak, or give it more memory.",
	},
	{
		name: finding.Proxy, statuses: []string{"407"}, errors: []crawl.ErrorKind{crawl.ErrorProxy}, retried: true,
		title: "the proxy is failing", shared: func(*crawl.Run) string { return "a failing proxy" },
		advice: "Check that the proxy is up, and its credentials and balance.",
	},
	{
		name: finding.Blocked, statuses: metric.Refusals,
		title: "blocked by the site", shared: itsSite,
		advice: "Check the proxy, the user agent and the request rate.",
	},
	{
		name: finding.RateLimited, statuses: []string{"429"}, retried: true,
		title: "rate limited (HTTP 429)", shared: itsSite,
		advice: "The site is rate limiting the scraper: lower its concurrency or add a delay.",
	},
	{
		name: finding.SiteDown, statuses: []string{"5xx"}, retried: true,
		title: "the site answers with errors", shared: itsSite,
		advice: "See whether the site works in a browser. If it does, it may be turning the scraper away.",
	},
	{
		name: finding.Moved, statuses: []string{"404", "410"},
		title: "pages are not found", shared: itsSite,
		advice: "The pages have moved or are gone: check the start URLs and how links are built.",
	},
	{
		name: finding.Network, retried: true,
		errors: []crawl.ErrorKind{crawl.ErrorDNS, crawl.ErrorRefused, crawl.ErrorTLS, crawl.ErrorTimeout, crawl.ErrorReset},
		title:  "connections are failing", shared: dnsOrItsSite,
		advice: "Check that the address is right, and that it can be reached from the scraper's host.",
	},
	{
		name: finding.Timeout, reason: crawl.ReasonTimeout,
		advice: "See in its output what it was waiting for. If the job really takes longer now, raise its timeout.",
	},
	{
		name: finding.Crash, errors: []crawl.ErrorKind{crawl.ErrorException, crawl.ErrorStatus}, shared: itsError,
		advice: "Fix that error; see crawl-checker show.",
	},
	{
		name: finding.Layout, shows: crawledAndFoundNothing,
		advice: "Check the list selector: the pages load, so their layout has most likely changed.",
	},
	{
		shows:  loadedAndFoundNothing, // which names no cause
		advice: "See what the scraper is served: a new layout or a challenge page would do this.",
	},
}

// errorWords say what became of a request that got no response.
var errorWords = map[crawl.ErrorKind]string{
	crawl.ErrorProxy:   "failed at the proxy",
	crawl.ErrorDNS:     "failed to look up the host",
	crawl.ErrorRefused: "could not connect",
	crawl.ErrorTLS:     "failed in TLS",
	crawl.ErrorTimeout: "timed out",
	crawl.ErrorReset:   "lost the connection",
}
