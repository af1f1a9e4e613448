package action

import (
	"context"
	"errors"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

// UndoAccept takes back each source's latest accept of the selected findings. It takes only their rule and field.
func (g *Group) UndoAccept(ctx context.Context, f *report.Fleet, a Acceptance) (Outcome, error) {
	if err := checkRule(a.Rule); err != nil {
		return Outcome{}, err
	}
	var refusals []string
	undone := sourcesByFinding{}
	for _, m := range g.members {
		subjects, err := m.undoAccept(ctx, f, a)
		refusal, refused := errors.AsType[*RefusalError](err)
		switch {
		case refused:
			refusals = append(refusals, "Not taken back for "+m.Name+": "+refusal.Reason+".")
		case err != nil:
			return Outcome{}, err
		default:
			undone.add(m.Name, subjects)
		}
	}
	if len(undone) == 0 && refusals == nil {
		return Outcome{}, g.refuseEmpty("has such an accept to undo")
	}
	return Outcome{Text: joinLines(undone.lines("Taken back:"), firstLines(refusals)), Refused: len(refusals)}, nil
}

func (m *member) undoAccept(ctx context.Context, f *report.Fleet, a Acceptance) ([]crawl.Subject, error) {
	a.Source = m.Name
	for _, alert := range m.alerts {
		for _, part := range alert.Parts {
			a.Among = append(a.Among, subjectOf(part.Finding))
		}
	}
	runs, err := f.DB.AcceptedRuns(ctx, m.Name)
	if err != nil {
		return nil, err
	}
	for i := range runs {
		run := &runs[i]
		if !m.spans(run) {
			continue
		}
		accepted, err := acceptedFindings(ctx, f, run)
		if err != nil {
			return nil, err
		}
		if undone := a.selected(accepted); len(undone) > 0 {
			u := undoing{run: *run, accepted: accepted}
			return undone, u.store(ctx, f, a)
		}
	}
	return nil, nil
}

// spans keeps an incident's undo off the accepts of earlier and of later troubles.
func (m *member) spans(run *crawl.Run) bool {
	return m.alerts == nil || slices.ContainsFunc(m.alerts, func(alert *store.Alert) bool {
		return !run.At().Before(alert.Since) && (alert.Open() || !run.At().After(alert.ClosedAt))
	})
}
