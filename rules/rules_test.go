package rules_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

var monday = time.Date(2026, 1, 5, 6, 0, 0, 0, time.UTC)

// series makes one ok run a day from words such as "1000x7 0 -": counts, repeats, "-" for no count,
// "F" for a failure and "S" for a run that was skipped.
func series(words string, changes ...func(i int, run *crawl.Run)) (runs []crawl.Run) {
	for _, word := range strings.Fields(words) {
		times := 1
		value, repeat, _ := strings.Cut(word, "x")
		_, _ = fmt.Sscan(repeat, &times)
		for range times {
			at := monday.AddDate(0, 0, len(runs))
			run := crawl.Run{ID: fmt.Sprint(len(runs)), Status: crawl.OK, StartedAt: at.Add(-10 * time.Minute), FinishedAt: at}
			if count, err := text.ParseCount(value); err == nil {
				run.Items = &count
			} else if value == "F" {
				run.Status = crawl.Failed
			} else if value == "S" {
				run.Status = crawl.Skipped
			}
			for _, change := range changes {
				change(len(runs), &run)
			}
			runs = append(runs, run)
		}
	}
	return runs
}

func counts(n int, value func(i int) float64) string {
	var words []string
	for i := range n {
		words = append(words, fmt.Sprintf("%.0f", value(i)))
	}
	return strings.Join(words, " ")
}

// story judges run by run, through stored state as a pass does, and lists each change with its run's number.
func story(t *testing.T, settings rules.Settings, runs []crawl.Run) string {
	settings.Disable = append(settings.Disable, "stale")
	var state rules.State
	var told []string
	for i := range runs {
		result := rules.Judge(&settings, state, &rules.Observation{Runs: runs[i : i+1], Replay: i == 0, New: map[string]bool{runs[i].ID: true}}, runs[i].At())
		for _, change := range result.Changes {
			told = append(told, strings.Join(strings.Fields(fmt.Sprint(change.Rule, " ", change.Field, " ", change.Kind, " ", change.ClosedBy, " ", i)), " "))
		}
		for _, found := range result.Findings {
			testkit.Contains(t, found.Message, "!NaN", "!Inf", "!%!", "!recovered")
		}
		state = rules.State{}
		testkit.Check(t, json.Unmarshal(testkit.Must(json.Marshal(result.State)), &state))
		state.Memory = rules.DecodeMemory(&settings, result.State.Memory.Encode())
		testkit.Equal(t, state.Memory != nil, true)
	}
	return strings.Join(told, ", ")
}

func from(first int, change func(*crawl.Run)) func(int, *crawl.Run) {
	return func(i int, run *crawl.Run) {
		if i >= first {
			change(run)
		}
	}
}

func nulls(first int, fields map[string]int64) func(int, *crawl.Run) {
	return from(first, func(run *crawl.Run) { run.Nulls = fields })
}

