package web

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
)

// foundInProgress lists what was wrong with a run while it lasted. No assessment has that for a run that has not ended well.
func foundInProgress(ctx context.Context, f *report.Fleet, run *crawl.Run) (found []finding.Finding, err error) {
	if run.Status == crawl.OK {
		return nil, nil
	}
	judged, err := f.JudgeOne(ctx, run.Source, f.Clock())
	alerts, alertsErr := f.DB.AlertsSince(ctx, run.Source, run.StartedAt)
	if err := errors.Join(err, alertsErr); err != nil {
		return nil, err
	}
	known := (&report.SourceReport{Findings: judged.Findings}).Problems()
	for _, alert := range alerts {
		for _, part := range alert.Parts {
			known = append(known, part.Finding)
		}
	}
	for _, problem := range known {
		// An alert is carried over to a later run that merely crashed, and is no fault of that one.
		isCarriedOver := problem.LastFailure != "" && run.Reason != crawl.ReasonStopped
		if problem.SinceRunID == run.ID || problem.RunID == run.ID && !isCarriedOver {
			problem.Message = cmp.Or(problem.LastFailure, problem.Message)
			found = addFinding(found, problem)
		}
	}
	return found, nil
}

// addFinding keeps the first of each rule and field.
func addFinding(findings []finding.Finding, added finding.Finding) []finding.Finding {
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == added.Rule && f.Field == added.Field }) {
		return findings
	}
	return append(findings, added)
}
