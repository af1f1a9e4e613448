package rules_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

type item = map[string]string

var categories = []string{"Bücher", "Garden", "Kitchen", "Sport", "Toys", "家電"}

// catalogue is a healthy feed, in which a few prices change each day.
func catalogue(day int) (items []item) {
	random := rand.New(rand.NewPCG(uint64(day), 1))
	for n := range 304 {
		price := fmt.Sprintf("%d.99", 16+n%60+random.IntN(20)/19)
		title := fmt.Sprint([]string{"Crème", "Kettle", "Lamp", "Chair"}[n%4], " ", n)
		items = append(items, item{"url": fmt.Sprint("/p/", n), "title": title, "price": price, "category": categories[n%6], "currency": "EUR"})
	}
	return items
}

type fault func(items []item) []item

// rewriting changes a field in every nth item.
func rewriting(field string, every int, change func(string) string) fault {
	return func(items []item) []item {
		for i := 0; i < len(items); i += every {
			items[i][field] = change(items[i][field])
		}
		return items
	}
}

func to(value string) func(string) string { return func(string) string { return value } }

func repeating(distinct, rows int) fault {
	return func(items []item) (repeated []item) {
		for i := range rows {
			repeated = append(repeated, maps.Clone(items[i%distinct]))
		}
		return repeated
	}
}

func withoutToys(items []item) []item {
	return slices.DeleteFunc(items, func(i item) bool { return i["category"] == "Toys" })
}

func cached([]item) []item { return catalogue(1000) }

var inCents = rewriting("price", 1, func(price string) string { return strings.Replace(price, ".", "", 1) })

// feed is a source whose runs go through the real profiler, and through JSON.
type feed struct {
	settings rules.Settings
	every    time.Duration
	// stamp adds to the nth row of a run what differs each time that it is scraped.
	stamp func(row item, at time.Time, n int)
	// items gives those of a run, if they are not the catalogue.
	items func(day int) []item
	runs  []crawl.Run
}

func isoTime(row item, at time.Time, n int) {
	row["scraped_at"] = at.Add(time.Duration(n) * time.Second).Format(time.RFC3339)
}

func healthy(runs int) *feed { return (&feed{every: crawl.Day, stamp: isoTime}).then(runs) }

func (f *feed) then(runs int, faults ...fault) *feed {
	for range runs {
		items, at := catalogue(len(f.runs)), monday.Add(time.Duration(len(f.runs))*f.every)
		if f.items != nil {
			items = f.items(len(f.runs))
		}
		for _, damage := range faults {
			items = damage(items)
		}
		options := profile.Options{Profiling: f.settings.Profiling}
		p, totals := profile.New(options), profile.NewTotals(options)
		for n, row := range items {
			f.stamp(row, at, n)
			p.Begin()
			for name, value := range row {
				for entry := range strings.SplitSeq(value, "|") { // a list
					p.Add(testkit.Must(p.Child(p.Root(), []byte(name))), profile.Text, []byte(entry))
				}
			}
			p.Commit(nil)
		}
		totals.Add(p)
		run := crawl.Run{ID: fmt.Sprint(len(f.runs)), Status: crawl.OK, StartedAt: at, FinishedAt: at}
		run.Apply(testkit.Must(totals.Reading()))
		f.runs = append(f.runs, testkit.Must(crawl.ParsePosted(testkit.Must(json.Marshal(run)))))
	}
	return f
}

func (f *feed) accept() *feed {
	f.runs[len(f.runs)-1].Accepted = true
	return f
}

// tells checks the story, which must be the same of the pruned runs, and parts of the alerts' messages.
func (f *feed) tells(t *testing.T, want string, parts ...string) {
	t.Helper()
	testkit.Equal(t, story(t, f.settings, f.runs), want)
	pruned := slices.Clone(f.runs)
	for i := range pruned {
		pruned[i].Profile = pruned[i].Profile.FiguresOnly()
	}
	testkit.Equal(t, story(t, f.settings, pruned), want)
	if len(parts) == 0 {
		return
	}
	var messages string
	episodes := rules.Backtest(&f.settings, f.runs, f.runs[len(f.runs)-1].At())
	for _, episode := range episodes {
		messages += episode.Title + ". " + episode.Message + "\n"
	}
	testkit.Contains(t, messages, parts...)
}

