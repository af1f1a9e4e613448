package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

var healthyRuns = flag.Int("healthy-runs", 1, "how many healthy crawls of each shape Scrapy makes; a stand-in makes the rest of the history")

type ware struct {
	SKU      string   `json:"sku"`
	URL      string   `json:"url"`
	Title    string   `json:"title"`
	Price    *float64 `json:"price"`
	Category string   `json:"category"`
	Stock    int      `json:"stock"`
	Discount int      `json:"discount,omitempty"`
}

func dice(a, b int) *rand.Rand { return rand.New(rand.NewPCG(uint64(a), uint64(b))) }

// wareOn is a product on a day. Its stock changes daily, and its price every 20 days.
func wareOn(n, day int) ware {
	r := dice(n, 0)
	pick := func(words string) string { all := strings.Fields(words); return all[r.IntN(len(all))] }
	w := ware{
		SKU: fmt.Sprintf("P%06d", n), URL: fmt.Sprintf("https://market.example/p/%d", n),
		Title:    fmt.Sprint(pick("Oak Steel Compact Folding Classic Outdoor"), " ", pick("lamp table kettle shelf mirror stool rug"), " ", 100+r.IntN(900)),
		Category: pick("home home home garden garden kitchen office"), Stock: 1 + dice(n, day+1).IntN(90),
		Price: new(float64(499+100*r.IntN(150)+50*((n+day)/20%3)) / 100),
	}
	if r.IntN(4) == 0 {
		w.Discount = 5 * (1 + r.IntN(6))
	}
	return w
}

// catalogueOn has about size products, of which one a day is new and a few are sold out.
func catalogueOn(day, size int) (wares []ware) {
	for n := day; n < day+size; n++ {
		if dice(n, -1-day).IntN(30) != 0 {
			wares = append(wares, wareOn(n, day))
		}
	}
	return wares
}

func unpriced(w *ware) { w.Price = nil }
func denied(w *ware)   { w.Title = "Access denied" }

// spoiled takes nil for no fault.
func spoiled(wares []ware, fault func(*ware)) []ware {
	for i := 0; fault != nil && i < len(wares); i++ {
		fault(&wares[i])
	}
	return wares
}

// listing is the market's answer to a scraper, which kills itself on Crash.
type listing struct {
	Items []ware `json:"items"`
	Crash bool   `json:"crash"`
}

// market is an installation with a site to scrape. Its runs are seconds apart, so its passes keep to the real clock.
type market struct {
	*site
	offer atomic.Pointer[func(url.Values) listing]
	// day counts the crawls, and sold the products that have been new.
	day, sold int
	// ahead is how far the passes are ahead of the clock.
	ahead time.Duration
}

func newMarket(t *testing.T) *market {
	m := &market{site: newSite(t)}
	m.env = append(m.env, pathWith(filepath.Dir(forkedScrapy(t))))
	testkit.Need(t, "python3", "the package python3")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := (*m.offer.Load())(r.URL.Query())
		answer.Items = append([]ware{}, answer.Items...)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
	}))
	t.Cleanup(server.Close)
	m.env = append(m.env, "MARKET="+server.URL+"/", "PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+testdata("shapes"), "SCRAPY_SETTINGS_MODULE=products")
	for name, script := range map[string]string{
		"standin/scrapy": `exec python3 -S -m standin "$@"`, "worker": "exec python3 -m worker", "publish": "echo published",
	} {
		check(t, os.Chmod(m.write(name, "#!/bin/sh\n"+script+"\n"), 0o755))
	}
	return m
}

func (m *market) offers(offer func(url.Values) listing) { m.offer.Store(&offer) }

func (m *market) lists(wares []ware) {
	m.offers(func(url.Values) listing { return listing{Items: wares} })
}

// arrivals are products that have not been seen before.
func (m *market) arrivals(count int) (wares []ware) {
	for range count {
		m.sold++
		wares = append(wares, wareOn(m.sold, 0))
	}
	return wares
}

// cheaply has the stand-in play Scrapy meanwhile.
func (m *market) cheaply(crawls func()) {
	env := m.env
	m.env = append(slices.Clone(env), pathWith(filepath.Join(m.dir, "standin")))
	crawls()
	m.env = env
}

// script leaves no kill for the test's end, by when a long test's process ids may be another's.
func (m *market) script(script string, code int, env ...string) string {
	m.t.Helper()
	p := m.with(env...).command("sh -c", script)
	_ = p.Run()
	return p.exits(code).out.String()
}

