package profile

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestTheShapeOfAValue(t *testing.T) {
	for value, want := range map[string]string{
		"2026-01-05": "9-9-9", "$55": "$9", "¥380": "¥9", "280Wh": "9a", "-1,5 €": "9,9 €", "-12.5": "9", "1,200": "9", "1e-06": "9",
		"Invalid Date": "a", "2026-01-05T06:00:00Z": "9-9-9a9:9:9a", "One, two, three, four, five, six": "a, …",
		"4877982793936174111": "9", "4.877982793936174e+18": "9.9e+9", "4.00638E+12": "9.9e+9", "1.989e+30": "9",
	} {
		testkit.Equal(t, []string{value, shapeOf(value)}, []string{value, want})
	}
}

func TestTheDayOfAValue(t *testing.T) {
	for value := range strings.SplitSeq("2026-12-26|2026/12/26 10:25|26.12.2026|12/26/2026|Sat, 26 Dec 2026 10:25:27 GMT|December 26th, 2026|"+
		"Sat Dec 26 2026 10:25:27 GMT+0000|26-Dec-2026|1798280727|1798280727000|20261226T102527Z|2026年12月26日", "|") {
		day, isDay := dayOf(value)
		testkit.Equal(t, []any{value, isDay, crawl.DateAt(day).Format(time.DateOnly)}, []any{value, true, "2026-12-26"})
	}
	for value := range strings.SplitSeq("2026-13-26|Invalid Date|4006381333931|1.2.3456789|Marchers 20 in 2026|10:25:27", "|") {
		_, isDay := dayOf(value)
		testkit.Equal(t, []any{value, isDay}, []any{value, false})
	}
}

func TestEveryEntryOfAListCounts(t *testing.T) {
	p, totals := New(Options{}), NewTotals(Options{})
	f := testkit.Must(p.Child(p.Root(), []byte("tags")))
	for _, list := range [][]string{{"a", "<b>b</b>", "c"}, {"c", "cafÃ©", "c"}, {"d"}} {
		p.Begin()
		buffer := make([]byte, 0, 20)
		for _, entry := range list {
			p.AddCopy(f, Text, append(buffer, entry...))
		}
		p.Commit(nil)
	}
	totals.Add(p)
	tags := testkit.Must(totals.Reading()).Profile.Field("tags")
	testkit.Equal(t, []int64{tags.Values, tags.Entries, tags.Distinct, tags.Markup, tags.Garbled, tags.Common["c"]}, []int64{3, 7, 3, 1, 1, 2})
	testkit.Equal(t, tags.Lists.Counts, map[int]int64{crawl.StepOf(1): 1, crawl.StepOf(3): 2})
}

func TestRepeatedItemsAreCountedAndNotScaledUp(t *testing.T) {
	withTimes, without := products(120_000, 60_000), products(120_000, 60_000)
	for _, row := range without {
		delete(row, "at")
	}
	for _, items := range [][]item{withTimes, without} {
		p := profileOf(crawl.Profiling{}, 2, items)
		testkit.Equal(t, []int64{int64(len(p.Repeats.Listed())), p.Field("url").Top()}, []int64{crawl.MaxRepeatedItems, 2})
		for _, r := range p.Repeats.Listed() {
			testkit.Equal(t, []any{r.Often(), r.Item[:3]}, []any{"2 times", "/p/"})
		}
	}

	for _, row := range withTimes[:30_000] {
		row["url"], row["price"], row["category"], row["title"] = "/p/stuck", "1", "c", "t"
	}
	most := profileOf(crawl.Profiling{}, 2, withTimes).Repeats.Listed()[0]
	testkit.Equal(t, []any{most.Item, most.Estimated, most.Times > 27_000 && most.Times < 33_000}, []any{"/p/stuck", true, true})
}

func TestTheKeyIsFoundOrSet(t *testing.T) {
	keysOf := func(profiling crawl.Profiling, items []item) (keys []string) {
		for _, s := range profileOf(profiling, 1, items).Samples {
			keys = append(keys, strings.Join(s.Key, "+"))
		}
		return keys
	}
	for _, count := range []int{50, 5000} {
		var items []item
		for n := range count {
			items = append(items, item{
				"row": fmt.Sprint(n), "weight": fmt.Sprint(n, ".5"), "at": fmt.Sprint(1_798_000_000 + n), "isbn": fmt.Sprint("x", n),
				"shelf": fmt.Sprint("s", n%10), "place": fmt.Sprint("p", n/10),
			})
		}
		testkit.Equal(t, keysOf(crawl.Profiling{}, items), []string{"isbn", "row"})
		testkit.Equal(t, keysOf(crawl.Profiling{Key: []string{"shelf", "place"}}, items), []string{"shelf+place"})
		testkit.Equal(t, keysOf(crawl.Profiling{Key: []string{"isbn"}, Private: []string{"isbn"}}, items), []string{"row"})
		testkit.Equal(t, keysOf(crawl.Profiling{Ignore: []string{"isbn", "row"}}, items), []string{""})
	}
}

