package pass_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/pass"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// wideRun has so many fields that checkpoints lie 30 runs apart.
func wideRun(at time.Time, items int64) crawl.Run {
	run := runAt(at, items)
	run.Nulls = map[string]int64{}
	for field := range 170 {
		run.Nulls[fmt.Sprint("field", field)] = 0
	}
	return run
}

// roughWeek stores hourly runs with every kind of trouble, some of it across checkpoints, and judges them now and then.
func (s *shop) roughWeek() {
	random := rand.New(rand.NewPCG(1, 2))
	for hour := range 170 {
		s.now = s.now.Add(time.Hour)
		run := wideRun(s.now, 1000+random.Int64N(20))
		switch {
		case hour > 25 && hour < 35, hour > 100 && hour < 104:
			run.Items = new(int64(300))
		case hour > 55 && hour < 95:
			run.Nulls["field7"] = 900
		case hour == 42:
			run.Status = crawl.Skipped
		case hour == 47:
			run.Status = crawl.Failed
		case hour == 130:
			part := wideRun(s.now.Add(-time.Second), 10)
			s.save(part)
		}
		s.save(run)
		if hour%23 == 0 {
			s.pass()
		}
	}
	s.pass()
}

// shown is what a page would draw of the latest runs.
func (s *shop) shown() (drawn []any) {
	const runs = 150
	status := testkit.Must(s.Look(s.t.Context(), false, "shop"))
	h := testkit.Must(s.Latest(s.t.Context(), &status.Sources[0], runs, rules.Outline))
	for i := range h.Runs {
		drawn = append(drawn, h.Runs[i].ID, h.During(&h.Runs[i]), h.Assessments[h.Runs[i].ID])
	}
	return drawn
}

func TestAPageShowsWhatOneReplayWould(t *testing.T) {
	for name, change := range map[string]func(*shop){
		"as judged":  func(*shop) {},
		"a severity": func(s *shop) { s.edit("severity = { null_share = 'critical' }") },
		"a limit":    func(s *shop) { s.edit("min_volume = 0.1") },
		"a late run": func(s *shop) { s.save(wideRun(s.now.Add(-100*time.Hour-30*time.Minute), 5)) },
		"an accept": func(s *shop) {
			runs := testkit.Must(s.DB.Runs(s.t.Context(), "shop", 0))
			testkit.Must(action.Accept(s.t.Context(), s.Fleet, action.Acceptance{Source: "shop", RunID: runs[90].ID}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, "", "")
			s.roughWeek()
			change(s)
			beforeThePass := s.shown()
			s.pass()
			afterIt := s.shown()
			s.sql(`DELETE FROM crawl_checkpoints`)
			testkit.Equal(t, beforeThePass, s.shown())
			testkit.Equal(t, afterIt, s.shown())
		})
	}
}

func TestAPageReadsWhatThePassFound(t *testing.T) {
	s := newShop(t, "", "")
	s.roughWeek()
	s.sql(`UPDATE crawl_checkpoints SET memory = replace(memory, '"Name":"Items"', '"Name":"As stored"')`)
	testkit.Contains(t, fmt.Sprint(s.shown()), "As stored")
}

func TestAnOldRunIsJudgedFromTheCheckpointsAroundIt(t *testing.T) {
	s := newShop(t, "", "")
	var runs []crawl.Run
	for range 700 {
		s.now = s.now.Add(30 * time.Minute)
		runs = append(runs, wideRun(s.now, 1000))
	}
	s.save(runs...)
	s.pass()
	h := testkit.Must(s.Between(t.Context(), "shop", runs[100].At(), runs[100].At(), rules.Overview))
	testkit.Equal(t, []string{h.Runs[0].ID, h.Runs[len(h.Runs)-1].ID}, []string{runs[90].ID, runs[100].ID})
}

func TestOnlyAFieldThatIsNotOKOrHasALimitHasGauges(t *testing.T) {
	s := newShop(t, "", "")
	settings := "checker.textfile = 'metrics.prom'\n[channels.out]\ntype = 'stdout'\n[sources.shop]\nmax_null_share = { field1 = 0.5 }"
	dir := s.Setup.StateDir
	s.Setup = config.At(testkit.Write(t, dir, "crawlwatch.toml", settings), s.Setup.Database)
	s.Setup.StateDir = dir
	textfile := filepath.Join(dir, "metrics.prom")
	// scraped makes a second pass too, which has no run to judge and must say the same.
	scraped := func(runs int, missing int64) string {
		for range runs {
			s.now = s.now.Add(time.Hour)
			run := wideRun(s.now, 1000)
			run.Nulls["field2"], run.Nulls["a rare key"] = missing, 997
			s.save(run)
		}
		var said [2]string
		for i := range said {
			testkit.Must(s.Run(t.Context(), pass.Options{}))
			for line := range strings.Lines(string(testkit.Must(os.ReadFile(textfile)))) {
				if strings.Contains(line, `source="shop"`) {
					said[i] += line
				}
			}
		}
		testkit.Equal(t, said[1], said[0])
		return said[0]
	}
	healthy := scraped(10, 0)
	testkit.Contains(t, healthy, `finding_state{field="",rule="volume",source="shop"} 0`, `source_null_ratio{field="field1",source="shop"} 0`,
		`finding_state{field="",rule="http_429",source="shop"} 1`)
	testkit.Equal(t, strings.Count(healthy, `field="field`), 2)
	testkit.Contains(t, scraped(2, 900), `finding_state{field="field2",rule="null_share",source="shop"} 3`,
		`source_null_ratio{field="field2",source="shop"} 0.9`)
	testkit.Contains(t, scraped(2, 0), "!field2")

	s.now = s.now.Add(time.Hour)
	s.save(runAt(s.now, 1000)) // which tells of no field
	testkit.Contains(t, scraped(0, 0), `finding_state{field="field0",rule="null_share",source="shop"} 1`, "!rare")
}
