package logs

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

const (
	maxSites  = 5000
	maxRanges = 1000
)

// Site is what a job reported for one of the sites that it scrapes.
type Site struct {
	crawl.Figures
	Failed bool
}

// events counts the event= lines.
type events struct {
	seen                    bool
	skips                   int
	skippedItem             bool
	items, errors, requests int64
	statuses                statusCounts
	failures
	finishReason string
	missing      map[string]int64
	stats        crawl.Figures
	sites        map[string]*Site
	coverage     []crawl.Days
	complaint    string
}

// readEvent reads one line. A logger may have put the whole event inside its message.
func (s *Stream) readEvent(line []byte, fields *pairs) {
	e := &s.events
	event, level := fields.get("event"), fields.get(levelKeys...)
	if event == nil {
		fields = s.messageFields.of(fields.get("msg", "message"))
		event = fields.get("event")
		if level == nil {
			level = fields.get("level")
		}
	}
	if event == nil {
		return
	}
	for _, failing := range []string{"error", "critical", "fatal"} {
		if len(level) == len(failing) && bytes.EqualFold(level, []byte(failing)) {
			e.errors++
			e.seen = true
		}
	}
	switch string(event) {
	case "item":
		e.items++
		s.progress.moved = true
	case "fetch":
		e.readFetch(line, fields)
		s.progress.moved = true
	case "parse":
		for field := range strings.SplitSeq(string(fields.get("missing")), ",") {
			field = strings.Trim(field, ` "[]`)
			e.missing = e.withNull(e.missing, field, e.missing[field]+1)
		}
	case "stats":
		e.readStats(fields)
	case "phase":
		phase := fields.get("phase")
		if len(phase) > 0 && s.options.OnPhase != nil {
			s.options.OnPhase(string(phase), string(fields.get("detail")))
		}
	case "skip":
		e.noteSkip(fields)
	case "coverage":
		e.readCoverage(fields)
	default:
		return
	}
	e.seen = true
}

func (e *events) readFetch(line []byte, fields *pairs) {
	status := statusOfFetch(line)
	e.requests++
	e.statuses[status]++
	failed := status >= firstErrorStatus
	if status == 0 && contains(line, "err") {
		found := errorIn(string(fields.get("error", "err")))
		e.noteError(found)
		failed = isNetwork(found.Kind)
	}
	if failed {
		e.noteAddress(string(fields.get("url")))
	}
}

// statusOfFetch finds status=200 or "status":200 without parsing the line, since a log may hold millions.
func statusOfFetch(line []byte) int {
	for end := len("stat"); end < len(line); {
		offset := bytes.IndexByte(line[end:], 'u') // the rarest of its letters
		end += offset + len("us")
		start := end - len("status")
		if offset < 0 || end >= len(line) {
			return 0
		}
		if string(line[start:end]) != "status" || start > 0 && !precedesStatus[line[start-1]] {
			continue
		}
		if line[end] == '"' {
			end++
		}
		if end == len(line) || line[end] != '=' && line[end] != ':' {
			continue
		}
		for end++; end < len(line) && precedesNumber[line[end]]; {
			end++
		}
		return statusAt(line[end:])
	}
	return 0
}