func (m *market) news() []string {
	m.t.Helper()
	m.script("crawl-checker check --now "+time.Now().Add(m.ahead).Format(time.RFC3339Nano), 0)
	return texts(m.slack)
}

// staysQuiet makes crawls, each with a pass that must send nothing.
func (m *market) staysQuiet(crawls int, crawl func()) {
	m.t.Helper()
	for i := range crawls {
		crawl()
		if messages := m.news(); messages != nil {
			m.t.Errorf("crawl %d of %d was followed by %q", i+1, crawls, messages)
		}
	}
}

// learns makes at least so many healthy crawls, of which Scrapy makes the last.
func (m *market) learns(crawls int, crawl func()) {
	m.t.Helper()
	m.cheaply(func() { m.staysQuiet(crawls-*healthyRuns, crawl) })
	m.staysQuiet(*healthyRuns, crawl)
}

// toldWithin makes crawls until a pass sends something, which must be one message with these parts.
func (m *market) toldWithin(most int, crawl func(), parts ...string) {
	m.t.Helper()
	for i := range most {
		crawl()
		if messages := m.news(); messages != nil {
			m.t.Logf("after %d crawls: %s", i+1, strings.Join(messages, "\n---\n"))
			equal(m.t, len(messages), 1)
			contains(m.t, messages[0], parts...)
			return
		}
	}
	m.t.Errorf("nothing was told in %d crawls; expected %q", most, parts)
}

// shardOf is a shard's share of the day's catalogue. The first has half of it.
func (m *market) shardOf(shard string) []ware {
	return slices.DeleteFunc(catalogueOn(m.day, 300), func(w ware) bool {
		return []string{"1", "2", "1", "3", "1", "2"}[testkit.Must(strconv.Atoi(w.SKU[1:]))%6] != shard
	})
}

// barrier returns a function that waits until it has been called so many times, or the test is over.
func barrier(t *testing.T, parties int) func() {
	var arrived atomic.Int64
	all := make(chan struct{})
	return func() {
		if arrived.Add(1) == int64(parties) {
			close(all)
		}
		select {
		case <-all:
		case <-t.Context().Done():
		}
	}
}

func TestShapeShardsSideBySide(t *testing.T) {
	m := newMarket(t)
	script := shapeRecipes(t, "Shards side by side", "sh")[0]
	crawlOf := func(shards string, second func(*listing)) func() {
		return func() {
			m.day++
			together := barrier(t, len(strings.Fields(shards)))
			listings := map[string]*listing{}
			for _, shard := range []string{"1", "2", "3"} {
				listings[shard] = &listing{Items: m.shardOf(shard)}
			}
			second(listings["2"])
			m.offers(func(query url.Values) listing { together(); return *listings[query.Get("shard")] })
			m.script(strings.Replace(script, "1 2 3", shards, 1), 0)
		}
	}
	healthy := crawlOf("1 2 3", func(*listing) {})
	m.learns(6, healthy)
	m.gate("products", "good", fmt.Sprint(len(catalogueOn(m.day, 300)), " items"))

	crashing := crawlOf("1 2 3", func(l *listing) { l.Crash = true })
	m.toldWithin(2, crashing, "failing", "part shard=2, one of 3,")
	m.gate("products", "failed", "shard=2")
	m.staysQuiet(1, crashing)
	m.cheaply(func() { m.toldWithin(2, healthy, "recovered") })

	lacking := crawlOf("1 3", func(*listing) {})
	m.staysQuiet(1, lacking)
	m.gate("products", "incomplete", "2 of its usual 3 parts, without shard=2")
	m.ahead += 20 * time.Minute
	m.cheaply(func() {
		m.toldWithin(1, lacking, "a part is missing", "without shard=2.", "!volume")
		m.staysQuiet(1, lacking)
		m.toldWithin(2, healthy, "recovered")
		m.toldWithin(2, crawlOf("1 2 3", func(l *listing) { l.Items = nil }), "a part found next to nothing", "shard=2 has 0 items", "!volume")
		m.toldWithin(2, healthy, "recovered")
	})
	m.gate("products", "good")
}

