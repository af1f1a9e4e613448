package plan

import (
	"context"
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// joinWindow is how long after its latest open alert joined it an incident takes in another source.
const joinWindow = 2 * time.Hour

// likeness is equal for alerts that fail alike.
type likeness struct {
	cause  finding.Cause
	shared string
}

func likenessOf(alert *store.Alert) likeness {
	if alert.Shared == "" {
		return likeness{}
	}
	return likeness{cause: alert.Cause, shared: alert.Shared}
}

func likenessIn(incident store.Incident) likeness {
	return likeness{cause: incident.Cause, shared: incident.Shared}
}

// noteIncident keeps, for each likeness, the incident that was joined last.
func (p *Planner) noteIncident(incident store.Incident) {
	key := likenessIn(incident)
	if incident.JoinedAt.After(p.incidents[key].JoinedAt) {
		p.incidents[key] = incident
	}
}

// regroup puts an alert into the incident that its diagnosis calls for, or into none.
func (s *sourcePlan) regroup(ctx context.Context, alert *store.Alert) error {
	// An alert on its way out stays where it is: its latest check has no failure to diagnose.
	leaving := alert.LastFailure != "" || !alert.Open()
	if s.silenced || leaving && !slices.Contains(s.fresh, alert) || likenessOf(alert) == likenessIn(alert.Incident) {
		return nil
	}
	misled, err := s.knowingIncident(ctx, alert)
	if err != nil {
		return err
	}
	alert.Incident = s.incidentFor(alert)
	s.noteChanged(alert)
	if !alert.Untold { // or else the worsening tells them
		s.tell(alert, misled, notice.Fired)
	}
	return nil
}

// knowingIncident lists the chats that know of an alert as a part of its incident.
func (s *sourcePlan) knowingIncident(ctx context.Context, alert *store.Alert) (names []string, err error) {
	if alert.Incident.ID == "" {
		return nil, nil
	}
	for _, name := range s.channels.Current(alert.Heard...) {
		receipt, err := s.db.IncidentReceipt(ctx, alert, name)
		if err != nil {
			return nil, err
		}
		if !receipt.ToldAt.IsZero() {
			names = append(names, name)
		}
	}
	return names, nil
}

func (s *sourcePlan) incidentFor(alert *store.Alert) store.Incident {
	if alert.Shared == "" {
		return store.Incident{}
	}
	key := likenessOf(alert)
	for _, other := range s.alerts {
		if likenessIn(other.Incident) == key {
			return other.Incident // however old: a source is in one incident for one cause
		}
	}
	incident := s.incidents[key]
	if s.now.Sub(incident.JoinedAt).Abs() > joinWindow {
		incident = store.Incident{ID: crawl.NewID(), Cause: alert.Cause, Shared: alert.Shared}
	}
	incident.JoinedAt = s.now
	s.incidents[key] = incident
	return incident
}

// splitByIncident parts a notice so that a chat's queue can send, hold or pass over each part as a whole.
func splitByIncident(whole notice.Notice) (parts []notice.Notice) {
	for _, e := range whole.Events {
		incidentID := e.Alert.Incident.ID
		i := slices.IndexFunc(parts, func(part notice.Notice) bool {
			sameStage := part.Events[0].Kind.Ends() == e.Kind.Ends()
			return part.IncidentID == incidentID && (incidentID == "" || sameStage)
		})
		if i < 0 {
			i = len(parts)
			part := whole
			part.Events, part.IncidentID, part.PartOf = nil, incidentID, whole.Events[0].ID
			parts = append(parts, part)
		}
		parts[i].Events = append(parts[i].Events, e)
	}
	return parts
}