var (
	precedesStatus = tabulate(func(c byte) bool { return isOneOf(c, " \t\"") })
	precedesNumber = tabulate(func(c byte) bool { return isOneOf(c, ` "'\`) })
)

// indexOfEvent runs on nearly every line too. Unlike a mark's, its word is compared with no call.
func indexOfEvent(text []byte) int {
	for start := 0; start < len(text); start++ {
		offset := bytes.IndexByte(text[start+1:], 'v')
		start += offset
		if offset < 0 || start+len("event") > len(text) {
			break
		}
		if string(text[start:start+len("event")]) == "event" {
			return start
		}
	}
	return -1
}

// noteSkip tells a skipped run from skipped items, which come with an address or in numbers.
func (e *events) noteSkip(fields *pairs) {
	e.skips++
	e.skippedItem = e.skippedItem || fields.get("url", "link", "href", "sku", "item", "title") != nil
}

func (e *events) complain(format string, args ...any) {
	if e.complaint == "" {
		e.complaint = fmt.Sprintf(format, args...)
	}
}

func (e *events) withNull(nulls map[string]int64, field string, count int64) map[string]int64 {
	if _, known := nulls[field]; !known {
		if field == "" {
			return nulls
		}
		if crawl.CheckName("a field name", field) != nil || len(nulls) >= crawl.MaxFields {
			e.complain("a field was ignored: its name is unusable, or there are more than %d", crawl.MaxFields)
			return nulls
		}
	}
	if nulls == nil {
		nulls = map[string]int64{}
	}
	nulls[field] = count
	return nulls
}

func (e *events) readStats(fields *pairs) {
	name := string(fields.get("site"))
	if name != "" {
		e.readSiteStats(name, fields)
		return
	}
	e.finishReason = cmp.Or(text.Clip(string(fields.get("finish_reason")), quoteBytes), e.finishReason)
	e.readFigures(&e.stats, fields)
}

func (e *events) readSiteStats(name string, fields *pairs) {
	if e.sites[name] == nil {
		if crawl.CheckName("site", name) != nil || len(e.sites) >= maxSites {
			e.complain("a site was ignored: its name is unusable, or there are more than %d", maxSites)
			return
		}
		if e.sites == nil {
			e.sites = map[string]*Site{}
		}
		e.sites[name] = &Site{}
	}
	word := fields.get("status")
	if len(word) > 0 {
		status, err := crawl.ParseStatus(string(word))
		if err != nil {
			e.complain("event=stats site=%s: %v", name, err)
		}
		e.sites[name].Failed = status == crawl.Failed
	}
	e.readFigures(&e.sites[name].Figures, fields)
}

// readFigures lays a line's counts over those of earlier lines.
func (e *events) readFigures(figures *crawl.Figures, fields *pairs) {
	for _, p := range fields.each() {
		field, isNull := strings.CutPrefix(string(p.key), "null.")
		status, isStatus := strings.CutPrefix(string(p.key), crawl.StatusPrefix)
		place := figures.Count(string(p.key))
		if place == nil && !isNull && !isStatus {
			continue
		}
		count, err := parseCount(p.value)
		if err == nil && isStatus {
			err = figures.SetStatus(status, count)
		}
		switch {
		case err != nil:
			e.complain("event=stats %s: %v", text.Excerpt(string(p.key)), err)
		case isNull:
			figures.Nulls = e.withNull(figures.Nulls, field, count)
		case place != nil:
			*place = &count
		}
	}
}

// parseCount also takes thousands separators.
func parseCount(written []byte) (int64, error) {
	groups := strings.Split(strings.ReplaceAll(string(written), "_", ","), ",")
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return text.ParseCount(string(written))
		}
	}
	return text.ParseCount(strings.Join(groups, ""))
}

func (e *events) readCoverage(fields *pairs) {
	from, fromErr := text.ParseTime(string(fields.get("from")))
	to, toErr := text.ParseTime(string(fields.get("to", "from")))
	if fromErr != nil || toErr != nil || to.Before(from) {
		e.complain("event=coverage needs from and to as dates in order, such as from=2026-09-01 to=2026-09-07")
		return
	}
	e.coverage = append(e.coverage, crawl.DaysBetween(from, to))
	if len(e.coverage) > 2*maxRanges {
		merged := crawl.MergeDays(e.coverage)
		e.coverage = merged[max(0, len(merged)-maxRanges):]
	}
}

func (e *events) summarise(summary *Summary, options *Options) {
	summary.Stats = crawl.Reading{Origin: crawl.OriginStats, Figures: e.stats}
	summary.Stats.Imply429()
	summary.FinishReason = e.finishReason
	e.failures.summarise(summary)
	summary.Sites, summary.Coverage, summary.Unread = e.sites, crawl.MergeDays(e.coverage), e.complaint
	summary.Skipped = e.skips == 1 && !e.skippedItem
	if e.seen && !options.TotalsOnly {
		counted := crawl.Reading{Origin: crawl.OriginEvents, Figures: crawl.Figures{Errors: &e.errors, Nulls: e.missing}}
		if e.items > 0 {
			counted.Items = &e.items
		}
		if counted.Nulls == nil && e.items > 0 {
			counted.Nulls = map[string]int64{}
		}
		if e.requests > 0 {
			counted.Requests, counted.HTTP429 = &e.requests, &e.statuses[tooManyRequests]
			counted.Statuses, counted.NetworkErrors = e.statuses.byName(), e.counts()
		}
		summary.Readings = append(summary.Readings, counted)
	}
	total := crawl.Reading{Origin: "sum of its sites"}
	for _, name := range crawl.CountNames {
		sum, reported := int64(0), 0
		for _, site := range e.sites {
			count := *site.Count(name)
			if count != nil {
				sum, reported = sum+*count, reported+1
			}
		}
		if reported > 0 {
			*total.Count(name) = &sum
		}
	}
	summary.Readings = append(summary.Readings, total)
}
