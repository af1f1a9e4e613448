package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"crawlwatch/alerts"
	"crawlwatch/internal/crawl"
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
	t, err := f.troubleOf(ctx, name, false)
	if name == ownName && (errors.Is(err, store.ErrNotFound) || err == nil && t.count() == 0) {
		t, err = f.ownTrouble(ctx)
	}
	if err != nil {
		return "", err
	}
	if t.count() == 0 {
		return "", refuse("%s has no open alert, and nothing of it is firing", name)
	}
	return f.acknowledge(ctx, name, t, by, note)
}

// LookToAck is Look at all of one source's findings. It also names those that are firing, for AcknowledgeShown.
func (f *Fleet) LookToAck(ctx context.Context, name string) (report *Report, shown string, err error) {
	t, err := f.troubleOf(ctx, name, true)
	if err != nil {
		return nil, "", err
	}
	return t.report, t.names(), nil
}

// PlanAck lists what would be acknowledged. If nothing has been shown, it names all that is firing and asks about that.
func (f *Fleet) PlanAck(ctx context.Context, name, shown string) (plan *Plan, named string, err error) {
	t, err := f.troubleOf(ctx, name, false)
	if err != nil {
		return nil, "", err
	}
	plan = &Plan{}
	if shown == "" {
		shown = t.names()
		plan.Basis = fingerprint(shown)
	}
	if err := t.narrow(shown); err != nil {
		return nil, "", err
	}
	var subjects []crawl.Subject
	for _, finding := range t.firing {
		subjects = append(subjects, crawl.Subject{Rule: finding.Rule, Field: finding.Field})
	}
	plan.Effect = "Reminders and escalation will stop for " + listSubjects(subjects) + "."
	return plan, shown, nil
}

// AcknowledgeShown is Acknowledge for the findings that were shown, and that have not turned worse since.
func (f *Fleet) AcknowledgeShown(ctx context.Context, name, shown, by, note string) (outcome string, err error) {
	t, err := f.troubleOf(ctx, name, false)
	if err != nil {
		return "", err
	}
	all := len(t.firing)
	if err := t.narrow(shown); err != nil {
		return "", err
	}
	outcome, err = f.acknowledge(ctx, name, t, by, note)
	if left := all - len(t.firing); left > 0 {
		outcome += " That does not cover " + text.Plural(left, "alert") + " that began or turned worse after the page was shown."
	}
	return outcome, err
}

func (f *Fleet) acknowledge(ctx context.Context, name string, t *trouble, by, note string) (outcome string, err error) {
	ack := Ack{By: usersText(by, ackNameBytes), Note: usersText(note, ackNoteBytes), At: f.Clock()}
	if err := f.DB.Acknowledge(ctx, t.source, ack, t.open, t.firing); err != nil {
		return "", err
	}
	outcome = fmt.Sprintf("Acknowledged %s of %s. Reminders and escalation stop, unless it turns worse.",
		text.Plural(t.count(), "alert"), name)
	if t.unannounced() {
		outcome += " The first announcement is not held back."
	}
	return outcome, nil
}

// usersText scrubs before it clips, since a secret that is cut short may not be recognised.
func usersText(typed string, limit int) string {
	return text.Clip(strings.TrimSpace(text.Line(secret.Scrub(text.Clean(typed)))), limit)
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
