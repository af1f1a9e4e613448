package plan

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
	"crawlwatch/rules/incident"
)

// Preview returns a source's alerts as a pass would now leave them: the open ones, which it changes, and then the new.
func Preview(source string, result *rules.Result, open []*store.Alert, now time.Time) []*store.Alert {
	s := sourcePlan{Planner: &Planner{now: now}, source: source, state: &result.State, alerts: slices.Clone(open)}
	s.follow(result)
	return s.alerts
}

// follow opens, changes and closes the alerts as a judgement calls for.
func (s *sourcePlan) follow(result *rules.Result) {
	for _, change := range result.Changes {
		s.apply(change)
	}
	s.reconcile(result.Findings)
	s.settleMerge()
	for alert := range s.changed {
		notice.Summarise(alert)
	}
}

// firing returns the oldest alert in which a finding is open, and its part there. Both are nil if there is none.
func (s *sourcePlan) firing(rule, field string) (*store.Alert, *store.Part) {
	for _, alert := range s.alerts {
		for _, part := range alert.Parts {
			if part.Field == field && part.Rule == rule && part.Open() {
				return alert, part
			}
		}
	}
	return nil, nil
}

func (s *sourcePlan) apply(change finding.Change) {
	alert, part := s.firing(change.Rule, change.Field)
	switch {
	case part == nil && change.Kind == finding.Fired:
		s.fire(change.Finding, change.At)
	case part == nil:
	case change.Kind == finding.Worsened:
		part.Finding, alert.WorsenedAt = change.Finding, change.At
		s.worsen(alert, part)
	case change.Kind == finding.Closed:
		s.end(alert, part, change)
	}
}

// fire adds a finding to the alert of those that broke with it, or opens one for it.
func (s *sourcePlan) fire(found finding.Finding, at time.Time) *store.Part {
	part := &store.Part{Finding: found}
	runID := incident.FiredOn(&found, s.state.Last.At)
	i := incident.Place(s.groups(at), found.SinceRunID, runID)
	if i < 0 {
		alert := &store.Alert{ID: crawl.NewID(), Source: s.source, Parts: []*store.Part{part}, OpenedAt: at, OpenedRunID: runID, Pass: s.pass}
		if onset := s.state.Onset; onset.RunID != "" && onset.RunID == found.SinceRunID {
			alert.Pass = onset.Pass
		}
		s.alerts, s.fresh = append(s.alerts, alert), append(s.fresh, alert)
		s.noteChanged(alert)
		return part
	}
	alert := s.alerts[i]
	alert.Parts = slices.DeleteFunc(alert.Parts, func(p *store.Part) bool { return p.Field == found.Field && p.Rule == found.Rule })
	alert.Parts = append(alert.Parts, part)
	s.noteChanged(alert)
	if slices.Contains(s.fresh, alert) {
		return part
	}
	part.Unnamed = true
	if notice.MoreSevere(found.Severity, alert.Severity) || runID != alert.OpenedRunID && incident.Emptied(&found, s.state.Trend) {
		s.worsen(alert, part)
	}
	return part
}

// groups has one for each alert. That of an alert which was over before a time is blank.
func (s *sourcePlan) groups(at time.Time) []incident.Group {
	groups := make([]incident.Group, len(s.alerts))
	for i, alert := range s.alerts {
		if !slices.ContainsFunc(alert.Parts, func(p *store.Part) bool { return p.Open() || !p.ClosedAt.Before(at) }) {
			continue
		}
		groups[i].OpenedOn = alert.OpenedRunID
		for _, part := range alert.Parts {
			if !slices.Contains(groups[i].BeganOn, part.SinceRunID) {
				groups[i].BeganOn = append(groups[i].BeganOn, part.SinceRunID)
			}
		}
	}
	return groups
}

// worsen also ends an acknowledgement, which was given for something milder.
func (s *sourcePlan) worsen(alert *store.Alert, part *store.Part) {
	part.Untold = true
	if !alert.AckedAt.IsZero() {
		lapse(alert)
	}
	s.noteChanged(alert)
}

func (s *sourcePlan) end(alert *store.Alert, part *store.Part, change finding.Change) {
	part.State, part.ClosedBy, part.Ending = finding.OK, change.ClosedBy, change.Message
	part.Message, part.LastFailure = cmp.Or(part.LastFailure, part.Message), ""
	part.ClosedAt = crawl.Latest(change.At, alert.OpenedAt)
	s.ended = append(s.ended, part)
	s.noteChanged(alert)
}

// reconcile makes the open alerts agree with the findings, for crawlwatch's own faults and after a lost state.
func (s *sourcePlan) reconcile(findings []finding.Finding) {
	borneOut := map[*store.Part]bool{}
	for _, found := range findings {
		if found.State != finding.Firing {
			continue
		}
		alert, part := s.firing(found.Rule, found.Field)
		if part == nil {
			borneOut[s.fire(found, cmp.Or(found.FiredAt, found.Since, s.now))] = true
			continue
		}
		borneOut[part] = true
		if notice.MoreSevere(found.Severity, part.Severity) {
			s.worsen(alert, part)
		}
		reworded := part.Message != found.Message || part.Diagnosis != found.Diagnosis
		if reworded || part.Severity != found.Severity {
			part.Finding = found
			s.noteChanged(alert)
		}
	}
	for _, alert := range s.alerts {
		for _, part := range alert.Parts {
			if part.Open() && !borneOut[part] {
				s.end(alert, part, s.vanished(part, findings))
			}
		}
	}
}

// vanished is the ending of a finding that no longer fires, although no change has closed it.
func (s *sourcePlan) vanished(part *store.Part, findings []finding.Finding) finding.Change {
	if s.source != "" {
		return finding.Change{ClosedBy: finding.Corrected, At: s.now}
	}
	change := finding.Change{ClosedBy: finding.Mended, At: s.now}
	i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Rule == part.Rule && f.Field == part.Field })
	if i >= 0 {
		change.Message = findings[i].Message
	}
	return change
}