func TestShapeShardsApart(t *testing.T) {
	m := newMarket(t)
	scripts := shapeRecipes(t, "Shards apart or on other hosts", "sh")
	const killed = 137
	shard := func(n string, code int) {
		answer := listing{Items: m.shardOf(n), Crash: code == killed}
		m.offers(func(url.Values) listing { return answer })
		m.script(scripts[0], code, "SHARD="+n, fmt.Sprint("CRAWL_ID=build-", m.day), "CRAWLWATCH_STATE_DIR="+filepath.Join(m.dir, "host"+n))
	}
	crawlOf := func(shards ...string) {
		m.day++
		for _, n := range shards {
			shard(n, 0)
		}
	}
	published := func() { contains(t, m.script(scripts[1], 0), "published") }
	m.learns(6, func() {
		if crawlOf("3", "1"); m.day > 3 {
			equal(t, m.news(), nil)
			contains(t, m.script(scripts[1], heldBack), "2 of its usual 3 parts, without SHARD=2", "!published")
		}
		shard("2", 0)
		published()
	})

	m.cheaply(func() { crawlOf("1", "3") })
	shard("2", killed)
	contains(t, m.script(scripts[1], heldBack), "SHARD=2", "!published")
	m.staysQuiet(1, func() { shard("2", 0) })
	published()

	m.cheaply(func() {
		m.toldWithin(2, func() { crawlOf("1", "2"); m.ahead += 20 * time.Minute }, "a part is missing", "without SHARD=3", "!volume")
	})
	m.staysQuiet(1, func() { contains(t, m.script(scripts[1], heldBack), "without SHARD=3", "!published") })
	m.toldWithin(1, func() { shard("3", 0) }, `"a part is missing" closed`, "runs that it rested on have changed", "has 3 parts")
	published()
}

func TestShapeIncrementalCrawler(t *testing.T) {
	m := newMarket(t)
	script := shapeRecipes(t, "An incremental crawler", "sh")[0]
	crawlWith := func(fault func(*ware)) func() {
		return func() {
			m.day++
			m.lists(spoiled(m.arrivals(dice(m.day, 7).IntN(6)), fault))
			m.script(script, 0)
		}
	}
	m.learns(24, crawlWith(nil))
	for _, fault := range []struct {
		spoil func(*ware)
		says  string
	}{{unpriced, "price is missing"}, {denied, "one value has taken over title"}} {
		before := m.sold
		m.toldWithin(12, crawlWith(fault.spoil), fault.says)
		t.Logf("that was after %d items", m.sold-before)
		equal(t, m.sold-before <= 20, true)
		m.cheaply(func() {
			m.staysQuiet(12, crawlWith(fault.spoil))
			m.toldWithin(16, crawlWith(nil), "recovered")
		})
	}
}

func TestShapeOutputThatKeepsItsItems(t *testing.T) {
	t.Parallel()
	const heading = "A file or table that keeps its old items"
	for _, store := range []string{"file", "table"} {
		t.Run(store, func(t *testing.T) {
			m := newMarket(t)
			script := shapeRecipes(t, heading, "sh")[0]
			if store == "table" {
				script = strings.Replace(script, "--feed products.json", "", 1)
				m.config("%s", shapeRecipes(t, heading, "toml")[0])
			}
			adds := func(wares []ware) {
				m.day++
				m.lists(wares)
				m.script(script, 0, "STORE="+store)
			}
			usual := func() []ware { return m.arrivals(30 + dice(m.day, 7).IntN(15)) }
			healthy := func() { adds(usual()) }
			m.cheaply(func() { adds(m.arrivals(3000)) })
			m.learns(8, healthy)
			m.gate("products", "good")

			for _, fault := range []struct {
				crawl func()
				says  string
			}{
				{func() { adds(nil) }, "added"},
				{func() { adds(spoiled(usual(), unpriced)) }, "price is missing"},
			} {
				m.toldWithin(2, fault.crawl, fault.says)
				m.gate("products", "bad", fault.says)
				m.cheaply(func() {
					m.staysQuiet(2, fault.crawl)
					m.toldWithin(2, healthy, "recovered")
				})
				m.gate("products", "good")
			}
		})
	}
}

func TestShapeUpsert(t *testing.T) {
	m := newMarket(t)
	m.config("%s", shapeRecipes(t, "An upsert", "toml")[0])
	finds := func(wares []ware) {
		m.lists(wares)
		m.script("crawl-ingest run --source products -- scrapy crawl products", 0, "STORE=upsert")
	}
	healthy := func() { m.day++; finds(catalogueOn(m.day, 300)) }
	m.learns(8, healthy)

	m.staysQuiet(2, func() { finds(catalogueOn(m.day, 300)) })
	equal(t, itemsOf(m.runs("products"))[:2], []int{0, 0})
	m.gate("products", "good")

	m.toldWithin(2, func() { finds(nil) }, "volume collapsed")
	m.cheaply(func() { m.toldWithin(2, healthy, "recovered") })
}

