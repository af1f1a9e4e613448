package rules_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func named(subjects ...crawl.Subject) crawl.Acceptance {
	return crawl.Acceptance{AcceptedFindings: subjects}
}

func reviewOfLast(settings *rules.Settings, runs []crawl.Run) *rules.Review {
	return rules.ReviewOf(settings, nil, slices.Values([][]crawl.Run{runs}), runs[len(runs)-1].ID)
}

func namesOf(objections []rules.Objection) (names []string) {
	for _, o := range objections {
		names = append(names, o.String())
	}
	return names
}

// firing lists the findings that fire after the runs, and those of them that can be accepted.
func firing(settings *rules.Settings, runs []crawl.Run) (names, acceptable []string) {
	result := rules.Judge(settings, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, runs[len(runs)-1].At())
	for _, f := range result.Findings {
		name := crawl.Subject{Rule: f.Rule, Field: f.Field}.String()
		if f.State == finding.Firing {
			names = append(names, name)
		}
		if result.State.Acceptable(f) {
			acceptable = append(acceptable, name)
		}
	}
	return names, acceptable
}

// breakage trips one finding, by what it does to the items or to the run's other figures.
type breakage struct {
	rule, field string
	items       fault
	figures     func(*crawl.Run)
}

func (b breakage) subject() crawl.Subject { return crawl.Subject{Rule: b.rule, Field: b.field} }

func halfRepeated(items []item) []item { return repeating(len(items)/2, len(items))(items) }

func inBold(value string) string { return "<b>" + value + "</b>" }

var breakages = map[string]breakage{
	"drop":     {rule: "volume", items: repeating(180, 180)},
	"repeats":  {rule: "duplicates", items: halfRepeated},
	"currency": {rule: "null_share", field: "currency", items: rewriting("currency", 1, to(""))},
	"title":    {rule: "null_share", field: "title", items: rewriting("title", 5, to(""))},
	"cents":    {rule: "values", field: "price", items: inCents},
	"markup":   {rule: "values", field: "title", items: rewriting("title", 1, inBold)},
	"toys":     {rule: "segment", field: "category", items: withoutToys},
	"cached":   {rule: "frozen", items: cached},
	"blocked":  {rule: "blocked", figures: func(r *crawl.Run) { r.Statuses["403"] = 400 }},
	"dropped":  {rule: "dropped", figures: func(r *crawl.Run) { r.Dropped = new(int64(200)) }},
	"slow":     {rule: "duration", figures: func(r *crawl.Run) { r.StartedAt = r.FinishedAt.Add(-time.Hour) }},
	"leak":     {rule: "memory", figures: func(r *crawl.Run) { r.PeakMemory = 3000 * mebibyte }},
}

// brokenRuns are 12 healthy runs, and then 9 that are not.
func brokenRuns(broken ...breakage) []crawl.Run {
	const healthyRuns = 12
	var faults []fault
	for _, b := range broken {
		if b.items != nil {
			faults = append(faults, b.items)
		}
	}
	runs := healthy(healthyRuns).then(9, faults...).runs
	for i := range runs {
		run := &runs[i]
		run.StartedAt, run.PeakMemory = run.FinishedAt.Add(-time.Minute), 200*mebibyte
		run.Dropped, run.Statuses = new(int64(0)), map[string]int64{"200": 1000}
		for _, b := range broken {
			if b.figures != nil && i >= healthyRuns {
				b.figures(run)
			}
		}
	}
	return runs
}

func TestAcceptingOneFindingLeavesTheOtherFiring(t *testing.T) {
	t.Parallel()
	const acceptedRun = 17
	for _, pair := range [][2]string{
		{"drop", "currency"}, {"drop", "cents"}, {"drop", "leak"}, {"currency", "title"}, {"cents", "markup"},
		{"toys", "dropped"}, {"cached", "slow"}, {"blocked", "leak"}, {"slow", "leak"},
		{"repeats", "blocked"}, {"drop", "repeats"}, {"repeats", "currency"},
	} {
		t.Run(fmt.Sprint(pair), func(t *testing.T) {
			t.Parallel()
			settings, one, other := &rules.Settings{}, breakages[pair[0]], breakages[pair[1]]
			runs := brokenRuns(one, other)
			both, acceptable := firing(settings, runs)
			testkit.Equal(t, len(both), 2)
			testkit.Equal(t, acceptable, both)
			testkit.Equal(t, namesOf(reviewOfLast(settings, runs[:acceptedRun+1]).EndedByWhole()), both)
			for _, order := range [][2]breakage{{one, other}, {other, one}} {
				runs[acceptedRun].Acceptance = named(order[0].subject())
				left, _ := firing(settings, runs)
				testkit.Equal(t, left, []string{order[1].subject().String()})
				testkit.Contains(t, story(t, *settings, runs),
					fmt.Sprint("closed accepted ", acceptedRun), "!recovered")
			}
			runs[acceptedRun].Acceptance = named(one.subject(), other.subject())
			left, _ := firing(settings, runs)
			testkit.Equal(t, left, nil)
		})
	}
}

func TestAWholeAcceptNamesWhatAnotherFindingHid(t *testing.T) {
	review := reviewOfLast(&rules.Settings{}, healthy(12).then(2, halfRepeated, inCents).runs)
	testkit.Equal(t, namesOf(review.Objections(crawl.Acceptance{})), []string{"duplicates"})
	testkit.Equal(t, namesOf(review.EndedByWhole()), []string{"duplicates", "values (price)"})
}

