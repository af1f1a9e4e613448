package rules_test

import (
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

var vocabulary = strings.Fields("oak steel light quiet large small red blue folding garden with for and from daily easy handle finish")

func prose(random *rand.Rand, words int) string {
	var chosen []string
	for range words {
		chosen = append(chosen, vocabulary[random.IntN(len(vocabulary))])
	}
	return strings.Join(chosen, " ")
}

// product is the same in every run, but for a price that changes now and then.
func product(n, day int) item {
	random := rand.New(rand.NewPCG(uint64(n), 2))
	var tags []string
	for range 6 + random.IntN(7) {
		tags = append(tags, fmt.Sprint("tag", vocabulary[random.IntN(len(vocabulary))], string(rune('a'+random.IntN(20)))))
	}
	price := 5 + random.Float64()*200 + float64((day+n)/25%3)
	return item{
		"url": fmt.Sprint("https://shop.example/p/", n), "doc": fmt.Sprint(random.Int64N(8e18) + 1e18), "site": fmt.Sprint("shop-", string(rune('a'+n%8))),
		"title": fmt.Sprint(prose(random, 3), " ", n), "maker": prose(random, 3), "description": strings.Repeat(prose(random, 10)+" ", 15+random.IntN(10)) + "etc.",
		"price": fmt.Sprintf("%.2f", price), "shipping": fmt.Sprint("$", 5+random.IntN(60)), "battery": fmt.Sprint(20*(5+random.IntN(20)), "Wh"),
		"published": monday.AddDate(0, 0, -random.IntN(2000)).Format(time.DateOnly), "tags": strings.Join(tags, "|"),
	}
}

// shapesOfFeed give the items of a day's run.
var shapesOfFeed = map[string]func(day int) []item{
	"lasting": func(day int) []item { return productsFrom(2*day, day) },
	"all new": func(day int) []item { return productsFrom(160*day, day) },
	"no key": func(day int) []item {
		items := productsFrom(2*day, day)
		for n, row := range items {
			like := product(2*day+n-(2*day+n)%2, day)
			for _, field := range []string{"url", "doc", "title", "maker", "description"} {
				row[field] = like[field]
			}
		}
		return items
	},
}

func productsFrom(first, day int) (items []item) {
	for n := range 160 {
		items = append(items, product(first+n, day))
	}
	return items
}

func shop(shape string, runs int) *feed {
	return (&feed{every: crawl.Day, stamp: isoTime, items: shapesOfFeed[shape]}).then(runs)
}

func (f *feed) fork() *feed {
	fork := *f
	fork.runs = slices.Clone(f.runs)
	return &fork
}

func where(field, value string, damage fault) fault {
	return func(items []item) []item {
		damage(slices.DeleteFunc(slices.Clone(items), func(row item) bool { return row[field] != value }))
		return items
	}
}

func asAmount(change func(float64) float64) func(string) string {
	return func(value string) string {
		return fmt.Sprintf("%.2f", change(testkit.Must(strconv.ParseFloat(value, 64))))
	}
}

func fromNeighbour(field string) fault {
	return func(items []item) []item {
		first := items[0][field]
		for i := range len(items) - 1 {
			items[i][field] = items[i+1][field]
		}
		items[len(items)-1][field] = first
		return items
	}
}

var (
	inDollars = rewriting("price", 1, asAmount(func(price float64) float64 { return 1.17 * price }))
	dayFirst  = rewriting("published", 1, func(v string) string { return v[8:] + "/" + v[5:7] + "/" + v[:4] })
)

func TestPlausibleFaultsInAnyShapeOfFeed(t *testing.T) {
	t.Parallel()
	ahead := rewriting("published", 1, to(monday.AddDate(0, 9, 17).Format(time.DateOnly)))
	cases := []struct {
		finding, says string
		fault         fault
	}{
		{"values published", "published: 9-9-9 became a in 100% of its values", rewriting("published", 1, to("Invalid Date"))},
		{"values published", "and now 1970-01-01", rewriting("published", 1, to("1970-01-01"))},
		{"values published", "published: 9-9-9 became 9/9/9 in 100% of its values", dayFirst},
		{"values published", "published: 40% of its values are not among the usual dates", func(items []item) []item {
			ahead(items[:64])
			return items
		}},
		{"values doc", "doc has lost digits. doc: 160 of 160 values", rewriting("doc", 1, func(v string) string {
			return strconv.FormatFloat(testkit.Must(strconv.ParseFloat(v, 64)), 'g', -1, 64)
		})},
		{"values battery", "battery: 9a became 9 in", rewriting("battery", 1, func(v string) string { return strings.TrimSuffix(v, "Wh") })},
		{"values shipping", "shipping: $9 became ¥9 in", rewriting("shipping", 1, func(v string) string {
			return fmt.Sprint("¥", 7*testkit.Must(strconv.Atoi(v[1:])))
		})},
		{"values description", "characters, and now 1", rewriting("description", 1, func(v string) string { return v[:120] + "..." })},
		{"values tags", "are lists of another length; most had 6 to 12, and now 1", rewriting("tags", 1, func(v string) string {
			return strings.Split(v, "|")[0]
		})},
		{"values tags", "tags holds markup", rewriting("tags", 1, func(v string) string { return v + "|<b>more</b>" })},
		{"null_share description", `description is missing in all 20 items of one site, "shop-c"`,
			where("site", "shop-c", rewriting("description", 1, to("")))},
		{"values published", "published has an odd shape in all 20 items of one site", where("site", "shop-c", dayFirst)},
		{"values price", `32 are "0"`, rewriting("price", 5, to("0"))},
		{"values maker", `16 are "Read more"`, rewriting("maker", 10, to("Read more"))},
		{"values title", `title: 100% of its values now begin with "New "`, rewriting("title", 1, func(v string) string { return "New " + v })},
		{"values maker", "maker is the same as title in 100% of its values", func(items []item) []item {
			for _, row := range items {
				row["maker"] = row["title"]
			}
			return items
		}},
	}
	for shape := range shapesOfFeed {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			good := shop(shape, 14)
			for _, c := range cases {
				want := fmt.Sprintf("%s fired 15, %[1]s closed recovered 16", c.finding)
				good.fork().then(2, c.fault).then(1).tells(t, want, c.says)
			}
			good.then(testkit.Size(25, 10)).tells(t, "")
		})
	}
}

