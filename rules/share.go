package rules

import (
	"fmt"
	"math"
	"slices"

	"crawlwatch/internal/text"
)

// A learned limit lies above the usual share by the largest of: the kind's minRise, twice the
// source's own highest rise, and shareSigmas standard errors for a run of this size.
const shareSigmas = 3

// shareKind is a share of a run's items whose limit is learned.
type shareKind struct {
	minRise float64
	usually string // words for the usual and the highest share
}

// judge holds the share in a verdict, of this many items, against its history, and learns from it.
func (k shareKind) judge(v runView, history *level, items float64, result *verdict) {
	const mildLoss, steadyWithin = 0.3, 0.1
	at, share := v.run.At(), *result.value
	firing := v.finding(result.field).firing()
	if v.run.Accepted {
		history.restartAt(at, share)
		result.closeAs = Accepted
	}
	if len(history.Good) < minBaseline {
		history.addGood(at, share)
		return
	}
	usual, highest, runs := history.usual(), slices.Max(history.Good), len(history.Good)
	chance := min(max(usual, 1/(items+1)), items/(items+1))
	rise := max(k.minRise, 2*(highest-usual), shareSigmas*math.Sqrt(chance*(1-chance)/items))
	limit := min(rounded(usual+rise), 1)
	result.outcome, result.threshold = failsIf(share > limit), &limit
	result.learned = func() string {
		return fmt.Sprintf("Learned: "+k.usually+" over the last %d good runs",
			text.Percent(usual), text.Percent(highest), runs)
	}
	if result.outcome == pass && firing && share > usual+min(rise/2, k.minRise) {
		result.outcome = marginal
	}
	if result.outcome == pass {
		history.addGood(at, share)
		return
	}
	history.addOff(at, share)
	latest := lastOf(history.Off, defaultWindow)
	if level, lasted := history.shifted(at); lasted && firing && level-usual < mildLoss*(1-usual) && slices.Max(latest)-level <= steadyWithin {
		history.restartAt(at, latest...)
		result.outcome, result.closeAs = pass, NewNormal
	}
}