var stamps = map[string]func(row item, at time.Time, n int){
	"ISO":          isoTime,
	"epoch":        func(row item, at time.Time, n int) { row["t"] = fmt.Sprintf("%d.%03d", at.Unix(), n) },
	"milliseconds": func(row item, at time.Time, n int) { row["zeit"] = fmt.Sprint(at.UnixMilli() + int64(n)) },
	"HTTP": func(row item, at time.Time, n int) {
		row["取得"] = at.Add(time.Duration(n) * time.Second).Format(time.RFC1123)
	},
	"day first": func(row item, at time.Time, n int) {
		row["le"] = at.Add(time.Duration(n) * time.Minute).Format("02/01/2006 15:04")
	},
	"JavaScript": func(row item, at time.Time, n int) {
		row["at"] = at.Add(time.Duration(n)*time.Second).Format("Mon Jan 02 2006 15:04:05 GMT-0700") + " (Coordinated Universal Time)"
	},
	"a table's": func(row item, at time.Time, n int) {
		isoTime(row, at, n)
		row["id"], row["run"] = fmt.Sprint(at.Unix()/10-17e7+int64(n)), fmt.Sprintf("run-%x", at.Unix())
	},
	"MongoDB's": func(row item, at time.Time, n int) { row["_id"] = fmt.Sprintf("%08x%016x", at.Unix(), n) },
}

func TestStampsHideNeitherDuplicatesNorAFrozenFeed(t *testing.T) {
	t.Parallel()
	for name, stamp := range stamps {
		t.Run(name, func(t *testing.T) {
			begun := func() *feed { return (&feed{every: crawl.Day, stamp: stamp}).then(12) }
			begun().then(3, repeating(80, 340)).then(1).tells(t, "duplicates fired 13, duplicates closed recovered 15", "340 items", " 80 ")
			begun().then(8, cached).then(1).tells(t, "frozen fired 15, frozen closed recovered 20", "has not changed for 3d, in 4 runs")
		})
	}
}

func TestDuplicates(t *testing.T) {
	t.Parallel()
	samePage := func([]item) []item { return repeating(80, 4000)(catalogue(0)) }
	healthy(12).then(5, samePage).then(9).tells(t, "duplicates fired 13, duplicates closed recovered 17",
		"items repeat. 4,000 items, 80 of them distinct apart from their times, so 98% repeat; the limit")
	healthy(12).then(3, repeating(1, 304)).tells(t, "duplicates fired 13")
	healthy(12).then(30, repeating(100, 304)).tells(t, "duplicates fired 13")
	healthy(12).then(2, repeating(100, 304)).accept().then(5, repeating(100, 304)).tells(t, "")
	healthy(12).then(3, repeating(100, 304)).accept().then(5, repeating(100, 304)).tells(t, "duplicates fired 13, duplicates closed accepted 14")
	healthy(12).then(20, repeating(304, 400)).tells(t, "duplicates fired 13, duplicates closed new_normal 25")
	healthy(12).then(9, repeating(280, 304)).tells(t, "")
	healthy(0).then(20, repeating(150, 304)).tells(t, "")

	// The page that an item was found on makes no item new.
	paged := &feed{every: crawl.Day, stamp: func(row item, _ time.Time, n int) { row["found_on"] = fmt.Sprint("/list?page=", n/20) }}
	paged.then(5).then(2, repeating(20, 304)).tells(t, "duplicates fired 6", "only 20 distinct values in title")
}

func TestDuplicatesAreSeenAgainOnceALostKeyIsAccepted(t *testing.T) {
	t.Parallel()
	noURL := rewriting("url", 1, to(""))
	healthy(12).then(3, noURL).accept().then(3, noURL).then(2, noURL, repeating(50, 304)).
		tells(t, "null_share url fired 13, null_share url closed accepted 14, duplicates fired 19")
}