func TestTheSameItemsWithOtherValues(t *testing.T) {
	t.Parallel()
	good := shop("lasting", 14)
	for _, c := range []struct {
		field, says string
		fault       fault
	}{
		{"title", "title changed in 100% of the same items, where 0% is usual (estimated from", fromNeighbour("title")},
		{"url", "url changed in 100% of the same items", fromNeighbour("url")},
		{"price", "price changed in 100% of the same items, all by ×1.17", inDollars},
		{"price", "price changed in 100% of the same items", fromNeighbour("price")},
	} {
		// It stays open while the items move on, and then knows the old values again.
		want := fmt.Sprintf("values %s fired 15, values %[1]s closed recovered 34", c.field)
		good.fork().then(20, c.fault).then(2).tells(t, want, c.says)
		want = fmt.Sprintf("values %s fired 15, values %[1]s closed accepted 16", c.field)
		good.fork().then(3, c.fault).accept().then(5, c.fault).tells(t, want)
	}
}

func TestTurnover(t *testing.T) {
	t.Parallel()
	sessions := 0
	withSession := func(items []item) []item {
		sessions++
		return rewriting("url", 1, func(v string) string { return fmt.Sprint(v[:len(v)-3], string(rune('a'+sessions%26)), v[len(v)-3:]) })(items)
	}
	thin := func(items []item) []item {
		for i, row := range items {
			items[i] = item{"url": row["url"], "site": row["site"], "price": row["price"]}
		}
		return items
	}
	sameShape := func([]item) []item { return productsFrom(700, 0) }
	good := shop("lasting", 0).then(14, thin)
	good.fork().then(3, sameShape, thin).then(1, thin).tells(t, "turnover fired 15, turnover closed recovered 17",
		"far more items are new than usual. By url, 100% of the items are new since the last good run, where 2% is usual")
	testkit.Contains(t, story(t, good.settings, good.fork().then(3, thin, withSession).runs), "turnover fired 15")

	// Only the prices move, so it is not frozen.
	day := 0
	stuck := func([]item) []item {
		day += 7
		return productsFrom(160*13, day)
	}
	shop("all new", 14).then(3, stuck).tells(t, "turnover fired 15", "far fewer items are new than usual")

	weekly := &feed{every: 6 * time.Hour, stamp: isoTime, items: func(run int) []item { return productsFrom(run/28*100, 0) }}
	weekly.then(62, thin).tells(t, "")

	// After a pause, more has come and gone.
	paused := (&feed{every: crawl.Day, stamp: isoTime, items: func(day int) []item { return productsFrom(20*day, day) }}).then(30)
	paused.runs = slices.Delete(paused.runs, 14, 22)
	paused.settings.Disable = []string{"stale"}
	paused.tells(t, "")
}

func TestAStepIsAFaultOnlyAfterALongCalm(t *testing.T) {
	t.Parallel()
	shop("lasting", 6).then(12, dayFirst).tells(t, "")
	shop("lasting", 6).then(8, dayFirst).then(5).tells(t, "")
	shop("lasting", 6).then(35, dayFirst).then(2).tells(t, "values published fired 42")
	// A fault that has been mended is one again.
	shop("lasting", 14).then(2, dayFirst).then(9).then(2, dayFirst).
		tells(t, "values published fired 15, values published closed recovered 16, values published fired 26")

	// A step that comes every month is accepted twice.
	monthly := shop("lasting", 0)
	for month := range 5 {
		rate := rewriting("price", 1, asAmount(func(price float64) float64 { return price * (1 + float64(month%2)/5) }))
		monthly.then(2, rate)
		if month == 1 || month == 2 {
			monthly.then(1, rate).accept()
		}
		monthly.then(33, rate)
	}
	monthly.tells(t, "values price fired 36, values price closed accepted 37, values price fired 72, values price closed accepted 73")
}

