package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/alerts"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

const (
	ackNameBytes = 100
	ackNoteBytes = 500
	// ownName is what messages call the source of crawlwatch's own faults, which is empty.
	ownName = "crawlwatch"
)

// Ack is who acknowledged what is firing, when, and with which note.
type Ack = store.Ack

// Acknowledge stops the reminders and escalation of what is firing on a source, even if no pass has seen that yet.
func (f *Fleet) Acknowledge(ctx context.Context, name, by, note string) (outcome string, err error) {
	shown, err := f.troubleOf(ctx, name)
	if name == ownName && (errors.Is(err, store.ErrNotFound) || err == nil && shown.count() == 0) {
		shown, err = f.troubleOf(ctx, "")
	}
	if err != nil {
		return "", err
	}
	if name == "" || shown.count() == 0 {
		return "", refuse("%s has no open alert, and nothing of it is firing", name)
	}
	ack := Ack{By: usersText(by, ackNameBytes), Note: usersText(note, ackNoteBytes), At: f.Clock()}
	if err := f.DB.Acknowledge(ctx, shown.source, ack, shown.open, shown.firing); err != nil {
		return "", err
	}
	outcome = fmt.Sprintf("Acknowledged %s of %s. Reminders and escalation stop, unless it turns worse.",
		text.Plural(shown.count(), "alert"), name)
	if shown.unannounced() {
		outcome += " The first announcement is not held back."
	}
	return outcome, nil
}

// usersText scrubs before it clips, since a secret that is cut short may not be recognised.
func usersText(typed string, limit int) string {
	return text.Clip(strings.TrimSpace(text.Line(secret.Scrub(text.Clean(typed)))), limit)
}

// trouble is what there is to acknowledge on a source.
type trouble struct {
	source string
	open   []*store.Alert
	firing []store.FindingAck
}

func (t *trouble) count() int {
	if len(t.firing) > 0 {
		return len(t.firing)
	}
	return len(t.open)
}

func (t *trouble) unannounced() bool {
	return slices.ContainsFunc(t.firing, func(shown store.FindingAck) bool {
		return !slices.ContainsFunc(t.open, func(alert *store.Alert) bool {
			return alert.Open() && alert.Rule == shown.Rule && alert.Field == shown.Field
		})
	})
}

// troubleOf reads the alerts first, so that none is among them that opened after the look.
func (f *Fleet) troubleOf(ctx context.Context, source string) (*trouble, error) {
	open, err := f.DB.OpenAlertsOf(ctx, source)
	if err != nil {
		return nil, err
	}
	var report *Report
	if source == "" {
		report, err = f.LookAtSelf(ctx, f.Clock())
	} else {
		report, err = f.Look(ctx, false, source)
	}
	if err != nil {
		return nil, err
	}
	result := &rules.Result{Findings: report.Faults}
	if source != "" {
		result = report.Sources[0].result()
	}
	return &trouble{source: source, open: open, firing: alerts.Acks(result, open, nil, report.Now)}, nil
}

func (s *SourceReport) result() *rules.Result {
	return &rules.Result{State: s.State, Findings: s.Findings, Changes: s.Changes}
}

// addAcks reads in the order in which an acknowledgement travels, so that one that moves on meanwhile is not missed.
func (f *Fleet) addAcks(ctx context.Context, report *Report) error {
	if report.Firing() == 0 {
		return nil
	}
	waiting, err := f.DB.FindingAcks(ctx)
	if err != nil {
		return err
	}
	acked, err := f.ackedAlerts(ctx, report)
	if err != nil {
		return err
	}
	open := map[string][]*store.Alert{}
	for _, alert := range acked {
		open[alert.Source] = append(open[alert.Source], alert)
	}
	for i := range report.Sources {
		source := &report.Sources[i]
		if len(open[source.Name])+len(waiting[source.Name]) > 0 {
			source.Ack = latestOfAll(alerts.Acks(source.result(), open[source.Name], waiting[source.Name], report.Now))
		}
	}
	faults := &rules.Result{Findings: report.Faults}
	report.FaultsAck = latestOfAll(alerts.Acks(faults, open[""], waiting[""], report.Now))
	return nil
}

// ackedAlerts spares a look at one source the alerts of all the others.
func (f *Fleet) ackedAlerts(ctx context.Context, report *Report) ([]*store.Alert, error) {
	if len(report.Sources) == 1 && len(report.Faults) == 0 {
		return f.DB.OpenAlertsOf(ctx, report.Sources[0].Name)
	}
	return f.DB.AckedAlerts(ctx)
}

// latestOfAll is nil unless every finding is acknowledged.
func latestOfAll(firing []store.FindingAck) (latest *Ack) {
	for _, finding := range firing {
		if finding.At.IsZero() {
			return nil
		}
		if latest == nil || finding.At.After(latest.At) {
			latest = &finding.Ack
		}
	}
	return latest
}
