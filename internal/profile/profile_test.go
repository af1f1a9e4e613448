package profile

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

type item map[string]string

// profileOf deals the items out to some workers.
func profileOf(profiling crawl.Profiling, workers int, items []item) *crawl.Profile {
	options := Options{Profiling: profiling}
	totals, newProfiler := NewTotals(options), Team(options)
	for worker := range workers {
		p := newProfiler()
		for i := worker; i < len(items); i += workers {
			p.Begin()
			for name, value := range items[i] {
				p.Add(testkit.Must(p.Child(p.Root(), []byte(name))), Text, []byte(value))
			}
			p.Commit(nil)
		}
		totals.Add(p)
	}
	return testkit.Must(totals.Reading()).Profile
}

func products(count, distinct int) (items []item) {
	for i := range count {
		n := i % distinct
		items = append(items, item{
			"url": fmt.Sprint("/p/", n), "price": fmt.Sprint(1+n%199, ".5"), "category": fmt.Sprint("c", n%10),
			"title": []string{"Access denied", fmt.Sprint("<b>", n, "</b>"), fmt.Sprint("cafÃ© ", n), fmt.Sprint("café ", n)}[n%4],
			"at":    fmt.Sprint(1_798_000_000 + i),
		})
	}
	return items
}

func fieldOf(values ...string) *crawl.FieldProfile {
	var items []item
	for _, value := range values {
		items = append(items, item{"a": value})
	}
	return profileOf(crawl.Profiling{}, 1, items).Field("a")
}