func TestRepeatedItemsEndNoOtherAlert(t *testing.T) {
	t.Parallel()
	healthy(12).then(2, repeating(100, 100)).then(2, repeating(100, 304)).then(1).
		tells(t, "volume fired 13, duplicates fired 15, duplicates closed recovered 16, volume closed recovered 16")
}

func TestWrongValues(t *testing.T) {
	t.Parallel()
	garble := func(value string) string { return strings.ReplaceAll(value, "è", "Ã¨") }
	for _, c := range []struct {
		field string
		fault fault
		says  string
	}{
		{"price", rewriting("price", 1, to("0")), `one value has taken over price. price: 304 of 304 values (100%) are the same, usually 2`},
		{"price", rewriting("price", 1, to("9.99")), `; 304 are "9.99".`},
		{"price", inCents, "price has changed scale. price: the median is 4,599, usually 46."},
		{"price", rewriting("price", 1, func(p string) string { return "0.0" + strings.Replace(p, ".", "", 1) }), "the median is 0.04599, usually 46"},
		{"price", rewriting("price", 1, func(p string) string { return strings.Replace(p, ".", ",", 1) + " €" }), `one has the shape "9,9 €"`},
		{"title", rewriting("title", 2, to("Access denied")), `152 of 304 values (50%) are the same, usually 0%; 152 are "Access denied".`},
		{"title", rewriting("title", 2, to("访问被拒绝")), `"访问被拒绝"`},
		{"title", rewriting("title", 1, garble), "76 of 304 values (25%) have garbled characters"},
		{"title", rewriting("title", 1, func(v string) string { return "<b>" + v + "</b>" }), "title holds markup"},
		{"url", rewriting("url", 1, to("/p/undefined")), `"/p/undefined"`},
		{"category", rewriting("category", 1, to("Garden")), "one value has taken over category"},
	} {
		want := fmt.Sprintf("values %s fired 13, values %[1]s closed recovered 32", c.field)
		healthy(12).then(20, c.fault).then(2).tells(t, want, c.says)
		want = fmt.Sprintf("values %s fired 13, values %[1]s closed accepted 14", c.field)
		healthy(12).then(3, c.fault).accept().then(4, c.fault).tells(t, want)
	}
	healthy(12).then(2, inCents).then(2, rewriting("price", 1, to("0"))).then(1).tells(t, "values price fired 13, values price closed recovered 16")
	healthy(12).then(20, rewriting("title", 4, to("-")), rewriting("title", 30, to("-"))).tells(t, "values title fired 13")

	noPrice := rewriting("price", 1, to(""))
	healthy(12).then(2, inCents).then(3, noPrice).accept().tells(t,
		"values price fired 13, null_share price fired 15, null_share price closed accepted 16, values price closed accepted 16")

	rates := repeating(3, 3)
	healthy(0).then(5, rates).then(2, rates, inCents).tells(t, "values price fired 6")
	handfuls := healthy(0)
	for _, size := range []int{9, 3, 12, 5, 8} {
		handfuls.then(1, repeating(size, size))
	}
	handfuls.then(2, repeating(7, 7), inCents).tells(t, "values price fired 6")

	withSymbol := rewriting("price", 1, func(price string) string { return "£" + price })
	healthy(0).then(5, withSymbol).then(2, inCents, withSymbol).tells(t, "values price fired 6", "the median is 4,599")
}