func TestChangesThatAreNoFaults(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	refreshed := rewriting("price", 1, asAmount(func(price float64) float64 { return price * (0.93 + 0.14*random.Float64()) }))
	shop("lasting", 14).then(5, refreshed).tells(t, "")

	quarter := func(end string) fault { return rewriting("as_of", 1, to(end)) }
	withQuarter := func(end string) *feed {
		return shop("lasting", 0).then(14, quarter("2025-06-30")).then(2, quarter(end))
	}
	withQuarter("2025-09-30").tells(t, "")
	withQuarter("1900-09-30").tells(t, "values as_of fired 15")

	dayFirstStamp := func(row item, at time.Time, _ int) { row["on"] = at.Format("02/01/2006") }
	(&feed{every: crawl.Day, stamp: dayFirstStamp}).then(95).tells(t, "")

	// The id is a row number, and a row has come at the top.
	numbered := func(first int) fault {
		return func([]item) (rows []item) {
			for n, row := range productsFrom(first, 0) {
				like := product(first+n-(first+n)%2, 0)
				rows = append(rows, item{"id": fmt.Sprint(n + 1), "maker": like["maker"], "price": row["price"], "battery": row["battery"]})
			}
			return rows
		}
	}
	shop("lasting", 0).then(14, numbered(10)).then(4, numbered(6)).tells(t, "")
}

func TestAListThatIsCutOffAtARoundNumber(t *testing.T) {
	t.Parallel()
	moving := func(day int) []item { return productsFrom(0, day)[:152+day*3%8] }
	first := func(items []item) []item { return items[:150] }
	(&feed{every: crawl.Day, stamp: isoTime, items: moving}).then(14).then(3, first).then(1).
		tells(t, "volume fired 15, volume closed recovered 17", "Exactly 150 items, where the count used to move")
	shop("lasting", 14).then(3, first).tells(t, "")
}

func TestPrivateFieldsAreComparedAndNeverQuoted(t *testing.T) {
	t.Parallel()
	private := shop("lasting", 0)
	private.settings.Profiling.Private = []string{"title", "published"}
	private.then(14)
	private.fork().then(2, fromNeighbour("title")).tells(t, "values title fired 15")
	private.fork().then(2, dayFirst).tells(t, "values published fired 15", "the shape changed", "!9/9")
	private.fork().then(2, rewriting("published", 1, to("1970-01-01"))).tells(t, "values published fired 15", "!1970")
	private.fork().then(2, rewriting("title", 1, func(v string) string { return "New " + v })).tells(t, "values title fired 15", "!New")
}

// asVersion1 takes away what that version lacked, and gives it other hashes.
func (f *feed) asVersion1() *feed {
	for i := range f.runs {
		p := f.runs[i].Profile
		p.Version, p.Samples, p.Digest = 1, nil, crawl.ValueID(p.Digest)
		for i := range p.Fields {
			field := &p.Fields[i]
			field.Forms, field.Equal, field.Faults, field.Digest = crawl.Forms{}, nil, nil, crawl.ValueID(field.Digest)
			common := map[string]int64{}
			for value, count := range field.Common {
				common[strings.Replace(value, " #", " #old", 1)] = count
			}
			field.Common = common
			if field.Entries > 0 { // a list was one value
				field.Entries, field.Common = 0, nil
			}
		}
	}
	return f
}

func TestARunWithOnlyFiguresEndsNoStall(t *testing.T) {
	t.Parallel()
	f := healthy(12).then(7, cached)
	f.runs[17] = crawl.Privacy{Unknown: true}.Withhold(f.runs[17])
	f.tells(t, "frozen fired 15")
}

func TestProfilesOfVersion1KeepTheirBaselines(t *testing.T) {
	t.Parallel()
	healthy(12).asVersion1().then(2, inCents).tells(t, "values price fired 13")
	healthy(12).asVersion1().then(2, withoutToys).tells(t, "segment category fired 13")
	healthy(12).then(5, cached).asVersion1().then(3, cached).then(1).tells(t, "frozen fired 15, frozen closed recovered 20")

	long := rewriting("category", 1, func(v string) string { return v + strings.Repeat(" and more", 9) })
	tagged := func(items []item) []item {
		for _, row := range items {
			row["tags"] = "sale|" + row["url"]
		}
		return items
	}
	healthy(0).then(12, long, tagged).asVersion1().then(14, long, tagged).tells(t, "")
}

func TestAFaultIsNotOverBecauseTheItemsHaveMovedOn(t *testing.T) {
	t.Parallel()
	turning := (&feed{every: crawl.Day, stamp: isoTime, items: func(day int) []item { return productsFrom(20*day, day) }}).then(14)
	turning.then(14, inDollars).tells(t, "values price fired 15")
	turning.accept().then(12, inDollars).then(2, inDollars, fromNeighbour("price")).
		tells(t, "values price fired 15, values price closed accepted 27, values price fired 41")
}
