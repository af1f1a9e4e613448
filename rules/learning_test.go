package rules_test

import (
	"fmt"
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

func TestRequests(t *testing.T) {
	making := func(first int, requests int64) func(int, *crawl.Run) {
		return from(first, func(run *crawl.Run) { run.Requests = &requests })
	}
	set := rules.Settings{Limits: map[string]float64{"max_requests": 2400}}
	for name, c := range map[string]struct {
		settings rules.Settings
		runs     []crawl.Run
		want     string
	}{
		"for the same items":     {runs: series("1000x40", making(0, 120), making(5, 2400), making(39, 125)), want: "requests fired 6, requests closed recovered 39"},
		"with no item count":     {runs: series("-x7", making(0, 120), making(5, 2400)), want: "requests fired 6"},
		"for as many more items": {runs: series("1000x5 6000x9", making(0, 1000), making(5, 6000))},
		"a small job":            {runs: series("1000x9", making(0, 5), making(5, 100))},
		"for fewer items":        {runs: series("1000x5 100x12", making(0, 500), accepted(8)), want: "volume fired 6, volume closed accepted 8"},
		"accepted":               {runs: series("1000x20", making(0, 120), making(5, 2400), accepted(8)), want: "requests fired 6, requests closed accepted 8"},
		"a set limit":            {set, series("7 1000x3 13x2", making(0, 2400), making(4, 2401), accepted(4)), "requests fired 5"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, c.settings, c.runs), c.want) })
	}
}

func TestTheAdviceForASetLimitNamesItsKey(t *testing.T) {
	runs := series("1000x12", peak(0, 200), peak(11, 900))
	for limit, advice := range map[float64]string{0: "run crawl-checker accept.", 500 * mebibyte: "edit max_memory."} {
		settings := &rules.Settings{}
		if limit > 0 {
			settings.Limits = map[string]float64{"max_memory": limit}
		}
		state := rules.Judge(settings, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, runs[11].At()).State
		testkit.Contains(t, state.Trouble[0].Advice, advice)
	}
}

func TestTheCountOfFields(t *testing.T) {
	having := func(first, count int, missing int64) func(int, *crawl.Run) {
		return from(first, func(run *crawl.Run) {
			run.Profiled, run.Nulls = true, map[string]int64{"url": 0, "title": 0}
			for n := range count - 2 {
				run.Nulls[fmt.Sprint("f", n)] = missing
			}
		})
	}
	onlyMissing := func(i int, run *crawl.Run) {
		run.Nulls = map[string]int64{}
		for n := range 1 + 20*(i/5) {
			run.Nulls[fmt.Sprint("f", n)] = 1
		}
	}
	for name, c := range map[string]struct {
		runs []crawl.Run
		want string
	}{
		"2 become 30":                 {series("100x20", having(0, 2, 0), having(5, 30, 0)), "fields fired 6, fields closed new_normal 18"},
		"two are new":                 {series("100x9", having(0, 2, 0), having(5, 4, 0)), ""},
		"40 become 50":                {series("100x9", having(0, 40, 0), having(5, 50, 0)), ""},
		"few items have the new ones": {series("100x9", having(0, 2, 0), having(5, 30, 90)), ""},
		"only gaps are reported":      {series("100x9", onlyMissing), ""},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, rules.Settings{}, c.runs), c.want) })
	}
}

func TestOverlap(t *testing.T) {
	for words, want := range map[string]string{
		"9x5 Sx2 9x9 Sx2":       "",
		"Sx9":                   "overlap fired 2",
		"9x5 Sx4 9x20":          "overlap fired 7, overlap closed recovered 11",
		"9 S 9 S 9 S 9 S 9 S 9": "overlap fired 5",
		"1000x9 100 S 100":      "volume fired 11",
		"F S F":                 "failed fired 2",
	} {
		testkit.Equal(t, []string{words, story(t, rules.Settings{}, series(words))}, []string{words, want})
	}
	testkit.Equal(t, story(t, rules.Settings{Disable: []string{"overlap"}}, series("Sx9")), "")
	testkit.Equal(t, story(t, rules.Settings{}, series("Sx9", from(0, func(run *crawl.Run) { run.Excluded = true }))), "")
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
