package rules

import (
	"fmt"
	"math"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// A trickle is so few 429s that they cost nothing. It is announced once, and is usual from then on.
const (
	// It is at most trickleShare of the requests; or few429s, unless that is over heavyShare of them.
	trickleShare = 0.01
	few429s      = 5
	heavyShare   = 0.1
	// The learned limit is this many times the highest count.
	trickleFactor = 3
	// The first alert about a trickle stays open for this many runs, unless it recovers.
	trickleRuns = 7
)

// A source that has had no 429 in this many runs is held to 0 again.
var trickleModel = &baseline.Model{Length: 100}

// trickle is what a source's usual 429s allow one run. The zero value allows none.
type trickle struct {
	limit       float64
	explain     func() string
	justSettled bool
}

// largestTrickle is the most 429s that a run of this size can call a trickle.
func largestTrickle(run *crawl.Run) float64 {
	if run.Requests == nil || *run.Requests == 0 {
		return few429s
	}
	requests := float64(*run.Requests)
	return math.Floor(max(trickleShare*requests, min(few429s, heavyShare*requests)))
}

func trickleOf(v *runView) trickle {
	history := v.memory.Baselines[http429Name][""]
	if history == nil || history.Count < trickleRuns && v.finding("").Firing() {
		return trickle{}
	}
	highest, runs := slices.Max(history.Good), len(history.Good)
	return trickle{
		limit:       min(max(trickleFactor*highest, few429s), largestTrickle(v.run)),
		justSettled: history.Count == trickleRuns,
		explain: func() string {
			return fmt.Sprintf("a few 429s are usual for it, at most %s a run in the last %s that had few or none",
				text.Number(highest), text.Plural(runs, "run"))
		},
	}
}

// learnTrickle starts a baseline with a trickle that is part of an alert, and adds the runs after it.
func learnTrickle(v *runView, usual trickle) {
	count, m := float64(*v.run.HTTP429), v.memory
	tooMany := count > largestTrickle(v.run) || usual.explain != nil && count > usual.limit
	history := m.Baselines[http429Name][""]
	if tooMany || history == nil && count == 0 {
		return
	}
	v.learn(func() {
		if history == nil {
			if !m.Trackers.Peek(http429Name, "").Firing() {
				return
			}
			history = &baseline.Baseline{}
			m.Baselines[http429Name] = map[string]*baseline.Baseline{"": history}
		}
		history.Add(trickleModel, v.run.At(), count)
		if slices.Max(history.Good) == 0 {
			delete(m.Baselines, http429Name)
		}
	})
}
