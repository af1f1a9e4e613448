package rules

import (
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
)

// newlyAccepted is all that has been accepted on the runs that no pass has seen as they are now.
type newlyAccepted struct{ crawl.Acceptance }

// note takes in a run that is being added to the memory.
func (n *newlyAccepted) note(run *crawl.Run, seen *Observation) {
	_, isNew := seen.New[run.ID]
	if run.Counts() && (isNew || run.Requeued) {
		n.Accepted = n.Accepted || run.Accepted
		n.AcceptedFindings = append(n.AcceptedFindings, run.AcceptedFindings...)
	}
}

// covers reports whether a finding has just been accepted, on any run.
func (n *newlyAccepted) covers(f *finding.Finding) bool {
	return n.Accepts(crawl.Subject{Rule: f.Rule, Field: f.Field}) && ruleNamed(f.Rule).accepts()
}

// acceptedByConfig accepts the first ok run from each of the times that the settings list.
func (m *Memory) acceptedByConfig(settings *Settings, run *crawl.Run) *crawl.Run {
	isDue := func(at time.Time) bool { return at.After(m.Summary.LastOK.At) && !at.After(run.At()) }
	if !slices.ContainsFunc(settings.Accepted, isDue) {
		return run
	}
	accepted := *run
	accepted.Accepted = true
	return &accepted
}

// offer is a finding whose latest failure, on a finished run, an accept would end.
type offer struct {
	crawl.Subject
	RunID string `json:"run_id"`
}

func (m *Memory) offers() (offers []offer) {
	for _, t := range m.Trackers {
		if t.Acceptable {
			offers = append(offers, offer{Subject: crawl.Subject{Rule: t.Rule, Field: t.Field}, RunID: t.RunID})
		}
	}
	return offers
}

// Acceptable reports whether a finding names a finished run that failed it, under a limit that accept moves.
func (s *Summary) Acceptable(f finding.Finding) bool {
	return slices.Contains(s.Offers, offer{Subject: crawl.Subject{Rule: f.Rule, Field: f.Field}, RunID: f.RunID})
}
