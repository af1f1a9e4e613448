package action

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	ackNameBytes = 100
	ackNoteBytes = 500
	// ownName is what messages call the source of crawlwatch's own faults, which is empty.
	ownName = "crawlwatch"
)

// Acknowledge stops the reminders and escalation of what is firing on a source, even if no pass has seen that yet.
func Acknowledge(ctx context.Context, f *report.Fleet, name, by, note string) (outcome string, err error) {
	t, err := troubleOf(ctx, f, name, false)
	if name == ownName && (errors.Is(err, store.ErrNotFound) || err == nil && t.count() == 0) {
		t, err = ownTrouble(ctx, f)
	}
	if err != nil {
		return "", err
	}
	if t.count() == 0 {
		return "", refuse("%s has no open alert, and nothing of it is firing", name)
	}
	return acknowledge(ctx, f, name, t, by, note)
}

// LookToAck is Look at all of one source's findings. It also names those that are firing, for AcknowledgeShown.
func LookToAck(ctx context.Context, f *report.Fleet, name string) (status *report.Report, shown string, err error) {
	t, err := troubleOf(ctx, f, name, true)
	if err != nil {
		return nil, "", err
	}
	return t.status, t.names(), nil
}

// PlanAck lists what would be acknowledged. If nothing has been shown, it names all that is firing and asks about that.
func PlanAck(ctx context.Context, f *report.Fleet, name, shown string) (plan *Plan, named string, err error) {
	t, err := troubleOf(ctx, f, name, false)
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
	plan.Effect = "Reminders and escalation will stop for " + listSubjects(t.subjects()) + "."
	return plan, shown, nil
}

// AcknowledgeShown is Acknowledge for the findings that were shown, and that have not turned worse since.
func AcknowledgeShown(ctx context.Context, f *report.Fleet, name, shown, by, note string) (outcome string, err error) {
	t, err := troubleOf(ctx, f, name, false)
	if err != nil {
		return "", err
	}
	all := t.count()
	if err := t.narrow(shown); err != nil {
		return "", err
	}
	outcome, err = acknowledge(ctx, f, name, t, by, note)
	return outcome + notCovered(all-t.count()), err
}

func notCovered(alerts int) string {
	if alerts == 0 {
		return ""
	}
	return " That does not cover " + text.Plural(alerts, "alert") + " that began or turned worse after the page was shown."
}

func newAck(f *report.Fleet, by, note string) store.Ack {
	return store.Ack{By: usersText(by, ackNameBytes), Note: usersText(note, ackNoteBytes), At: f.Clock()}
}

func acknowledge(ctx context.Context, f *report.Fleet, name string, t *trouble, by, note string) (outcome string, err error) {
	if err := f.DB.Acknowledge(ctx, t.source, newAck(f, by, note), t.open, t.firing); err != nil {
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
