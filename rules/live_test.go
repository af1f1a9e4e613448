package rules_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// watcher makes a pass every 15 minutes over a source that has had five good runs.
type watcher struct {
	t        *testing.T
	settings rules.Settings
	state    rules.State
	now      time.Time
	live     *rules.LiveRun
	told     []string
	passes   int
}

func watch(t *testing.T, settings rules.Settings, changes ...func(int, *crawl.Run)) *watcher {
	settings.Disable = []string{"stale", "duration", "hung"}
	runs := series("1000x5", append(changes, answering(0, 0, statuses{"200": 1000}))...)
	w := &watcher{t: t, settings: settings, now: runs[4].At()}
	w.state = rules.Judge(&w.settings, w.state, &rules.Observation{Runs: runs, Replay: true}, w.now).State
	return w
}

func (w *watcher) pass(finished ...crawl.Run) {
	w.passes++
	w.now = w.now.Add(15 * time.Minute)
	seen := &rules.Observation{Runs: finished, New: map[string]bool{}}
	for _, run := range finished {
		seen.New[run.ID] = true
	}
	if w.live != nil {
		seen.Live = []rules.LiveRun{*w.live}
	}
	before := string(w.state.Memory.Encode())
	result := rules.Judge(&w.settings, w.state, seen, w.now)
	if len(finished) == 0 {
		testkit.Equal(w.t, string(result.State.Memory.Encode()), before)
	}
	for _, change := range result.Changes {
		w.told = append(w.told, strings.Join(strings.Fields(fmt.Sprint(change.Rule, " ", change.Kind, " ", change.ClosedBy, " ", w.passes)), " "))
	}
	if result.Stop != nil {
		w.told = append(w.told, fmt.Sprint("stop ", w.passes))
	}
	w.state = rules.State{Memory: result.State.Memory}
	testkit.Check(w.t, json.Unmarshal(testkit.Must(json.Marshal(result.State)), &w.state))
}

// play makes a pass for each word. "200:90,403:10" adds responses to the run in progress, with an item for each 200
// and none for a 204. "-" adds nothing. "ok" and "failed" end the run, and "good" is a whole good run.
func (w *watcher) play(script string) string {
	for _, word := range strings.Fields(script) {
		if w.live == nil {
			w.live = &rules.LiveRun{Run: crawl.Run{ID: fmt.Sprint("live", w.passes), Status: crawl.Running, StartedAt: w.now}}
			w.live.Beat.Totals = &crawl.Figures{Statuses: statuses{}}
		}
		totals := w.live.Beat.Totals
		totals.Statuses = maps.Clone(totals.Statuses)
		if word == "good" {
			totals.Statuses, word = statuses{"200": 1000}, "ok"
		}
		for part := range strings.SplitSeq(word, ",") {
			var status, count int64
			if _, err := fmt.Sscanf(part, "%d:%d", &status, &count); err == nil {
				totals.Statuses[fmt.Sprint(status)] += count
			}
		}
		totals.Items, totals.HTTP429 = new(totals.Statuses["200"]), new(totals.Statuses["429"])
		totals.Requests, totals.Errors = new(crawl.Total(totals.Statuses)), new(totals.Statuses["404"])
		if word != "ok" && word != "failed" {
			w.pass()
			continue
		}
		run := w.live.Run
		run.Status, run.Figures, run.FinishedAt = crawl.Status(word), *totals, w.now.Add(time.Minute)
		w.live = nil
		w.pass(run)
	}
	return strings.Join(w.told, ", ")
}

func TestRunsInProgress(t *testing.T) {
	stopping := rules.Settings{StopOn: []string{"blocked"}}
	for _, c := range []struct {
		settings     rules.Settings
		script, want string
	}{
		{script: "200:1,403:99 403:100 403:100", want: "blocked fired 2"},
		{script: "200:1,403:99 - -", want: "blocked fired 2"},
		{script: "200:1,403:5 403:5 403:5"},
		{script: "200:9000 200:9000 403:500 403:500", want: "blocked fired 4"},
		{script: "200:50,429:50 200:50,429:50", want: "http_429 fired 2"},
		{script: "200:50,404:50 200:50,404:50", want: "error_rate fired 2"},
		{script: "200:95,429:5 200:95,429:5 200:95,429:5"},
		{script: "200:10,429:90 200:900 200:10,429:90 200:900", settings: rules.Settings{AlertAfter: 1}},
		{script: "200:70,429:30 - - -"},
		{script: "200:50,429:50 200:50,429:50", settings: rules.Settings{Max429: &rules.Limit429{Value: 100}}},
		{script: "200:50,403:50 200:50,403:50", settings: rules.Settings{Limits: map[string]float64{"max_blocked": 0.5}}},
		// One bad pass in each of two runs is not two in a row.
		{script: "200:600,403:400 failed 200:600,403:400"},

		// The finished run continues the alert, and only a good one ends it.
		{script: "200:400,403:200 200:400,403:200 ok - good", want: "blocked fired 2, blocked closed recovered 5"},
		{script: "200:400,403:200 200:400,403:200 ok 200:800,403:400 ok good", want: "blocked fired 2, blocked closed recovered 6"},
		{script: "200:1,403:99 403:100 failed 200:900 good", want: "blocked fired 2, blocked closed recovered 5"},
		{script: "200:1,403:29 403:30 200:200 200:1000", want: "blocked fired 2, blocked closed recovered 4"},
		// A worker that never ends recovers by its latest requests, however many were refused before.
		{script: "200:1,403:999 403:1000 200:100 200:100", want: "blocked fired 2, blocked closed recovered 4"},

		{script: "200:1,403:99 403:100", settings: stopping, want: "blocked fired 2, stop 2"},
		{script: "200:50,429:50 200:50,429:50", settings: stopping, want: "http_429 fired 2"},
		// An open alert does not get the next run stopped before it has failed twice itself.
		{script: "200:1,403:99 403:100 failed 200:1,403:99 200:900", settings: stopping, want: "blocked fired 2, stop 2"},
		{script: "200:1,403:99 403:100 failed 200:1,403:99 403:100", settings: stopping, want: "blocked fired 2, stop 2, stop 5"},
	} {
		testkit.Equal(t, []string{c.script, watch(t, c.settings).play(c.script)}, []string{c.script, c.want})
	}
}

func TestARunThatLacksTheFigureEndsNoAlert(t *testing.T) {
	w := watch(t, rules.Settings{})
	w.play("200:1,403:99 403:100")
	run := w.live.Run
	run.Status, run.Items, run.FinishedAt = crawl.OK, new(int64(1000)), w.now.Add(time.Minute)
	w.live = nil
	w.pass(run)
	w.pass()
	testkit.Equal(t, w.play("good"), "blocked fired 2, blocked closed recovered 5")
}

func TestARunThatFindsNothing(t *testing.T) {
	firstItemAfter := func(wait time.Duration) func(int, *crawl.Run) {
		return from(0, func(run *crawl.Run) {
			run.StartedAt, run.FirstItem = run.FinishedAt.Add(-10*time.Hour), int64(wait.Seconds())
		})
	}
	const nothing = "204:50 204:50 204:50 204:50 "
	testkit.Equal(t, watch(t, rules.Settings{}, firstItemAfter(time.Minute)).play(nothing+"ok good"), "volume fired 2, volume closed recovered 6")
	testkit.Equal(t, watch(t, rules.Settings{}, firstItemAfter(30*time.Minute)).play(nothing+"200:10"), "")
	testkit.Equal(t, watch(t, rules.Settings{MaxQuiet: crawl.Day}, firstItemAfter(time.Minute)).play(nothing), "")
}
