package plan

import (
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// silenceRules are those whose value is the seconds since the last sign of life.
var silenceRules = []string{"stale", "hung"}

// Acks takes the steps of a pass up to the acknowledgements, so that what is shown between passes agrees with it.
func Acks(result *rules.Result, open []*store.Alert, waiting []store.FindingAck, now time.Time) []store.FindingAck {
	s := sourcePlan{Planner: &Planner{now: now}, state: &result.State, alerts: open}
	s.follow(result)
	for _, ack := range waiting {
		s.adopt(ack, result.Findings)
	}
	var acks []store.FindingAck
	for _, found := range result.Findings {
		if found.State != finding.Firing {
			continue
		}
		alert := s.openAlertOf(found)
		acks = append(acks, store.FindingAck{
			Ack: alert.Ack(), Rule: found.Rule, Field: found.Field, Episode: s.episode(found),
			Severity: alert.Severity, WorsenedAt: alert.WorsenedAt,
		})
	}
	return acks
}

// episode is the same for a look and for a later pass only if the finding has not ended in between.
// When it fired will not do: for a finding about the moment, that is whenever someone looked.
func (s *sourcePlan) episode(found finding.Finding) string {
	switch {
	case slices.Contains(silenceRules, found.Rule) && found.Value != nil:
		silence := time.Duration(*found.Value * float64(time.Second))
		return "silent since " + s.now.Add(-silence).Round(time.Microsecond).UTC().Format(time.RFC3339Nano)
	case found.SinceRunID != "":
		return "since run " + found.SinceRunID
	}
	return "after run " + s.state.LastOK.ID
}

// settleAcks gives each waiting acknowledgement its one chance, so that none lies in wait for a later alert.
func (s *sourcePlan) settleAcks(batch *store.Batch, findings []finding.Finding) {
	for _, ack := range s.acks[s.source] {
		alert := s.adopt(ack, findings)
		if alert != nil {
			batch.Acknowledge(alert.ID, ack.Ack)
		}
		batch.Settle(ack)
	}
}

// adopt gives an acknowledgement to the alert that it was meant for, and returns that alert or nil.
func (s *sourcePlan) adopt(ack store.FindingAck, findings []finding.Finding) *store.Alert {
	i := slices.IndexFunc(findings, func(f finding.Finding) bool {
		return f.State == finding.Firing && f.Rule == ack.Rule && f.Field == ack.Field
	})
	if i < 0 || s.episode(findings[i]) != ack.Episode {
		return nil
	}
	alert := s.openAlertOf(findings[i])
	if alert.AckedAt.After(ack.At) || alert.LapsedAck.After(ack.At) {
		return nil
	}
	alert.SetAck(ack.Ack)
	if alert.LapsedAck.Equal(ack.At) {
		alert.LapsedAck = time.Time{} // the turn for the worse may be the very one that was acknowledged
	}
	if alert.WorsenedAt.After(ack.WorsenedAt) || notice.MoreSevere(alert.Severity, ack.Severity) {
		lapse(alert)
	}
	s.noteChanged(alert)
	return alert
}

func lapse(alert *store.Alert) {
	alert.LapsedAck = alert.AckedAt
	alert.SetAck(store.Ack{})
}
