package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// trouble is what there is to acknowledge on a source.
type trouble struct {
	source string
	status *report.Report
	open   []*store.Alert
	firing []store.FindingAck
}

// troubleOf reads the alerts first, so that none is among them that opened after the look.
func troubleOf(ctx context.Context, f *report.Fleet, source string, allFindings bool) (*trouble, error) {
	open, err := f.DB.OpenAlertsOf(ctx, source)
	if err != nil {
		return nil, err
	}
	status, err := f.Look(ctx, allFindings, source)
	if err != nil {
		return nil, err
	}
	firing := plan.Acks(status.Sources[0].Result(), open, nil, status.Now)
	return &trouble{source: source, status: status, open: open, firing: firing}, nil
}

// ownTrouble is troubleOf for crawlwatch's own faults.
func ownTrouble(ctx context.Context, f *report.Fleet) (*trouble, error) {
	open, err := f.DB.OpenAlertsOf(ctx, "")
	if err != nil {
		return nil, err
	}
	status, err := f.LookAtSelf(ctx, f.Clock())
	if err != nil {
		return nil, err
	}
	firing := plan.Acks(&rules.Result{Findings: status.Faults}, open, nil, status.Now)
	return &trouble{status: status, open: open, firing: firing}, nil
}

// count is of alerts, including those that no pass has opened yet.
func (t *trouble) count() int {
	alerts := map[string]bool{}
	for _, finding := range t.firing {
		alerts[finding.AlertID] = true
	}
	return cmp.Or(len(alerts), len(t.open))
}

func (t *trouble) unannounced() bool {
	return slices.ContainsFunc(t.firing, func(finding store.FindingAck) bool { return !hasAlertOf(t.open, finding) })
}

func hasAlertOf(alerts []*store.Alert, finding store.FindingAck) bool {
	return slices.ContainsFunc(alerts, func(alert *store.Alert) bool { return alert.ID == finding.AlertID })
}

func (t *trouble) subjects() (subjects []crawl.Subject) {
	for _, finding := range t.firing {
		subjects = append(subjects, crawl.Subject{Rule: finding.Rule, Field: finding.Field})
	}
	return subjects
}

// nameOf stays the same, from a look to a pass too, until the finding ends or its alert changes in severity or turns worse.
func (t *trouble) nameOf(finding store.FindingAck) string {
	return fingerprint(t.source, finding.Rule, finding.Field, finding.Episode, finding.Severity, finding.WorsenedAt.IsZero())
}

func (t *trouble) names() string {
	names := make([]string, len(t.firing))
	for i, finding := range t.firing {
		names[i] = t.nameOf(finding)
	}
	return strings.Join(names, " ")
}

// keep leaves only some findings, and their alerts.
func (t *trouble) keep(wanted func(store.FindingAck) bool) {
	t.firing = slices.DeleteFunc(t.firing, func(finding store.FindingAck) bool { return !wanted(finding) })
	t.open = slices.DeleteFunc(t.open, func(alert *store.Alert) bool {
		return !slices.ContainsFunc(t.firing, func(finding store.FindingAck) bool { return finding.AlertID == alert.ID })
	})
}

var errShownIsOver = refuse("what the page showed has since ended or turned worse")

// narrow keeps the findings of these names. It refuses to keep none.
func (t *trouble) narrow(names string) error {
	named := strings.Fields(names)
	t.keep(func(finding store.FindingAck) bool { return slices.Contains(named, t.nameOf(finding)) })
	if len(t.firing) == 0 {
		return errShownIsOver
	}
	return nil
}
