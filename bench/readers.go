package main

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"
)

// readers times what reads the whole fleet, beside a pass that has no run to judge.
func (b *bench) readers() {
	const fields, days, rounds = 30, 15, 7
	sources := b.size(5000, 50)
	for _, database := range databases {
		s := b.site(database)
		s.useFeed(wideFeed(fields, 1))
		s.judgeHistory(database, sources, days)
		s.write("textfile.toml", "retention = 'forever'\nchecker.textfile = 'crawlwatch.prom'")
		server := s.serve("--listen", "crawl-checker", "serve")

		var statusPeak, textfilePeak float64
		var series int
		scrape := func() time.Duration {
			began := time.Now()
			series = strings.Count(download(server.url+"/metrics"), `source="`+gatedSource+`"`)
			return time.Since(began)
		}
		download(server.url + "/health/live")
		times := medians(rounds, s.timer("crawl-checker", "check"), s.gauge(&statusPeak, "crawl-checker", "status"),
			scrape, s.gauge(&textfilePeak, "crawl-checker", "check", "--config", "textfile.toml"))
		quiet := times[0]
		report("%s, %d fields: quiet pass %v", database, fields, quiet)
		report("%s: status %v, %.0f MiB; %.1f quiet passes", database, times[1], statusPeak, ratio(times[1], quiet))
		report("%s: /metrics %v, %.0f MiB; %.1f quiet passes; %d series a source",
			database, times[2], server.peakMebibytes(), ratio(times[2], quiet), series)
		report("%s: pass with the textfile %v, %.0f MiB; %.1f quiet passes", database, times[3], textfilePeak, ratio(times[3], quiet))
		server.stop()
	}
}

// download reads an answer of any size, and asks for gzip as Prometheus does.
func download(url string) string {
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(context.Background(), http.MethodGet, url, nil)))
	check(err)
	defer response.Body.Close()
	expect(response.StatusCode == http.StatusOK, "%s answered %s", url, response.Status)
	return string(must(io.ReadAll(response.Body)))
}