func TestRunRules(t *testing.T) {
	type fields = map[string]int64
	noise := rand.New(rand.NewPCG(1, 1))
	limited := func(requests int64) func(int, *crawl.Run) {
		return from(0, func(run *crawl.Run) { run.HTTP429, run.Requests = new(int64(12)), &requests })
	}
	erring := func(errors int64) func(int, *crawl.Run) {
		return from(0, func(run *crawl.Run) { run.Errors = &errors })
	}
	hourly := func(i int, run *crawl.Run) {
		run.StartedAt, run.FinishedAt = monday.Add(time.Duration(i)*time.Hour), time.Time{}
	}
	dropping := func(first int, count int64) func(int, *crawl.Run) {
		return from(first, func(run *crawl.Run) { run.Dropped = &count })
	}
	manyFields := func(count int) func(int, *crawl.Run) {
		return from(0, func(run *crawl.Run) {
			run.Profiled, run.Nulls = true, fields{}
			for n := range count {
				run.Nulls[fmt.Sprint("attrs.", n)] = 0
			}
		})
	}
	changingKey := func(i int, run *crawl.Run) { run.Profiled, run.Nulls = true, fields{fmt.Sprint("day", i): 0} }
	lose := func(field string, first int) func(int, *crawl.Run) {
		return func(i int, run *crawl.Run) { run.Nulls[field] = map[bool]int64{true: 30}[i >= first] }
	}
	without := func(field string, before int) func(int, *crawl.Run) {
		return func(i int, run *crawl.Run) {
			if i < before {
				delete(run.Nulls, field)
			}
		}
	}
	anyField := map[string]float64{rules.Any: 0.05}
	share429, priceLimit := rules.Settings{Max429: &rules.Limit429{Value: 0.05, IsShare: true}}, map[string]float64{"price": 0.05}
	for name, c := range map[string]struct {
		settings rules.Settings
		runs     []crawl.Run
		want     string
	}{
		"a scraper that stays broken stays firing": {runs: series("1000x7 100x40"), want: "volume fired 8"},
		"one bad run is no alert":                  {runs: series("1000x7 100 1000 F 1000"), want: ""},
		"under 5% is conclusive":                   {runs: series("1000x7 40 1000"), want: "volume fired 7, volume closed recovered 8"},
		"own alert_after delays an empty run":      {rules.Settings{AlertAfter: 3, Own: []string{"alert_after"}}, series("1000x7 0x3"), "volume fired 9"},
		"a default alert_after does not":           {rules.Settings{AlertAfter: 3}, series("1000x7 0x3"), "volume fired 7"},
		"a failed run does not reset the count":    {runs: series("1000x7 100 F 100"), want: "volume fired 9"},
		"a set limit applies exactly":              {rules.Settings{MinVolume: new(0.7)}, series("1000x20 700x2 699x30 700"), "volume fired 23, volume closed recovered 52"},
		"min_items is conclusive":                  {rules.Settings{MinItems: new(int64(50))}, series("49 50"), "volume fired 0, volume closed recovered 1"},
		"items stop being reported":                {runs: series("1000x3 -x2"), want: "volume fired 4"},
		"never counted is no alert":                {runs: series("-x9"), want: ""},
		"an own limit with no data fails":          {rules.Settings{MaxErrorRate: new(0.1), Own: []string{"max_error_rate"}}, series("9x2"), "error_rate fired 1"},
		"empty says nothing of fields":             {rules.Settings{MaxNullShare: priceLimit}, series("60x3 0x3", nulls(0, fields{"price": 0})), "volume fired 3"},
		"empty is normal with min_items 0":         {rules.Settings{MinItems: new(int64(0)), MaxNullShare: priceLimit}, series("60x3 0x3", nulls(0, fields{"price": 0})), ""},
		"a steady 3 that becomes 0":                {runs: series("3x5 0"), want: "volume fired 5"},
		"small counts wobble":                      {runs: series("3 2 3 5 8 1 3 0 0 4 1 1 6"), want: ""},
		"max_quiet":                                {rules.Settings{MaxQuiet: 3 * crawl.Day}, series("5 0x6 2"), "volume fired 5, volume closed recovered 7"},
		"learned quiet":                            {rules.Settings{MinItems: new(int64(0))}, series(strings.Repeat("9 0 ", 8) + "0x25"), "volume fired 36"},
		"a catalogue gets a tight limit":           {runs: series("1000x20 700x2"), want: "volume fired 21"},
		"a past incident does not loosen it":       {runs: series("1000x20 600x4 1000x5 700x2"), want: "volume fired 21, volume closed recovered 24, volume fired 30"},
		"nor do blips beside it":                   {runs: series("1000x20 500x4 1000x9 500 1000x9 500 1000x3 700x2"), want: "volume fired 21, volume closed recovered 24, volume fired 48"},
		"a long outage is no weekly pattern":       {runs: series("1000x20 300x9 1000x5 300x2"), want: "volume fired 21, volume closed recovered 29, volume fired 35"},
		"one run at the line is no recovery":       {runs: series("1000x20 600x2 810 600 990"), want: "volume fired 21, volume closed recovered 24"},
		"a mild shift becomes normal":              {runs: series("1000x20 760x30"), want: "volume fired 21, volume closed new_normal 33"},
		"each further fall is said once":           {runs: series("1000x20 700x2 200x5 100x5"), want: "volume fired 21, volume worsened 23, volume worsened 28"},
		"growth":                                   {runs: series(counts(90, func(i int) float64 { return 100 * math.Pow(1.03, float64(i)) })), want: ""},
		"a slow bleed":                             {runs: series("1000x30 " + counts(40, func(i int) float64 { return 1000 * math.Pow(0.97, float64(i)) })), want: "volume fired 50"},
		"a noisy feed":                             {runs: series("500 400 600 " + counts(150, func(int) float64 { return 300 + 400*noise.Float64() })), want: ""},
		"weekends are learned": {runs: series(strings.Repeat("1000x5 300x2 ", 8) + "300x2"),
			want: "volume fired 6, volume closed recovered 7, volume fired 13, volume closed recovered 14, volume fired 57"},
		"nights are learned": {runs: series(strings.Repeat("1000x21 300x3 ", 8), hourly),
			want: "volume fired 22, volume closed recovered 24, volume fired 46, volume closed recovered 48, volume fired 70, volume closed recovered 72"},
		"every other run fails":    {runs: series(strings.Repeat("9 F ", 15) + "9x5"), want: "failed fired 5, failed closed recovered 34"},
		"flapping is held open":    {runs: series(strings.Repeat("9 Fx2 ", 8) + "9x5"), want: "failed fired 2, failed closed recovered 3, failed fired 5, failed closed recovered 6, failed fired 7, failed closed recovered 28"},
		"12 of 75 is rate limited": {share429, series("60x2", limited(75)), "http_429 fired 1"},
		"12 of 75,000 is not":      {share429, series("60x2", limited(75000)), ""},
		"two stray errors":         {runs: series("10x3", erring(2)), want: ""},
		"unless the limit is set":  {rules.Settings{MaxErrorRate: new(0.05)}, series("10x3", erring(2)), "error_rate fired 1"},
		"0 items and 0 requests":   {runs: series("0x2", erring(0)), want: "volume fired 0"},
		"only 40% missing alerts":  {runs: series("1000x14", nulls(0, fields{"price": 0}), nulls(5, fields{"price": 5}), nulls(12, fields{"price": 400})), want: "null_share price fired 13"},
		"1 of 4 is chance":         {runs: series("4x9", nulls(0, fields{"price": 0}), nulls(5, fields{"price": 1})), want: ""},
		"a field vanishes":         {runs: series("60x7", nulls(0, fields{"price": 0, "sku": 0}), nulls(5, fields{"sku": 0})), want: "null_share price fired 6"},
		"unknown does not recover": {runs: series("60x9", nulls(0, fields{"price": 0}), nulls(3, fields{"price": 30}), nulls(5, nil)), want: "null_share price fired 4"},
		"event lines name only missing fields": {runs: series("60x8", from(0, func(run *crawl.Run) { run.Origins = map[string]string{"nulls": crawl.OriginEvents} }),
			nulls(4, fields{"price": 30}), nulls(7, nil)), want: "null_share price fired 5, null_share price closed recovered 7"},
		"15 of 100 are dropped":        {runs: series("100x7 85x2", dropping(0, 0), dropping(7, 15)), want: "dropped fired 8"},
		"dropping duplicates is usual": {runs: series("100x12", dropping(0, 400), dropping(8, 430)), want: ""},
		"max_dropped applies exactly":  {rules.Settings{Limits: map[string]float64{"max_dropped": 0.2}}, series("80x4", dropping(0, 20), dropping(2, 21)), "dropped fired 3"},
		"price after 200 attributes":   {runs: series("60x7", manyFields(200), lose("price", 5)), want: "null_share price fired 6"},
		"a set limit has no cap":       {rules.Settings{MaxNullShare: anyField}, series("60x4", manyFields(1100), lose("z.z.z", 2)), "null_share z.z.z fired 3"},
		"a key that changes every run": {runs: series("60x1107", changingKey, lose("price", 1105), without("price", 1100)), want: "null_share price fired 1106"},
		"the same under a set limit":   {rules.Settings{MaxNullShare: anyField}, series("60x9", changingKey, lose("price", 7)), "null_share price fired 8"},
		"learned duration":             {runs: series("9x14", from(12, func(run *crawl.Run) { run.StartedAt = run.StartedAt.Add(-time.Hour) })), want: "duration fired 13"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, c.settings, c.runs), c.want) })
	}
}

