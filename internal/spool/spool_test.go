package spool_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/testkit"
)

var (
	noon    = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	here    = spool.Destination{Database: "ops.db"}
	started = crawl.Run{ID: "r", Source: "shop", Status: crawl.Running, StartedAt: noon, Details: crawl.Details{Host: "web1"}}
)

// flush has the destination give this answer, and returns the runs that it was offered.
func flush(t *testing.T, dir string, answer error) (offered []crawl.Run, result spool.Result) {
	result = spool.Flush(t.Context(), &config.Setup{StateDir: dir, Config: config.Empty()}, func(_ context.Context, to spool.Destination, runs []crawl.Run) error {
		testkit.Equal(t, to, here)
		offered = append(offered, runs...)
		return answer
	})
	return offered, result
}

func leave(t *testing.T, dir string) {
	entry := testkit.Must(spool.Create(dir, here, started))
	ended := started
	ended.Close(0, "", noon.Add(time.Minute))
	testkit.Check(t, errors.Join(entry.Update(ended), entry.Leave()))
}

func files(t *testing.T, dir string) (entries, damaged []string) {
	entries, damaged, err := spool.Files(dir)
	testkit.Check(t, err)
	return entries, damaged
}

func TestAnEntryIsLeftAloneUntilItsWrapperDies(t *testing.T) {
	dir := t.TempDir()
	entry := testkit.Must(spool.Create(dir, here, started))
	entry.Touch(noon.Add(time.Hour))
	offered, _ := flush(t, dir, nil)
	testkit.Equal(t, []int{len(offered), len(spool.Stuck(dir, noon.Add(crawl.Day)))}, []int{0, 0})
	testkit.Check(t, entry.Leave())
	offered, _ = flush(t, dir, nil)
	testkit.Equal(t, []any{offered[0].Status, offered[0].Presumed, offered[0].FinishedAt.UTC()}, []any{crawl.Failed, true, noon.Add(time.Hour)})
}

func TestRunsWaitOutAnOutage(t *testing.T) {
	dir := t.TempDir()
	leave(t, dir)
	leave(t, dir)
	offered, result := flush(t, dir, errors.New("it is down"))
	testkit.Equal(t, []int{len(offered), result.Left, len(spool.Stuck(dir, time.Now()))}, []int{1, 2, 0})
	testkit.Contains(t, result.Err(), "it is down")
	testkit.Contains(t, spool.Stuck(dir, time.Now().Add(2*time.Hour)), "has waited since")
	_, result = flush(t, dir, nil)
	entries, _ := files(t, dir)
	testkit.Equal(t, []any{result.Stored, result.Err(), len(entries)}, []any{2, nil, 0})
}

func TestATornWriteLosesOnlyItself(t *testing.T) {
	dir := t.TempDir()
	leave(t, dir)
	entries, _ := files(t, dir)
	whole := testkit.Must(os.ReadFile(entries[0]))
	testkit.Check(t, os.WriteFile(entries[0], append(whole, whole[:40]...), 0o600))
	offered, _ := flush(t, dir, nil)
	testkit.Equal(t, offered[0].Status, crawl.OK)
}

func TestWhatCannotBeStoredIsKept(t *testing.T) {
	dir := t.TempDir()
	leave(t, dir)
	testkit.Write(t, spool.Dir(dir), "garbage.jsonl", "\x00\x00")
	newer := testkit.Write(t, spool.Dir(dir), "newer.jsonl", `{"version":99}`)
	_, result := flush(t, dir, spool.ErrRefused)
	entries, damaged := files(t, dir)
	testkit.Equal(t, []any{entries, len(damaged), len(result.Damaged)}, []any{[]string{newer}, 2, 3})
	testkit.Contains(t, spool.Stuck(dir, time.Now()), "garbage.jsonl.damaged", "newer crawlwatch")
}

func TestPeek(t *testing.T) {
	const (
		ours   = `{"version":1,"runs":[{"run_id":"x","source":"news"},{"run_id":"r","source":"shop"}]}` + "\n"
		theirs = `{"version":1,"runs":[{"run_id":"x","source":"news"}]}` + "\n"
		torn   = `{"version":1,"ru`
	)
	for name, c := range map[string]struct {
		content          string
		runs, unreadable int
	}{
		"among another's":   {content: ours, runs: 1},
		"another's":         {content: theirs},
		"in a later line":   {content: theirs + ours, runs: 1},
		"before a torn one": {content: ours + torn, runs: 1},
		"another's, torn":   {content: theirs + torn},
		"only a torn line":  {content: torn, unreadable: 1},
		"empty":             {unreadable: 1},
		"no run":            {content: `{"version":1}`, unreadable: 1},
		"a newer format":    {content: `{"version":2,"runs":[{"source":"news"}]}`, unreadable: 1},
	} {
		dir := t.TempDir()
		testkit.Write(t, spool.Dir(dir), "entry.jsonl", c.content)
		glimpse := testkit.Must(spool.Peek(dir, "shop"))
		testkit.Equal(t, []any{name, len(glimpse.Runs), len(glimpse.Unreadable)}, []any{name, c.runs, c.unreadable})
	}
}
