package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/rig"
)

// storm keeps every kind of process running, and kills each at a random moment.
type storm struct {
	*site
	seed         uint64
	target       int64
	kills        atomic.Int64
	workers      sync.WaitGroup
	acknowledged sync.Map // run id to source
}

func (s *storm) raging() bool { return s.kills.Load() < s.target }

// harass starts a command over and over, and kills it at some point within a span unless it has ended.
func (s *storm) harass(stream uint64, span time.Duration, args ...string) {
	random := rand.New(rand.NewPCG(s.seed, stream))
	s.workers.Go(func() {
		for s.raging() {
			command := s.command(args...)
			if command.Start() != nil {
				continue
			}
			life := time.Duration(random.Int64N(int64(span)))
			timer := time.AfterFunc(life, func() { _ = command.Process.Kill() }) // it may have ended
			exit, failed := errors.AsType[*exec.ExitError](command.Wait())
			if failed && exit.ExitCode() < 0 {
				s.kills.Add(1)
			}
			timer.Stop()
		}
	})
}

// post sends each run until it is acknowledged. Every 20th is the empty run of a new source, which must raise an alert.
func (s *storm) post(client int, url string) {
	s.workers.Go(func() {
		for n := 0; s.raging(); <-time.After(20 * time.Millisecond) {
			id, source, items := fmt.Sprint("posted-", client, "-", n), "steady", 100
			if n%20 == 0 {
				source, items = "empty-"+id, 0
			}
			body := fmt.Appendf(nil, `{"run_id":%q,"source":%q,"items":%d}`, id, source, items)
			_, err := outbound.Do(context.Background(), http.MethodPost, url, nil, body)
			if err == nil {
				s.acknowledged.Store(id, source)
				n++
			}
		}
	})
}

func (b *bench) killStorm(database string) {
	s := &storm{site: b.site(database), seed: b.seed, target: int64(b.size(1000, 100))}
	hook, address := rig.NewReceiver(nil), must(rig.FreeAddress())
	defer hook.Close()
	s.write("crawlwatch.toml", fmt.Sprintf("[channels.hook]\ntype = 'webhook'\nurl = %q", hook.URL))
	s.write("started", "")
	const scraper = `echo $CRAWLWATCH_RUN_ID >>started; sleep 0.05; echo event=stats items=100`
	for n := range uint64(2) {
		s.harass(n, 200*time.Millisecond, "crawl-ingest", "run", "--source", "wrapped", "--", "sh", "-c", scraper)
		s.harass(10+n, 400*time.Millisecond, "crawl-checker", "check")
		s.post(int(n), "http://"+address+"/api/v1/runs")
	}
	s.harass(20, 600*time.Millisecond, "crawl-ingest", "serve", "--listen", address)
	s.harass(21, 600*time.Millisecond, "crawl-checker", "serve", "--every", "100ms", "--listen", must(rig.FreeAddress()))
	if database == "PostgreSQL" {
		check(rig.Await("a fifth of the kills", func() bool { return s.kills.Load() >= s.target/5 }))
		check(errors.Join(b.postgres.Crash(), b.postgres.Start()))
	}
	s.workers.Wait()

	free := s.output("timeout", "20", "crawl-ingest", "run", "--source", "wrapped", "--lock", "wait", "--", "echo", "free")
	expect(free == "free\n", "a lock is stuck")
	s.output("crawl-checker", "check")
	expect(database != "SQLite" || s.value("PRAGMA integrity_check") == "ok", "the database is damaged")
	report("%s, %d kills: %s", database, s.kills.Load(), s.audit(hook.Take()))
}

func (s *storm) audit(deliveries []rig.Request) string {
	var runs []crawl.Run
	check(json.Unmarshal([]byte(s.output("crawl-checker", "runs", "--json")), &runs))
	stored := map[string]crawl.Status{}
	for _, run := range runs {
		expect(stored[run.ID] == "" && run.Status != crawl.Running, "run %s is doubled, or was left running", run.ID)
		stored[run.ID] = run.Status
	}
	started := strings.Fields(s.read("started"))
	for _, id := range started {
		expect(stored[id] != "", "the wrapped run %s is lost", id)
	}

	eventOf, sent := map[string]string{}, 0
	for _, delivery := range deliveries {
		var event struct {
			ID     string `json:"event_id"`
			Source string `json:"source"`
		}
		check(json.Unmarshal([]byte(delivery.Body), &event))
		if strings.HasPrefix(event.Source, "empty-") {
			expect(eventOf[event.Source] == "" || eventOf[event.Source] == event.ID, "%s was announced as two alerts", event.Source)
			eventOf[event.Source], sent = event.ID, sent+1
		}
	}
	posted := 0
	for id, source := range s.acknowledged.Range {
		posted++
		expect(stored[fmt.Sprint(id)] == crawl.OK, "the acknowledged run %s is lost", id)
		expect(source == "steady" || eventOf[fmt.Sprint(source)] != "", "the alert about %s is lost", source)
	}
	expect(posted > 0 && len(started) > 0, "the storm let no work through")
	return fmt.Sprintf("%d acknowledged and %d wrapped runs, each stored once; "+
		"%d alerts, all delivered, %d of them again under the same event id; no lock stuck",
		posted, len(started), len(eventOf), sent-len(eventOf))
}
