package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/rules/tracker"
)

type (
	// Finding is one rule's judgement of one source, or of one of its fields.
	Finding = finding.Finding
	// Condition is the state of a finding.
	Condition = finding.Condition
	// Severity says how urgent a finding is.
	Severity = finding.Severity
	// Change is one step in a finding's life.
	Change = finding.Change
	// ChangeKind says what happened to a finding.
	ChangeKind = finding.ChangeKind
	// ClosedBy says why a finding stopped firing.
	ClosedBy = finding.ClosedBy
)

// The values of those types.
const (
	OK      = finding.OK
	Unknown = finding.Unknown
	Pending = finding.Pending
	Firing  = finding.Firing

	Warning  = finding.Warning
	Critical = finding.Critical

	Fired    = finding.Fired
	Worsened = finding.Worsened
	Closed   = finding.Closed

	Recovered = finding.Recovered
	NewNormal = finding.NewNormal
	Accepted  = finding.Accepted

	Edited    = finding.Edited
	Mended    = finding.Mended
	Corrected = finding.Corrected
)

type verdict = tracker.Verdict

const (
	unknown  = tracker.Unknown
	pass     = tracker.Pass
	marginal = tracker.Marginal
	fail     = tracker.Fail
)

func failsIf(broken bool) tracker.Outcome {
	if broken {
		return fail
	}
	return pass
}

func say(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}

// mergeFindings sorts findings, and keeps the worse where a rule judged both runs and the moment.
func mergeFindings(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(Rank(a.Rule)-Rank(b.Rule), strings.Compare(a.Field, b.Field), b.State.Weight()-a.State.Weight())
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Rule == b.Rule && a.Field == b.Field })
}
