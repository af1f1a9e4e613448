package logs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func announced(items int, uri string) string {
	return fmt.Sprintf("[scrapy.extensions.feedexport] INFO: Stored jl feed (%d items) in: %s\n", items, uri)
}

func dumped(header string, files, items int, entries ...string) string {
	entries = append(entries, fmt.Sprintf("'feedexport/success_count/FileFeedStorage': %d", files))
	entries = append(entries, fmt.Sprintf("'item_scraped_count': %d", items))
	return header + " INFO: Dumping Scrapy stats:\n{" + strings.Join(entries, ",\n ") + "}\n"
}

// describeSpiders gives each one's items, errors and requests.
func describeSpiders(summary Summary) string {
	var parts []string
	for _, label := range slices.Sorted(maps.Keys(summary.Spiders)) {
		site := summary.Spiders[label]
		counts := strings.Fields(figures(crawl.Run{Figures: site.Figures}))
		part := strings.Join([]string{label, counts[0], counts[1], counts[3]}, " ")
		if site.Failed {
			part += " failed"
		}
		parts = append(parts, part)
	}
	for _, note := range summary.Notes {
		if _, counts, found := strings.Cut(note, "does not say which scraped "); found {
			parts = append(parts, "untold: "+counts)
		}
	}
	return strings.Join(parts, "; ")
}

func TestSpidersAreToldApart(t *testing.T) {
	const (
		stats     = "[scrapy.statscollectors]"
		cancelled = "'finish_reason': 'cancelled'"
		requests  = "'downloader/request_count': 9"
		lostItem  = " ERROR: Error processing {'a': 1}\n"
	)
	inJSON := func(spider string, items int) string {
		return fmt.Sprintf(`{"message": "Dumping Scrapy stats:\n{'item_scraped_count': %d}", "spider": %q}`+"\n", items, spider)
	}
	for name, c := range map[string]struct{ log, want string }{
		"one spider": {log: announced(3, "a.jl") + dumped(stats, 1, 3)},
		"real": {
			log:  sample("two_spiders.log"),
			want: "two_spiders.shop_a 60 0 63; two_spiders.shop_b 55 5 73",
		},
		"closing together, in another order": {
			log:  announced(5, "a.jl") + announced(0, "b.jl") + dumped(stats, 1, 0) + dumped(stats, 1, 5, cancelled),
			want: "a 5 0 0 failed; b 0 0 0",
		},
		"closing together with equal counts": {
			log:  announced(0, "a.jl") + announced(0, "b.jl") + dumped(stats, 1, 0, cancelled, requests) + dumped(stats, 1, 0),
			want: "a 0 0 ?; b 0 0 ?",
		},
		"closing in turn with equal counts": {
			log:  announced(3, "a.jl") + dumped(stats, 1, 3, requests) + announced(3, "b.jl") + dumped(stats, 1, 3),
			want: "a 3 0 9; b 3 0 0",
		},
		"an empty feed that is not announced": {
			log:  announced(5, "a.jl") + dumped(stats, 0, 0) + dumped(stats, 1, 5),
			want: "a 5 0 0; untold: 0 items",
		},
		"batches and copies": {
			log: announced(2, "a-1.jl") + announced(3, "b.jl") + announced(3, "s3://k/b.jl") + announced(1, "a-2.jl") +
				dumped(stats, 2, 3) + dumped(stats, 2, 3),
			want: "a 3 0 0; b 3 0 0",
		},
		"one feed for both": {
			log:  announced(3, "all.jl") + dumped(stats, 1, 3) + announced(1, "all.jl") + dumped(stats, 1, 1),
			want: "untold: 3 items, 1 item",
		},
		"feeds by kind of item": {
			log:  announced(3, "books.jl") + announced(0, "reviews.jl") + dumped(stats, 1, 0) + dumped(stats, 2, 3),
			want: "untold: 0 items, 3 items",
		},
		"an error of either": {
			log: "[scrapy.core.scraper]" + lostItem +
				announced(3, "a.jl") + dumped(stats, 1, 3) + announced(1, "b.jl") + dumped(stats, 1, 1),
			want: "a 3 ? 0; b 1 ? 0",
		},
		"named by the format": {
			log: "[scrapy.core.scraper] <Shop 'b' at 0x7f3a>" + lostItem +
				dumped(stats+" <Shop 'a' at 0x7f11>", 0, 3) + dumped(stats+" <Shop 'b' at 0x7f3a>", 0, 0),
			want: "a 3 0 0; b 0 1 0",
		},
		"named in brackets, one twice": {
			log:  dumped("[a]", 0, 3) + dumped(stats+" [b]", 0, 1) + dumped("spider=a", 0, 4),
			want: "a 7 0 0; b 1 0 0",
		},
		"processes are not spiders": {
			log:  dumped("[Process-1] "+stats, 0, 3) + dumped("[Process-2] "+stats, 0, 1),
			want: "untold: 3 items, 1 item",
		},
		"named in JSON": {
			log:  inJSON("<Shop 'a' at 0x7f11>", 3) + inJSON("b", 0),
			want: "a 3 0 0; b 0 0 0",
		},
		"only an address in JSON": {
			log:  inJSON("<shop.A object at 0x7f11>", 3) + inJSON("<shop.B object at 0x7f3a>", 0),
			want: "untold: 3 items, 0 items",
		},
	} {
		testkit.Equal(t, []string{name, describeSpiders(summaryOf(c.log))}, []string{name, c.want})
	}
}

func TestALabelIsTheSameInEveryRun(t *testing.T) {
	for uri, want := range map[string]string{
		"out/shop_b.jl":                                         "shop_b",
		"file:///srv/shop24.json.gz":                            "shop24",
		"out/shop_b/2026-12-26T05-10-01+00-00-1.jl":             "shop_b",
		"20261226T051001Z_shop_b-batch3.csv":                    "shop_b",
		"shop_b-26-Dec-2026.csv":                                "shop_b",
		"shop_b/items.jl":                                       "shop_b",
		"items/news/shop_b/e3b0c44298fc11f1a1b20242ac110002.jl": "shop_b",
		"shop_b-1b4e28ba-abcd-11d2-beef-0016d3cca427.jl":        "shop_b",
		"ftp://user:secret@host/2026/12.jl":                     "",
		"/tmp/tmpk3j9x0qa/out.jl":                               "",
		"stdout:":                                               "",
	} {
		label, _ := spiderInFeed(AnnouncedFeed{URI: uri})
		testkit.Equal(t, []string{uri, label}, []string{uri, want})
	}
}
