package pass_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/pass"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// shop is a world with one source, whose messages go to told.
type shop struct {
	*world
	t    *testing.T
	told strings.Builder
}

func newShop(t *testing.T, database, settings string) *shop {
	if database == "" {
		database = testkit.SQLite(t)
	}
	s := &shop{world: newWorld(t, database, ""), t: t}
	s.Out = &s.told
	s.edit(settings)
	return s
}

func (s *shop) edit(settings string) {
	const head = "retention = '20d'\n[checker]\nheartbeat_url = []\n[channels.out]\ntype = 'stdout'\n[sources.shop]\n"
	dir := s.Setup.StateDir
	s.Setup = config.At(testkit.Write(s.t, dir, "crawlwatch.toml", head+settings), s.Setup.Database)
	testkit.Check(s.t, s.Setup.Err)
	s.Setup.StateDir = dir
}

func runAt(at time.Time, items int64) crawl.Run {
	return crawl.Run{
		ID: fmt.Sprint("r", at.Unix()), Source: "shop", Status: crawl.OK, StartedAt: at.Add(-time.Minute), FinishedAt: at,
		Figures: crawl.Figures{Items: &items},
	}
}

func (s *shop) save(runs ...crawl.Run) { testkit.Must(s.DB.SaveRuns(s.t.Context(), runs...)) }

// scrape stores runs that each cover their own day.
func (s *shop) scrape(count int, every time.Duration, items int64) {
	var runs []crawl.Run
	for range count {
		s.now = s.now.Add(every)
		run := runAt(s.now, items)
		run.Coverage = []crawl.Days{crawl.DaysBetween(s.now, s.now)}
		runs = append(runs, run)
	}
	s.save(runs...)
}

// pass returns how the source stands, and what was said.
func (s *shop) pass() (*report.SourceReport, string) {
	s.told.Reset()
	s.now = s.now.Add(2 * time.Minute)
	status := testkit.Must(s.Run(s.t.Context(), pass.Options{AllFindings: true}))
	return &status.Sources[0], s.told.String()
}

func (s *shop) quiet() *report.SourceReport {
	s.t.Helper()
	source, told := s.pass()
	testkit.Equal(s.t, told, "")
	return source
}

func (s *shop) tells(parts ...string) {
	s.t.Helper()
	_, told := s.pass()
	testkit.Contains(s.t, told, parts...)
}

// prune returns how many runs are gone by now, which passes prune too.
func (s *shop) prune() (gone int) {
	testkit.Must(pass.Prune(s.t.Context(), s.Fleet, false))
	db := testkit.Must(sqldb.Open(s.Setup.Database, true))
	defer db.Close()
	testkit.Check(s.t, db.QueryRow("SELECT coalesce(sum(runs), 0) FROM crawl_pruned").Scan(&gone))
	return gone
}

func (s *shop) sql(statement string) {
	db := testkit.Must(sqldb.Open(s.Setup.Database, false))
	defer db.Close()
	testkit.Must(db.Exec(statement))
}

// age makes all stored rule state look like another version's.
func (s *shop) age() {
	s.sql(`UPDATE crawl_sources SET state = replace(state, '"version":"', '"version":"old')`)
	s.sql(`UPDATE crawl_baselines SET memory = replace(memory, '"version":"', '"version":"old')`)
	s.sql(`UPDATE crawl_checkpoints SET memory = replace(memory, '"version":"', '"version":"old')`)
}

func TestAReplayRemembersEveryCoveredDay(t *testing.T) {
	const window = "coverage_window = '60d'\n"
	s := newShop(t, "", window)
	s.scrape(1680, time.Hour, 1000)
	s.quiet()
	testkit.Equal(t, s.prune() > 1000, true)
	for _, edit := range []string{"severity = { volume = 'critical' }", "min_volume = 0.5"} {
		s.edit(window + edit)
		s.quiet()
	}
	s.save(runAt(s.now.Add(-90*time.Minute), 1000))
	testkit.Equal(t, s.quiet().Condition(), finding.OK)
	s.edit("coverage_window = '90d'")
	s.pass()
	s.tells("never came back")
}

