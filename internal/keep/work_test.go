package keep

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// keptWork also checks that a second time through the door changes nothing.
func keptWork(t *testing.T, privacy crawl.Privacy, words ...string) []string {
	t.Helper()
	once := Run(crawl.Run{Details: crawl.Details{Batch: "nightly-77", Work: words}}, privacy)
	testkit.Equal(t, Run(once, privacy), once)
	return once.Work
}

func TestOnlyHarmlessWordsOfWorkStayInClear(t *testing.T) {
	numbers := []string{"2", "2/4", "--shard=2", "-n=3", "SLURM_ARRAY_TASK_ID=17"}
	names := []string{"--verbose", "-a", "category=books", "--region=us-east-1", "shard2", "part-3.jsonl", "feed=items_de.jl", "folder=shop"}
	others := []string{
		"hunter2", "swordfish", "-pswordfish", "-p=swordfish", "--password=abc", "--pin=123", "pw=abc", "--db-pass=abc", "API_KEY=12",
		"4711", "alice@example.com", "https://bob:pw@example.com/a.csv", "--user=alice", "q=two words", "--shard=" + strings.Repeat("x", 60),
	}
	for _, privacy := range []crawl.Privacy{{}, {Unknown: true}, {Private: crawl.FieldPatterns{"email"}}} {
		for _, word := range slices.Concat(numbers, names, others) {
			kept := keptWork(t, privacy, word)[0]
			inClear := slices.Contains(numbers, word) || slices.Contains(names, word) && !privacy.Strict()
			if inClear && kept != word || !inClear && (len(kept) != len("~abc") || kept[0] != '~') {
				t.Errorf("%q was kept as %q under %+v", word, kept, privacy)
			}
			testkit.Equal(t, crawl.WorkTag(kept), crawl.WorkTag(keptWork(t, crawl.Privacy{}, word)[0]))
		}
	}
}

func TestWorkIsTheSameInEveryCrawl(t *testing.T) {
	for word, want := range map[string]string{
		"out-2026-01-05.jsonl": "out-*.jsonl", "out-20260105-2.csv": "out-*-2.csv", "out_2026-01-05T06-00-00+00-00.jl": "out_*.jl",
		"out-20260105_060000.csv": "out-*.csv", "out-1767592800.csv": "out-*.csv", "out-nightly-77.csv": "out-*.csv",
		"folder=tmp.Xk3PzQwErt": "folder=*", "folder=9fceb02": "folder=*", "123e4567-e89b-12d3-a456-426614174000": "*",
	} {
		testkit.Equal(t, keptWork(t, crawl.Privacy{}, word), []string{want})
	}
	tag := func(word string) string { return keptWork(t, crawl.Privacy{}, word)[0] }
	testkit.Equal(t, tag("--since=2026-01-05T06:00:00Z"), tag("--since=2026-02-06T07:00:01Z"))
	testkit.Equal(t, tag("--token=first"), tag("--token=second"))
	testkit.Equal(t, tag("--start=100000") == tag("--start=200000"), false)
}

func TestLongWorkStillTellsShardsApart(t *testing.T) {
	var common []string
	for i := range 100 {
		common = append(common, fmt.Sprint("/etc/option", i))
	}
	with := func(last string) []string {
		return keptWork(t, crawl.Privacy{}, append(slices.Clone(common), last)...)
	}
	testkit.Equal(t, len(with("books")), crawl.MaxWorkWords)
	testkit.Equal(t, slices.Equal(with("books"), with("toys")), false)
	testkit.Equal(t, with("--shard=2")[0], "--shard=2")
}

func TestBatchesWithSecretsStayApart(t *testing.T) {
	kept := func(id string) string {
		return Run(crawl.Run{Details: crawl.Details{Batch: id}}, crawl.Privacy{}).Batch
	}
	first := kept("monday?token=abcdef123456")
	testkit.Contains(t, first, "[redacted]", "!abcdef")
	testkit.Equal(t, kept(first), first)
	testkit.Equal(t, kept("tuesday?token=abcdef123456") == first, false)
}
