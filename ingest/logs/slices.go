package logs

import (
	"cmp"
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
)

// Meter turns totals that cover a worker's whole life into what each slice has added to them.
type Meter struct {
	before crawl.Figures
	// at is the number of the slice in which they were last told.
	at int
}

// Read takes the totals that were told in a slice. What they have added is unknown if the slice before told none.
func (m *Meter) Read(totals crawl.Figures, slice int) (added crawl.Figures) {
	compared := false
	for _, name := range crawl.CountNames {
		now, before := *totals.Count(name), *m.before.Count(name)
		if now == nil {
			continue
		}
		if !compared && before != nil && *now < *before { // it has begun to count again
			m.before, before = crawl.Figures{}, nil
		}
		compared = true
		*added.Count(name), *m.before.Count(name) = new(max(0, *now-*cmp.Or(before, new(int64)))), new(*now)
	}
	added.Nulls, added.Statuses = grown(&m.before.Nulls, totals.Nulls), grown(&m.before.Statuses, totals.Statuses)
	added.NetworkErrors = grown(&m.before.NetworkErrors, totals.NetworkErrors)
	if !compared && added.Nulls == nil && added.Statuses == nil {
		return crawl.Figures{}
	}
	isLate := slice > m.at+1
	m.at = slice
	if isLate {
		return crawl.Figures{}
	}
	return added
}

func grown[K comparable](before *map[K]int64, now map[K]int64) map[K]int64 {
	if now == nil {
		return nil
	}
	added := maps.Clone(now)
	for key := range added {
		added[key] = max(0, added[key]-(*before)[key])
	}
	*before = maps.Clone(now)
	return added
}

func sum(a, b crawl.Figures) crawl.Figures {
	for _, name := range crawl.CountNames {
		if more := *b.Count(name); more != nil {
			*a.Count(name) = new(*cmp.Or(*a.Count(name), new(int64)) + *more)
		}
	}
	a.Statuses, a.NetworkErrors = added(a.Statuses, b.Statuses), added(a.NetworkErrors, b.NetworkErrors)
	return a
}

// slicing is what a reader remembers from one slice to the next. Whatever it counts itself begins at 0 in each.
type slicing struct {
	number                   int
	stats, patterns, crawlee Meter
	sites                    map[string]Meter
	text, json               scrapySlicing
	// crawleeSpans says that a crawl was open at the last cut, so that its final statistics are not one slice's.
	crawleeSpans    bool
	crawleeProgress *int64
}

// scrapySlicing follows the crawl that is open. A worker may make one after another.
type scrapySlicing struct {
	open Meter
	// progress is the record that was last read, by which a new one is known.
	progress *int64
	// ended is what the crawls that have ended in this slice added to it.
	ended crawl.Figures
}

// hasNews is always true at DEBUG, which logs every response. Above it, it takes a new progress record.
func (c *scrapySlicing) hasNews(s *scrapy) bool {
	return s.traffic.crawled > 0 || s.traffic.atProgress.Items != c.progress
}

// settle closes the account of a crawl, once all its spiders have ended.
func (c *scrapySlicing) settle(s *scrapy, slice int) {
	var totals crawl.Figures
	if c.hasNews(s) {
		totals = s.soFar()
	}
	if s.dumps > 0 {
		dumped := s.totals.figures()
		totals.Items = dumped.Items
		// The dump counts requests in another way than the records, so it cannot be set against what those have told.
		if !ShowsWork(c.open.before) {
			totals = dumped
		}
	}
	*c = scrapySlicing{open: Meter{at: slice}, ended: sum(c.ended, c.open.Read(totals, slice))}
	s.opened, s.closed, s.dumps, s.eachDump, s.loggedBySpider = 0, 0, 0, nil, nil
	s.totals, s.traffic = scrapyDump{failedFeeds: s.totals.failedFeeds}, scrapyTraffic{failures: s.traffic.blame()}
}

// blame is the failures without their counts.
func (f *failures) blame() failures { return failures{first: f.first, severalSites: f.severalSites} }

func (c *scrapySlicing) cut(s *scrapy, slice int) crawl.Figures {
	figures := c.ended
	switch {
	case c.hasNews(s):
		figures = sum(figures, c.open.Read(s.soFar(), slice))
	case s.opened == 0:
		c.open.at = slice + 1
	}
	c.ended, c.progress = crawl.Figures{}, s.traffic.atProgress.Items
	return figures
}

func (r *Reader) settleScrapy() {
	if s := &r.scrapy.text; s.dumps > 0 && s.dumps >= s.opened {
		r.slicing.text.settle(s, r.slicing.number)
	}
	if s := &r.scrapy.json; s.dumps > 0 && s.dumps >= s.opened {
		r.slicing.json.settle(s, r.slicing.number)
	}
}