func TestShapeEndlessWorker(t *testing.T) {
	m := newMarket(t)
	// How many items a second holds depends on the machine's load.
	m.config("[sources.products]\ndisable = ['volume']")
	var mutex sync.Mutex
	offers := func(fault func(*ware)) {
		m.offers(func(url.Values) listing {
			mutex.Lock()
			defer mutex.Unlock()
			return listing{Items: spoiled(m.arrivals(20+dice(m.sold, 7).IntN(20)), fault)}
		})
	}
	script := "exec " + strings.Replace(shapeRecipes(t, "An endless worker", "sh")[0], "15m", "1s", 1)
	filled := func() int {
		return len(slices.DeleteFunc(m.slicesOf("products"), func(run crawl.Run) bool { return run.Items == nil || *run.Items == 0 }))
	}
	nextSlice := func() { m.awaitSlices("products", filled()+1) }

	offers(nil)
	wrapper := m.command("sh -c", script).start()
	m.staysQuiet(max(5, *healthyRuns), nextSlice)
	m.staysQuiet(2, func() {
		wrapper.signal(syscall.SIGTERM).exits(143)
		equal(t, m.news(), nil)
		wrapper = m.command("sh -c", script).start()
		nextSlice()
	})

	offers(unpriced)
	m.toldWithin(4, nextSlice, "price is missing")
	m.staysQuiet(2, nextSlice)
	offers(nil)
	m.toldWithin(5, nextSlice, "recovered")
	wrapper.signal(syscall.SIGTERM).exits(143)
	equal(t, m.news(), nil)
	var items int
	for _, run := range m.slicesOf("products") {
		equal(t, run.Status, crawl.OK)
		items += int(*run.Items)
	}
	equal(t, items, strings.Count(m.read("products.jsonl"), "\n"))
}

func TestShapeManyArguments(t *testing.T) {
	const heading = "One spider with many arguments"
	m := newMarket(t)
	m.config("%s", shapeRecipes(t, heading, "toml")[0])
	crawlOf := func(inRome, code int, says ...string) func() {
		return func() {
			m.day++
			cities := map[string][]ware{"paris": catalogueOn(m.day, 400), "rome": catalogueOn(m.day, inRome)}
			m.offers(func(query url.Values) listing { return listing{Items: cities[query.Get("city")]} })
			contains(t, m.script(shapeRecipes(t, heading, "sh")[0], code), says...)
		}
	}
	healthy := crawlOf(60, 0, "2 good", "published")
	m.learns(5, healthy)
	contains(t, m.ok("crawl-checker status"), "shop-paris", "shop-rome", "!shop-*")

	few := crawlOf(15, heldBack, "shop-rome: held back", "1 good and 1 held back", "!published")
	m.toldWithin(2, few, "shop-rome", "at least 20", "!shop-paris")
	m.cheaply(func() {
		m.staysQuiet(1, few)
		m.toldWithin(2, healthy, "shop-rome", "recovered")
	})
}

func TestShapeJobWithNoDisk(t *testing.T) {
	const heading = "A job with no disk"
	m := newMarket(t)
	const tokens = "[tokens.job]\ntoken = 'job-token-123'\nsources = ['products']\n"
	m.config(tokens)
	_, ingest := m.serve("crawl-ingest serve")
	server, checker := m.serve("crawl-checker serve")
	crawlOf := func(size, code int, says ...string) func() {
		return func() {
			m.day++
			m.lists(catalogueOn(m.day, size))
			script := strings.NewReplacer("https://ingest.example.com", ingest, "https://checker.example.com", checker).Replace(shapeRecipes(t, heading, "sh")[0])
			contains(t, m.script(script, code, "CRAWLWATCH_TOKEN=job-token-123", "CRAWLWATCH_DB=", "CRAWLWATCH_CONFIG="+os.DevNull,
				"CRAWLWATCH_STATE_DIR="+filepath.Join(m.write("a-file", ""), "state")), says...)
		}
	}
	m.learns(5, crawlOf(300, 0, "published"))

	since := time.Now().UTC().Format(time.RFC3339Nano)
	shrunk := crawlOf(100, heldBack, "volume dropped", "!published")
	m.toldWithin(2, shrunk, "volume dropped")
	m.cheaply(func() { m.staysQuiet(1, shrunk) })

	server.signal(syscall.SIGTERM).exits(0)
	m.config("%s", tokens+strings.Replace(shapeRecipes(t, heading, "toml")[0], "2026-01-05T06:00:00Z", since, 1))
	m.toldWithin(1, func() {}, `" closed by a config edit`)
	_, checker = m.serve("crawl-checker serve")
	m.staysQuiet(1, crawlOf(100, 0, "published"))
}
