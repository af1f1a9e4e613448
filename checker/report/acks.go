package report

import (
	"context"

	"crawlwatch/alerts/plan"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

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
			source.Ack = latestOfAll(plan.Acks(source.Result(), open[source.Name], waiting[source.Name], report.Now))
		}
	}
	faults := &rules.Result{Findings: report.Faults}
	report.FaultsAck = latestOfAll(plan.Acks(faults, open[""], waiting[""], report.Now))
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
func latestOfAll(firing []store.FindingAck) (latest *store.Ack) {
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
