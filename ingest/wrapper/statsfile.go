package wrapper

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

// readStatsFiles reads the source's JSON stats file, and Crawlee's, which survives a quiet log level.
func (o *observer) readStatsFiles(keys map[string]string) measure.Place {
	m := o.readCrawleeStats()
	if o.statsFile == nil {
		return m
	}
	return readStatsFile(o.statsFile, keys, m)
}

var errNotWritten = errors.New("this run did not write it")

// readStatsFile lays a file that has been written since a snapshot over what is known.
func readStatsFile(since *feed.Snapshot, keys map[string]string, m measure.Place) measure.Place {
	parts, err := since.Written()
	if err != nil || len(parts) == 0 {
		m.Err = cmp.Or(err, errNotWritten)
		return m
	}
	var stats any
	path := parts[len(parts)-1].Path
	if m.Err = readJSON(path, &stats); m.Err != nil {
		return m
	}
	m.Reading = crawl.Reading{Origin: "stats file " + path}
	var missing []string
	for _, figure := range crawl.CountNames {
		key := cmp.Or(keys[figure], figure)
		value := lookUpPath(stats, key)
		if list, isList := value.([]any); isList {
			value = len(list)
		}
		count, err := text.ParseCount(fmt.Sprint(value))
		if err == nil {
			*m.Reading.Count(figure) = &count
		} else if keys[figure] != "" {
			missing = append(missing, strconv.Quote(key))
		}
	}
	if len(missing) > 0 {
		m.Err = fmt.Errorf("%s has no count under %s", path, strings.Join(missing, " or "))
	} else if !slices.ContainsFunc(crawl.CountNames, func(figure string) bool { return *m.Reading.Count(figure) != nil }) {
		m.Err = fmt.Errorf("%s has none of the keys %s; name its own in stats_keys", path, strings.Join(crawl.CountNames, ", "))
	}
	return m
}

// readCrawleeStats adds up the run's crawlers. It knows nothing unless all of them finished.
func (o *observer) readCrawleeStats() (m measure.Place) {
	const origin = "Crawlee statistics"
	var failed, unlisted, attempts int64
	parts, _ := o.crawleeStats.Written() // most scrapers are not Crawlee
	parts = slices.DeleteFunc(parts, func(part feed.Part) bool { return strings.HasSuffix(part.Path, ".__metadata__.json") })
	hasStatuses := true
	for _, part := range parts {
		var crawler struct {
			Started   any               `json:"crawlerLastStartTimestamp"`
			Finished  string            `json:"crawlerFinishedAt"`
			Succeeded uint32            `json:"requestsFinished"`
			Failed    uint32            `json:"requestsFailed"`
			Histogram []uint32          `json:"requestRetryHistogram"`
			Statuses  map[string]uint32 `json:"requestsWithStatusCode"`
		}
		if readJSON(part.Path, &crawler) != nil || crawler.Finished == "" {
			return measure.Place{}
		}
		failed += int64(crawler.Failed)
		for retries, requests := range crawler.Histogram {
			attempts += int64(retries+1) * int64(requests)
		}
		for status, count := range crawler.Statuses {
			_ = m.Reading.SetStatus(status, m.Reading.Statuses[status]+int64(count)) // a key that is no status is left out
		}
		if crawler.Statuses["200"] == 0 { // JavaScript lists the successes only with a browser
			unlisted += int64(crawler.Succeeded)
		}
		// Python, which writes that time as a text, lists every status or, with a browser, none.
		_, isPython := crawler.Started.(string)
		hasStatuses = hasStatuses && (!isPython || len(crawler.Statuses) > 0)
		m.Fallback = crawl.Reading{Origin: origin, Figures: crawl.Figures{Errors: &failed, Requests: &attempts}}
	}
	if len(parts) == 0 || !hasStatuses {
		return measure.Place{Fallback: m.Fallback}
	}
	// The file outranks the log for statuses, since a 404 reaches the handler with no warning.
	m.Reading.Origin, m.Fallback.HTTP429 = origin, new(m.Reading.Statuses["429"])
	if unlisted > 0 || !m.Reading.ListsSuccesses() {
		rest := attempts - crawl.Total(m.Reading.Statuses) - crawl.Total(o.Logged().NetworkErrors)
		_ = m.Reading.SetStatus(crawl.StatusSuccess, max(0, min(rest, unlisted))) // it is a valid key
	}
	return m
}

func readJSON(path string, into any) error {
	text, err := textfile.Read(path, feed.MaxItemBytes)
	if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(text), into)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		err = fmt.Errorf("%s: line %d: %w", path, 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	return err
}

// lookUpPath follows a dotted path, where a key may itself hold dots.
func lookUpPath(value any, path string) any {
	object, _ := value.(map[string]any)
	if found, ok := object[path]; ok {
		return found
	}
	head, rest, nested := strings.Cut(path, ".")
	if nested {
		return lookUpPath(object[head], rest)
	}
	return nil
}
