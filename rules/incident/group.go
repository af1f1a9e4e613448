package incident

import (
	"slices"
	"time"

	"crawlwatch/internal/finding"
)

// Group is the findings of one source that broke together, and so make one alert.
type Group struct {
	// OpenedOn is the run on which the first of them fired. A group without one takes in no other finding.
	OpenedOn string
	// BeganOn holds the first bad run of each.
	BeganOn []string
}

// FiredOn returns the run that a finding is about as it fires, or "" if it is about the present moment.
// lastEnd is when the source's latest finished run ended.
func FiredOn(fired *finding.Finding, lastEnd time.Time) string {
	// These name the run that they wait for, and say nothing of what it will bring.
	waiting := fired.Rule == "hung" || fired.Rule == "duration" && fired.FiredAt.After(lastEnd)
	if waiting {
		return ""
	}
	return fired.RunID
}

// Place returns the index of the group for a finding that began on one run and fires on another, or -1 for a new group.
//
// It belongs with those that began on the same run, or else with those that open an alert on the run that fires it.
// A run on which an older alert merely goes on, or gains a finding, ties nothing to it: what breaks there is news.
func Place(groups []Group, beganOn, firedOn string) int {
	if firedOn == "" {
		return -1
	}
	i := slices.IndexFunc(groups, func(g Group) bool {
		return g.OpenedOn != "" && beganOn != "" && slices.Contains(g.BeganOn, beganOn)
	})
	if i >= 0 {
		return i
	}
	return slices.IndexFunc(groups, func(g Group) bool { return g.OpenedOn == firedOn })
}

// Emptied reports whether a finding fires on the first run with no items, which is much worse than the fall that it
// began with. trend holds the item counts of the latest runs, oldest first.
func Emptied(fired *finding.Finding, trend []int64) bool {
	last := len(trend) - 1
	return fired.Rule == "volume" && fired.RunID != fired.SinceRunID && last > 0 && trend[last] == 0 && trend[last-1] > 0
}
