package pass_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/checker/pass"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/testkit"
)

type row map[string]string

// job stores runs of the source "shop", an hour apart, with a pass after each.
type job struct {
	*world
	t      *testing.T
	random *rand.Rand
	serial int
}

func newJob(t *testing.T, seed uint64, settings string) *job {
	t.Setenv("CHECKER_HEARTBEAT_URL", "")
	w := newWorld(t, testkit.SQLite(t), "[channels.out]\ntype = 'stdout'\n[sources.shop]\n"+settings)
	j := &job{world: w, t: t, random: rand.New(rand.NewPCG(seed, 9))}
	j.pass()
	return j
}

func (j *job) pass() { testkit.Must(j.Run(j.t.Context(), pass.Options{})) }

func (j *job) rows(count int, faults ...func(row)) (rows []row) {
	for range count {
		j.serial++
		r := row{
			"url": fmt.Sprint("/p/", j.serial), "title": fmt.Sprintf("Thing %x", j.random.Uint32()),
			"price": fmt.Sprint(5+j.random.IntN(400), ".99"), "kind": fmt.Sprint("kind ", j.random.IntN(4)),
		}
		if j.random.IntN(3) == 0 {
			r["note"] = fmt.Sprint("only ", j.random.IntN(9), " left")
		}
		for _, fault := range faults {
			fault(r)
		}
		rows = append(rows, r)
	}
	return rows
}

func noPrice(r row) { delete(r, "price") }
func denied(r row)  { r["title"] = "Access denied" }

// runOf ends now, and has taken ten minutes.
func (j *job) runOf(feed string, rows []row) crawl.Run {
	p, totals := profile.New(profile.Options{}), profile.NewTotals(profile.Options{})
	for _, r := range rows {
		p.Begin()
		for _, name := range slices.Sorted(maps.Keys(r)) {
			p.Add(testkit.Must(p.Child(p.Root(), []byte(name))), profile.Text, []byte(r[name]))
		}
		p.Commit(nil)
	}
	totals.Add(p)
	j.serial++
	run := crawl.Run{ID: fmt.Sprint("r", j.serial), Source: "shop", Status: crawl.OK, StartedAt: j.now.Add(-10 * time.Minute), FinishedAt: j.now}
	reading := testkit.Must(totals.Reading())
	reading.Origin = "feed " + feed
	run.Apply(reading)
	return run
}

func (j *job) store(runs ...crawl.Run) {
	testkit.Must(j.DB.SaveRuns(j.t.Context(), runs...))
	j.pass()
}

func (j *job) wait(span time.Duration) {
	j.now = j.now.Add(span)
	j.pass()
}

func (j *job) scrape(rows []row) {
	j.now = j.now.Add(time.Hour)
	j.store(j.runOf("out", rows))
}

// shards is a crawl an hour later, in parts that end a minute apart.
func (j *job) shards(count, items int) (runs []crawl.Run) {
	j.now = j.now.Add(time.Hour - time.Duration(count)*time.Minute)
	for shard := range count {
		j.now = j.now.Add(time.Minute)
		var rows []row
		for i := range items - 2 + j.random.IntN(5) {
			n := i*count + shard
			rows = append(rows, row{"url": fmt.Sprint("/p/", n), "title": fmt.Sprintf("Thing %x", n*7919), "price": fmt.Sprint(5+n*31%400, ".99")})
		}
		rows[0]["price"] = fmt.Sprint(j.random.IntN(400), ".50")
		run := j.runOf(fmt.Sprint(shard), rows)
		run.Work = []string{"--crawl", fmt.Sprint("shard=", shard)}
		runs = append(runs, run)
	}
	return runs
}

// apart makes them run one after another.
func apart(runs []crawl.Run) []crawl.Run {
	id := runs[0].ID
	for i := range runs {
		runs[i].Batch, runs[i].StartedAt = id, runs[i].FinishedAt.Add(-30*time.Second)
	}
	return runs
}

func crash(run *crawl.Run) {
	run.Figures, run.Profile, run.Profiled = crawl.Figures{}, nil, false
	run.Close(1, crawl.ReasonExit, run.FinishedAt)
}

// told has a line for each finding that has fired, with how it ended.
func (j *job) told() string {
	var lines []string
	for _, a := range slices.Backward(testkit.Must(j.DB.Alerts(j.t.Context(), "", 100))) {
		for _, p := range a.Parts {
			lines = append(lines, fmt.Sprintf("%s %s [%s] %s", p.Rule, p.Field, p.ClosedBy, p.Message))
		}
	}
	return strings.Join(lines, "\n")
}