func TestAmountsWithASignThatBecomeText(t *testing.T) {
	t.Parallel()
	inStock := func(price string) string { return "In stock, from " + price }
	indent := "\n" + strings.Repeat(" ", 48) // as in the page's source
	for _, written := range []func(string) string{
		func(price string) string { return "£" + price },
		func(price string) string { return strings.Replace(price, ".", ",", 1) + " €" },
		func(price string) string { return price + "%" },
		func(price string) string { return indent + "£" + price + indent },
		func(price string) string { return price + indent + "€" },
	} {
		signed, all, half := rewriting("price", 1, written), rewriting("price", 1, inStock), rewriting("price", 2, inStock)
		begun := func() *feed { return healthy(0).then(5, signed) }
		begun().then(15, all).then(1, signed).tells(t, "values price fired 6, values price closed recovered 20",
			"price is no longer an amount. price: 304 of 304 values (100%) are not amounts, usually 0%", `; one has the shape "Aa a, a `)
		begun().then(2, signed, half).tells(t, "values price fired 6", "152 of 304 values (50%)", `; one has the shape "Aa a, a `)
		begun().then(3, all).accept().then(4, all).tells(t, "values price fired 6, values price closed accepted 7")
		begun().then(5, signed, rewriting("price", 10, inStock)).tells(t, "")
		begun().then(5).tells(t, "") // the scraper has learned to parse them
	}
}

func TestALostTitleIsNotTakenForDuplicates(t *testing.T) {
	t.Parallel()
	thin := func(items []item) []item {
		for _, row := range items {
			delete(row, "url")
			delete(row, "price")
		}
		return items
	}
	healthy(0).then(5, thin).then(2, thin, rewriting("title", 2, to("Access denied"))).tells(t, "values title fired 6")
	healthy(0).then(5, thin).then(2, thin, rewriting("title", 2, to(""))).tells(t, "null_share title fired 6")
}

func TestFiftyNoisyFieldsStayQuiet(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	wide := func(items []item) []item {
		items = items[:60+random.IntN(10)]
		for field := range 50 {
			level := 1 + 2*random.Float64()
			for _, row := range items {
				values := []any{random.NormFloat64() * level, random.IntN(3), random.IntN(10) > 1, categories[random.IntN(6)], random.ExpFloat64()}
				row[fmt.Sprint("f", field)] = fmt.Sprint(values[field%len(values)])
			}
		}
		return items
	}
	testkit.Equal(t, story(t, rules.Settings{}, healthy(0).then(testkit.Size(100, 30), wide).runs), "")
}

func TestFrozen(t *testing.T) {
	t.Parallel()
	healthy(0).then(40, cached).tells(t, "")
	healthy(12).then(60, cached).tells(t, "frozen fired 15")
	healthy(12).then(6, cached).accept().then(5, cached).tells(t, "frozen fired 15, frozen closed accepted 17")

	market := healthy(0)
	for range 8 {
		market.then(4).then(3, cached)
	}
	market.then(4).then(5, cached).then(4).tells(t, "")

	// A feed that rests each night is told of twice at most.
	office := &feed{every: time.Hour, stamp: isoTime}
	for range 6 {
		office.then(12).then(12, cached)
	}
	testkit.Equal(t, strings.Count(story(t, rules.Settings{}, office.runs), "fired") <= 2, true)

	// Runs by hand, a minute apart, are no stall.
	retried := healthy(12).then(6, cached)
	for i := 13; i < 18; i++ {
		retried.runs[i].FinishedAt = retried.runs[12].FinishedAt.Add(time.Duration(i) * time.Minute)
	}
	retried.tells(t, "")

	// The same prices on other items are a change.
	turns := 0
	rotated := func([]item) []item {
		items, prices := catalogue(0), catalogue(0)
		turns++
		for i := range items {
			items[i]["price"] = prices[(i+turns)%len(items)]["price"]
		}
		return items
	}
	healthy(12).then(9, rotated).tells(t, "")
}

