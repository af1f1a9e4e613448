package crawl

import "slices"

// Subject names one finding of a source. Field is empty unless its rule has a finding for each field.
type Subject struct {
	Rule  string `json:"rule"`
	Field string `json:"field"`
}

// String writes it as the alerts do: "null_share (price)".
func (s Subject) String() string {
	if s.Field == "" {
		return s.Rule
	}
	return s.Rule + " (" + s.Field + ")"
}

// Acceptance says which of a run's levels the user has made the new normal.
type Acceptance struct {
	// Accepted stands for all of them.
	Accepted         bool      `json:"accepted,omitempty"`
	AcceptedFindings []Subject `json:"accepted_findings,omitempty"`
}

// Accepts reports whether the run's level is the new normal for a finding.
func (a *Acceptance) Accepts(subject Subject) bool {
	return a.Accepted || slices.Contains(a.AcceptedFindings, subject)
}

// AcceptsAny reports whether there is anything to undo.
func (a *Acceptance) AcceptsAny() bool { return a.Accepted || len(a.AcceptedFindings) > 0 }