// Restart says that the worker has been started again, and so counts from 0.
func (r *Reader) Restart() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	c := &r.slicing
	c.text.settle(&r.scrapy.text, c.number)
	c.json.settle(&r.scrapy.json, c.number)
	fresh := Meter{at: c.number}
	c.stats, c.patterns, c.crawlee, c.sites = fresh, fresh, fresh, nil
	r.events.stats, r.events.sites, r.patterns.counts, r.crawlee = crawl.Figures{}, nil, nil, crawlee{}
}

// Cut sums up the output since the last cut. Unless the worker has ended, a crawl that is still open is no failure.
func (r *Reader) Cut(ended bool) Summary {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	// A summary points into the counts that it is made from, so it gets a copy of them.
	past := &Reader{options: r.options, events: r.events, scrapy: r.scrapy, crawlee: r.crawlee, patterns: r.patterns, levels: r.levels}
	summary := past.summariseSlice(&r.slicing, ended)
	summary.Tail = string(stripColours(nil, r.tail))

	r.slicing.number++
	r.events, r.patterns, r.levels, r.tail = events{seen: r.events.seen}, patterns{}, levels{seen: r.levels.seen}, r.tail[:0]
	for _, s := range []*scrapy{&r.scrapy.text, &r.scrapy.json} {
		s.reasons, s.feeds, s.totals.failedFeeds, s.unhandled = nil, nil, 0, false
		s.lostOutput, s.lostBecause, s.cutShort = "", "", ""
		s.traffic.first, s.traffic.severalSites = nil, false
	}
	r.crawlee.cutShort, r.crawlee.stopped = "", ""
	if c := &r.crawlee; c.started <= c.ended {
		*c, r.slicing.crawlee = crawlee{seen: c.seen, logged: c.logged}, Meter{at: r.slicing.number}
	}
	return summary
}

// summariseSlice moves the meters that it is given.
func (r *Reader) summariseSlice(c *slicing, ended bool) (summary Summary) {
	own := r.events
	own.stats, own.sites = c.stats.Read(own.stats, c.number), c.readSites(own.sites)
	r.summariseOwn(&summary, own)

	inText, inJSON := c.text.cut(&r.scrapy.text, c.number), c.json.cut(&r.scrapy.json, c.number)
	s, figures := r.scrapy.text, inText
	if inText.Items == nil && r.scrapy.fuller() == &r.scrapy.json {
		s, figures = r.scrapy.json, inJSON
	}
	if !ended { // the signal may have been a deploy's, which only the worker's end will show
		s.reasons = slices.DeleteFunc(slices.Clone(s.reasons), func(reason string) bool { return reason == "shutdown" })
	}
	if crawl.Total(figures.NetworkErrors) > 0 || figures.Errors != nil && *figures.Errors > 0 {
		s.traffic.summarise(&summary)
	}
	s.summariseEnding(&summary)
	summary.Readings = append(summary.Readings, crawl.Reading{Origin: crawl.OriginScrapy, Figures: figures})
	s.traffic.blameProxy(&summary, r.options.Proxied)

	before := len(summary.Readings)
	r.crawlee.summarise(&summary)
	if r.crawlee.finals == 0 || r.crawlee.started > r.crawlee.ended || c.crawleeSpans {
		soFar := crawl.Reading{Origin: "Crawlee statistics"}
		if r.crawlee.traffic.soFar.Requests != c.crawleeProgress {
			soFar.Figures = c.crawlee.Read(r.crawlee.traffic.soFar, c.number)
		}
		summary.Readings = append(summary.Readings[:before], soFar)
	}
	c.crawleeSpans, c.crawleeProgress = r.crawlee.started > r.crawlee.ended, r.crawlee.traffic.soFar.Requests

	r.patterns.summarise(&summary, &r.options)
	c.readPatterns(&summary.Readings[len(summary.Readings)-1], &r.options)
	summary.Skipped = summary.Skipped && !ShowsWork(summary.Logged())
	summary.soFar = crawl.Figures{}
	if !ended {
		summary.Unended = ""
	}
	return summary
}

func (c *slicing) readSites(told map[string]*Site) map[string]*Site {
	sites := make(map[string]*Site, len(told))
	meters := make(map[string]Meter, len(c.sites)) // the old map may be shared with a copy
	maps.Copy(meters, c.sites)
	for name, site := range told {
		meter, known := meters[name]
		if !known && len(meters) >= maxSites {
			continue
		}
		sites[name] = &Site{Figures: meter.Read(site.Figures, c.number), Failed: site.Failed}
		meters[name] = meter
	}
	c.sites = meters
	return sites
}

// readPatterns leaves alone those that count lines.
func (c *slicing) readPatterns(reading *crawl.Reading, options *Options) {
	var totals crawl.Figures
	for figure, pattern := range options.Patterns {
		if pattern.NumSubexp() > 0 {
			*totals.Count(figure), *reading.Count(figure) = *reading.Count(figure), nil
		}
	}
	reading.Figures = sum(reading.Figures, c.patterns.Read(totals, c.number))
}
