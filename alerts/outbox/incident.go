package outbox

import (
	"context"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

const (
	// longestHold is how long an ending waits for the rest of its incident.
	longestHold = 2 * time.Hour
	// holdSlack allows for a timer that fires a little early, which would hold an ending for another pass.
	holdSlack = 30 * time.Second
)

// incident is one chat's unsent news of one incident, and what that chat knows of it.
type incident struct {
	entries []entry
	// members are the alerts in that news, and the open ones that the chat has heard of.
	members []*store.Alert
	// failing and elsewhere hold the sources that are still in the incident: those of the members, and the others.
	failing, elsewhere map[string]bool
	// troubled holds every source that has an open alert, in this incident or not.
	troubled map[string]bool
	told     store.IncidentReceipt
}

// incidentsIn gathers a chat's entries by incident. The rest are told for their source alone.
func incidentsIn(entries []entry, open []*store.Alert, hasHeard func(*store.Alert) bool) (incidents []*incident) {
	moved := movedSources(entries, open)
	troubled := map[string]bool{}
	openIn := map[string][]*store.Alert{}
	for _, alert := range open {
		troubled[alert.Source] = true
		openIn[alert.Incident.ID] = append(openIn[alert.Incident.ID], alert)
	}
	byID := map[string]*incident{}
	for _, e := range entries {
		if e.IncidentID == "" || moved[e.Source] {
			continue
		}
		if byID[e.IncidentID] == nil {
			byID[e.IncidentID] = &incident{troubled: troubled}
			incidents = append(incidents, byID[e.IncidentID])
		}
		byID[e.IncidentID].entries = append(byID[e.IncidentID].entries, e)
	}
	for id, i := range byID {
		i.findMembers(openIn[id], hasHeard)
	}
	return incidents
}

// movedSources finds those with an alert that has changed its incident while news of it waited.
// No one incident's message would be true of that news.
func movedSources(entries []entry, open []*store.Alert) map[string]bool {
	incidentOf, moved := map[string]string{}, map[string]bool{}
	for _, alert := range open {
		incidentOf[alert.ID] = alert.Incident.ID
	}
	for _, waiting := range entries {
		for _, e := range waiting.Events {
			id, seen := incidentOf[e.Alert.ID]
			if seen && id != e.Alert.Incident.ID {
				moved[waiting.Source] = true
			}
			incidentOf[e.Alert.ID] = e.Alert.Incident.ID
		}
	}
	return moved
}

func (i *incident) findMembers(open []*store.Alert, hasHeard func(*store.Alert) bool) {
	members := map[string]*store.Alert{}
	for _, e := range notice.Latest(noticesOf(i.entries)) {
		members[e.Alert.ID] = &e.Alert
	}
	for _, alert := range open {
		if hasHeard(alert) {
			members[alert.ID] = alert
		}
	}
	i.members = slices.Collect(maps.Values(members))

	i.failing, i.elsewhere = map[string]bool{}, map[string]bool{}
	sources := i.sources()
	for _, alert := range slices.Concat(i.members, open) {
		if !sources[alert.Source] {
			i.elsewhere[alert.Source] = true
		} else if alert.Open() {
			i.failing[alert.Source] = true
		}
	}
}

func (i *incident) sources() map[string]bool {
	sources := map[string]bool{}
	for _, alert := range i.members {
		sources[alert.Source] = true
	}
	return sources
}

// recall finds the latest message that the chat has had about the incident.
func (i *incident) recall(ctx context.Context, db *store.Store, channelName string) error {
	for _, alert := range i.members {
		receipt, err := db.IncidentReceipt(ctx, alert, channelName)
		if err != nil {
			return err
		}
		if receipt.ToldAt.After(i.told.ToldAt) {
			i.told = receipt
		}
	}
	return nil
}

func (i *incident) known() bool { return !i.told.ToldAt.IsZero() }

// shared reports whether the chat should hear of an incident at all, and not of one source.
func (i *incident) shared() bool { return i.known() || len(i.sources()) > 1 }

// due reports whether the news is worth a message now.
func (i *incident) due(now time.Time) bool {
	if !i.known() || len(i.failing) == 0 || i.worse() {
		return true
	}
	// Each source's reminders start from its own alert, so those of one round come over several passes.
	reminded := func(e entry) bool { return now.Sub(i.told.ToldAt).Abs() < e.RemindEvery/2 }
	return slices.ContainsFunc(i.entries, func(e entry) bool {
		if e.ends() {
			return now.Sub(e.queuedAt).Abs() >= longestHold-holdSlack
		}
		return e.has(notice.Reminder) && !reminded(e)
	})
}

// worse reports whether an alert has turned much worse, or is more severe than any that the chat knows of.
func (i *incident) worse() bool {
	worsened := slices.ContainsFunc(i.entries, func(e entry) bool { return e.has(notice.Worsened) })
	return worsened || notice.MoreSevere(i.severity(), i.told.Severity)
}

// severity is the highest that the incident has had for this chat.
func (i *incident) severity() finding.Severity {
	critical := slices.ContainsFunc(i.members, func(alert *store.Alert) bool { return alert.Severity == finding.Critical })
	if critical || i.told.Severity == finding.Critical {
		return finding.Critical
	}
	return finding.Warning
}

func (i *incident) message() notice.Message {
	words := notice.Incident{
		Shared: i.members[0].Incident.Shared, Notices: noticesOf(i.entries), Known: i.known(), Worse: i.worse(),
		Failing: i.failing, Elsewhere: len(i.elsewhere), Troubled: i.troubled,
	}
	return words.Message()
}
