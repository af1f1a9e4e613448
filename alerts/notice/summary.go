package notice

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// MoreSevere reports whether a is more urgent than b.
func MoreSevere(a, b finding.Severity) bool { return a == finding.Critical && b != finding.Critical }

func gravestFirst(a, b finding.Severity) int {
	return trueFirst(a == finding.Critical, b == finding.Critical)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Summarise makes an alert say what its parts do: those that still fire or, once it is over, all of them.
// The gravest leads, and among equals the likeliest cause of the others.
func Summarise(a *store.Alert) {
	slices.SortStableFunc(a.Parts, func(p, q *store.Part) int {
		return cmp.Or(trueFirst(p.Open(), q.Open()), gravestFirst(p.Severity, q.Severity),
			rules.Rank(p.Rule)-rules.Rank(q.Rule), strings.Compare(p.Field, q.Field))
	})
	current := a.Firing()
	a.Untold = slices.ContainsFunc(current, func(p *store.Part) bool { return p.Untold })
	if len(current) == 0 {
		current = a.Parts
		a.ClosedAt, a.ClosedBy = endOf(current)
		a.Ending = ending(current)
	}
	a.Finding = current[0].Finding
	if len(a.Parts) == 1 {
		return
	}
	for _, p := range current[1:] {
		if p.Since.Before(a.Since) {
			a.Since, a.SinceRunID = p.Since, p.SinceRunID
		}
		if a.Cause == "" && p.Cause != "" || a.Shared == "" && p.Shared != "" {
			a.Diagnosis = p.Diagnosis
		}
		if p.LastFailure == "" {
			a.LastFailure = "" // the alert is on its way out only if all of it is
		}
	}
	a.Title, a.Learned, a.Advice = title(current), learned(current), advice(current)
	a.Message = sentences(message(current), noLongerFiring(a.Parts[len(current):]))
}

// endOf gives the latest reason that is no recovery, since an alert has recovered only if all of it has.
func endOf(parts []*store.Part) (at time.Time, by finding.ClosedBy) {
	by = finding.Recovered
	for _, p := range slices.SortedStableFunc(slices.Values(parts), func(p, q *store.Part) int { return p.ClosedAt.Compare(q.ClosedAt) }) {
		at = crawl.Latest(at, p.ClosedAt)
		if p.ClosedBy != finding.Recovered {
			by = p.ClosedBy
		}
	}
	return at, by
}
