package pass_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"crawlwatch/checker/pass"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type world struct {
	pass.Runner
	now time.Time
}

func newWorld(t *testing.T, database, settings string) *world {
	dir := t.TempDir()
	setup := config.At(testkit.Write(t, dir, "crawlwatch.toml", settings), database)
	testkit.Check(t, setup.Err)
	setup.StateDir = dir
	w := &world{now: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)}
	db := testkit.Must(store.Open(t.Context(), database))
	w.Runner = pass.Runner{
		Fleet: &report.Fleet{Setup: setup, DB: db, Clock: func() time.Time { return w.now }},
		Log:   slog.New(slog.DiscardHandler), Out: io.Discard, Wait: func(context.Context, time.Duration) bool { return true },
	}
	t.Cleanup(func() { _ = w.DB.Close() })
	return w
}

func (w *world) episodes(t *testing.T) (all []string) {
	testkit.Check(t, w.Backtest(t.Context(), "", func(replay report.Replay) error {
		for _, e := range replay.Episodes {
			if e.Worsened {
				continue
			}
			closed := time.Time{}
			if e.ClosedAt != nil {
				closed = *e.ClosedAt
			}
			all = append(all, fmt.Sprint(replay.Source, " ", e.Rule, " ", e.Field, " ", e.FiredAt.Unix(), " ", closed.Unix()))
		}
		return nil
	}))
	slices.Sort(all)
	return all
}

// scraper breaks and mends at random.
type scraper struct {
	name  string
	fault int
}

func (s *scraper) run(random *rand.Rand, at time.Time, breakOneIn int) crawl.Run {
	if s.fault == 0 && random.IntN(breakOneIn) == 0 {
		s.fault = 1 + random.IntN(5)
	} else if random.IntN(4) == 0 {
		s.fault = 0
	}
	items := []int64{1000, 0, 300, 1000, 1000, 1000}[s.fault] * (95 + random.Int64N(10)) / 100
	run := crawl.Run{ID: fmt.Sprint(s.name, at.Unix()), Source: s.name, Status: crawl.OK, StartedAt: at.Add(-time.Minute), FinishedAt: at,
		Figures: crawl.Figures{Items: &items, Errors: new(int64(0)), Nulls: map[string]int64{"price": 0}}}
	switch s.fault {
	case 3:
		run.Status = crawl.Failed
	case 4:
		run.Nulls["price"] = items / 2
	case 5:
		run.Errors = new(items / 5)
	}
	return run
}

const settings = "[defaults]\ndisable = ['stale']\n[checker]\nheartbeat_url = %q\n"

func TestLivePassesAgreeWithTheBacktest(t *testing.T) {
	deadMan := rig.NewReceiver(nil)
	t.Cleanup(deadMan.Close)
	for seed := range uint64(testkit.Size(6, 1)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			testkit.OnBothDatabases(t, func(t *testing.T, database string) {
				random := rand.New(rand.NewPCG(seed, 0))
				w := newWorld(t, database, fmt.Sprintf(settings, deadMan.URL)+"[channels.out]\ntype = 'stdout'\n[sources.a]\n[sources.b]\nmin_volume = 0.5\nalert_after = 3")
				makePass := func() { testkit.Must(w.Run(t.Context(), pass.Options{})) }
				makePass()
				scrapers, shuffled := []*scraper{{name: "a"}, {name: "b"}}, seed%2 == 1
				var late []crawl.Run
				for range 200 {
					w.now = w.now.Add(6 * time.Hour)
					if late = append(late, scrapers[random.IntN(2)].run(random, w.now, 6)); !shuffled || random.IntN(3) == 0 {
						testkit.Must(w.DB.SaveRuns(t.Context(), late[len(late)-1]))
						late = late[:len(late)-1]
					}
					if len(late) > 3 {
						testkit.Must(w.DB.SaveRuns(t.Context(), late...))
						late = nil
					}
					for random.IntN(int(2+seed)) == 0 {
						makePass()
					}
				}
				// One source ends broken, so that there is an open alert to compare.
				for range 2 {
					w.now = w.now.Add(6 * time.Hour)
					broken := scrapers[0].run(random, w.now, 6)
					broken.Status, broken.Items, broken.Nulls = crawl.OK, new(int64(10)), nil
					late = append(late, broken)
				}
				testkit.Must(w.DB.SaveRuns(t.Context(), late...))
				makePass()

				var live []string
				for _, a := range testkit.Must(w.DB.Alerts(t.Context(), "", 1000)) {
					for _, p := range a.Parts {
						live = append(live, fmt.Sprint(a.Source, " ", p.Rule, " ", p.Field, " ", p.FiredAt.Unix(), " ", p.ClosedAt.Unix()))
					}
				}
				slices.Sort(live)
				replayed := w.episodes(t)
				testkit.Equal(t, len(replayed) > 3, true)
				// Late runs rewrite the past, so then only what is firing at the end can agree.
				stillOpen := func(episodes []string) (open []string) {
					for _, episode := range episodes {
						if words := strings.Split(episode, " "); words[4][0] == '-' {
							open = append(open, fmt.Sprint(words[:3]))
						}
					}
					return open
				}
				if shuffled {
					live, replayed = stillOpen(live), stillOpen(replayed)
				}
				testkit.Equal(t, len(replayed) > 0, true)
				testkit.Equal(t, live, replayed)
			})
		})
	}
}