func (j *job) toldOnly(parts ...string) {
	j.t.Helper()
	testkit.Contains(j.t, j.told(), append(parts, "!\n")...)
}

func (j *job) gate() string {
	result := testkit.Must(j.Gate(j.t.Context(), "shop", 0))
	return fmt.Sprint(result.Outcome, ": ", result.Message)
}

func TestAnUpsertMayHaveAQuietDay(t *testing.T) {
	upsert := func(j *job, changed int) {
		j.now = j.now.Add(time.Hour)
		run := j.runOf("", j.rows(changed))
		run.Reported = new(int64(300))
		j.store(run)
	}
	j := newJob(t, 1, "")
	for _, changed := range []int{300, 40, 45, 38, 41, 44, 39, 42, 40, 43, 41, 0, 40, 2, 0, 41} {
		upsert(j, changed)
	}
	testkit.Equal(t, j.told(), "")

	plain := newJob(t, 1, "")
	for _, rows := range []int{300, 300, 300, 0} {
		upsert(plain, rows)
	}
	plain.toldOnly("volume", "0 items")
}

func TestShards(t *testing.T) {
	missing := []string{"parts", "3 of its usual 4 parts, without shard=2"}
	for name, c := range map[string]struct {
		fault func(*job, []crawl.Run) []crawl.Run
		want  []string
	}{
		"one crashes": {func(_ *job, runs []crawl.Run) []crawl.Run {
			crash(&runs[2])
			return runs
		}, []string{"failed", "part shard=2, one of 4, failed (exit code 1)"}},
		"one crashes before the others start": {func(_ *job, runs []crawl.Run) []crawl.Run {
			runs[2].StartedAt, runs[2].FinishedAt = runs[0].StartedAt.Add(-2*time.Second), runs[0].StartedAt.Add(-time.Second)
			crash(&runs[2])
			return runs
		}, []string{"failed", "part shard=2, one of 4"}},
		"one never starts": {func(_ *job, runs []crawl.Run) []crawl.Run { return slices.Delete(runs, 2, 3) }, missing},
		"one finds nothing": {func(_ *job, runs []crawl.Run) []crawl.Run {
			runs[2].Items, runs[2].Nulls, runs[2].Profile = new(int64(0)), nil, nil
			return runs
		}, []string{"parts", "shard=2 has 0 items"}},
		"all scrape the same": {func(_ *job, runs []crawl.Run) []crawl.Run {
			for i := range runs {
				runs[i].Figures, runs[i].Profile = runs[0].Figures, runs[0].Profile
			}
			return runs
		}, []string{"duplicates", "75% repeat"}},
	} {
		for how, arrange := range map[string]func([]crawl.Run) []crawl.Run{"side by side": slices.Clone[[]crawl.Run], "apart": apart} {
			t.Run(name+" "+how, func(t *testing.T) {
				j := newJob(t, 1, "max_age = '1d'")
				for range 12 {
					j.store(arrange(j.shards(4, 60))...)
				}
				testkit.Equal(t, j.told(), "")
				testkit.Contains(t, j.gate(), "good", "in 4 parts")
				for range 3 {
					j.store(c.fault(j, arrange(j.shards(4, 60)))...)
					testkit.Contains(t, j.gate(), "!good:")
				}
				j.toldOnly(append(c.want, "[]")...)
				j.store(arrange(j.shards(4, 60))...)
				j.toldOnly("[recovered]")
			})
		}
	}
}

func TestAFieldThatOneOfManyShardsLosesIsSeen(t *testing.T) {
	j := newJob(t, 1, "")
	for day := range 16 {
		runs := j.shards(8, 40)
		if day >= 14 {
			lost := j.runOf("5", j.rows(40, noPrice, func(r row) { delete(r, "kind"); delete(r, "note") }))
			runs[5].Figures, runs[5].Profile = lost.Figures, lost.Profile
		}
		j.store(runs...)
	}
	j.toldOnly("null_share price", `all 40 items of one part, "shard=5"`)
}

