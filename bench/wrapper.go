package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"crawlwatch/internal/rig"
)

func (b *bench) wrapper() {
	s := b.site("SQLite")
	pings := rig.NewReceiver(nil)
	defer pings.Close()
	run := []string{"crawl-ingest", "run", "--source", "a", "--", "true"}
	s.output(run...)
	times := medians(b.size(201, 5), s.timer(run...), func() time.Duration {
		return s.timed("curl", "-fsS", pings.URL+"/start") + s.timed("curl", "-fsS", pings.URL)
	})
	report("run -- true: %v, %.0f MiB; two curl pings %v; %.2f times as long",
		times[0], s.peak(run...), times[1], ratio(times[0], times[1]))

	s.passThrough("Scrapy DEBUG log", b.size(1020, 3), func(out io.Writer, n int) {
		fmt.Fprintf(out, "2026-09-30 06:30:%02d [scrapy.core.engine] DEBUG: Crawled (200) "+
			"<GET https://shop.example/p/%d> (referer: https://shop.example/list/%d)\n", n%60, n, n/20)
		fmt.Fprintf(out, "2026-09-30 06:30:%02d [scrapy.core.scraper] DEBUG: Scraped from "+
			"<200 https://shop.example/p/%d>\n", n%60, n)
		fmt.Fprintf(out, "{'sku': 'SKU-%d', 'name': 'Product %[1]d', 'price': 28.75, "+
			"'tags': ['home', 't1'], 'url': 'https://shop.example/p/%[1]d'}\n", n)
		if n%50 == 0 {
			fmt.Fprintf(out, "2026-09-30 06:30:%02d [scrapy.downloadermiddlewares.redirect] DEBUG: Redirecting (301) "+
				"to <GET https://shop.example/p/%d/> from <GET https://shop.example/p/%[2]d>\n", n%60, n)
		}
	})
	for _, log := range []struct{ name, format string }{
		{name: "event=fetch lines", format: "2026-09-30T06:30:%02dZ level=info event=fetch url=https://shop.example/p/%d status=200 ms=%d\n"},
		{name: "fetch events as JSON", format: `{"time":"2026-09-30T06:30:%02dZ","level":"info","event":"fetch",` +
			`"url":"https://shop.example/p/%d","status":200,"ms":%d}` + "\n"},
		{name: "event=fetch after the address", format: "url=https://shop.example/%d/p/%d status=200 ms=%d event=fetch\n"},
		{name: "Python logging", format: "2026-09-30 06:30:%02d,120 - shop - INFO - fetched https://shop.example/p/%d in %d ms\n"},
	} {
		s.passThrough(log.name, b.size(270, 3), func(out io.Writer, n int) {
			fmt.Fprintf(out, log.format, n%60, n, 20+n%300)
		})
	}
}

// passThrough times the wrapper on a log, beside a bare pipe.
func (s *site) passThrough(name string, megabytes int, line func(io.Writer, int)) {
	const file = "output.log"
	const wrapped = "crawl-ingest run --source a -- cat " + file + " >/dev/null"
	s.fill(file, megabytes, "", line)
	times := medians(7, s.timer("sh", "-c", wrapped), s.timer("sh", "-c", "cat "+file+" | cat >/dev/null"))
	report("%d MB of %s: %v, %.0f MiB; through cat %v; %.2f times as long",
		s.megabytes(file), name, times[0], s.peak("sh", "-c", wrapped), times[1], ratio(times[0], times[1]))
	check(os.Remove(filepath.Join(s.dir, file)))
}
