package logs

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// scrapyDump is one spider's stats, or the sum of several.
type scrapyDump struct {
	items, droppedItems, requests, rateLimited int64
	// gaveUp and ignoredRetryable are two views of the requests that used up their retries.
	gaveUp, ignoredRetryable, failures int64
	// Failures that only a record tells of, as no counter in the dump includes them.
	otherErrors, downloadErrors int64
	storedFeeds, failedFeeds    int64
	failed, followedLinks       bool
	// statuses leaves out robots.txt, which many sites lack.
	statuses      map[string]int64
	networkErrors map[crawl.ErrorKind]int64

	// These are of one spider, and are not summed.
	spider, reason        string
	startTime, finishTime string // as Python prints them
	feedsBefore           int    // how many feeds had been announced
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
	status, ignored := strings.CutPrefix(key, "httperror/response_ignored_status_count/")
	d.readTraffic(key, count)
	switch {
	case key == "item_scraped_count":
		d.items = count
	case key == "item_dropped_count":
		d.droppedItems = count
	case key == "downloader/request_count":
		d.requests = count
	case key == "downloader/response_status_count/429":
		d.rateLimited = count
	case key == "request_depth_max":
		d.followedLinks = count > 0
	case key == "retry/max_reached":
		d.gaveUp = count
	case key == "finish_reason":
		d.reason = strings.Trim(value, `'"`)
		d.failed = d.failed || slices.Contains(badFinishReasons, d.reason)
	case key == "start_time":
		d.startTime = text.Clip(value, quoteBytes)
	case key == "finish_time":
		d.finishTime = text.Clip(value, quoteBytes)
	case strings.HasPrefix(key, "feedexport/success_count/"):
		d.storedFeeds += count
	case strings.HasPrefix(key, "feedexport/failed_count/"):
		d.failedFeeds += count
		d.failed = d.failed || count > 0
	case ignored && slices.Contains(retriedStatuses, status):
		d.ignoredRetryable += count
	case ignored, strings.HasPrefix(key, "spider_exceptions/") && key != "spider_exceptions/count":
		d.failures += count
	}
	return true
}

func (d *scrapyDump) readTraffic(key string, count int64) {
	group, name := path.Split(key)
	switch {
	case group == "downloader/response_status_count/" && crawl.IsStatus(name):
		d.statuses = added(d.statuses, map[string]int64{name: count})
	case group == "robotstxt/response_status_count/" && crawl.IsStatus(name):
		d.statuses = added(d.statuses, map[string]int64{name: -count})
	case group == "downloader/exception_type_count/":
		kind := errorIn(name).Kind
		if isNetwork(kind) {
			d.networkErrors = added(d.networkErrors, map[crawl.ErrorKind]int64{kind: count})
		}
	}
}

// added returns the sum of two sets of counts, without those that come to nothing. It changes neither.
func added[K comparable](counts, more map[K]int64) map[K]int64 {
	sum := make(map[K]int64, len(counts))
	maps.Copy(sum, counts)
	for key, count := range more {
		sum[key] += count
	}
	maps.DeleteFunc(sum, func(_ K, count int64) bool { return count <= 0 })
	if len(sum) == 0 {
		return nil
	}
	return sum
}

func (d *scrapyDump) add(other scrapyDump) {
	d.items += other.items
	d.droppedItems += other.droppedItems
	d.requests += other.requests
	d.rateLimited += other.rateLimited
	d.gaveUp += other.gaveUp
	d.ignoredRetryable += other.ignoredRetryable
	d.failures += other.failures
	d.otherErrors += other.otherErrors
	d.downloadErrors += other.downloadErrors
	d.failedFeeds += other.failedFeeds
	d.failed, d.followedLinks = d.failed || other.failed, d.followedLinks || other.followedLinks
	d.statuses = added(d.statuses, other.statuses)
	d.networkErrors = added(d.networkErrors, other.networkErrors)
}

func (d *scrapyDump) errors() int64 {
	// A request that used up its retries is also ignored or logged; with retries off it is only that.
	return max(d.gaveUp, d.ignoredRetryable+d.downloadErrors) + d.failures + d.otherErrors
}

func (d *scrapyDump) figures() crawl.Figures {
	return crawl.Figures{
		Items:    new(d.items),
		Errors:   new(d.errors()),
		HTTP429:  new(d.rateLimited),
		Requests: new(d.requests),
		Dropped:  new(d.droppedItems),

		Statuses:      maps.Clone(d.statuses),
		NetworkErrors: maps.Clone(d.networkErrors),
	}
}
