package plan

import (
	"slices"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// knowsCause reports whether a chat has heard, in an earlier pass, of an open alert that makes this one no news.
// The chat does not count as having heard of this one, so it is announced there if it outlasts the other.
func (s *sourcePlan) knowsCause(name string, alert *store.Alert) bool {
	if !s.channels.Named(name).IsChat() {
		return false
	}
	return slices.ContainsFunc(s.siblings(alert), func(other *store.Alert) bool {
		heardBefore := s.channels.HasHeard(name, other) && !s.announcing(name, other)
		return heardBefore && other.AnnouncedCause == alert.Cause && !notice.MoreSevere(alert.Severity, other.Severity)
	})
}

// announcing reports whether this pass is the one that tells a channel of an alert.
func (s *sourcePlan) announcing(name string, alert *store.Alert) bool {
	return slices.ContainsFunc(s.news[name], func(e notice.Event) bool {
		return e.Alert.ID == alert.ID && (e.Kind == notice.Fired || e.Kind == notice.Escalated)
	})
}

// siblings returns the source's other open alerts that have the same cause.
func (s *sourcePlan) siblings(alert *store.Alert) (siblings []*store.Alert) {
	for _, other := range s.alerts {
		if other != alert && other.Open() && other.Cause != "" && other.Cause == alert.Cause {
			siblings = append(siblings, other)
		}
	}
	return siblings
}

// outlasting names the siblings that an ending leaves open.
func (s *sourcePlan) outlasting(alert *store.Alert) (siblings []notice.Sibling) {
	if alert.Open() {
		return nil
	}
	for _, other := range s.siblings(alert) {
		siblings = append(siblings, notice.Sibling{ID: other.ID, Rule: other.Rule})
	}
	return siblings
}
