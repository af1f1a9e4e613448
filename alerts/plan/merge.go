package plan

import (
	"slices"

	"crawlwatch/internal/finding"
)

// settleMerge gives the true reason for the endings that a rename has caused. The rules see only that the
// history or the settings have changed, and would blame a correction or an edit.
func (s *sourcePlan) settleMerge() {
	for _, alert := range s.alerts {
		if !alert.Merged {
			continue
		}
		alert.Merged = false
		s.noteChanged(alert)
		for _, part := range alert.Parts {
			blamed := part.ClosedBy == finding.Corrected || part.ClosedBy == finding.Edited
			if !blamed || !slices.Contains(s.ended, part) {
				continue
			}
			part.ClosedBy = finding.Merged
			if other, _ := s.firing(part.Rule, part.Field); other != nil {
				part.Ending = "The problem goes on, under the alert that the other name had for it."
			}
		}
	}
}