func TestABatchAwaitsItsPartsAndALateOneMendsIt(t *testing.T) {
	j := newJob(t, 1, "alert_after = 1")
	for range 5 {
		for _, part := range apart(j.shards(4, 60)) {
			j.store(part)
		}
	}
	runs := apart(j.shards(4, 60))
	j.store(runs[:3]...)
	testkit.Contains(t, j.gate(), "incomplete: The latest crawl has 3 of its usual 4 parts, without shard=3")
	j.wait(10 * time.Minute)
	testkit.Equal(t, j.told(), "")
	j.wait(15 * time.Minute)
	j.toldOnly("parts", "[]")
	testkit.Contains(t, j.gate(), "bad")

	runs[3].StartedAt, runs[3].FinishedAt = j.now.Add(-30*time.Second), j.now
	j.store(runs[3])
	j.toldOnly("parts", "![]")
	testkit.Contains(t, j.gate(), "good", "in 4 parts")
}

func TestASecondTryReplacesAFailedPart(t *testing.T) {
	for _, named := range []bool{true, false} {
		j := newJob(t, 1, "")
		for day := range 6 {
			runs := apart(j.shards(4, 60))
			for i := 0; i < 4 && !named; i++ {
				runs[i].Work = nil
			}
			again := runs[1]
			if day < 3 {
				j.store(runs...)
				continue
			}
			crash(&runs[1])
			j.store(runs...)
			testkit.Contains(t, j.gate(), "failed")
			j.now = j.now.Add(5 * time.Minute)
			again.ID, again.StartedAt, again.FinishedAt = again.ID+"b", j.now.Add(-time.Minute), j.now
			j.store(again)
			testkit.Contains(t, j.gate(), "good", "in 4 parts")
		}
		testkit.Equal(t, j.told(), "")
	}
}

func TestWorkThatIsSplitAnewIsNoAlert(t *testing.T) {
	j := newJob(t, 1, "")
	for _, shards := range []int{1, 4, 3, 6, 1} {
		for range 9 {
			j.store(j.shards(shards, 600/shards)...)
			testkit.Contains(t, j.gate(), "good")
		}
	}
	testkit.Equal(t, j.told(), "")
}

func TestAShardThatIsGoneForGoodCanBeAcceptedInTheConfig(t *testing.T) {
	j := newJob(t, 1, "accepted = [2026-03-02T14:30:00Z]")
	for day := range 20 {
		runs := j.shards(4, 60)
		if day >= 10 {
			runs = runs[:3]
		}
		j.store(runs...)
	}
	j.toldOnly("parts", "[accepted]")
	testkit.Contains(t, j.gate(), "good", "in 3 parts")
}

func TestAJobThatOverlapsItselfMakesNoBatch(t *testing.T) {
	j := newJob(t, 1, "")
	for hour := range 14 {
		j.now = j.now.Add(time.Hour)
		run := j.runOf("out", j.rows(map[bool]int{true: 100, false: 30}[hour < 12]))
		run.StartedAt = j.now.Add(-70 * time.Minute)
		j.store(run)
	}
	j.toldOnly("volume", "30 items; expected at least")
}

func TestAShortSliceIsNoDrop(t *testing.T) {
	j := newJob(t, 1, "min_items = 50")
	for _, minutes := range []int{2, 10, 10, 10, 10, 10, 1, 3, 10} {
		j.now = j.now.Add(time.Duration(minutes) * time.Minute)
		run := j.runOf("out", j.rows(10*minutes))
		run.StartedAt, run.Slice = j.now.Add(-time.Duration(minutes)*time.Minute), 600
		j.store(run)
	}
	testkit.Equal(t, j.told(), "")
}

// The memory that passes leave is that of one replay, however the parts came in.
func TestBatchesDependOnNeitherOrderNorPasses(t *testing.T) {
	for seed := range uint64(testkit.Size(4, 2)) {
		j, replayed := newJob(t, seed, ""), newJob(t, seed, "")
		var all, late []crawl.Run
		for range 70 {
			runs := j.shards(4, 12)
			if seed%2 == 1 {
				apart(runs)
			}
			switch part := j.random.IntN(4); j.random.IntN(9) {
			case 0:
				crash(&runs[part])
			case 1:
				runs = slices.Delete(runs, part, part+1)
			case 2:
				delay := time.Duration(j.random.IntN(200)) * time.Minute
				runs[part].StartedAt, runs[part].FinishedAt = runs[part].StartedAt.Add(delay), runs[part].FinishedAt.Add(delay)
			}
			// So many fields bring the checkpoints close together.
			for i := range runs {
				for field := 0; field < 120 && runs[i].Nulls != nil; field++ {
					runs[i].Nulls[fmt.Sprint("f", field)] = 0
				}
			}
			all, late = append(all, runs...), append(late, runs...)
			j.random.Shuffle(len(late), func(a, b int) { late[a], late[b] = late[b], late[a] })
			late = slices.DeleteFunc(late, func(run crawl.Run) bool {
				arrives := !run.FinishedAt.After(j.now) && j.random.IntN(5) > 0
				if arrives {
					testkit.Must(j.DB.SaveRuns(t.Context(), run))
				}
				if arrives && j.random.IntN(3) == 0 {
					j.wait(time.Duration(j.random.IntN(10)) * time.Minute)
				}
				return arrives
			})
		}
		j.now = j.now.Add(5 * time.Hour)
		replayed.now = j.now
		j.store(late...)
		replayed.store(all...)
		memory := func(of *job) string { return string(testkit.Must(of.DB.Memory(t.Context(), "shop"))) }
		testkit.Equal(t, memory(j), memory(replayed))
		testkit.Equal(t, len(testkit.Must(j.DB.Checkpoint(t.Context(), "shop", j.now))) > 0, true)
	}
}