func TestAProfileDependsOnNeitherOrderNorWorkers(t *testing.T) {
	set := crawl.Profiling{
		Key: []string{"url", "category"}, SegmentBy: []string{"category"}, ExactRepeats: true,
		Expect: map[string]crawl.Expectation{"price": {Max: new(100.0)}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	wide := products(1500, 1500)
	for _, row := range wide {
		for n := range random.IntN(30) { // so that the sample is bounded by its bytes
			row[fmt.Sprint("text", n)] = strings.Repeat(row["url"], 100)
		}
	}
	for _, items := range [][]item{products(340, 80), products(9000, 7000), wide} {
		for _, profiling := range []crawl.Profiling{{}, set} {
			want := profileOf(profiling, 1, items)
			testkit.Equal(t, want.Sampled > 0, len(items) > 340)
			for _, workers := range []int{1, 7} {
				random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
				testkit.Equal(t, profileOf(profiling, workers, items), want)
			}
		}
	}
}

func TestEstimatesAreClose(t *testing.T) {
	count := exactItems + 20_000
	p := profileOf(crawl.Profiling{}, 2, products(count, count/2))
	title := p.Field("title")
	for name, c := range map[string]struct{ got, want int64 }{
		"items": {p.Repeats.Distinct, 60_000}, "urls": {p.Field("url").Distinct, 60_000}, "prices": {p.Field("price").Distinct, 199},
		"markup": {title.Markup, 30_000}, "garbled": {title.Garbled, 30_000}, "commonest": {title.Common["Access denied"], 30_000},
		"median": {int64(p.Field("price").Range.Median), 100},
	} {
		if math.Abs(float64(c.got)/float64(c.want)-1) > 0.1 {
			t.Errorf("%s: %d, not about %d", name, c.got, c.want)
		}
	}
	testkit.Equal(t, []any{p.Repeats.Estimated, p.Field("at").Distinct}, []any{true, count})
	testkit.Equal(t, len(testkit.Must(json.Marshal(p))) < 8000, true)
}

func TestSettingsAreCountedExactlyInALargeFeed(t *testing.T) {
	count := exactItems + 20_000
	items := products(count, count-1)
	items[77_777]["price"], items[5]["category"] = "-1", "rare"
	p := profileOf(crawl.Profiling{
		Key: []string{"url"}, ExactRepeats: true, SegmentBy: []string{"category", "url"},
		Expect: map[string]crawl.Expectation{"price": {Min: new(0.0)}},
	}, 3, items)
	price := p.Field("price")
	testkit.Equal(t, []any{p.Repeats.Estimated, p.Repeats.Of - p.Repeats.Distinct}, []any{false, 1})
	testkit.Equal(t, []any{price.Broken, price.Examples[crawl.TraitBroken]}, []any{1, crawl.Example{Item: "/p/77777", Value: "-1"}})
	testkit.Equal(t, []any{p.Field("category").Common["rare"], p.Field("category").Common["c5"], p.Field("url").AllCounted}, []any{1, 11_999, false})
}

func TestTheHashIsThatOfStoredProfiles(t *testing.T) {
	testkit.Equal(t, fmt.Sprintf("%x", hashOf(nil)), "2d06800538d394c2") // XXH3's own value
	testkit.Equal(t, fieldOf("EUR").Digest, fmt.Sprintf("%016x", hashOf([]byte("EUR")))[6:])
}

func TestShapes(t *testing.T) {
	for name, c := range map[string]struct {
		holds   func(string) bool
		yes, no string
	}{
		"time": {
			func(value string) bool { return isTime([]byte(value)) },
			"2026-12-26T10:25:27.123456+01:00|26.12.2026 10:25|10:25:27|Sat, 26 Dec 2026 10:25:27 GMT|1798280727|1798280727.5|20261226T102527Z|2026年12月26日 10:25:27",
			"2026-12-26|John 3:16|08:50|Flight 1234 at 19:30|https://a.example:8080/p/1|4006381333931|1798280727 x|12345678",
		},
		"markup":  {hasMarkup, `<b>x</b>|a<br/>b|<span class="a very long and cut|Tom &amp; Jerry|&#8217;`, "a < b > c|<3|AT&T|x <5 km|?a=1&b=2|<a@b.example>"},
		"garbled": {isGarbled, "cafÃ©|itâ€™s|ÐœÐ¾Ñ|a\uFFFDb|æ—¥æœ¬", "café|São João|Москва|日本|«été»|MÜNCHEN"},
		"number": {
			func(value string) bool { _, is := numberOf(value); return is },
			"0|-1.5|1e3| 12 |1,234.50|+3", "19,99|NaN|1e999|0x10|1_000|-|2026-12-26|12 €|1.2.3",
		},
	} {
		for want, values := range map[bool]string{true: c.yes, false: c.no} {
			for value := range strings.SplitSeq(values, "|") {
				testkit.Equal(t, []any{name, value, c.holds(value)}, []any{name, value, want})
			}
		}
	}
	for value, want := range map[string]float64{"£51.77": 51.77, "1.299,00 €": 1299, "1 299,5": 1299.5, "$1,299": 1299, "12 %": 12, "0,125": 0.125} {
		got, _ := amountOf(value)
		testkit.Equal(t, []any{value, got}, []any{value, want})
	}
}

func TestACutAndAnOldEncodingAreNotGarbled(t *testing.T) {
	long := strings.Repeat("日本", 300)
	f := fieldOf(long, "a"+long, "aa"+long, "caf\xe9")
	testkit.Equal(t, []any{f.Garbled, f.Distinct}, []any{0, 4})
}

func TestExpectations(t *testing.T) {
	for _, c := range []struct {
		expectation crawl.Expectation
		good, bad   string
	}{
		{crawl.Expectation{Type: "integer"}, "1|2.0|-3", "1.5|x"},
		{crawl.Expectation{Type: "boolean"}, "true|False|0", "yes|2"},
		{crawl.Expectation{Min: new(0.01), Max: new(5000.0)}, "0.01|5000|19,99 €", "0|5000.01|free"},
		{crawl.Expectation{Pattern: `^[A-Z]{2}\d{2}é?$`}, "AB12|AB12\xe9", "AB123| AB12"},
		{crawl.Expectation{OneOf: []string{"EUR", "2"}}, "EUR|2", "eur|EUR |2.5"},
	} {
		for broken, values := range []string{c.good, c.bad} {
			for value := range strings.SplitSeq(values, "|") {
				p := profileOf(crawl.Profiling{Expect: map[string]crawl.Expectation{"a": c.expectation}}, 1, []item{{"a": value}, {"a": " "}, {}})
				testkit.Equal(t, []any{value, p.Field("a").Values, p.Field("a").Broken}, []any{value, 1, broken})
			}
		}
	}
}

func TestIndentationDoesNotCrowdOutAStoredValue(t *testing.T) {
	indent := "\n" + strings.Repeat(" ", 2*crawl.MaxValueBytes)
	rows := []item{{"url": "/p/1", "price": indent + "£51.77" + indent}}
	p := profileOf(crawl.Profiling{}, 1, append(rows, rows...))
	testkit.Contains(t, string(testkit.Must(json.Marshal(p))), `"£51.77"`, `"£51.77 #`, "!  ")
}

func TestStoredValuesAreClippedAndScrubbed(t *testing.T) {
	secret := "https://a.example/" + strings.Repeat("x", 20) + "?token=" + strings.Repeat("s3cr3t", 20)
	rows := []item{{"url": secret, "note": "two\nlines\x1b[2J" + strings.Repeat("y", 500), "api_key": "hunter22", "pin": "4711"}}
	p := profileOf(crawl.Profiling{Private: []string{"PIN"}, Expect: map[string]crawl.Expectation{"pin": {Max: new(1.0)}}}, 1, append(rows, rows...))
	testkit.Contains(t, string(testkit.Must(json.Marshal(p))), "token=[redacted]", "two lines [2Jyyy", `"broken":2`,
		"!s3cr3t", "!hunter22", "!4711", "!"+strings.Repeat("y", crawl.MaxValueBytes))
}
