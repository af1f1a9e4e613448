package plan

import (
	"slices"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// heldBack reports whether an earlier release kept an alert from a chat that had heard of another with its cause.
// That lasts until the other ends or this one turns worse, so that the upgrade itself sends nothing.
func (s *sourcePlan) heldBack(name string, alert *store.Alert) bool {
	if alert.AnnouncedCause == "" || alert.Untold || !s.channels.Named(name).IsChat() {
		return false
	}
	return slices.ContainsFunc(s.alerts, func(other *store.Alert) bool {
		sameCause := alert.Cause != "" && other.Cause == alert.Cause && other.AnnouncedCause == alert.Cause
		covers := other.Open() && sameCause && !notice.MoreSevere(alert.Severity, other.Severity)
		return covers && s.channels.HasHeard(name, other) && !s.announces(name, other)
	})
}
