package main

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

var feedFields = strings.Fields("sku url name price currency brand stock in_stock rating category description scraped_at")

// fill writes generated lines until a file has about this many megabytes. Past 30 MB they repeat.
func (s *site) fill(name string, megabytes int, header string, line func(io.Writer, int)) {
	var block strings.Builder
	size := min(megabytes, 30)
	for n := 0; block.Len() < size*1e6; n++ {
		line(&block, n)
	}
	file := must(os.Create(filepath.Join(s.dir, name)))
	out := bufio.NewWriter(file)
	must(out.WriteString(header))
	for range megabytes / size {
		must(out.WriteString(block.String()))
	}
	check(out.Flush())
	check(file.Sync()) // so that no write-back runs during a measurement
	check(file.Close())
}

func itemWriter(format string, null string, quote string) func(io.Writer, int) {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("sturdy oak handle with a matte finish, made for daily use in the kitchen or outdoors and easy to clean")
	return func(out io.Writer, n int) {
		price, brand := fmt.Sprintf("%.2f", random.Float64()*200), fmt.Sprint(quote, "Brand ", n%97, quote)
		if random.IntN(20) == 0 {
			price = null
		}
		if random.IntN(10) == 0 {
			brand = null
		}
		stock, rating := random.IntN(500), random.Float64()*5
		description := strings.Join(words[random.IntN(8):], " ")
		fmt.Fprintf(out, format, n, n, n, price, brand, stock, n%3 > 0, rating, n%40, description, n%60)
	}
}

const (
	jsonItem = `{"sku": "SKU-%07d", "url": "https://shop.example/catalogue/p/%d", "name": "Product number %d", ` +
		`"price": %s, "currency": "EUR", "brand": %s, "stock": %d, "in_stock": %t, "rating": %.1f, ` +
		`"category": "home/kitchen/%d", "description": "%s", "scraped_at": "2026-09-30T06:30:%02dZ"}`
	csvItem = `SKU-%07d,https://shop.example/catalogue/p/%d,Product number %d,%s,EUR,%s,%d,%t,%.1f,` +
		`home/kitchen/%d,"%s",2026-09-30T06:30:%02dZ`

	// Each of Parquet's workers holds a page of each column as well.
	maxTextMebibytes, maxParquetMebibytes = 64, 160
)

// feedFormat writes the same items in one format. A size is that of the items as text.
type feedFormat struct {
	name, reader string // the second is DuckDB's
	write        func(s *site, name string, megabytes int)
}

func writeJSONLines(s *site, name string, megabytes int) {
	s.fill(name, megabytes, "", itemWriter(jsonItem+"\n", "null", `"`))
}

var feedFormats = []feedFormat{
	{name: "feed.jsonl", reader: "read_ndjson", write: writeJSONLines},
	{name: "feed.csv", reader: "read_csv", write: func(s *site, name string, megabytes int) {
		s.fill(name, megabytes, strings.Join(feedFields, ",")+"\r\n", itemWriter(csvItem+"\r\n", "", ""))
	}},
	{name: "feed.json", reader: "read_json", write: func(s *site, name string, megabytes int) {
		s.fill(name, megabytes, "[\n", itemWriter(jsonItem+",\n", "null", `"`))
		file := must(os.OpenFile(filepath.Join(s.dir, name), os.O_WRONLY|os.O_APPEND, 0))
		itemWriter(jsonItem+"\n]\n", "null", `"`)(file, 0)
		check(file.Close())
	}},
	{name: "feed.parquet", reader: "read_parquet", write: func(s *site, name string, megabytes int) {
		writeJSONLines(s, "source.jsonl", megabytes)
		s.output("duckdb", "-c", "COPY (FROM 'source.jsonl') TO '"+name+"'")
		check(os.Remove(filepath.Join(s.dir, "source.jsonl")))
	}},
}

func (b *bench) profile() {
	s := b.site("SQLite")
	for _, format := range feedFormats {
		s.profileBesideDuckDB(format, b.size(300, 3))
		check(os.Remove(filepath.Join(s.dir, format.name)))
	}
	s.slowFormats(b.size(100_000, 2000))
	s.storedSize()
}

// slowFormats have no yardstick, so they are given in items a second.
func (s *site) slowFormats(items int) {
	var elements strings.Builder
	book := excelize.NewFile()
	addRow := func(number int, cells []string) { check(book.SetSheetRow("Sheet1", fmt.Sprint("A", number), &cells)) }
	addRow(1, feedFields)
	writeItem := itemWriter(csvItem, "", "")
	for n := range items {
		var line strings.Builder
		writeItem(&line, n)
		cells := must(csv.NewReader(strings.NewReader(line.String())).Read())
		addRow(n+2, cells)
		elements.WriteString("<item>")
		for i, field := range feedFields {
			fmt.Fprintf(&elements, "<%s>%s</%[1]s>", field, cells[i])
		}
		elements.WriteString("</item>\n")
	}
	check(book.SaveAs(filepath.Join(s.dir, "feed.xlsx")))
	s.write("feed.xml", "<items>"+elements.String()+"</items>")
	for _, name := range []string{"feed.xml", "feed.xlsx"} {
		ours := []string{"crawl-ingest", "profile", "--json", name}
		expect(strings.HasPrefix(s.output(ours...), fmt.Sprintf(`{"items":%d,`, items)), "%s has another count", name)
		took := medians(3, s.timer(ours...))[0]
		report("%s, %d items: %v, %.0f MiB; %.0f items a second", name, items, took, s.peak(ours...), float64(items)/took.Seconds())
	}
}