func TestLearnedStaleness(t *testing.T) {
	runsAt := func(hours int, due func(time.Time) bool) (runs []crawl.Run) {
		for hour := range hours {
			if at := monday.Add(time.Duration(hour) * time.Hour); due(at) {
				runs = append(runs, crawl.Run{ID: fmt.Sprint(hour), Status: crawl.OK, StartedAt: at})
			}
		}
		return runs
	}
	workday := func(at time.Time) bool { return at.Weekday() != time.Saturday && at.Weekday() != time.Sunday }
	for name, c := range map[string]struct {
		runs []crawl.Run
		want []string
	}{
		"one-off":               {runsAt(1, workday), nil},
		"a few trials":          {runsAt(7, workday), nil},
		"hourly":                {runsAt(50, workday), []string{"2h 15m"}},
		"weekdays, to Tuesday":  {runsAt(23*24, func(at time.Time) bool { return workday(at) && at.Hour() == 6 }), []string{"36h 45m"}},
		"weekdays, to Friday":   {runsAt(26*24, func(at time.Time) bool { return workday(at) && at.Hour() == 6 }), []string{"3d 13h"}},
		"office hours, to noon": {runsAt(22*24+7, func(at time.Time) bool { return workday(at) && at.Hour() >= 6 && at.Hour() <= 17 }), []string{"2h 15m"}},
	} {
		t.Run(name, func(t *testing.T) {
			last := c.runs[len(c.runs)-1].At()
			episodes := rules.Backtest(&rules.Settings{}, c.runs, last.AddDate(1, 0, 0))
			var waits []string
			for _, e := range episodes {
				waits = append(waits, text.Span(e.FiredAt.Sub(last)))
			}
			testkit.Equal(t, waits, c.want)
		})
	}
}

