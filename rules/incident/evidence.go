package incident

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

func (c *cause) hasStatus(status string) bool {
	return slices.Contains(c.statuses, status) || crawl.IsHTTPError(status) && slices.Contains(c.statuses, status[:1]+"xx")
}

// names reports whether an error is of this cause.
func (c *cause) names(err *crawl.Error) bool {
	if err == nil {
		return false
	}
	return slices.Contains(c.errors, err.Kind) || err.Kind == crawl.ErrorStatus && c.hasStatus(strconv.Itoa(err.Status))
}

// ofRequests reports whether a share of the requests can show this cause.
func (c *cause) ofRequests() bool { return c.retried || c.statuses != nil }

// responsesIn counts the responses with this cause's statuses.
func (c *cause) responsesIn(run *crawl.Run) (count int64) {
	for status, responses := range run.Statuses {
		if c.hasStatus(status) {
			count += responses
		}
	}
	return count
}

// errorsIn counts the requests that got no response for this cause, and says which kind most of them were.
func (c *cause) errorsIn(run *crawl.Run) (count int64, commonest crawl.ErrorKind) {
	for _, kind := range c.errors {
		count += run.NetworkErrors[kind]
		if run.NetworkErrors[kind] > run.NetworkErrors[commonest] {
			commonest = kind
		}
	}
	return count, commonest
}

// shareIn is the share of a run's attempts that failed for this cause.
func (c *cause) shareIn(run *crawl.Run) float64 {
	attempts := run.Tries()
	if attempts == 0 {
		return 0
	}
	unanswered, _ := c.errorsIn(run)
	return float64(c.responsesIn(run)+unanswered) / float64(attempts)
}

// describeRequests says how many of them failed for this cause, beside the usual share if that is known.
func (c *cause) describeRequests(run *crawl.Run, usual *Mix) string {
	failed, kind := c.errorsIn(run)
	said := fmt.Sprintf("%s of %s %s", text.Number(failed), text.Plural(run.Tries(), "request"), errorWords[kind])
	verb := "do"
	if c.responsesIn(run) > failed {
		said, verb = describeResponses(run, c.hasStatus), "are"
	} else if failed > run.NetworkErrors[kind] {
		said = fmt.Sprintf("%s of %s got no response", text.Number(failed), text.Plural(run.Tries(), "request"))
	}
	switch {
	case !usual.Known:
		return said
	case usual.Shares[c.name] == 0:
		return said + "; usually none " + verb
	}
	return said + "; usually " + text.Percent(usual.Shares[c.name]) + " " + verb
}

func describeResponses(run *crawl.Run, counts func(status string) bool) string {
	var named []string
	var count int64
	for _, status := range slices.Sorted(maps.Keys(run.Statuses)) {
		if counts(status) && run.Statuses[status] > 0 {
			named = append(named, status)
			count += run.Statuses[status]
		}
	}
	verb := "were"
	if count == 1 {
		verb = "was"
	}
	all, _ := run.Responses()
	return fmt.Sprintf("%s of %s %s %s", text.Number(count), text.Plural(all, "response"), verb, strings.Join(named, " or "))
}

// quoteError is empty if the line was not kept.
func quoteError(err *crawl.Error) string {
	line := strings.TrimRight(err.Line, ". ")
	switch {
	case line == "":
		return ""
	case err.Fatal:
		return finding.EndedWith + line
	}
	return finding.MetError + line
}

func passedMemoryLimit(run *crawl.Run) string {
	if !strings.Contains(run.FinishReason, "memusage_exceeded") {
		return ""
	}
	return "Scrapy closed the spider at its memory limit"
}

// crawledAndFoundNothing leaves out a crawl that got no further than its start, as one that is served a challenge does not.
func crawledAndFoundNothing(run *crawl.Run) string {
	if run.NoLinkFollowed || run.Statuses["200"]+run.Statuses[crawl.StatusSuccess] < 2 {
		return ""
	}
	return loadedAndFoundNothing(run)
}

// wasAnswered reports whether all of a run's requests are known to have got a response.
func wasAnswered(run *crawl.Run) bool {
	return crawl.Total(run.Statuses) > 0 && crawl.Total(run.NetworkErrors) == 0
}

func loadedAndFoundNothing(run *crawl.Run) string {
	foundNothing := run.Items != nil && *run.Items == 0 && (run.Dropped == nil || *run.Dropped == 0)
	if run.Status != crawl.OK || !foundNothing || crawl.Total(run.NetworkErrors) > 0 {
		return ""
	}
	isSuccess := func(status string) bool { return strings.HasPrefix(status, "2") }
	var loaded, redirects int64
	for status, count := range run.Statuses {
		switch {
		case isSuccess(status):
			loaded += count
		case strings.HasPrefix(status, "3") && status != "304":
			redirects += count
		case count > 0:
			return ""
		}
	}
	// The start page may be redirected. Many redirects may as well lead to a login page.
	const pagesPerRedirect = 10
	if loaded == 0 || redirects > max(1, loaded/pagesPerRedirect) {
		return ""
	}
	return describeResponses(run, isSuccess)
}

// OnHost is what sources share that fail on one host. It is empty if the host has no name.
func OnHost(host string) string { return named("the host ", host) }

func itsHost(run *crawl.Run) string { return OnHost(run.Host) }

func itsSite(run *crawl.Run) string { return named("the site ", run.FailingSite) }

func itsError(run *crawl.Run) string { return named(finding.SharedError, run.Error.Line) }

func fullDisk(run *crawl.Run) string {
	if run.Error == nil || run.Error.Kind != crawl.ErrorDiskFull {
		return ""
	}
	return named("a full disk on ", run.Host)
}

func dnsOrItsSite(run *crawl.Run) string {
	mostlyDNS := 2*run.NetworkErrors[crawl.ErrorDNS] > crawl.Total(run.NetworkErrors)
	if mostlyDNS || run.Error != nil && run.Error.Kind == crawl.ErrorDNS {
		return "DNS failures"
	}
	return itsSite(run)
}

// named is empty for what has no name.
func named(what, name string) string {
	if name == "" {
		return ""
	}
	return what + name
}
