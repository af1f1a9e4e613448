package pass_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/internal/testkit"
)

func TestAnIncrementalCrawlersValuesAreChecked(t *testing.T) {
	for name, c := range map[string]struct {
		fault      func(row)
		fewestHeld int
		want       []string
	}{
		"no price": {noPrice, 1, []string{"null_share price", "price missing in"}},
		"denied":   {denied, 4, []string{"values title", "are the same"}},
	} {
		for seed := range uint64(testkit.Size(4, 2)) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				j := newJob(t, seed, "")
				j.scrape(j.rows([]int{4, 100}[seed%2]))
				j.scrape(j.rows(3))
				for range 60 {
					j.scrape(j.rows(j.random.IntN(6)))
				}
				testkit.Equal(t, j.told(), "")
				broken := 0
				for j.told() == "" && broken < 60 {
					rows := j.rows(j.random.IntN(6), c.fault)
					broken += len(rows)
					j.scrape(rows)
					if len(rows) >= c.fewestHeld {
						testkit.Contains(t, j.gate(), "!broke no rule")
					}
				}
				t.Log(broken, "items:", j.told())
				testkit.Equal(t, broken <= 20, true)
				for range 24 {
					j.scrape(j.rows(j.random.IntN(6), c.fault))
					testkit.Contains(t, j.gate(), "!broke no rule")
				}
				j.toldOnly(append(c.want, "[]")...)
				for range 12 {
					j.scrape(j.rows(j.random.IntN(6)))
				}
				j.toldOnly("[recovered]")
			})
		}
	}
}

// The first items of the fault pass among good ones, and are learned.
func TestAnOptionalFieldThatIsLostIsSeenInSmallRuns(t *testing.T) {
	j := newJob(t, 1, "")
	mixed := func(missing int) {
		j.scrape(append(j.rows(missing, noPrice), j.rows(9-missing)...))
		j.scrape(j.rows(1))
	}
	for range 12 {
		mixed(3)
	}
	mixed(8)
	testkit.Equal(t, j.told(), "")
	for run := range 4 {
		testkit.Equal(t, []any{run, j.told()}, []any{run, ""}) // they may be one cluster
		j.scrape(j.rows(9, noPrice))
		testkit.Contains(t, j.gate(), "!good:")
	}
	j.toldOnly("null_share price []")
}

func TestTheGateDoesNotWaitForMoreItems(t *testing.T) {
	const doubt = "unchecked: "
	trickle := func() *job {
		j := newJob(t, 1, "")
		for _, count := range slices.Repeat([]int{3, 2, 4, 1, 5, 2, 3, 1}, 4) {
			j.scrape(j.rows(count))
			testkit.Contains(t, j.gate(), "good:")
		}
		return j
	}
	t.Run("one item", func(t *testing.T) {
		j := trickle()
		j.scrape(j.rows(1, noPrice))
		testkit.Contains(t, j.gate(), doubt, "price missing in 1 of 1 item (100%). If they are right")
		j.scrape(j.rows(1, func(r row) { delete(r, "note") }))
		testkit.Contains(t, j.gate(), "good:")
		testkit.Equal(t, j.told(), "")
	})
	t.Run("too few to tell after a failure", func(t *testing.T) {
		j := trickle()
		j.scrape(j.rows(10))
		j.scrape(j.rows(9, denied))
		testkit.Contains(t, j.gate(), "bad:")
		j.scrape(j.rows(1, denied))
		testkit.Contains(t, j.gate(), doubt, "title", "too few items have come since")
		j.scrape(j.rows(9))
		testkit.Contains(t, j.gate(), "good:")
	})
	t.Run("accepted", func(t *testing.T) {
		j := trickle()
		j.now = j.now.Add(time.Hour)
		run := j.runOf("out", j.rows(2, noPrice))
		j.store(run)
		testkit.Contains(t, j.gate(), doubt)
		testkit.Must(action.Accept(t.Context(), j.Fleet, action.Acceptance{Source: "shop"}))
		testkit.Contains(t, j.gate(), "good:")
	})
	t.Run("an optional field of what is added", func(t *testing.T) {
		j := newJob(t, 1, "")
		all := j.rows(100)
		for range 12 {
			all = slices.Concat(all, j.rows(20, noPrice), j.rows(40))
			j.scrape(all)
		}
		testkit.Contains(t, j.gate(), "good:")
		j.scrape(append(all, j.rows(60, noPrice)...))
		testkit.Contains(t, j.gate(), doubt, "In what the run added or changed, price missing in 60 of 60 items")
	})
}

// The first of them is pooled with a good one, and some have so small an amount that they could pass by chance.
func TestSmallRunsOfAnotherScaleAreAllHeldAndSoonTold(t *testing.T) {
	for _, isNew := range []bool{true, false} {
		j := newJob(t, 1, "")
		for run := range 30 {
			rows := j.rows(8)
			for i, r := range rows {
				if !isNew {
					r["url"], r["title"] = fmt.Sprint("/p/", i), fmt.Sprint("Thing ", i)
				}
				if run >= 14 {
					r["price"] = strings.Replace(r["price"], ".", "", 1)
				}
			}
			j.scrape(rows)
			testkit.Equal(t, []any{run, strings.HasPrefix(j.gate(), "good")}, []any{run, run < 14})
			if run == 17 {
				j.toldOnly("values price []", "median")
			}
		}
	}
}

