package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"crawlwatch/internal/crawl"
)

const fleetConfig = `
[defaults]
owner = "example team (made-up data)"

[sources.example-reviews]
max_age = "26h"

[sources.example-products]
command = "echo event=phase phase=listing; sleep 1; echo event=phase phase=details; sleep 2; echo event=stats items=1210 errors=1"

[sources.example-filings]
coverage_window = "60d"
`

// faults changes a healthy run that is this many runs from the latest.
var faults = map[string]func(run *crawl.Run, back int){
	"products": func(run *crawl.Run, back int) {
		if back < 2 {
			run.Items, run.Errors, run.Requests, run.Nulls = new(int64(0)), new(int64(0)), new(int64(3)), nil
		}
	},
	"job-ads": func(run *crawl.Run, back int) {
		if back == 0 {
			run.HTTP429 = new(int64(37))
		}
	},
	"reviews": func(run *crawl.Run, _ int) {
		run.StartedAt, run.FinishedAt = run.StartedAt.Add(-3*crawl.Day), run.FinishedAt.Add(-3*crawl.Day)
	},
	"filings": func(run *crawl.Run, back int) {
		if back < 17 || back > 19 {
			run.Coverage = []crawl.Days{crawl.DaysBetween(run.StartedAt.Add(-crawl.Day), run.StartedAt.Add(-crawl.Day))}
		}
	},
	"news": func(run *crawl.Run, back int) {
		if back >= 20 && back < 23 {
			run.Close(1, crawl.ReasonExit, run.FinishedAt)
			run.Figures, run.Output = crawl.Figures{}, "ConnectionError: the proxy refused the connection\n"
		}
	},
	"garden-shop": failProxy,
	"toy-shop":    failProxy,
	"tenders":     func(*crawl.Run, int) {},
	"backup":      func(run *crawl.Run, _ int) { run.Figures = crawl.Figures{} },
}

func failProxy(run *crawl.Run, back int) {
	const attempts = 40
	run.Statuses = map[string]int64{"200": *run.Requests}
	if back == 0 {
		run.Items, run.Requests, run.Nulls = new(int64(0)), new(int64(attempts)), nil
		run.Statuses = map[string]int64{"407": attempts}
	}
}

// writeFeeds leaves a month of dated files. In the last two, the prices are in cents.
func (s *stage) writeFeeds(now time.Time) (err error) {
	const days, items, badDays = 30, 400, 2
	categories := []string{"fiction", "fiction", "fiction", "cooking", "cooking", "travel"}
	random := rand.New(rand.NewPCG(1, 2))
	for back := range days {
		var feed strings.Builder
		for n := range items + random.IntN(items/10) {
			cents := 499 + 100*random.IntN(40)
			price := fmt.Sprintf("%d.%02d", cents/100, cents%100)
			if back < badDays {
				price = fmt.Sprint(cents)
			}
			fmt.Fprintf(&feed, `{"url":"/book/%d","title":"Book %[1]d","price":%s,"category":%q,"in_stock":%t}`+"\n",
				n, price, categories[n%len(categories)], random.IntN(10) > 0)
		}
		day := now.Add(-time.Hour - time.Duration(back)*crawl.Day)
		name := day.UTC().Format("books-2006-01-02T150405Z.jsonl")
		// collect leaves a file that has only just been written.
		err = errors.Join(err, s.write(name, feed.String()), os.Chtimes(filepath.Join(s.dir, name), day, day))
	}
	return err
}

func exampleRuns(now time.Time) string {
	const days = 90
	var lines strings.Builder
	for name, fault := range faults {
		random := rand.New(rand.NewPCG(uint64(len(name)), uint64(name[0])))
		size := 150 + random.Int64N(4000)
		if name == "products" {
			size = 1200 // as its command reports
		}
		for back := days - 1; back >= 0; back-- {
			items := size + random.Int64N(size/12) - int64(back)*size/1500
			run := crawl.Run{ID: fmt.Sprintf("%012x", random.Int64N(1<<48)), Source: "example-" + name, Figures: crawl.Figures{
				Items: &items, Errors: new(random.Int64N(3)), HTTP429: new(int64(0)), Requests: new(items + 40),
				Nulls: map[string]int64{"url": 0, "name": 0, "price": random.Int64N(items / 50), "brand": items/10 + random.Int64N(items/40)},
			}}
			run.StartedAt = now.Add(-time.Duration(back)*crawl.Day - time.Duration(len(name))*40*time.Minute)
			run.Close(0, "", run.StartedAt.Add(time.Duration(300+random.IntN(60))*time.Second))
			fault(&run, back)
			_ = json.NewEncoder(&lines).Encode(run) // plain data into memory cannot fail
		}
	}
	return lines.String()
}

func (s *stage) serveFleet(listen string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	now := crawl.Now()
	err := errors.Join(s.write("crawlwatch.toml", fleetConfig), s.write("runs.jsonl", exampleRuns(now)), s.writeFeeds(now),
		s.command("crawl-ingest", "collect", "--source", "example-books", "--feed", "books-*.jsonl").Run(),
		s.command("crawl-ingest", "import", "runs.jsonl").Run(),
		s.command("crawl-checker", "check", "--now", now.Add(-15*time.Minute).Format(time.RFC3339)).Run())
	if err != nil {
		return err
	}
	fmt.Println("Serving an example fleet, with made-up data, until you press Ctrl-C.")
	ended := make(chan error, 2)
	for _, args := range [][]string{{"crawl-ingest", "schedule"}, {"crawl-checker", "serve", "--every", "1m", "--listen", listen}} {
		server := s.command(args[0], args[1:]...)
		if err := server.Start(); err != nil {
			return err
		}
		context.AfterFunc(ctx, func() { _ = server.Process.Signal(syscall.SIGTERM) }) // it may have ended already
		go func() {
			ended <- server.Wait()
			stop()
		}()
	}
	return errors.Join(<-ended, <-ended)
}