func TestALostCategory(t *testing.T) {
	t.Parallel()
	healthy(12).then(3, withoutToys).then(1).tells(t, "segment category fired 13, segment category closed recovered 15",
		`category: "Toys" has 0 items, usually 50`)
	healthy(12).then(20, withoutToys).tells(t, "segment category fired 13, segment category closed new_normal 25")
	healthy(12).then(3, withoutToys).accept().then(9, withoutToys).tells(t, "segment category fired 13, segment category closed accepted 14")

	shrunk := func(items []item) []item { return append(withoutToys(slices.Clone(items[30:])), items[:30]...) }
	healthy(12).then(2, shrunk).tells(t, "segment category fired 13", `"Toys" has 5 items, usually 50`)

	withShelf := func(items []item) []item {
		for n, row := range items {
			row["shelf"] = fmt.Sprint(row["category"], "/", n/6%2)
		}
		return items
	}
	month := func(name string) fault { return rewriting("month", 1, to(name)) }
	healthy(0).then(12, month("January")).then(3, month("February")).tells(t, "")
	healthy(0).then(12, withShelf).then(2, withShelf, withoutToys).tells(t, "segment category fired 13, segment shelf fired 13")
}

func TestARenamedField(t *testing.T) {
	t.Parallel()
	renamed := func(items []item) []item {
		for _, row := range items {
			row["cost"] = row["price"]
			delete(row, "price")
		}
		return items
	}
	healthy(12).then(3, renamed).tells(t, "null_share price fired 13", "price missing in 304 of 304 items (100%), and cost appeared at the same time")
	healthy(12).then(2, rewriting("price", 1, to(""))).tells(t, "null_share price fired 13", "!appeared")
}

func TestTheCeilingOnItems(t *testing.T) {
	t.Parallel()
	for words, want := range map[string]string{
		"300x12 4000x5 300x9":   "volume fired 13, volume closed recovered 17",
		"300x12 4000x20 3900x9": "volume fired 13, volume closed new_normal 25",
		"300x12 30x40 300x3":    "volume fired 13, volume closed recovered 52",
		"300x12 1500x20":        "",
		"300x12 4000 300x9":     "",
		"5x12 900x5":            "",
		"300x12 4000x2 0":       "volume fired 13, volume worsened 14",
	} {
		testkit.Equal(t, []string{words, story(t, rules.Settings{}, series(words))}, []string{words, want})
	}
	incremental := rules.Settings{MinItems: new(int64(0))}
	testkit.Equal(t, story(t, incremental, series("3 0 1x12 900x3")), "")
	accepted := series("300x12 4000x9", func(i int, run *crawl.Run) { run.Accepted = i == 14 })
	testkit.Equal(t, story(t, rules.Settings{}, accepted), "volume fired 13, volume closed accepted 14")
	set := rules.Settings{Limits: map[string]float64{"max_items": 300}}
	testkit.Equal(t, story(t, set, series("301x20 300x3")), "volume fired 1, volume closed recovered 20")
}

func setting(profiling crawl.Profiling, limits map[string]float64, own ...string) *feed {
	f := healthy(0)
	f.settings = rules.Settings{Profiling: profiling, Limits: limits, Own: own}
	return f
}