func TestAMissingPartIsNamedByItsFileOrItsID(t *testing.T) {
	for want, name := range map[string]func(run *crawl.Run, day, shard int){
		"without feed=crawl-4-2.csv": func(run *crawl.Run, day, shard int) {
			run.Work = []string{fmt.Sprintf("feed=crawl-%d-%d.csv", day, shard)}
		},
		"like run d4-shard2":  func(run *crawl.Run, day, shard int) { run.Work, run.ID = nil, fmt.Sprintf("d%d-shard%d", day, shard) },
		"without number 2":    func(run *crawl.Run, _, shard int) { run.Work = []string{fmt.Sprint(shard)} },
		"without host=node-2": func(run *crawl.Run, _, shard int) { run.Work, run.Host = nil, fmt.Sprint("node-", shard) },
	} {
		j := newJob(t, 1, "")
		for day := range 6 {
			runs := apart(j.shards(4, 20))
			for shard := range runs {
				name(&runs[shard], day, shard)
			}
			if day == 5 {
				runs = slices.Delete(runs, 2, 3)
			}
			j.store(runs...)
		}
		testkit.Contains(t, j.gate(), want)
	}
}

func TestASmallPartIsHeldToItsOwnCount(t *testing.T) {
	j := newJob(t, 1, "")
	for day := range 8 {
		runs := j.shards(3, 500)
		small := j.runOf("2", j.rows(map[bool]int{true: 60, false: 3}[day < 6]))
		runs[2].Figures, runs[2].Profile = small.Figures, small.Profile
		j.store(runs...)
	}
	j.toldOnly("parts", "Of the latest crawl's 3 parts, shard=2 has 3 items")
}

func TestAWorkerThatKeepsEndingAtOnceIsJudged(t *testing.T) {
	j := newJob(t, 1, "")
	for _, minutes := range slices.Concat([]int{10, 10, 10}, slices.Repeat([]int{2}, 12)) {
		j.now = j.now.Add(time.Duration(minutes) * time.Minute)
		run := j.runOf("out", j.rows(minutes/10*100))
		run.StartedAt, run.Slice = j.now.Add(-time.Duration(minutes)*time.Minute), 600
		j.store(run)
	}
	j.toldOnly("volume", "0 items")
}

func TestABackfillBesideAJobIsNoShard(t *testing.T) {
	j := newJob(t, 1, "")
	backfill := crawl.Run{ID: "backfill", Source: "shop", Status: crawl.Running, StartedAt: j.now.Add(3*time.Hour + time.Minute)}
	backfill.Work = []string{"--all"}
	for hour := range 6 {
		j.now = j.now.Add(time.Hour)
		if hour == 3 {
			j.store(backfill)
			testkit.Check(t, j.DB.Beat(t.Context(), crawl.Heartbeat{Source: "shop", RunID: backfill.ID, UpdatedAt: j.now, Pulse: true}))
		}
		run := j.runOf("out", j.rows(50))
		run.Work = []string{"--new"}
		j.store(run)
		testkit.Contains(t, j.gate(), "good: Run")
	}
}

func TestTheFirstPartOfACrawlThatVariesIsNoCollapse(t *testing.T) {
	j := newJob(t, 1, "")
	j.store(j.shards(1, 900)...)
	j.store(apart(j.shards(30, 30))...)
	for _, count := range []int{28, 31, 29} {
		for _, part := range apart(j.shards(count, 30)) {
			j.store(part)
		}
	}
	testkit.Equal(t, j.told(), "")
}
