package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func every(gap time.Duration) func(int, *crawl.Run) {
	return func(i int, run *crawl.Run) {
		run.FinishedAt = monday.Add(time.Duration(i) * gap)
		run.StartedAt = run.FinishedAt.Add(-time.Minute)
	}
}

func findingsAfter(runs []crawl.Run, wait time.Duration) map[string]finding.Finding {
	seen := &rules.Observation{Runs: runs, Replay: true}
	found := map[string]finding.Finding{}
	for _, f := range rules.Judge(&rules.Settings{}, rules.State{}, seen, runs[len(runs)-1].At().Add(wait)).Findings {
		found[strings.TrimSpace(f.Rule+" "+f.Field)] = f
	}
	return found
}

func TestFaultsThatMustNotBecomeNormal(t *testing.T) {
	times := strings.Repeat
	for name, c := range map[string]struct {
		runs []crawl.Run
		want string
	}{
		"every third run loses 90%":    {series(times("1000x2 100 ", 40)), "volume fired 8"},
		"the same, hourly":             {series(times("1000x2 100 ", 80), every(time.Hour)), "volume fired 8"},
		"every third run crashes":      {series(times("1000x2 F ", 40)), "failed fired 8"},
		"a new source collapses":       {series("1200 2x4"), "volume fired 1"},
		"half is lost for good":        {series("1000x72 520x300", every(time.Hour)), "volume fired 73"},
		"every other run is empty":     {series(times("0 50 ", 40)), "volume fired 0, volume closed recovered 1, volume fired 2, volume closed recovered 3, volume fired 4"},
		"an accepted empty run lapses": {series("1000x9 0 1000x12 0", accepted(9)), "volume fired 22"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, rules.Settings{}, c.runs), c.want) })
	}
}

func TestRunsThatFailKeepTheRhythm(t *testing.T) {
	stale := findingsAfter(series(strings.Repeat("1000x2 F ", 10)+"1000"), 0)["stale"]
	testkit.Equal(t, *stale.Threshold, (36*time.Hour + 15*time.Minute).Seconds())
}

func TestAWeeklyJobThatCrashesOnceIsToldOf(t *testing.T) {
	runs := series("9x8 F", every(7*crawl.Day))
	testkit.Equal(t, findingsAfter(runs, 25*time.Hour)["failed"].State, finding.Pending)
	testkit.Equal(t, findingsAfter(runs, 26*time.Hour)["failed"].State, finding.Firing)
	testkit.Equal(t, story(t, rules.Settings{}, series("9x8 F 9", every(7*crawl.Day))), "failed fired 9, failed closed recovered 9")
}

func TestAYoungSourceThatStopsTurnsStale(t *testing.T) {
	runs := series("9x5")
	episodes := rules.Backtest(&rules.Settings{}, runs, runs[4].At().Add(87*crawl.Day))
	testkit.Equal(t, []any{len(episodes), episodes[0].Rule, episodes[0].FiredAt.Sub(runs[4].At()) / crawl.Day}, []any{1, "stale", 8})
}

func TestAnAcceptedFallMovesNoOtherLimit(t *testing.T) {
	note := func(i int, run *crawl.Run) {
		run.Nulls = map[string]int64{"note": *run.Items * []int64{45, 45, 20}[i%3] / 100}
	}
	plain, withAccept := series("1000x20 500x4", note), series("1000x20 500x4", note, accepted(23))
	limit := func(runs []crawl.Run) float64 { return *findingsAfter(runs, 0)["null_share note"].Threshold }
	testkit.Equal(t, limit(withAccept), limit(plain))
	testkit.Equal(t, story(t, rules.Settings{}, series("1000x20 500x30", note, accepted(23))), "volume fired 21, volume closed accepted 23")
}

func TestNoneOnEachFirstOfTheMonth(t *testing.T) {
	runs := series("30x180", func(_ int, run *crawl.Run) {
		if run.At().Day() == 1 {
			run.Items = new(int64(0))
		}
	})
	testkit.Equal(t, len(alertsOf(rules.Settings{}, runs)), 2)
}

func TestSmallNumbersAreNoEvidence(t *testing.T) {
	testkit.Equal(t, story(t, rules.Settings{}, series("1 4 2 0")), "")
	blanks := series("20x14", nulls(0, map[string]int64{"note": 1}), nulls(12, map[string]int64{"note": 7}))
	testkit.Equal(t, story(t, rules.Settings{}, blanks), "")
}

// numbering sets a field in each row by the row's number.
func numbering(field string, value func(n int) any) fault {
	return func(items []item) []item {
		for n, row := range items {
			row[field] = fmt.Sprint(value(n))
		}
		return items
	}
}

func TestAValueThatTakesOverAtWeekendsIsLearned(t *testing.T) {
	t.Parallel()
	f := healthy(0)
	for range 10 {
		f.then(5, numbering("tariff", func(n int) any { return []int{3, 5, 9}[n%3] })).then(2, numbering("tariff", func(int) any { return 3 }))
	}
	testkit.Equal(t, strings.Count(story(t, rules.Settings{}, f.runs), "fired"), 2)
}

func TestAMedianThatJumpsIsNoChangeOfScale(t *testing.T) {
	t.Parallel()
	cheap := func(count int) fault {
		return numbering("price", func(n int) any { return map[bool]float64{true: 20, false: 530}[n < count] + float64(n)/10 })
	}
	few := repeating(41, 41)
	healthy(0).then(12, few, cheap(21)).then(3, few, cheap(20)).tells(t, "")
	month := func(number int) fault { return numbering("month", func(int) any { return number }) }
	healthy(0).then(12, month(12)).then(5, month(1)).tells(t, "")
}

func TestEachFindingStaysCurrentBesideAnother(t *testing.T) {
	t.Parallel()
	noPrice := rewriting("price", 1, to(""))
	f := healthy(12).then(2, noPrice, halfRepeated).then(3, noPrice)
	found := findingsAfter(f.runs, 0)
	testkit.Equal(t, []any{found["duplicates"].State, found["null_share price"].State}, []any{finding.OK, finding.Firing})
	testkit.Equal(t, found["null_share price"].Since, f.runs[12].At())
}
