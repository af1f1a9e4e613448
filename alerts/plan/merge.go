package plan

import "crawlwatch/internal/finding"

// settleMerge gives the true reason for the endings that a rename has caused. The rules see only that the
// history or the settings have changed, and would blame a correction or an edit.
func (s *sourcePlan) settleMerge() {
	for _, alert := range s.alerts {
		if !alert.Merged {
			continue
		}
		alert.Merged = false
		s.noteChanged(alert)
		if alert.ClosedBy != finding.Corrected && alert.ClosedBy != finding.Edited {
			continue
		}
		alert.ClosedBy = finding.Merged
		if s.openAlertOf(alert.Finding) != nil {
			alert.Ending = "The problem goes on, under the alert that the other name had for it."
		}
	}
}
