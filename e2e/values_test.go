package e2e

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func TestScrapyKeepsItsCountWithTheWrongData(t *testing.T) {
	s := newSite(t)
	store, url := openShop(t)
	crawlWith := func(fault shop.Fault, times int) {
		store.Break(fault)
		for range times {
			s.scrapy(url, "-a", "stamped=yes", "-O", "products.jl").exits(0)
			equal(t, s.latest("products").Items, 60)
		}
	}
	crawlWith(shop.None, 3)
	s.quiet(1)
	crawlWith(shop.StuckPages, 2)
	s.tells("products: items repeat", "60 items, 20 of them distinct apart from their times, so 66.7% repeat", "!/p/", "!price")
	crawlWith(shop.None, 1)
	s.tells(`products: recovered from "items repeat"`)
	crawlWith(shop.PricesInCents, 2)
	s.tells("products: price has changed scale", "price: the median is 4,050, usually 40.5.", "!/p/", "!repeat")
	contains(t, strings.Join(strings.Fields(s.ok("crawl-checker show", s.latest("products").ID)), " "),
		"price text 0 60 1,150 to 7,050, median 4,050 last good text 0 60 11.5 to 70.5, median 40.5")
	contains(t, s.ok("crawl-checker accept products"), "!Still")
	s.tells("price has changed scale\" closed, because the new level was accepted")
}

// goods are 60 items, whose stock differs by the day.
func goods(day int, price string) string {
	var lines strings.Builder
	for n := range 60 {
		fmt.Fprintf(&lines, `{"url":"/p/%d","price":%s,"stock":%d,"category":"c%d","email":"person%[1]d@private.example"}`+"\n",
			n, strings.ReplaceAll(price, "#", fmt.Sprint(10+n)), 1+(n*n+day)%97, n%3)
	}
	return lines.String()
}

// asRun makes what profile prints into a run of some days ago.
func (s *site) asRun(feed string, days int) string {
	run := decode[map[string]any](s.t, s.ok("crawl-ingest profile --json", s.write("feed.jsonl", feed)))
	run["source"], run["finished_at"] = "goods", time.Now().AddDate(0, 0, -days).Format(time.RFC3339)
	return string(testkit.Must(json.Marshal(run))) + "\n"
}

func TestAPrintedProfileIsARun(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var history string
		for days := 14; days > 1; days-- {
			history += s.asRun(goods(days, "#.5"), days)
		}
		s.ok("crawl-ingest import", s.write("history.jsonl", history))
		suggested := s.ok("crawl-checker suggest goods")
		contains(t, suggested, "max_duplicates", "max_items", "max_unchanged", `price = { type = "number" }`, "segment_by", "told apart by email")
		s.ok("crawl-checker validate --config", s.write("suggested.toml", suggested))

		_, ingest := s.serve("crawl-ingest serve")
		post := func(run string) answer { return send(t, "POST", ingest+"/api/v1/runs", "", run) }
		for days := range 2 {
			equal(t, post(s.asRun(goods(days, `"<!channel> <script>#</script>"`), days)).status, 200)
		}
		s.tells("goods: price holds markup", `one has the shape "&lt;!a&gt; &lt;a&gt;9&lt;/a&gt;"`, "!channel")
		contains(t, s.ok("crawl-checker backtest goods"), "price holds markup")

		_, pages := s.serve("crawl-checker serve")
		contains(t, get(t, pages+"/run?id="+s.latest("goods").ID, "").body, "&lt;script&gt;", "!<!channel>")
		contains(t, get(t, pages+"/metrics", "").body, `crawlwatch_finding_state{field="price",rule="values",source="goods"} 3`,
			`crawlwatch_source_duplicate_ratio{source="goods"} 0`, `crawlwatch_source_unchanged_seconds{source="goods"} 0`,
			`crawlwatch_source_null_ratio{field="price",source="goods"} 0`, `!field="category"`)
		const member = `"profile"`
		contains(t, get(t, pages+"/api/v1/runs", "").body+s.ok("crawl-checker runs --json"), "!"+member)
		contains(t, get(t, pages+"/api/v1/runs?profile=true", "").body, member)
		contains(t, s.ok("crawl-checker runs --json --profile"), member)

		refused := post(`{"source":"odd","profile":{"version":1,"items":1,"fields":[{"name":"a","values":2}]}}`)
		equal(t, refused.status, 422)
		contains(t, refused.body, "profile: the figures of the field", "cannot be true")
		for _, sample := range []string{`"key":[]`, `"key":["b"]`, `"key":["a"],"columns":{"a":{"cells":"AB"}}`} {
			odd := `{"source":"odd","profile":{"version":2,"items":1,"fields":[{"name":"a","values":1}],"samples":[{"hashes":[1],` + sample + `}]}}`
			equal(t, post(odd).status, 422)
		}
		equal(t, post(`{"source":"later","items":5,"profile":{"version":3,"fields":{}}}`).status, 200)
		contains(t, s.ok("crawl-checker show", s.latest("later").ID), "its profile is of version 3 and was left out")
	})
}