func TestALevelThatSettlesPassesTheGateAtOnce(t *testing.T) {
	j := newJob(t, 1, "max_age = '9d'")
	for run := 0; run < 40 && !strings.Contains(j.told(), "new_normal"); run++ {
		missing := map[bool]int{true: 40}[run >= 10]
		j.now = j.now.Add(11 * time.Hour)
		j.scrape(append(j.rows(missing, noPrice), j.rows(200-missing)...))
	}
	j.toldOnly("null_share price [new_normal]")
	testkit.Contains(t, j.gate(), "good:")
}

func TestAnOutputThatKeepsItsItemsIsJudgedByWhatIsNew(t *testing.T) {
	for name, c := range map[string]struct {
		adds func(*job) []row
		want []string
	}{
		"nothing":  {func(*job) []row { return nil }, []string{"volume", "0 items added to the "}},
		"no price": {func(j *job) []row { return j.rows(50, noPrice) }, []string{"null_share price", "In what the run added or changed, price missing in 50 of 50 items"}},
		"denied":   {func(j *job) []row { return j.rows(50, denied) }, []string{"values title", `"Access denied"`}},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, 1, "")
			all := j.rows(1500)
			extend := func(rows []row) {
				all = append(all, rows...)
				j.scrape(all)
			}
			for range testkit.Size(60, 15) {
				extend(j.rows(30 + j.random.IntN(40)))
			}
			testkit.Equal(t, j.told(), "")
			testkit.Contains(t, j.gate(), "good", "of them new")
			for range 3 {
				extend(c.adds(j))
				testkit.Contains(t, j.gate(), "bad")
			}
			j.toldOnly(append(c.want, "[]")...)
			for range 12 { // enough to spoil the whole
				extend(c.adds(j))
			}
			extend(j.rows(50))
			extend(j.rows(50))
			j.toldOnly("[recovered]")
		})
	}
}

func TestAFewEditsDoNotHideWhatIsAdded(t *testing.T) {
	j := newJob(t, 1, "")
	all := j.rows(300)
	for run := range 16 {
		for range 8 {
			all[j.random.IntN(300)]["price"] = fmt.Sprint(5+j.random.IntN(400), ".49")
		}
		if run < 14 {
			all = append(all, j.rows(30)...)
		} else {
			all = append(all, j.rows(30, noPrice)...)
		}
		j.scrape(all)
		testkit.Equal(t, []any{run, strings.HasPrefix(j.gate(), "good")}, []any{run, run < 14})
	}
	j.toldOnly("null_share price [] In what the run added")
}

func TestOldItemsThatBreakAreSeenToo(t *testing.T) {
	for want, spoil := range map[string]func([]row) []row{
		"volume  [] 260 items": func(all []row) []row { return all[:100] },
		"null_share price [] price missing in 740 of": func(all []row) []row {
			for _, r := range all {
				noPrice(r)
			}
			return all
		},
	} {
		j := newJob(t, 1, "")
		all := j.rows(500)
		for run := range 20 {
			if run == 12 {
				all = spoil(all)
			}
			all = append(all, j.rows(20)...)
			j.scrape(all)
		}
		j.toldOnly(want, "[]")
	}
}

func TestNewItemsThatComeInClustersAreLearned(t *testing.T) {
	j := newJob(t, 1, "")
	all := j.rows(500)
	extend := func(faults ...func(row)) {
		all = append(all, j.rows(20, faults...)...)
		j.scrape(all)
	}
	for _, priced := range "++++++++-+++-++-++--+++-++" {
		if priced == '+' {
			extend()
		} else {
			extend(noPrice)
		}
	}
	testkit.Equal(t, j.told(), "")
	for range 5 {
		extend(noPrice)
	}
	j.toldOnly("null_share price []")
}

func TestAFailureThatTooFewItemsFollowWaitsForMore(t *testing.T) {
	j := newJob(t, 1, "max_age = '9d'\nmin_items = 0")
	all := j.rows(200)
	extend := func(rows []row) {
		all = append(all, rows...)
		j.scrape(all)
	}
	for run := range 16 {
		extend(j.rows([]int{1, 12}[run%2]))
	}
	extend(j.rows(12, denied))
	for range 2 {
		extend(j.rows(1, denied))
		testkit.Contains(t, j.gate(), "unchecked", "too few items have come since")
	}
	j.wait(30 * time.Hour)
	testkit.Equal(t, j.told(), "")
	extend(j.rows(5, denied))
	j.toldOnly("values title []")
}

func TestOnlyAValueThatRepeatsItselfHasTakenOver(t *testing.T) {
	j := newJob(t, 1, "")
	all := j.rows(200)
	extend := func(kind string) {
		all = append(all, j.rows(20, func(r row) { r["kind"] = cmp.Or(kind, r["kind"]) })...)
		j.scrape(all)
	}
	for _, kind := range strings.Split(",,,,,,,,kind 1,kind 2,kind 0,kind 3,kind 1,,", ",") {
		extend(kind)
	}
	testkit.Equal(t, j.told(), "")
	for run := range 10 { // unless it never ends
		extend(fmt.Sprint("Blocked on day ", run))
	}
	j.toldOnly("values kind []")
}