type event struct {
	ID      string `json:"event_id"`
	Kind    string `json:"event"`
	AlertID string `json:"alert_id"`
}

func eventOf(r rig.Request) (e event) {
	_ = json.Unmarshal([]byte(r.Body), &e)
	return e
}

func TestThirtyDaysOfOutagesAndCrashes(t *testing.T) {
	random, deadMan := rand.New(rand.NewPCG(7, 0)), rig.NewReceiver(nil)
	defer deadMan.Close()
	text := fmt.Sprintf(settings, deadMan.URL)
	var mutex sync.Mutex
	var crash func()
	var hooks []*rig.Receiver
	for i := range uint64(2) {
		dice := rand.New(rand.NewPCG(i, 1))
		hook := rig.NewReceiver(func(rig.Request) rig.Reply {
			mutex.Lock()
			defer mutex.Unlock()
			if dice.IntN(40) == 0 {
				crash()
			}
			return rig.Reply{Status: 200}
		})
		defer hook.Close()
		hooks, text = append(hooks, hook), text+fmt.Sprintf("[channels.hook%d]\ntype = 'webhook'\nurl = %q\n", i, hook.URL)
	}
	w := newWorld(t, testkit.SQLite(t), text+"[sources.s0]")
	scrapers := make([]scraper, 200)
	heard := []map[string][]event{{}, {}}
	mayRepeat, repeats, crashes := map[string]bool{}, 0, 0
	makePass := func() {
		// A crash takes the database away with the process, so nothing more is recorded.
		dying := w.Runner
		dying.Fleet = &report.Fleet{Setup: w.Setup, DB: testkit.Must(store.Open(t.Context(), w.Setup.Database)), Clock: w.Clock}
		defer dying.DB.Close()
		mutex.Lock()
		crashed := false
		crash = func() { _, crashed = dying.DB.Close(), true }
		mutex.Unlock()
		_, err := dying.Run(t.Context(), pass.Options{})
		if pinged := len(deadMan.Take()) > 0; !crashed {
			testkit.Equal(t, pinged, err == nil)
		} else {
			crashes++
		}
		for i, hook := range hooks {
			requests := hook.Take()
			for n, r := range requests {
				e := eventOf(r)
				if slices.Contains(heard[i][e.AlertID], e) {
					testkit.Equal(t, []any{e, mayRepeat[fmt.Sprint(i, e.ID)]}, []any{e, true})
					repeats++
				} else {
					heard[i][e.AlertID] = append(heard[i][e.AlertID], e)
				}
				mayRepeat[fmt.Sprint(i, e.ID)] = crashed && n == len(requests)-1
			}
		}
	}
	makePass()
	for step := range testkit.Size(30, 6) * 4 {
		w.now = w.now.Add(6 * time.Hour)
		var runs []crawl.Run
		for i := step % 4; i < len(scrapers); i += 4 {
			scrapers[i].name = fmt.Sprint("s", i)
			runs = append(runs, scrapers[i].run(random, w.now, 25))
		}
		testkit.Must(w.DB.SaveRuns(t.Context(), runs...))
		for _, hook := range hooks {
			if roll := random.IntN(12); roll == 0 {
				hook.Outage(&rig.Reply{Status: 503})
			} else if roll < 5 {
				hook.Outage(nil)
			}
		}
		makePass()
	}
	for _, hook := range hooks {
		hook.Outage(nil)
	}
	for makePass(); len(testkit.Must(w.DB.Waiting(t.Context()))) > 0; {
		makePass()
	}

	incidents := 0
	for _, alert := range testkit.Must(w.DB.Alerts(t.Context(), "", 10_000)) {
		if alert.Source == "" {
			continue
		}
		incidents += len(alert.Parts)
		for i := range hooks {
			var kinds string
			for _, e := range heard[i][alert.ID] {
				kinds += e.Kind + " "
			}
			want := map[bool]string{true: `^fired (worsened )*$`, false: `^(fired (worsened )*closed|fired_and_closed) $`}[alert.Open()]
			if !regexp.MustCompile(want).MatchString(kinds) {
				t.Errorf("channel %d heard %q of %+v", i, kinds, alert)
			}
		}
	}
	t.Logf("%d incidents, %d crashes, %d repeats", incidents, crashes, repeats)
	testkit.Equal(t, []any{incidents, incidents > testkit.Size(100, 10), crashes > 0, repeats > 0}, []any{len(w.episodes(t)), true, true, true})
}
