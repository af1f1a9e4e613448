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

	var stats any
	path, err := readWrittenJSON(o.statsFile, &stats)
	if err != nil {
		m.Err = err
		return m
	}
	reading := crawl.Reading{Origin: "stats file " + path}
	var missing []string
	for _, figure := range crawl.CountNames {
		key := cmp.Or(keys[figure], figure)
		value := lookUpPath(stats, key)
		if list, isList := value.([]any); isList {
			value = len(list)
		}
		count, err := text.ParseCount(fmt.Sprint(value))
		if err == nil {
			*reading.Count(figure) = &count
		} else if keys[figure] != "" {
			missing = append(missing, strconv.Quote(key))
		}
	}
	m.Reading = reading
	if len(missing) > 0 {
		m.Err = fmt.Errorf("%s has no count under %s", path, strings.Join(missing, " or "))
	} else if !slices.ContainsFunc(crawl.CountNames, func(figure string) bool { return *reading.Count(figure) != nil }) {
		m.Err = fmt.Errorf("%s has none of the keys %s; name its own in stats_keys", path, strings.Join(crawl.CountNames, ", "))
	}
	return m
}

func (o *observer) readCrawleeStats() (m measure.Place) {
	const origin = "Crawlee statistics"
	var crawlee struct {
		Finished  string            `json:"crawlerFinishedAt"`
		Succeeded uint32            `json:"requestsFinished"`
		Failed    uint32            `json:"requestsFailed"`
		Histogram []uint32          `json:"requestRetryHistogram"`
		Statuses  map[string]uint32 `json:"requestsWithStatusCode"`
	}
	_, err := readWrittenJSON(o.crawleeStats, &crawlee)
	if err != nil || crawlee.Finished == "" {
		return m
	}
	var attempts int64
	for retries, requests := range crawlee.Histogram {
		attempts += int64(retries+1) * int64(requests)
	}
	m.Fallback = crawl.Reading{Origin: origin, Figures: crawl.Figures{
		Errors: new(int64(crawlee.Failed)), HTTP429: new(int64(crawlee.Statuses["429"])), Requests: &attempts,
	}}

	// The file outranks the log for statuses, since a 404 reaches the handler with no warning.
	m.Reading.Origin = origin
	for status, count := range crawlee.Statuses {
		_ = m.Reading.SetStatus(status, int64(count)) // a key that is no status is left out
	}
	if !m.Reading.ListsSuccesses() { // only the browser crawlers list them
		rest := attempts - crawl.Total(m.Reading.Statuses) - crawl.Total(o.Logged().NetworkErrors)
		_ = m.Reading.SetStatus(crawl.StatusSuccess, max(0, min(rest, int64(crawlee.Succeeded)))) // it is a valid key
	}
	return m
}

func readWrittenJSON(snapshot *feed.Snapshot, into any) (path string, err error) {
	parts, err := snapshot.Written()
	if err != nil || len(parts) == 0 {
		return "", cmp.Or(err, errors.New("this run did not write it"))
	}
	path = parts[len(parts)-1].Path
	text, err := textfile.Read(path, feed.MaxItemBytes)
	if err != nil {
		return path, err
	}
	err = json.Unmarshal([]byte(text), into)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		err = fmt.Errorf("%s: line %d: %w", path, 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	return path, err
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
