package rules_test

import (
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

const mebibyte = 1 << 20

func peak(first int, mebibytes int64) func(int, *crawl.Run) {
	return from(first, func(run *crawl.Run) { run.PeakMemory = mebibytes * mebibyte })
}

func accepted(number int) func(int, *crawl.Run) {
	return func(i int, run *crawl.Run) { run.Accepted = i == number }
}

func TestMemory(t *testing.T) {
	type changes = []func(int, *crawl.Run)
	set := rules.Settings{Limits: map[string]float64{"max_memory": 500 * mebibyte}, Own: []string{"max_memory"}}
	for name, c := range map[string]struct {
		settings rules.Settings
		changes  changes
		want     string
	}{
		"a leak is mended":      {changes: changes{peak(0, 200), peak(12, 900), peak(16, 210)}, want: "memory fired 13, memory closed recovered 16"},
		"one spike":             {changes: changes{peak(0, 200), peak(12, 900), peak(13, 200)}},
		"during the warm-up":    {changes: changes{peak(0, 200), peak(5, 900)}},
		"a small job grows":     {changes: changes{peak(0, 10), peak(12, 90)}},
		"not reported any more": {changes: changes{peak(0, 200), peak(12, 0)}},
		"accepted":              {changes: changes{peak(0, 200), peak(12, 3000), accepted(15)}, want: "memory fired 13, memory closed accepted 15"},
		"mild and lasting":      {changes: changes{peak(0, 200), peak(12, 900)}, want: "memory fired 13, memory closed new_normal 25"},
		"severe and lasting":    {changes: changes{peak(0, 200), peak(12, 3000)}, want: "memory fired 13"},
		"at a set limit":        {settings: set, changes: changes{peak(0, 500)}},
		"over a set limit":      {settings: set, changes: changes{peak(0, 501), accepted(15)}, want: "memory fired 1"},
		"a limit with no data":  {settings: set, want: "memory fired 1"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, c.settings, series("1000x40", c.changes...)), c.want) })
	}
}

func TestSuggestedLimitsAreTheLearnedOnes(t *testing.T) {
	runs := series("1000x20", peak(0, 200), nulls(0, map[string]int64{"price": 100, "fax": 990}))
	suggestions, settings := rules.Suggest(runs)
	values := map[string]any{}
	for _, s := range suggestions {
		values[s.Key] = s.Value
		if s.Fields != nil {
			values[s.Key] = s.Fields
		}
	}
	testkit.Equal(t, []any{values["max_memory"], values["max_duration"], values["max_null_share"]},
		[]any{`"600 MiB"`, `"30m"`, map[string]string{"price": `"25%"`}})

	limits := func(settings *rules.Settings) (all []*float64) {
		for _, f := range rules.Judge(settings, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, runs[19].At()).Findings {
			if f.Rule == "memory" || f.Rule == "duration" || f.Field == "price" {
				all = append(all, f.Threshold)
			}
		}
		return all
	}
	want := []float64{0.25, (30 * time.Minute).Seconds(), 600 * mebibyte}
	testkit.Equal(t, []any{limits(settings), limits(&rules.Settings{})}, []any{want, want})
}
