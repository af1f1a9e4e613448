package plan

import (
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

const acksKept = 5

// silenceRules are those whose value is the seconds since the last sign of life.
var silenceRules = []string{"stale", "hung"}

// Acks takes the steps of a pass up to the acknowledgements, so that what is shown between passes agrees with it.
func Acks(result *rules.Result, open []*store.Alert, waiting []store.FindingAck, now time.Time) []store.FindingAck {
	s := sourcePlan{Planner: &Planner{now: now}, state: &result.State, alerts: open}
	s.follow(result)
	for _, given := range s.address(waiting, result.Findings) {
		s.adopt(given)
	}
	var acks []store.FindingAck
	for _, found := range result.Findings {
		if found.State != finding.Firing {
			continue
		}
		alert, _ := s.firing(found.Rule, found.Field)
		acks = append(acks, store.FindingAck{
			Ack: alert.Ack(), Rule: found.Rule, Field: found.Field, Episode: s.episode(found),
			Severity: alert.Severity, WorsenedAt: alert.WorsenedAt, AlertID: alert.ID,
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
	for _, given := range s.address(s.acks[s.source], findings) {
		if s.adopt(given) {
			batch.Acknowledge(given.alert.ID, given.Ack)
		}
	}
	for _, ack := range s.acks[s.source] {
		batch.Settle(ack)
	}
}

// alertAck is an acknowledgement of one alert, with the worst that was shown of it.
type alertAck struct {
	store.FindingAck
	alert *store.Alert
}

// address finds the alerts that acknowledgements were meant for. Those given at once to one alert's findings are one.
func (s *sourcePlan) address(waiting []store.FindingAck, findings []finding.Finding) (given []alertAck) {
	for _, ack := range waiting {
		i := slices.IndexFunc(findings, func(f finding.Finding) bool {
			return f.State == finding.Firing && f.Rule == ack.Rule && f.Field == ack.Field
		})
		if i < 0 || s.episode(findings[i]) != ack.Episode {
			continue
		}
		alert, _ := s.firing(ack.Rule, ack.Field)
		i = slices.IndexFunc(given, func(other alertAck) bool { return other.alert == alert && other.At.Equal(ack.At) })
		if i < 0 {
			given = append(given, alertAck{FindingAck: ack, alert: alert})
			continue
		}
		given[i].WorsenedAt = crawl.Latest(given[i].WorsenedAt, ack.WorsenedAt)
		if notice.MoreSevere(ack.Severity, given[i].Severity) {
			given[i].Severity = ack.Severity
		}
	}
	return given
}

// adopt gives an alert its acknowledgement. It reports false if the alert has had a later one.
func (s *sourcePlan) adopt(ack alertAck) bool {
	alert := ack.alert
	if !slices.ContainsFunc(alert.Acks, func(known store.Ack) bool { return known.At.Equal(ack.At) }) {
		alert.Acks = append(alert.Acks[max(0, len(alert.Acks)+1-acksKept):], ack.Ack)
		s.acked = append(s.acked, ack)
		s.noteChanged(alert)
	}
	if alert.AckedAt.After(ack.At) || alert.LapsedAck.After(ack.At) {
		return false
	}
	alert.SetAck(ack.Ack)
	if alert.LapsedAck.Equal(ack.At) {
		alert.LapsedAck = time.Time{} // the turn for the worse may be the very one that was acknowledged
	}
	if alert.WorsenedAt.After(ack.WorsenedAt) || notice.MoreSevere(alert.Severity, ack.Severity) {
		lapse(alert)
	}
	s.noteChanged(alert)
	return true
}

// enqueueAcks tells those who have heard of an alert who has it. A stream has no such event, and an announcement says it itself.
func (s *sourcePlan) enqueueAcks(batch *store.Batch) error {
	for _, given := range s.acked {
		alert := given.alert
		if s.silenced || !alert.Open() || alert.AckedAt.IsZero() {
			continue
		}
		event := notice.Event{ID: crawl.NewID(), Kind: notice.Acknowledged, Alert: *alert}
		event.Alert.SetAck(given.Ack)
		for _, name := range s.channels.Current(alert.Heard...) {
			if outlet := s.channels.Named(name); outlet.Service.Manner == channel.Stream || outlet.IsChat() && s.announces(name, alert) {
				continue
			}
			delivery, err := s.delivery(name, notice.Notice{Source: s.source, Events: []notice.Event{event}})
			if err != nil {
				return err
			}
			batch.Deliveries = append(batch.Deliveries, delivery)
		}
	}
	return nil
}

func lapse(alert *store.Alert) {
	alert.LapsedAck = alert.AckedAt
	alert.SetAck(store.Ack{})
}
