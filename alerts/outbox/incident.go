package outbox

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// An incident has three messages: one opens it, one tells how it has changed, and one closes it.
const (
	// shortestHold is how long an ending, or a source that only its timing ties to the incident, waits for other news.
	shortestHold = 2 * time.Hour
	// updateGap is the time from one such update to the next. A daily job has run again by then.
	updateGap = 26 * time.Hour
	// holdSlack allows for a timer that fires a little early, which would hold an ending for another pass.
	holdSlack = 30 * time.Second

	// It has grown much with half as many sources again, and at least leastGrowth. More than tenfold is news at any time.
	leastGrowth = 3
	tenfold     = 10
)

// incident is one chat's unsent news of one incident, and what that chat knows of it.
type incident struct {
	entries []entry
	// members are the alerts in that news, and the open ones that the chat has heard of.
	members []*store.Alert
	// failing and elsewhere hold the sources that are still in the incident: those of the members, and the others.
	failing   map[string][]*store.Alert
	elsewhere map[string]bool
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

	i.failing, i.elsewhere = map[string][]*store.Alert{}, map[string]bool{}
	sources := i.sources()
	for _, alert := range slices.Concat(i.members, open) {
		if !sources[alert.Source] {
			i.elsewhere[alert.Source] = true
		} else if alert.Open() {
			i.failing[alert.Source] = append(i.failing[alert.Source], alert)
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
	if !i.known() || len(i.failing) == 0 || i.graver() || i.isUpdate(now) {
		return true
	}
	// Each source's reminders start from its own alert, so those of one round come over several passes.
	return slices.ContainsFunc(i.entries, func(e entry) bool {
		return e.has(notice.Reminder) && now.Sub(i.told.ToldAt).Abs() >= e.RemindEvery/2
	})
}

// isUpdate reports whether it has changed much, and the chat may be told so.
func (i *incident) isUpdate(now time.Time) bool {
	if now.Sub(i.told.UpdatedAt).Abs() < updateGap-holdSlack {
		return len(i.failing) > tenfold*i.told.Size
	}
	overdue := func(e entry) bool { return e.waits() && now.Sub(e.queuedAt).Abs() >= shortestHold-holdSlack }
	explained := i.told.Size > 0 && i.name().Cause != i.told.Cause
	return i.grown() || i.worsened() || explained || slices.ContainsFunc(i.entries, overdue)
}

func (i *incident) grown() bool {
	return i.told.Size > 0 && len(i.failing) >= i.told.Size+max(leastGrowth, i.told.Size/2)
}

func (i *incident) worsened() bool {
	return slices.ContainsFunc(i.entries, func(e entry) bool { return e.has(notice.Worsened) })
}

// graver reports whether an alert is more severe than any that the chat knows of.
func (i *incident) graver() bool { return notice.MoreSevere(i.severity(), i.told.Severity) }

// name is that of a member which knows the cause, since the news of another may be from before that was known.
func (i *incident) name() store.Incident {
	knowing := slices.IndexFunc(i.members, func(alert *store.Alert) bool { return alert.Incident.Cause != "" })
	return i.members[max(knowing, 0)].Incident
}

// receipt is what the chat knows once it has had a message. If it had heard of a source alone, that message is the update.
func (i *incident) receipt(now time.Time, thread string) store.IncidentReceipt {
	receipt := store.IncidentReceipt{
		ToldAt: now, UpdatedAt: i.told.UpdatedAt, Thread: cmp.Or(thread, i.told.Thread),
		Severity: i.severity(), Size: max(i.told.Size, len(i.failing)), Cause: i.name().Cause,
	}
	heardAlone := len(i.members) > len(notice.Latest(noticesOf(i.entries)))
	if i.known() && (i.graver() || i.isUpdate(now)) || !i.known() && heardAlone {
		receipt.UpdatedAt = now
	}
	return receipt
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
		Incident: i.name(), Notices: noticesOf(i.entries), Known: i.known(), Worse: i.graver() || i.worsened(), Grown: i.grown(),
		Failing: i.failing, Elsewhere: len(i.elsewhere), Troubled: i.troubled,
	}
	return words.Message()
}
