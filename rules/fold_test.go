package rules

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules/batch"
)

// roughRuns touch every rule of runs, and change their level now and then.
func roughRuns() (runs []crawl.Run) {
	random, level := rand.New(rand.NewPCG(1, 2)), int64(1000)
	for i := range 600 {
		if random.IntN(40) == 0 {
			level = 1 + random.Int64N(2000)
		}
		at := time.Date(2026, 1, 1, 6*i, 0, 0, 0, time.UTC)
		run := crawl.Run{ID: fmt.Sprint(i), Status: crawl.OK, StartedAt: at.Add(-time.Duration(level) * time.Second), FinishedAt: at}
		run.Items, run.Errors, run.Dropped, run.HTTP429 = new(level), new(random.Int64N(20)), new(level%50), new(level%7)
		run.Profiled, run.Nulls = true, map[string]int64{"kind": 0, "price": level % 300, fmt.Sprint("key", i/50): 0}
		run.PeakMemory, run.Accepted = level<<20, random.IntN(100) == 0
		run.Profile = roughProfile(level, i, i/25)
		switch mishap := random.IntN(30); {
		case mishap == 0:
			run.Items, run.Nulls, run.Profile = new(int64(0)), nil, nil
		case mishap == 1:
			run.Status = crawl.Failed
		case i%100 > 95:
			run.Status = crawl.Skipped
		}
		runs = append(runs, run)
	}
	return runs
}

// roughProfile has new content with each edition, and a fault in some phases.
func roughProfile(items int64, edition, phase int) *crawl.Profile {
	digest := fmt.Sprint(edition)
	kind := crawl.FieldProfile{Name: "kind", Values: items, Distinct: 3, Common: map[string]int64{"a": items / 2, "b": items / 4, "c": items / 4}}
	price := crawl.FieldProfile{Name: "price", Values: items, Distinct: items, Numbers: items, Digest: digest, Scale: new(1.5)}
	repeats := crawl.Repeats{Of: items, Distinct: items}
	switch phase % 8 {
	case 1:
		kind.Common = map[string]int64{"a": items / 2, "b": items / 4, "d": items / 4}
	case 3:
		price.Scale = new(3.5)
	case 5:
		repeats.Distinct = 1 + items/3
	case 7:
		digest, price.Digest = "cached", "cached"
	}
	return &crawl.Profile{Version: crawl.ProfileVersion, Items: items, Digest: digest, Repeats: repeats, Fields: []crawl.FieldProfile{kind, price}}
}

func TestJudgingARunTeachesNothing(t *testing.T) {
	settings := &Settings{}
	m := newMemory(settings)
	for _, run := range roughRuns() {
		before := m.Encode()
		m.judge(settings, alone(&run))
		testkit.Equal(t, string(m.Encode()), string(before))
		m.add(settings, alone(&run))
	}
}

func TestAStoredMemoryCarriesOnAsOneThatWasKept(t *testing.T) {
	settings := &Settings{}
	kept, stored := newMemory(settings), newMemory(settings)
	fired := map[string]bool{}
	for _, run := range roughRuns() {
		_, steps := kept.add(settings, alone(&run))
		_, storedSteps := stored.add(settings, alone(&run))
		testkit.Equal(t, storedSteps, steps)
		for _, step := range steps {
			fired[step.Rule] = true
		}
		stored = DecodeMemory(settings, stored.Encode())
	}
	testkit.Equal(t, string(stored.Encode()), string(kept.Encode()))
	testkit.Equal(t, fired["duplicates"] && fired["values"] && fired["segment"] && fired["frozen"] && fired["overlap"], true)
}

func TestWhatIsOfferedCanBeAcceptedAlone(t *testing.T) {
	settings := &Settings{}
	m := newMemory(settings)
	offered := map[string]bool{}
	for _, run := range roughRuns() {
		review := &Review{settings: settings, before: m, batch: alone(&run)}
		for _, o := range review.Objections(crawl.Acceptance{}) {
			if !o.Acceptable {
				continue
			}
			offered[o.Rule] = true
			for _, left := range review.Objections(crawl.Acceptance{AcceptedFindings: []crawl.Subject{o.Subject}}) {
				if left.Subject == o.Subject {
					t.Errorf("run %s: %s stands although it is accepted: %s", run.ID, o.Subject, left.Message)
				}
			}
		}
		m.add(settings, alone(&run))
	}
	testkit.Equal(t, len(offered) >= 8, true)
}

func TestAcceptsSurviveStorageAndAnUndoLeavesNoTrace(t *testing.T) {
	settings, random := &Settings{}, rand.New(rand.NewPCG(3, 4))
	kept, stored := newMemory(settings), newMemory(settings)
	runs := roughRuns()
	for i := range runs {
		run := &runs[i]
		review := &Review{settings: settings, before: kept, batch: alone(run)}
		for _, o := range review.EndedByWhole() {
			if random.IntN(5) == 0 {
				run.AcceptedFindings = append(run.AcceptedFindings, o.Subject)
			}
		}
		_, steps := kept.add(settings, alone(run))
		_, storedSteps := stored.add(settings, alone(run))
		testkit.Equal(t, storedSteps, steps)
		stored = DecodeMemory(settings, stored.Encode())
	}
	testkit.Equal(t, string(stored.Encode()), string(kept.Encode()))

	now := runs[len(runs)-1].At()
	accepted := Judge(settings, State{}, &Observation{Runs: runs, Replay: true}, now)
	for i := range runs {
		runs[i].AcceptedFindings, runs[i].Requeued = nil, true
	}
	undone := Judge(settings, accepted.State, &Observation{Runs: runs, Replay: true}, now)
	never := Judge(settings, State{}, &Observation{Runs: roughRuns(), Replay: true}, now)
	testkit.Equal(t, undone.Findings, never.Findings)
	testkit.Equal(t, string(undone.State.Memory.Encode()), string(never.State.Memory.Encode()))
}

// If this fails with the same version, what is stored has changed: raise the number in stateVersion. Then put the new line here.
func TestStoredStateChangesOnlyWithItsVersion(t *testing.T) {
	const want = "15.4owsnmevxah1 bf062cf8e975"
	lastDigits := regexp.MustCompile(`(\.\d\d)\d+`) // which differ between processors
	settings, sum := &Settings{}, sha256.New()
	m := newMemory(settings)
	for _, run := range roughRuns() {
		m.add(settings, alone(&run))
		sum.Write(lastDigits.ReplaceAll(m.Encode(), []byte("$1")))
	}
	testkit.Equal(t, fmt.Sprintf("%s %.6x", stateVersion, sum.Sum(nil)), want)
}

func TestJudgeLeavesTheEarlierStateAlone(t *testing.T) {
	settings, runs := &Settings{MaxAge: time.Hour}, roughRuns()[:20]
	now := runs[19].At().Add(crawl.Day)
	state := Judge(settings, State{}, &Observation{Runs: runs, Replay: true}, now).State
	for restarts := range int64(5) {
		now = now.Add(5 * time.Minute)
		before := string(testkit.Must(json.Marshal(state)))
		next := Judge(settings, state, &Observation{Supervised: true, Process: &Process{Name: "p", Restarts: &restarts}}, now).State
		testkit.Equal(t, string(testkit.Must(json.Marshal(state))), before)
		state = next
	}
	testkit.Equal(t, len(state.Clock), 2)
}

func alone(run *crawl.Run) *batch.Batch { return &batch.Batch{Parts: []*crawl.Run{run}, At: run.At()} }