func TestTablesAreHeldToExpectations(t *testing.T) {
	t.Parallel()
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		s := siteOn(t, "")
		sql(t, database, "CREATE TABLE goods (url TEXT, price NUMERIC(6, 2), currency TEXT)",
			"INSERT INTO goods VALUES ('/1', 9.5, 'EUR'), ('/2', 0, 'EUR'), ('/2', 3, 'EUR')")
		s.config("[sources.goods]\ndatabase = %q\ntable = 'goods'\nalert_after = 1\nkey = 'url'\nmax_duplicates = 0\n"+
			"expect = { price = { type = 'number', min = 0.01 }, currency = { one_of = ['EUR'] } }", database)
		s.record(1, "goods") // the checker reads the table itself
		s.tells("3 items, 2 of them distinct by url", "price: 1 of 3 values (33.3%)", "one has the shape", "!/2", "!currency")
		contains(t, words(s.ok("crawl-checker show", s.latest("goods").ID)), `price not as expected /2 "0`, "occurs 2 times /2")
		sql(t, database, "DELETE FROM goods WHERE price = 0")
		s.wrap("goods", "true").exits(0)
		s.tells(`recovered from "items repeat; price is not as expected"`)
	})
}

// stored is every byte that the site has written, apart from the feeds. What its database has compressed is unpacked.
func (s *site) stored() (all string) {
	dirs := []string{s.dir}
	if !sqldb.IsPostgres(s.db) && filepath.Dir(s.db) != s.dir {
		dirs = append(dirs, filepath.Dir(s.db))
	}
	for _, dir := range dirs {
		check(s.t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), "feed") {
				all += string(testkit.Must(os.ReadFile(path)))
			}
			return err
		}))
	}
	if len(s.tables("contents")) == 0 { // no run has reached it
		return all
	}
	for _, packed := range sql(s.t, s.db, "SELECT contents FROM crawl_run_details WHERE length(contents) > 0 UNION ALL SELECT body FROM crawl_pruned") {
		all += string(testkit.Must(io.ReadAll(testkit.Must(gzip.NewReader(strings.NewReader(packed))))))
	}
	return all
}

const privateConfig = "[sources.goods]\nalert_after = 1\nprivate_fields = ['email']\nkey = 'email'\n" +
	"expect = { email = { pattern = '^person[1-9]' }, price = { max = 68 } }"

func TestPrivateFieldsAreNowhere(t *testing.T) {
	s := newSite(t)
	s.write("feed-posted.jsonl", s.asRun(goods(0, "#.5"), 1))
	s.config(privateConfig)
	s.ok("crawl-ingest import feed-posted.jsonl")
	s.wrap("goods --feed -", "cat feed.jsonl; cat feed.jsonl >&2").exits(0)
	s.tells("email: 1 of 60 values", "price: 2 of 60 values", "!/p/", "!private.example")
	s.ok("crawl-ingest record --source goods --feed feed.jsonl")
	contains(t, s.ok("crawl-ingest profile --source goods feed.jsonl"), "private; 1 not as expected", "!private.example")
	contains(t, s.latest("goods").Samples[0], `url="/p/0"`)
	contains(t, s.stored(), "/p/0", "!private.example")
}

func TestAWrapperWithNoConfigCountsWhatItsServerAsks(t *testing.T) {
	s := newSite(t)
	unaware := s.asRun(goods(0, "#.5"), 0)
	s.config(privateConfig)
	_, server := s.serve("crawl-ingest serve")
	equal(t, send(t, "POST", server+"/api/v1/runs", "", unaware).status, 200)
	s.quiet(1)
	equal(t, s.state("goods"), "unknown")
	contains(t, s.ok("crawl-checker status"), "not counted in its latest run: duplicates, expect.email, expect.price")

	bare := s.otherHost().with("CRAWLWATCH_CONFIG=" + testkit.Write(t, t.TempDir(), "empty.toml", ""))
	bare.wrap("goods --feed - --server "+server, "cat feed.jsonl").exits(0)
	s.tells("email: 1 of 60 values", "price: 2 of 60 values", "!private.example")
	contains(t, s.stored(), "/p/0", "!private.example")
}

func TestMistakesInExpectations(t *testing.T) {
	s := newSite(t)
	for line, want := range map[string]string{
		"expect = { price = 'number' }":              "must be a table",
		"expect = { price = { typ = 'number' } }":    `did you mean "type"`,
		"expect = { price = { type = 'float' } }":    "is not one of number, integer",
		"expect = { price = { min = 5, max = 1 } }":  "is above max",
		"expect = { price = { min = '5' } }":         "must be a number",
		"expect = { price = { allow = '1%' } }":      "expects nothing",
		"expect = { a = { b = { pattern = '(' } } }": "expect.a.b.pattern",
		"expect = { a = { one_of = [] } }":           "is empty",
		"key = ''":                                   "is required",
		"max_items = '10%'":                          "whole number",
		"max_unchanged = 3":                          "needs a unit",
	} {
		s.config("[sources.goods]\n%s", line)
		contains(t, s.fails(2, "crawl-checker validate"), "crawlwatch.toml:", want)
	}
	s.config("[sources.goods]\nkey = 'debug.id'\nignore_fields = ['debug.*']")
	contains(t, s.fails(2, "crawl-checker validate"), `crawlwatch.toml:1: sources.goods: ignore_fields leaves out "debug.id"`)
}