// storedSize records a shop's feed of 30 fields, whose words and numbers are random and so hardly compress.
func (s *site) storedSize() {
	const items, mostBytes = 20_000, 10_000
	random := rand.New(rand.NewPCG(1, 2))
	words := func(count, among int) string {
		chosen := make([]string, count)
		for i := range chosen {
			chosen[i] = strconv.FormatUint(rand.NewPCG(random.Uint64N(uint64(among)), 0).Uint64()>>30, 36)
		}
		return strings.Join(chosen, " ")
	}
	var feed strings.Builder
	for n := range items {
		item := map[string]any{"url": fmt.Sprint("https://shop.example/p/", words(1, 1e6), "-", n), "sku": fmt.Sprint("SKU-", n)}
		for i := range 4 {
			for kind, value := range map[string]any{
				"price": float64(random.IntN(1e5)) / 100, "count": random.IntN(500), "label": words(1, 20), "flag": random.IntN(2) == 0,
				"text": words(3+20*i, 3000), "tags": strings.Fields(words(1+random.IntN(6), 200)),
				"date": fmt.Sprintf("20%d-%02d-15", 10+random.IntN(15), 1+random.IntN(12)),
			} {
				item[fmt.Sprint(kind, "_", i)] = value
			}
		}
		feed.Write(append(must(json.Marshal(item)), '\n'))
	}
	s.write("wide.jsonl", feed.String())
	s.output("crawl-ingest", "record", "--source", "wide", "--feed", "wide.jsonl")
	const query = "SELECT length(CAST(detail AS BLOB)) + length(contents) FROM crawl_run_details"
	bytes := must(strconv.Atoi(strings.TrimSpace(s.output("sqlite3", s.db, query))))
	report("a stored run of 30 fields: %d bytes", bytes)
	expect(bytes <= mostBytes, "a stored run takes over %d bytes", mostBytes)
}

const setExpectations = `[sources.set]
key = "url"
segment_by = "category"
expect = { price = { type = "number", min = 0 }, sku = { pattern = '^SKU-\d+$' }, currency = { one_of = ["EUR"] } }`

// likeStatistics asks DuckDB for what a profile holds, by its approximate functions where it has them.
func likeStatistics() string {
	query := "SELECT count(*), approx_count_distinct(hash(" + strings.Join(feedFields, ", ") + "))"
	for _, field := range feedFields {
		query += fmt.Sprintf(", count(%s), approx_count_distinct(%[1]s), approx_top_k(%[1]s, 3), sum(hash(%[1]s))", field)
	}
	for _, field := range []string{"price", "stock", "rating"} {
		query += fmt.Sprintf(", min(%s), max(%[1]s), approx_quantile(%[1]s, 0.5)", field)
	}
	for _, field := range []string{"sku", "url", "name", "currency", "brand", "category", "description"} {
		query += fmt.Sprintf(", avg(length(%s)), count_if(contains(%[1]s, '<')), count_if(contains(%[1]s, 'Ã'))", field)
	}
	return query
}

func (s *site) profileBesideDuckDB(format feedFormat, size int) {
	// DuckDB is asked only for NULLs, which is less work than crawlwatch's test for blanks.
	query := "SELECT count(*) AS items"
	for _, field := range feedFields {
		query += fmt.Sprintf(", count(*) - count(%s) AS %[1]s", field)
	}
	ours := []string{"crawl-ingest", "profile", "--json", format.name}
	theirs := []string{"duckdb", "-json", "-c", fmt.Sprintf("%s FROM %s('%s')", query, format.reader, format.name)}
	format.write(s, format.name, size)
	var counted struct {
		Items   int
		Nulls   map[string]int
		Profile json.RawMessage
	}
	var reference []map[string]int
	check(json.Unmarshal([]byte(s.output(ours...)), &counted))
	check(json.Unmarshal([]byte(s.output(theirs...)), &reference))
	counted.Nulls["items"] = counted.Items
	expect(maps.Equal(counted.Nulls, reference[0]), "the counts differ: %v and %v", counted.Nulls, reference[0])

	alike := []string{"duckdb", "-json", "-c", fmt.Sprintf("%s FROM %s('%s')", likeStatistics(), format.reader, format.name)}
	times, peak := medians(7, s.timer(ours...), s.timer(theirs...), s.timer(alike...)), s.peak(ours...)
	report("%s, %d MB, %d items: %v, %.0f MiB; DuckDB %v, %.0f MiB; %.2f times as fast",
		format.name, s.megabytes(format.name), counted.Items, times[0], peak, times[1], s.peak(theirs...), ratio(times[1], times[0]))
	report("%s: DuckDB with like statistics %v, %.0f MiB; %.2f times as fast; the profile has %d bytes",
		format.name, times[2], s.peak(alike...), ratio(times[2], times[0]), len(must(json.Marshal(counted.Profile))))
	if format.name == "feed.jsonl" {
		s.write("crawlwatch.toml", setExpectations)
		exact := slices.Concat(ours, []string{"--source", "set"})
		report("%s, with key, segment_by and expect: %v, %.0f MiB", format.name, medians(3, s.timer(exact...))[0], s.peak(exact...))
		defer func() { report("the same, %d MB: %.0f MiB", s.megabytes(format.name), s.peak(exact...)) }()
	}
	format.write(s, format.name, 10*size)
	large, largePeak := medians(3, s.timer(ours...))[0], s.peak(ours...)
	report("%s, %d MB: %v, %.0f MiB; %.1f times as long",
		format.name, s.megabytes(format.name), large, largePeak, ratio(large, times[0]))
	limit := float64(maxTextMebibytes)
	if format.name == "feed.parquet" {
		limit = maxParquetMebibytes
	}
	expect(max(peak, largePeak) < limit, "%s takes %.0f MiB or more", format.name, limit)
}

func (s *site) megabytes(name string) int64 {
	return must(os.Stat(filepath.Join(s.dir, name))).Size() / 1e6
}