func TestAnOldAcceptOutlivesAnEdit(t *testing.T) {
	s := newShop(t, "", "")
	s.scrape(30, time.Hour, 1000)
	s.quiet()
	s.scrape(2, time.Hour, 400)
	s.tells("volume dropped")
	testkit.Must(action.Accept(t.Context(), s.Fleet, action.Acceptance{Source: "shop"}))
	s.tells("accepted")
	s.scrape(1150, time.Hour, 400)
	s.quiet()
	testkit.Equal(t, s.prune() > 31, true)
	s.edit("alert_after = 1")
	s.quiet()
	s.scrape(1, time.Hour, 400)
	testkit.Equal(t, s.quiet().Condition(), finding.OK)
}

func TestSkippedRunsOutliveAPruning(t *testing.T) {
	s := newShop(t, "", "")
	for range 3 {
		s.now = s.now.Add(time.Hour)
		s.save(crawl.Run{ID: fmt.Sprint(s.now.Unix()), Source: "shop", Status: crawl.Skipped, StartedAt: s.now, FinishedAt: s.now})
	}
	s.tells("runs keep being skipped")
	s.scrape(600, time.Hour, 1000)
	s.tells(`recovered from "runs keep being skipped"`)
	before := s.episodes(t)
	testkit.Equal(t, s.prune() > 3, true)
	testkit.Equal(t, []any{len(before), s.episodes(t)}, []any{1, before})
}

func TestARuleThatWasOffAcrossAPruningStillFires(t *testing.T) {
	s := newShop(t, "", "")
	s.scrape(30, crawl.Day, 1000)
	s.scrape(50, crawl.Day, 200)
	s.tells("volume")
	s.edit("disable = ['volume', 'stale']")
	s.pass()
	testkit.Equal(t, s.prune() > 30, true)
	s.edit("")
	s.tells("volume", "200 items", "1,000")
}

func TestBaselinesOfAnotherShapeAreRebuilt(t *testing.T) {
	for name, spoil := range map[string]func(*shop){
		"another version": (*shop).age,
		"other keys":      func(s *shop) { s.sql(`UPDATE crawl_baselines SET memory = '{"counts":{"values":[1000]}}'`) },
		"no JSON":         func(s *shop) { s.sql(`UPDATE crawl_baselines SET memory = '{'`) },
		"gone":            func(s *shop) { s.sql(`DELETE FROM crawl_baselines`) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, "", "")
			s.scrape(20, time.Hour, 1000)
			s.quiet()
			spoil(s)
			s.scrape(1, time.Hour, 10)
			s.tells("volume collapsed", "1,000")
		})
	}
}

func TestAnEditThatNoRunDependsOnReadsNoRun(t *testing.T) {
	s := newShop(t, "", "")
	s.scrape(20, time.Hour, 1000)
	s.scrape(2, time.Hour, 600)
	s.tells("volume dropped")
	s.sql("UPDATE crawl_judged SET source = 'hidden from a replay'")
	s.edit("severity = { volume = 'critical' }\nmax_age = '9d'")
	source, _ := s.pass()
	testkit.Equal(t, []any{source.State.Runs, source.Problems()[0].Severity}, []any{22, finding.Critical})
	s.edit("min_volume = 0.9")
	source, _ = s.pass()
	testkit.Equal(t, source.State.Runs, 0)
}

// twin keeps every run in memory, and judges them all afresh each time.
type twin struct {
	*shop
	random  *rand.Rand
	scraper scraper
	level   int64 // in percent
	runs    []crawl.Run
	late    []crawl.Run
	done    map[string]int
	judged  *sync.Map
}

func (w *twin) scrapeSome() {
	var punctual []crawl.Run
	for range 1 + w.random.IntN(50) {
		w.now = w.now.Add(4 * time.Hour)
		if w.random.IntN(200) == 0 {
			w.level = 20 + w.random.Int64N(130)
		}
		run := w.scraper.run(w.random, w.now, 30)
		*run.Items = *run.Items * w.level / 100
		run.Nulls["price"] = min(run.Nulls["price"], *run.Items)
		run.PeakMemory = (100 + 90_000/(w.level*w.level/20)) << 20
		run.StartedAt = w.now.Add(-time.Duration(2000/w.level) * time.Minute)
		if w.random.IntN(60) == 0 {
			w.late = append(w.late, run)
		} else {
			punctual = append(punctual, run)
		}
	}
	w.save(punctual...)
	w.runs = append(w.runs, punctual...)
}