// The sample must not depend on whether a feed is small enough to be held whole.
func TestTheSameItemsComeUpInALargerFeed(t *testing.T) {
	items := products(6000, 6000)
	small, large := profileOf(crawl.Profiling{}, 1, items[:1500]).Samples[0], profileOf(crawl.Profiling{}, 3, items).Samples[0]
	reach, common := large.Hashes[len(large.Hashes)-1], 0
	for i, hash := range small.Hashes {
		j, found := slices.BinarySearch(large.Hashes, hash)
		testkit.Equal(t, found, hash <= reach)
		if found {
			common++
			testkit.Equal(t, small.Columns["price"].Cells[i], large.Columns["price"].Cells[j])
		}
	}
	testkit.Equal(t, []any{len(large.Hashes), common > 20}, []any{crawl.MaxSampleItems, true})
}

func TestTheProfilesOfTwoPartsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 5 {
		items := products(900, 900)
		for _, row := range items {
			row["day"] = fmt.Sprint(2000+random.IntN(20), "-03-15")
		}
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		cut := 300 + random.IntN(300)
		whole := profileOf(crawl.Profiling{}, 1, items)
		a, b := profileOf(crawl.Profiling{}, 1, items[:cut]), profileOf(crawl.Profiling{}, 1, items[cut:])

		digest := func(written string) uint64 { return testkit.Must(strconv.ParseUint(written, 16, 64)) }
		testkit.Equal(t, (digest(a.Digest)+digest(b.Digest))%(1<<40), digest(whole.Digest))
		for _, f := range whole.Fields {
			x, y := a.Field(f.Name), b.Field(f.Name)
			testkit.Equal(t, []int64{x.Values + y.Values, x.Numbers + y.Numbers, x.Markup + y.Markup}, []int64{f.Values, f.Numbers, f.Markup})
			testkit.Equal(t, (digest(x.Digest)+digest(y.Digest))%(1<<40), digest(f.Digest))
			for shape, count := range f.Shapes {
				testkit.Equal(t, x.Shapes[shape]+y.Shapes[shape], count)
			}
			for _, h := range [][3]*crawl.Histogram{{f.Sizes, x.Sizes, y.Sizes}, {f.Lengths, x.Lengths, y.Lengths}, {f.Dates, x.Dates, y.Dates}} {
				testkit.Equal(t, h[1].Total()+h[2].Total(), h[0].Total())
				for bucket, count := range countsOf(h[0]) {
					testkit.Equal(t, h[1].Widened(h[0].Shift).Counts[bucket]+h[2].Widened(h[0].Shift).Counts[bucket], count)
				}
			}
		}
		merged := slices.Sorted(slices.Values(slices.Concat(a.Samples[0].Hashes, b.Samples[0].Hashes)))
		testkit.Equal(t, merged[:crawl.MaxSampleItems], whole.Samples[0].Hashes)
	}
}

func countsOf(h *crawl.Histogram) map[int]int64 {
	if h == nil {
		return nil
	}
	return h.Counts
}

// Whoever can read a profile can also make one of a guess.
func TestAPrivateValueCannotBeFoundByTryingThemAll(t *testing.T) {
	private := crawl.Profiling{Private: []string{"pin", "ill", "born"}}
	patients := func(firstPIN int) (items []item) {
		for n := range 120 {
			items = append(items, item{"url": fmt.Sprint("/p/", n), "pin": fmt.Sprint(1000 + 73*n), "ill": fmt.Sprint(n%7 == 0), "born": "1984-05-17"})
		}
		items[0]["pin"], items[2]["pin"] = fmt.Sprint(firstPIN), items[1]["pin"]
		return items
	}
	stored := profileOf(private, 1, patients(4711))
	testkit.Equal(t, len(stored.Samples), 1) // none by pin
	columns := stored.Samples[0].Columns
	testkit.Equal(t, []any{columns["ill"], columns["born"], columns["pin"].Amounts, columns["pin"].Values}, []any{crawl.Column{}, crawl.Column{}, "", nil})

	fitting := 0
	for guess := 4600; guess < 4800; guess++ {
		if profileOf(private, 1, patients(guess)).Samples[0].Columns["pin"].Cells == columns["pin"].Cells {
			fitting++
		}
	}
	testkit.Equal(t, fitting > 200/8, true)

	testkit.Equal(t, len(stored.Field("pin").Common), 0) // although two share one

	born := stored.Field("born")
	span := born.Dates.Middle(0)
	testkit.Equal(t, []any{span.To - span.From, len(born.Digest), len(stored.Digest)}, []any{511, 2, 2})
	testkit.Contains(t, string(testkit.Must(json.Marshal(stored))), "!1984", "!9-9-9", "!4711")
}
