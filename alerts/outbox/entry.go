package outbox

import (
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/rules"
)

// entry is a notice in a queue.
type entry struct {
	notice.Notice
	// ids are its deliveries: one, until the parts of a notice are rejoined.
	ids      []int64
	queuedAt time.Time
	held     bool
}

func (e *entry) has(kind notice.Kind) bool {
	return slices.ContainsFunc(e.Events, func(event notice.Event) bool { return event.Kind == kind })
}

func (e *entry) ends() bool { return e.has(notice.Closed) || e.has(notice.Blip) }

// waits reports whether the entry is news that its incident's earlier messages cannot stand for.
func (e *entry) waits() bool {
	return e.ends() || e.has(notice.Worsened) || e.isGuess()
}

// isGuess reports whether it announces an alert that is in its incident only for when it broke.
func (e *entry) isGuess() bool {
	return (e.has(notice.Fired) || e.has(notice.Escalated)) && e.Events[0].Alert.Incident.ByTiming
}

func noticesOf(entries []entry) (notices []notice.Notice) {
	for _, e := range entries {
		notices = append(notices, e.Notice)
	}
	return notices
}

func idsOf(entries []entry) (ids []int64) {
	for _, e := range entries {
		ids = append(ids, e.ids...)
	}
	return ids
}

// rejoin makes one message again of the parts of a notice that no incident has taken.
func rejoin(parts []entry) (entries []entry) {
	for _, part := range parts {
		last := len(entries) - 1
		if last < 0 || part.PartOf == "" || part.PartOf != entries[last].PartOf {
			entries = append(entries, part)
			continue
		}
		whole := &entries[last]
		whole.ids = append(whole.ids, part.ids...)
		whole.Events = append(whole.Events, part.Events...)
		slices.SortStableFunc(whole.Events, func(a, b notice.Event) int {
			return rules.Rank(a.Alert.Rule) - rules.Rank(b.Alert.Rule)
		})
	}
	return entries
}