func TestPassesUnderAMinuteApartCountOnce(t *testing.T) {
	settings, runs := &rules.Settings{MaxAge: time.Hour}, series("9")
	var state rules.State
	var conditions []finding.Condition
	for i, after := range []time.Duration{0, 2 * time.Hour, 2*time.Hour + 59*time.Second, 1000 * time.Hour, 0, 2 * time.Hour, 2*time.Hour + time.Minute} {
		result := rules.Judge(settings, state, &rules.Observation{Runs: runs[:max(0, 1-i)], Replay: i == 0}, monday.Add(after))
		state = result.State
		conditions = append(conditions, result.Findings[slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == "stale" })].State)
	}
	testkit.Equal(t, conditions, []string{"ok", "pending", "pending", "firing", "ok", "pending", "firing"})
}

func TestASlowRunIsOneAlertFromLiveToFinished(t *testing.T) {
	settings := &rules.Settings{MaxDuration: 5 * time.Minute}
	runs := series("9x3", from(2, func(run *crawl.Run) { run.StartedAt = run.FinishedAt.Add(-time.Minute) }))
	live := []rules.LiveRun{{Run: crawl.Run{StartedAt: monday.Add(-time.Hour)}}}
	var state rules.State
	var told []string
	for i, seen := range []rules.Observation{{Live: live, Replay: true}, {Live: live}, {Runs: runs[:1]}, {Runs: runs[1:2]}, {Runs: runs[2:]}} {
		seen.New = map[string]bool{"0": true, "1": true, "2": true}
		result := rules.Judge(settings, state, &seen, monday.Add(time.Duration(i)*time.Hour))
		for _, change := range result.Changes {
			told = append(told, fmt.Sprint(change.Kind, " ", i))
		}
		state = result.State
	}
	testkit.Equal(t, told, []string{"fired 1", "closed 4"})
}

func TestQuickFailuresAreARestartStorm(t *testing.T) {
	for text, want := range map[string]finding.Severity{"Fx5": "", "Fx6": finding.Warning, "Fx11": finding.Critical} {
		runs := series(text, func(i int, run *crawl.Run) {
			run.StartedAt, run.FinishedAt = monday.Add(time.Duration(i)*time.Second), time.Time{}
		})
		var got finding.Severity
		for _, change := range rules.Judge(&rules.Settings{}, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, monday.Add(time.Minute)).Changes {
			if change.Rule == "restart_storm" {
				got = change.Severity
			}
		}
		testkit.Equal(t, got, want)
	}
}

func TestAWeekendThatWasNotSeenIsNotLearned(t *testing.T) {
	friday := monday.AddDate(0, 0, 4).Add(-6 * time.Hour)
	runs := series("9x16", func(i int, run *crawl.Run) {
		run.StartedAt, run.FinishedAt = friday.Add(time.Duration(i)*time.Hour), time.Time{}
	})
	settings, last := &rules.Settings{}, runs[15].At()
	result := rules.Judge(settings, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, last)
	stale := result.Findings[slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == "stale" })]
	testkit.Contains(t, stale.Learned, "Learned: it usually runs every 1h. It has not been watched over a weekend", "!pause")
	testkit.Equal(t, rules.NextExpected(settings, &result.State), last.Add(time.Hour))
}

func TestAHeartbeatFromTheFutureIsNotFresh(t *testing.T) {
	seen := &rules.Observation{Replay: true, Beat: &crawl.Heartbeat{UpdatedAt: monday.AddDate(70, 0, 0)}}
	findings := rules.Judge(&rules.Settings{MaxAge: time.Hour}, rules.State{}, seen, monday).Findings
	testkit.Equal(t, []any{findings[0].State, findings[0].Title}, []any{"pending", "stamped in the future"})
}