func TestSetExpectationsApplyAsWrittenFromTheFirstRun(t *testing.T) {
	t.Parallel()
	byURL := crawl.Profiling{Key: []string{"url"}, ExactRepeats: true}
	setting(byURL, map[string]float64{"max_duplicates": 0}).then(2, repeating(303, 304)).then(1).
		tells(t, "duplicates fired 1, duplicates closed recovered 2", "304 items, 303 of them distinct by url, so 0.3% repeat; the limit is 0%")
	setting(byURL, map[string]float64{"max_duplicates": 0.5}).then(5).then(3, repeating(152, 304)).then(2, repeating(151, 304)).
		tells(t, "duplicates fired 9")
	setting(byURL, nil).then(2, repeating(100, 304)).tells(t, "duplicates fired 1")
	setting(crawl.Profiling{Key: []string{"link"}}, nil, "key").then(2).tells(t, "duplicates fired 1", "no run has reported the key link")

	prices := crawl.Profiling{Expect: map[string]crawl.Expectation{"price": {Type: "number", Min: new(0.01), Allow: 0.01}}}
	setting(prices, nil).then(2, rewriting("price", 102, to("0"))).then(2, rewriting("price", 100, to("ask"))).then(1).
		tells(t, "values price fired 3, values price closed recovered 4",
			`price: 4 of 304 values (1.3%) not of type number and at least 0.01; the limit is 1%; one has the shape "a".`)
	setting(prices, nil).then(1, repeating(9, 9)).then(2, repeating(3, 3), rewriting("price", 1, to("0"))).then(1, repeating(5, 5)).
		tells(t, "values price fired 2, values price closed recovered 3")
	setting(prices, nil).then(3, rewriting("price", 1, to("0"))).accept().tells(t, "values price fired 1")
	setting(crawl.Profiling{Expect: map[string]crawl.Expectation{"prize": {Type: "number"}}}, nil, "expect").then(2).
		tells(t, "values prize fired 1", "expect is set, but no run has reported the field prize")

	setting(crawl.Profiling{}, map[string]float64{"max_unchanged": 2 * 86400}).then(5, cached).then(1).
		tells(t, "frozen fired 3, frozen closed recovered 5", "the limit is 2d")

	rare := rewriting("category", 80, to("Rare"))
	setting(crawl.Profiling{SegmentBy: []string{"category"}}, nil).then(1, rare).then(2).
		tells(t, "segment category fired 2", `"Rare" has 0 items, usually 4`)
	healthy(0).then(12, rare).then(3).tells(t, "")
}

func TestANewSettingIsUnknownUntilARunIsCountedForIt(t *testing.T) {
	t.Parallel()
	f := healthy(5)
	f.settings.Own = []string{"expect", "key", "segment_by"}
	f.settings.Profiling = crawl.Profiling{
		Key: []string{"url"}, ExactRepeats: true, SegmentBy: []string{"category"}, Ignore: []string{"title"},
		Expect: map[string]crawl.Expectation{"price": {Max: new(100.0)}},
	}
	unchecked := func() *rules.Unchecked {
		result := rules.Judge(&f.settings, rules.State{}, &rules.Observation{Runs: f.runs, Replay: true}, monday)
		return result.State.Unchecked(&f.settings)
	}
	testkit.Equal(t, unchecked().Reason, "not counted in its latest run: duplicates, segment_by category, expect.price")
	f.then(3).tells(t, "")
	testkit.Equal(t, unchecked(), nil)

	testkit.Equal(t, story(t, f.settings, series("5x2")), "duplicates fired 1, values price fired 1, segment category fired 1")
}

func TestPrivateFieldsAreJudgedAndNeverQuoted(t *testing.T) {
	t.Parallel()
	private := crawl.Profiling{Private: []string{"price", "url", "category"}}
	storedBefore := healthy(12).then(2, inCents, withoutToys)
	storedBefore.settings.Profiling = private
	for _, f := range []*feed{setting(private, nil).then(12).then(2, inCents, withoutToys), storedBefore} {
		f.tells(t, "values price fired 13, segment category fired 13",
			"the median is about 100 times the usual one", "a category has 0 items", "!4,599", "!/p/", "!Toys")
	}
}

func TestAnUpgradeSendsNoMessageByItself(t *testing.T) {
	t.Parallel()
	settings, runs := &rules.Settings{Disable: []string{"stale"}}, series("300x12 4000x4")
	// An earlier version saw nothing wrong in these runs.
	state := rules.Judge(settings, rules.State{}, &rules.Observation{Runs: runs[:15], Replay: true}, runs[14].At()).State
	state.Version, state.Trouble = "1", nil
	for _, seen := range []rules.Observation{{Runs: runs[:15], Replay: true}, {}, {Glance: true}} {
		result := rules.Judge(settings, state, &seen, runs[14].At())
		testkit.Equal(t, []any{result.Changes, slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.State == finding.Firing })}, []any{nil, false})
		state = result.State
	}
	result := rules.Judge(settings, state, &rules.Observation{Runs: runs[15:], New: map[string]bool{"15": true}}, runs[15].At())
	testkit.Equal(t, []any{len(result.Changes), result.Changes[0].Title}, []any{1, "far more items than usual"})
}
