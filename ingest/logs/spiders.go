package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// spiderTie says that these labels belong to these dumps, in an order that is not known.
type spiderTie struct {
	labels []string
	dumps  []*scrapyDump
}

// summariseSpiders gives each of several spiders its own figures, as far as the log tells them apart.
func (s *scrapy) summariseSpiders(summary *Summary) {
	if s.dumps < 2 {
		return
	}
	ties, untied := s.tie()
	if len(untied) > 0 {
		summary.Notes = append(summary.Notes, describeUntied(untied, s.dumps))
	}
	if len(ties) == 0 {
		return
	}
	// A failure that only a record tells of, with no spider's name, could be any spider's.
	errors := sumErrors(untied)
	for _, tie := range ties {
		errors += sumErrors(tie.dumps)
	}
	errorsAddUp := errors == s.totals.errors()
	summary.Spiders = map[string]*Site{}
	for _, tie := range ties {
		for _, label := range tie.labels {
			site := commonToAll(tie.dumps)
			if !errorsAddUp {
				site.Errors = nil
			}
			if summary.Failure == crawl.ReasonOutputLost {
				site.Items = nil
			}
			summary.Spiders[label] = site
		}
	}
}

func (s *scrapy) tie() (ties []spiderTie, untied []*scrapyDump) {
	if len(s.eachDump) < s.dumps {
		return nil, s.eachDump
	}
	ties = s.tieByName()
	if ties != nil {
		return ties, nil
	}
	ties = s.tieByFeed()
	for _, dump := range s.eachDump {
		if ties == nil || dump.storedFeeds == 0 {
			untied = append(untied, dump)
		}
	}
	return ties, untied
}

// tieByName adds up the dumps and the error records that bear the same name.
func (s *scrapy) tieByName() (ties []spiderTie) {
	sums := map[string]*scrapyDump{}
	for _, dump := range s.eachDump {
		if dump.spider == "" {
			return nil
		}
		sum := sums[dump.spider]
		if sum == nil {
			sum = &scrapyDump{}
			sum.add(s.loggedBySpider[dump.spider])
			sums[dump.spider] = sum
			ties = append(ties, spiderTie{labels: []string{dump.spider}, dumps: []*scrapyDump{sum}})
		}
		sum.add(*dump)
	}
	if len(ties) < 2 {
		return nil
	}
	return ties
}

// stored is what both a spider's feeds and its dump say of its output.
type stored struct{ files, items int64 }

// labelledFeeds are the announced feeds that have one label.
type labelledFeeds struct {
	label string
	stored
	bySeries map[string]int64
	// last is the place of the last of them among all feeds.
	last int
}

// tieByFeed matches each dump with earlier feeds of as many files and items. Their order alone proves
// nothing: spiders that close together announce their feeds in one order and dump in another.
// If any feed or dump is left over, the labels are not the spiders', and nothing is tied.
func (s *scrapy) tieByFeed() (ties []spiderTie) {
	waiting := labelFeeds(s.feeds)
	open := map[stored]spiderTie{}
	for _, dump := range s.eachDump {
		for len(waiting) > 0 && waiting[0].last < dump.feedsBefore {
			feeds := waiting[0]
			waiting = waiting[1:]
			tie := open[feeds.stored]
			tie.labels = append(tie.labels, feeds.label)
			open[feeds.stored] = tie
		}
		if dump.storedFeeds == 0 {
			continue
		}
		output := stored{files: dump.storedFeeds, items: dump.items}
		tie, found := open[output]
		if !found {
			return nil
		}
		tie.dumps = append(tie.dumps, dump)
		open[output] = tie
		if len(tie.dumps) == len(tie.labels) {
			ties = append(ties, tie)
			delete(open, output)
		}
	}
	if len(waiting) > 0 || len(open) > 0 {
		return nil
	}
	return ties
}

// labelFeeds returns them in the order in which they were completed, or nil if a feed has no label.
func labelFeeds(feeds []AnnouncedFeed) (all []*labelledFeeds) {
	byLabel := map[string]*labelledFeeds{}
	for place, feed := range feeds {
		label, series := spiderInFeed(feed)
		if label == "" {
			return nil
		}
		group := byLabel[label]
		if group == nil {
			group = &labelledFeeds{label: label, bySeries: map[string]int64{}}
			byLabel[label] = group
			all = append(all, group)
		}
		group.files++
		group.bySeries[series] += feed.Items
		group.items = max(group.items, group.bySeries[series])
		group.last = place
	}
	slices.SortFunc(all, func(a, b *labelledFeeds) int { return a.last - b.last })
	return all
}

// commonToAll keeps the figures that hold whichever of the dumps is the spider's.
func commonToAll(dumps []*scrapyDump) *Site {
	site := &Site{Figures: dumps[0].figures(), Failed: dumps[0].failed}
	for _, dump := range dumps[1:] {
		other := dump.figures()
		for _, name := range crawl.CountNames {
			count := site.Count(name)
			if *count != nil && **count != **other.Count(name) {
				*count = nil
			}
		}
		if !maps.Equal(site.Statuses, other.Statuses) || !maps.Equal(site.NetworkErrors, other.NetworkErrors) {
			site.Statuses, site.NetworkErrors = nil, nil
		}
		site.Failed = site.Failed && dump.failed
	}
	return site
}

func sumErrors(dumps []*scrapyDump) (errors int64) {
	for _, dump := range dumps {
		errors += dump.errors()
	}
	return errors
}

func describeUntied(untied []*scrapyDump, spiders int) string {
	const maxListed = 20
	var counts []string
	for _, dump := range untied[:min(len(untied), maxListed)] {
		counts = append(counts, text.Plural(dump.items, "item"))
	}
	if len(untied) > maxListed {
		counts = append(counts, "and so on")
	}
	listed := strings.Join(counts, ", ")
	return fmt.Sprintf("%d Scrapy spiders ran, and the log does not say which scraped %s", spiders, listed)
}
