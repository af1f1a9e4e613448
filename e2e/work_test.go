package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"crawlwatch/internal/crawl"
)

func TestAPartKeepsItsBatchAndWorkFromStartToDeath(t *testing.T) {
	s := newSite(t)
	script := "echo event=stats site=de items=1; : --shard 2 --verbose swordfish --password 'two words' out-2026-01-05.csv; " + untilGo
	isPart := func(run crawl.Run) {
		t.Helper()
		equal(t, run.Batch, "monday")
		for _, word := range []string{"--shard=2", "JOB_COMPLETION_INDEX=1", "feed=part-2.jl"} {
			equal(t, slices.Contains(run.Work, word), true)
		}
		contains(t, strings.Join(run.Work, " "), "!swordfish", "!words", "!2026", "!WORKER_PID")
	}
	start := func() *process {
		return s.with("JOB_COMPLETION_INDEX=1", "WORKER_PID=48213").wrap("shop --batch monday --feed part-2.jl", script).start()
	}
	killed := start()
	s.awaitRun("shop", crawl.Running)
	isPart(s.latest("shop"))
	check(t, syscall.Kill(-killed.Process.Pid, syscall.SIGKILL))
	killed.exits(-1)
	await(t, "its death to be stored", func() bool {
		s.ok("crawl-ingest flush")
		return s.latest("shop").Presumed
	})
	isPart(s.latest("shop"))

	s.write("go", "")
	start().exits(0)
	isPart(s.latest("shop"))
	isPart(s.latest("de"))
}

func TestABatchIsRecordedAndImported(t *testing.T) {
	s := newSite(t)
	s.write("out-2026-01-05-3.jl", `{"a":1}`+"\n")
	s.record(1, "shop --batch 41 --feed out-2026-01-05-3.jl")
	equal(t, []any{s.latest("shop").Batch, s.latest("shop").Work}, []any{"41", []string{"feed=out-*-3.jl"}})
	s.ok("crawl-ingest record --source none --batch", "")
	contains(t, s.ok("crawl-checker runs --json --source none"), "!batch", "!work")
	contains(t, s.fails(2, "crawl-ingest run --source shop --batch", "a\nb", "true"), "--batch", "control character")

	s.ok("crawl-ingest import", s.write("runs.csv", "source,finished_at,items,batch\nold,2026-01-05T06:00:00Z,5,7\n"))
	equal(t, s.latest("old").Batch, "7")
	for _, key := range []string{"slice_sec", "reported_items"} {
		path := s.write("runs.jsonl", `{"source":"old","finished_at":"2026-01-06T06:00:00Z","`+key+`":-1}`)
		contains(t, s.fails(1, "crawl-ingest import", path), key+" is negative")
	}
}

func TestTheCountThatWasToldIsKeptBesideTheTables(t *testing.T) {
	s := newSite(t)
	sql(t, s.dir+"/shop.db", "CREATE TABLE items (sku TEXT)", "INSERT INTO items VALUES ('a'), ('b')")
	s.config("[sources.shop]\ndatabase = 'shop.db'\ntable = 'items'\n")
	told := func() []*int64 { return []*int64{s.latest("shop").Items, s.latest("shop").Reported} }
	s.wrap("shop", "echo event=stats items=300").exits(0)
	equal(t, told(), []*int64{new(int64(2)), new(int64(300))})
	s.record(1, "shop --items 200")
	s.pass()
	equal(t, told(), []*int64{new(int64(2)), new(int64(200))})
}
