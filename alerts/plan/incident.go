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
	if !incident.ByTiming && incident.JoinedAt.After(p.incidents[key].JoinedAt) {
		p.incidents[key] = incident
	}
}

// group puts the alerts that broke together into incidents: first by their evidence, and then by when they broke.
func (p *Planner) group(ctx context.Context, plans []*sourcePlan) error {
	mended := p.mendedIncidents()
	for _, s := range p.plans {
		for _, alert := range s.alerts {
			if at, isMended := mended[alert.Incident.ID]; isMended && alert.Incident.ByTiming && alert.Incident.MendedAt.IsZero() {
				alert.Incident.MendedAt = at
				s.noteChanged(alert)
			}
		}
	}
	for _, s := range plans {
		for _, alert := range s.alerts {
			if err := s.regroup(ctx, alert); err != nil {
				return err
			}
		}
	}
	p.groupByTiming()
	return nil
}

// mendedIncidents finds those whose last alerts with evidence end in this pass, and says when the first of these did.
func (p *Planner) mendedIncidents() map[string]time.Time {
	mended := map[string]time.Time{}
	for _, s := range p.plans {
		for _, alert := range s.alerts {
			first, seen := mended[alert.Incident.ID]
			if !alert.Open() && !alert.Incident.ByTiming && (!seen || alert.ClosedAt.Before(first)) {
				mended[alert.Incident.ID] = alert.ClosedAt
			}
		}
	}
	for _, open := range p.open {
		for _, alert := range open {
			if !alert.Incident.ByTiming {
				delete(mended, alert.Incident.ID)
			}
		}
	}
	return mended
}

// regroup puts an alert into the incident that its diagnosis calls for, or into none.
func (s *sourcePlan) regroup(ctx context.Context, alert *store.Alert) error {
	// An alert on its way out stays where it is: its latest check has no failure to diagnose.
	leaving := alert.LastFailure != "" || !alert.Open()
	if s.silenced || leaving && !slices.Contains(s.fresh, alert) {
		return nil
	}
	hasEvidence := likenessOf(alert) == likenessIn(alert.Incident)
	if hasEvidence || s.staysByTiming(alert) {
		if alert.Incident.ByTiming == hasEvidence {
			alert.Incident.ByTiming = !hasEvidence
			s.noteChanged(alert)
		}
		return nil
	}
	misled, err := s.knowingIncident(ctx, alert)
	if err != nil {
		return err
	}
	if alert.Incident.ID != "" {
		alert.Pass = s.pass // it breaks anew, and not with those that it leaves
	}
	alert.Incident = s.incidentFor(alert)
	s.noteChanged(alert)
	if !alert.Untold { // or else the worsening tells them
		s.tell(alert, misled, notice.Fired)
	}
	return nil
}

// staysByTiming is false once an alert's evidence points elsewhere, or it has failed again after the cause was mended.
func (s *sourcePlan) staysByTiming(alert *store.Alert) bool {
	in, last := alert.Incident, s.state.Last
	outlives := !in.MendedAt.IsZero() && last.At.Add(-last.Took).After(in.MendedAt)
	return in.ID != "" && !outlives && (isUnclear(alert) || slices.Contains(symptomsOf(alert), in.Shared))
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
		if likenessIn(other.Incident) == key && !other.Incident.ByTiming {
			return other.Incident // however old: a source is in one incident for one cause
		}
	}
	id := s.incidents[key].ID
	if !s.isInTime(alert, s.incidents[key].JoinedAt) {
		id = crawl.NewID()
	}
	s.incidents[key] = store.Incident{ID: id, Cause: alert.Cause, Shared: alert.Shared, JoinedAt: s.now}
	return s.incidents[key]
}

// isInTime goes by an alert's first bad run, since a daily job takes another day to fire.
func (p *Planner) isInTime(alert *store.Alert, lastJoin time.Time) bool {
	return p.now.Sub(lastJoin).Abs() <= joinWindow || !alert.Since.IsZero() && alert.Since.Sub(lastJoin).Abs() <= joinWindow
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
