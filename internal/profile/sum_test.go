package profile

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func randomFeed(random *rand.Rand, count int) (items []item) {
	for i := range count {
		row := item{
			"url": fmt.Sprint("/p/", i), "category": fmt.Sprint("c", random.IntN(4)), "day": fmt.Sprint(2000+random.IntN(20), "-03-15"),
			"title": fmt.Sprintf([]string{"<b>%d</b>", "cafÃ© %d", "tea %d"}[random.IntN(3)], i),
			"price": fmt.Sprintf([]string{"%d.5", "$%d", "%d"}[random.IntN(3)], random.IntN(500)),
		}
		if random.IntN(5) == 0 {
			delete(row, "price")
		}
		if random.IntN(100) == 0 {
			row["note"] = "rare"
		}
		items = append(items, row)
	}
	return items
}

// split cuts a feed into parts of any size from one item up.
func split(random *rand.Rand, items []item) (parts [][]item) {
	for len(items) > 0 {
		size := 1 + random.IntN(min(len(items), []int{3, 40, len(items)}[random.IntN(3)]))
		parts, items = append(parts, items[:size]), items[size:]
	}
	random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	return parts
}

// countsIn lists what is exact in a profile of any size and, with all, what is in one that is no estimate.
func countsIn(p *crawl.Profile, all bool) map[string]any {
	counts := map[string]any{"items": p.Items, "digest": p.Digest}
	for _, f := range p.Fields {
		if f.Values == 0 {
			continue
		}
		counts[f.Name] = []any{f.Values, f.Digest, f.Broken}
		if all {
			counts[f.Name+" values"] = []int64{f.Numbers, f.Formatted, f.Markup, f.Garbled, f.Zeros, f.Sizes.Total(), f.Lengths.Total(), f.Dates.Total()}
		}
	}
	counts["categories"] = p.Field("category").Common
	return counts
}

var summed = crawl.Profiling{SegmentBy: []string{"category"}}

func TestTheProfilesOfAnySplitAddUpToTheWhole(t *testing.T) {
	for seed := range uint64(testkit.Size(60, 15)) {
		random := rand.New(rand.NewPCG(seed, 1))
		items := randomFeed(random, []int{5, 90, 900, 1900, 5000}[seed%5])
		whole := profileOf(summed, 1, items)
		var sum *crawl.Profile
		for i, part := range split(random, items) {
			if i == 0 {
				sum = profileOf(summed, 1, part)
			} else {
				sum = sum.Plus(profileOf(summed, 1, part))
			}
		}
		testkit.Equal(t, countsIn(sum, whole.Sampled == 0), countsIn(whole, whole.Sampled == 0))
		testkit.Equal(t, []int64{sum.Repeats.Of, sum.Repeats.Distinct}, []int64{whole.Repeats.Of, whole.Repeats.Distinct})
		if whole.Sampled == 0 {
			shift := max(sum.Field("price").Sizes.Shift, whole.Field("price").Sizes.Shift)
			testkit.Equal(t, sum.Field("price").Sizes.Widened(shift), whole.Field("price").Sizes.Widened(shift))
		}

		got, want := sum.Samples[0], whole.Samples[0]
		testkit.Equal(t, []any{got.Key, got.Hashes, got.Whole}, []any{want.Key, want.Hashes, want.Whole})
		for name, column := range want.Columns {
			testkit.Equal(t, got.Columns[name].Cells, column.Cells)
		}
	}
}

func TestASubtractionGivesBackWhatWasAdded(t *testing.T) {
	for seed := range uint64(testkit.Size(60, 15)) {
		random := rand.New(rand.NewPCG(seed, 2))
		items := randomFeed(random, []int{5, 90, 900, 1900, 5000}[seed%5])
		old := 1 + random.IntN(len(items)-1)
		before, added := profileOf(summed, 1, items[:old]), profileOf(summed, 1, items[old:])
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		whole := profileOf(summed, 1, items)
		testkit.Equal(t, countsIn(whole.Less(before), whole.Sampled == 0), countsIn(added, whole.Sampled == 0))
	}
}

func TestASumKeepsAPrivateFieldPrivate(t *testing.T) {
	items := products(300, 300)
	open, private := profileOf(crawl.Profiling{}, 1, items[:150]), profileOf(crawl.Profiling{Private: crawl.FieldPatterns{"title"}}, 1, items[150:])
	for _, sum := range []*crawl.Profile{open.Plus(private), private.Plus(open)} {
		title := sum.Field("title")
		testkit.Equal(t, []any{title.Withheld, len(title.Examples), title.Common[crawl.ValueID("Access denied")]}, []any{true, 0, int64(75)})
	}
}
