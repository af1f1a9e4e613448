package channel

import "crawlwatch/internal/finding"

// listedFinding is one of an alert's findings, in a public format.
type listedFinding struct {
	Rule      string            `json:"rule"`
	Field     string            `json:"field"`
	State     finding.Condition `json:"state"`
	Severity  finding.Severity  `json:"severity"`
	Cause     finding.Cause     `json:"cause,omitempty"`
	Value     *float64          `json:"value"`
	Threshold *float64          `json:"threshold"`
	ClosedBy  finding.ClosedBy  `json:"closed_by,omitempty"`
}

// findingsOf lists up to most findings of a post's alert, the leading one first.
func findingsOf(post Post, most int) (listed []listedFinding) {
	if post.Short {
		most = 1 // the list may be what the service refused
	}
	parts := post.Events[0].Alert.Findings()
	for _, p := range parts[:min(len(parts), most)] {
		listed = append(listed, listedFinding{
			Rule: p.Rule, Field: p.Field, State: p.State, Severity: p.Severity, Cause: p.Cause,
			Value: p.Value, Threshold: p.Threshold, ClosedBy: p.ClosedBy,
		})
	}
	return listed
}
