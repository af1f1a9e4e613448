package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"crawlwatch/checker/report"
	"crawlwatch/internal/testkit"
)

type row = map[string]any

// stock is 160 items of 8 sites, of which one changes on each day.
func stock(day int, damage func(n int, item row) bool) string {
	var lines strings.Builder
	for n := range 160 {
		item := row{
			"url": fmt.Sprint("/p/", n), "title": fmt.Sprint("Lamp <", n, ">"), "price": 10.5 + float64(n),
			"site": fmt.Sprint("shop-", string(rune('a'+n%8))), "sold": min(n, day),
		}
		if damage == nil || damage(n, item) {
			lines.Write(append(testkit.Must(json.Marshal(item)), '\n'))
		}
	}
	return lines.String()
}

func (s *site) importStock(good int, bad ...func(n int, item row) bool) {
	var history string
	for day := range good + len(bad) {
		var damage func(int, row) bool
		if day >= good {
			damage = bad[day-good]
		}
		history += s.asRun(stock(day, damage), good+len(bad)-1-day)
	}
	s.ok("crawl-ingest import", s.write("history.jsonl", history))
}

func TestDiffShowsItemsBeforeAndAfter(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		converted := func(_ int, item row) bool {
			item["price"], item["note"] = 1.17*item["price"].(float64), "new"
			return true
		}
		s.importStock(14, converted, converted)
		s.tells("price changed in 100% of the same items, all by ×1.17", "crawl-checker diff", "!/p/")

		contains(t, words(s.ok("crawl-checker diff goods")), "failed price changed in 100%", "New fields: note",
			"By url, about 0% are new and 0% are gone (estimated from 128 items)", "price changed in about 100%, all by ×1.17", "FIELD BEFORE AFTER")
		d := decode[report.Diff](t, s.ok("crawl-checker diff goods --json"))
		runs := s.runs("goods")
		equal(t, []any{d.Run.ID, d.Good.ID, d.Items.Key, d.Items.Estimated}, []any{runs[0].ID, runs[2].ID, []string{"url"}, true})
		example := d.Items.Examples[0]
		n := testkit.Must(strconv.Atoi(strings.TrimPrefix(example.Item, "/p/")))
		equal(t, example.Shown()[1], report.ValueDiff{
			Field: "price", Before: new(fmt.Sprint(10.5 + float64(n))), After: new(fmt.Sprint(1.17 * (10.5 + float64(n)))), Changed: true,
		})

		_, pages := s.serve("crawl-checker serve")
		contains(t, get(t, pages+"/run?id="+runs[0].ID, "").body, "<code>"+example.Item+"</code>", *example.Shown()[1].Before, "all by ×1.17")

		contains(t, s.ok("crawl-checker diff goods --run", runs[len(runs)-1].ID), "not compared: no earlier good run is stored")
		contains(t, s.command("crawl-checker diff good").exits(1).err.String(), `did you mean "goods"?`)
		contains(t, s.command("crawl-checker diff other --run", runs[0].ID).exits(1).err.String(), `belongs to the source "goods"`)
	})
}

func TestEveryLostCategoryAndRepeatedItemIsNamed(t *testing.T) {
	s := newSite(t)
	twoSites := func(n int, _ row) bool { return n%8 < 2 }
	paged := func(n int, item row) bool {
		item["url"], item["title"], item["price"], item["sold"], item["page"] = fmt.Sprint("/p/", n%16), fmt.Sprint("Lamp <", n%16, ">"), n%16, 0, n/16
		return true
	}
	s.importStock(9, twoSites, paged)
	runs := s.runs("goods")
	_, pages := s.serve("crawl-checker serve")
	for _, shown := range []string{s.ok("crawl-checker diff goods --run", runs[1].ID), get(t, pages+"/run?id="+runs[1].ID, "").body} {
		shown = strings.ReplaceAll(shown, "&#34;", `"`)
		for _, letter := range "cdefgh" {
			contains(t, shown, fmt.Sprintf(`"shop-%c" has 0 items, and had 20`, letter))
		}
		contains(t, shown, `!"shop-b" has`)
	}
	repeats := decode[report.Diff](t, s.ok("crawl-checker diff goods --json")).Repeats
	equal(t, []any{repeats.Copies, len(repeats.Items), repeats.Items[4].Times}, []any{144, 5, 10})
	contains(t, get(t, pages+"/run?id="+runs[0].ID, "").body, "occurs 10 times", "!Lamp <")
}

func TestAStoredRunOf30FieldsTakesAtMost10KB(t *testing.T) {
	s := newSite(t)
	random := rand.New(rand.NewPCG(1, 2))
	word := func(among int) string {
		return strconv.FormatUint(rand.NewPCG(uint64(random.IntN(among)), 0).Uint64()>>30, 36)
	}
	var lines strings.Builder
	for n := range 2500 {
		item := row{"url": fmt.Sprint("https://shop.example/p/", word(1e6), "-", n), "sku": fmt.Sprint("SKU-", n)}
		for i := range 4 {
			for kind, value := range map[string]any{
				"price": float64(random.IntN(1e5)) / 100, "count": random.IntN(500), "label": word(20), "flag": random.IntN(2) == 0,
				"text": word(1e6) + " " + word(1e6) + " " + word(1e6), "tags": []string{word(200), word(200)},
				"date": fmt.Sprintf("20%d-%02d-15", 10+random.IntN(15), 1+random.IntN(12)),
			} {
				item[fmt.Sprint(kind, "_", i)] = value
			}
		}
		lines.Write(append(testkit.Must(json.Marshal(item)), '\n'))
	}
	s.ok("crawl-ingest record --source wide --feed", s.write("wide.jsonl", lines.String()))
	p := s.latest("wide").Profile
	bytes := sql(t, s.db, "SELECT length(CAST(detail AS BLOB)) + length(contents) FROM crawl_run_details")[0]
	equal(t, []any{len(p.Fields), len(p.Samples), min(testkit.Must(strconv.Atoi(bytes)), 10_001) <= 10_000}, []any{30, 2, true})
}
