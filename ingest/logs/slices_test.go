package logs

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// itemsBySlice takes the output of each slice, the last of which ends the worker. -1 stands for unknown.
func itemsBySlice(t *testing.T, options Options, outputs ...string) (items []int64) {
	t.Helper()
	options.Sliced = true
	reader := NewReader(options)
	stream := reader.Stream()
	for i, output := range outputs {
		testkit.Must(stream.Write([]byte(output)))
		soFar := reader.Totals()
		summary := reader.Cut(i == len(outputs)-1)
		testkit.Equal(t, []any{summary.Failure, summary.Unended, summary.Tail, soFar.Items}, []any{"", "", output, summary.Logged().Items})
		items = append(items, -1)
		if count := summary.Logged().Items; count != nil {
			items[i] = *count
		}
	}
	return items
}

func TestASliceHasOnlyWhatItAddedToATotal(t *testing.T) {
	stats := func(n int) string { return fmt.Sprintf("event=stats items=%d\n", n) }
	testkit.Equal(t, itemsBySlice(t, Options{}, stats(5), stats(8)+stats(12), stats(12), "", stats(40), stats(41), stats(3)),
		[]int64{5, 7, 0, -1, -1, 1, 3})
	testkit.Equal(t, itemsBySlice(t, Options{}, "event=item\nevent=item\n", "", "event=item\n"), []int64{2, -1, 1})
	total := Options{Patterns: map[string]*regexp.Regexp{"items": regexp.MustCompile(`saved (\d+)`)}}
	testkit.Equal(t, itemsBySlice(t, total, "saved 4\n", "saved 10\n", ""), []int64{4, 6, -1})
}

func TestScrapysTotalsAreNotOneSlices(t *testing.T) {
	const at = "2026-01-05 06:00:00 "
	opened := at + "[scrapy.core.engine] INFO: Spider opened\n"
	progress := func(n int) string {
		return fmt.Sprintf(at+"[scrapy.extensions.logstats] INFO: Crawled %d pages (at 1 pages/min), scraped %[1]d items (at 1 items/min)\n", n)
	}
	scraped := func(n int) string {
		return strings.Repeat(at+"[scrapy.core.engine] DEBUG: Crawled (200) <GET http://a/>\n"+at+"[scrapy.core.scraper] DEBUG: Scraped from <200 http://a/>\n", n)
	}
	dump := func(n int) string {
		return fmt.Sprintf(at+"[scrapy.statscollectors] INFO: Dumping Scrapy stats:\n{'item_scraped_count': %d}\n"+
			at+"[scrapy.core.engine] INFO: Spider closed (finished)\n", n)
	}
	testkit.Equal(t, itemsBySlice(t, Options{}, opened+progress(0), progress(50), progress(120), dump(125)), []int64{0, 50, 70, 5})
	testkit.Equal(t, itemsBySlice(t, Options{}, opened+scraped(3), "", scraped(2)+dump(5)), []int64{3, 0, 2})
	testkit.Equal(t, itemsBySlice(t, Options{}, opened+progress(0), "", "", dump(900)), []int64{0, -1, -1, -1})
	crawl := opened + progress(0) + dump(10)
	testkit.Equal(t, itemsBySlice(t, Options{}, crawl+crawl+opened+progress(4), dump(10)+crawl, "", "", crawl), []int64{24, 16, -1, -1, 10})
}