// mark changes a run that is recent or, less often, of any age.
func (w *twin) mark(what string, stored func(*crawl.Run) error, kept func(*crawl.Run)) {
	reach := []int{5, 100, len(w.runs)}[w.random.IntN(3)]
	run := &w.runs[len(w.runs)-1-w.random.IntN(min(reach, len(w.runs)))]
	err := stored(run)
	if !errors.Is(err, store.ErrNotFound) { // it has been pruned
		testkit.Check(w.t, err)
		kept(run)
		w.done[what]++
	}
}

func (w *twin) disturb(step int) {
	ctx := w.t.Context()
	switch step % 7 {
	case 0:
		w.edit([]string{
			"disable = ['stale']",
			"disable = ['stale', 'volume']",
			"disable = ['stale']\nseverity = { '*' = 'critical' }",
			"disable = ['stale']\nmin_volume = 0.5\nalert_after = 3",
			"disable = ['stale']\nmax_null_share = { price = 0.3 }\nmax_memory = '1GiB'",
		}[w.random.IntN(5)])
	case 1:
		w.save(w.late...)
		w.done["late"] += len(w.late)
		w.runs, w.late = append(w.runs, w.late...), nil
	case 2:
		w.mark("exclude", func(r *crawl.Run) error { return w.DB.Exclude(ctx, r.ID, !r.Excluded) }, func(r *crawl.Run) { r.Excluded = !r.Excluded })
	case 3:
		whole := func(a *crawl.Acceptance) { *a = crawl.Acceptance{Accepted: true} }
		w.mark("accept", func(r *crawl.Run) error { return w.DB.EditAcceptance(ctx, r.ID, whole) },
			func(r *crawl.Run) { r.Accepted = true })
	case 4:
		w.pass()
		w.done["prune"] = w.prune()
		w.age()
		w.quiet()
	}
}

// judgeAfresh does the work once for both databases, which have the same runs and settings at each step.
func (w *twin) judgeAfresh(step int) rules.Result {
	slices.SortFunc(w.runs, crawl.CompareRuns)
	judge, _ := w.judged.LoadOrStore(step, sync.OnceValue(func() rules.Result {
		settings := &w.Setup.Config.Source("shop").Rules
		return rules.Judge(settings, rules.State{}, &rules.Observation{Runs: slices.Clone(w.runs), Replay: true}, w.now)
	}))
	return judge.(func() rules.Result)()
}

func (w *twin) agrees(live *report.SourceReport, step int) {
	w.t.Helper()
	afresh := w.judgeAfresh(step)
	testkit.Equal(w.t, live.Findings, afresh.Findings)
	testkit.Equal(w.t, live.State.Summary, afresh.State.Summary)

	var open, firing []string
	for _, alert := range testkit.Must(w.DB.OpenAlerts(w.t.Context())) {
		for _, part := range alert.Firing() {
			open = append(open, part.Rule+" "+part.Field)
		}
	}
	for _, found := range afresh.Findings {
		if found.State == finding.Firing {
			firing = append(firing, found.Rule+" "+found.Field)
			w.done[found.Rule]++
		}
	}
	slices.Sort(open)
	slices.Sort(firing)
	testkit.Equal(w.t, open, firing)
}

func TestAVerdictDependsOnTheRunsAndTheSettingsAlone(t *testing.T) {
	for seed := range uint64(testkit.Size(2, 1)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var judged sync.Map
			testkit.OnBothDatabases(t, func(t *testing.T, database string) {
				w := &twin{
					shop: newShop(t, database, "disable = ['stale']"), random: rand.New(rand.NewPCG(seed, 13)),
					scraper: scraper{name: "shop"}, level: 100, done: map[string]int{}, judged: &judged,
				}
				for step := range testkit.Size(80, 30) {
					w.scrapeSome()
					w.disturb(step + w.random.IntN(2))
					live, _ := w.pass()
					w.agrees(live, step)
				}
				want := rules.Backtest(&w.Setup.Config.Source("shop").Rules, w.runs, w.now)
				var got []rules.Episode
				testkit.Check(t, w.Backtest(t.Context(), "shop", func(replay report.Replay) error {
					got = replay.Episodes
					return nil
				}))
				testkit.Equal(t, got, want)

				t.Log(len(w.runs), "runs,", len(want), "episodes:", w.done)
				for _, what := range []string{"late", "exclude", "accept", "prune", "volume"} {
					testkit.Equal(t, []any{what, w.done[what] > 0}, []any{what, true})
				}
			})
		})
	}
}