func TestAnAcceptedDropIsNoLossOfEachCategory(t *testing.T) {
	t.Parallel()
	shrunk := func(faults ...fault) *feed {
		f := healthy(12).then(3, faults...)
		f.runs[14].Acceptance = named(crawl.Subject{Rule: "volume"})
		return f.then(3, faults...)
	}
	const accepted = "volume fired 13, volume closed accepted 14"
	shrunk(repeating(48, 48)).tells(t, accepted)
	shrunk(repeating(120, 120), withoutToys).
		tells(t, "volume fired 13, segment category fired 13, volume closed accepted 14")
}

func TestAnAcceptedDropShrinksTheCategoriesAlthoughItsItemsRepeat(t *testing.T) {
	t.Parallel()
	f := healthy(12).then(3, repeating(24, 48))
	f.runs[14].Acceptance = named(crawl.Subject{Rule: "volume"})
	f.then(3, repeating(48, 48)).
		tells(t, "duplicates fired 13, volume fired 13, volume closed accepted 14, duplicates closed recovered 15")
}

func TestOnlyAFailureOfALearnedLimitIsAcceptable(t *testing.T) {
	ceiling := rules.Settings{Limits: map[string]float64{"max_items": 2000}}
	for name, c := range map[string]struct {
		settings rules.Settings
		runs     string
		want     bool
	}{
		"a drop":                   {runs: "1000x20 600x2", want: true},
		"a surge":                  {runs: "1000x20 9000x2", want: true},
		"no count":                 {runs: "1000x20 -x2", want: true},
		"held open by a near miss": {runs: "1000x20 600x2 810"},
		"a failed run":             {runs: "1000x20 Fx2"},
		"a share of the level":     {rules.Settings{MinVolume: new(0.9)}, "1000x20 600x2", true},
		"over min_items":           {rules.Settings{MinItems: new(int64(500))}, "1000x20 600x2", true},
		"under min_items":          {rules.Settings{MinItems: new(int64(500))}, "1000x20 400x2", false},
		"over max_items":           {ceiling, "1000x20 3000x2", false},
		"a drop under max_items":   {ceiling, "1000x5 100x2", true},
		"over max_quiet":           {rules.Settings{MaxQuiet: crawl.Day}, "5 0x4", false},
		"a limit with no data":     {rules.Settings{MinItems: new(int64(5)), Own: []string{"min_items"}}, "-x2", false},
	} {
		names, acceptable := firing(&c.settings, series(c.runs))
		testkit.Equal(t, []any{name, len(names), len(acceptable) == 1}, []any{name, 1, c.want})
	}
}

func TestACollapseIsKnownBeforeThereIsALimit(t *testing.T) {
	whole := crawl.Acceptance{Accepted: true}
	collapses := map[string]bool{"1000x9 0": true, "1000x9 49": true, "1000x9 50": false, "1000 9": true, "0": true}
	for runs, want := range collapses {
		review := reviewOfLast(&rules.Settings{}, series(runs))
		testkit.Equal(t, []any{runs, review.AcceptsCollapse(whole)}, []any{runs, want})
		testkit.Equal(t, review.AcceptsCollapse(named(crawl.Subject{Rule: "memory"})), false)
	}
}

func TestAnAlertThatBeganInARunClosesAsAccepted(t *testing.T) {
	settings := &rules.Settings{Disable: []string{"stale"}}
	slowly := from(12, func(run *crawl.Run) { run.StartedAt = run.FinishedAt.Add(-5 * time.Hour) })
	for name, history := range map[string]string{"the latest run": "9x13", "an earlier run": "9x14"} {
		runs := series(history, slowly)
		slow, end := &runs[12], runs[len(runs)-1].At()
		var result rules.Result
		var told []string
		pass := func(seen rules.Observation, now time.Time) (acceptable bool) {
			result = rules.Judge(settings, result.State, &seen, now)
			for _, change := range result.Changes {
				told = append(told, fmt.Sprint(change.Rule, " ", change.Kind, " ", change.ClosedBy))
			}
			return slices.ContainsFunc(result.Findings, result.State.Acceptable)
		}
		live := []rules.LiveRun{{Run: crawl.Run{ID: slow.ID, StartedAt: slow.StartedAt}}}
		pass(rules.Observation{Runs: runs[:12], Replay: true, Live: live}, slow.StartedAt.Add(time.Hour))
		testkit.Equal(t, pass(rules.Observation{Live: live}, slow.StartedAt.Add(2*time.Hour)), false)
		testkit.Equal(t, pass(rules.Observation{Runs: runs[12:]}, end.Add(time.Hour)), true)

		slow.Acceptance, slow.Requeued = named(crawl.Subject{Rule: "duration"}), true
		pass(rules.Observation{Runs: runs, Replay: true}, end.Add(2*time.Hour))
		testkit.Equal(t, []any{name, told}, []any{name, []string{"duration fired ", "duration closed accepted"}})
	}
}

func TestASmallStepInScaleHidesNoLargeOne(t *testing.T) {
	rising := func(items []item) []item {
		for n, row := range items {
			row["price"] = fmt.Sprintf("%d.%s", 30+n, row["price"][:2])
		}
		return items
	}
	// The first ten cost a fifth of the median, so in cents they cost only twenty times as much.
	firstTen := repeating(10, 304)
	accepted := healthy(0).then(12, rising).then(3, rising, firstTen).accept()
	accepted.then(2, rising, firstTen, inCents).
		tells(t, "duplicates fired 13, duplicates closed accepted 14, values price fired 16", "price has changed scale")
}
