package action

import (
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
)

const mostAcceptsListed = 20

// Accepted is an accept that can be undone. Its Rule is empty for a run that was accepted whole.
type Accepted struct {
	Acceptance
	RunAt time.Time
}

// ListAccepted lists the latest accepts of a source that can be undone, latest run first.
func ListAccepted(ctx context.Context, f *report.Fleet, source string) ([]Accepted, error) {
	runs, err := f.DB.AcceptedRuns(ctx, source)
	var all []Accepted
	for i := range runs {
		run := &runs[i]
		subjects := run.AcceptedFindings
		if run.Accepted {
			subjects = []crawl.Subject{{}}
		}
		for _, subject := range subjects {
			a := Acceptance{Source: source, RunID: run.ID, Rule: subject.Rule, Field: subject.Field}
			all = append(all, Accepted{Acceptance: a, RunAt: run.At()})
		}
	}
	return all[:min(len(all), mostAcceptsListed)], err
}

// undoing is an undo that has been checked against its run.
type undoing struct {
	run                    crawl.Run
	crawl                  *report.Crawl
	accepted, undone, kept []crawl.Subject
}

func proposeUndo(ctx context.Context, f *report.Fleet, a Acceptance) (u undoing, err error) {
	if err := checkRule(a.Rule); err != nil {
		return u, err
	}
	u.run, err = runToUndo(ctx, f, a)
	if err != nil {
		return u, err
	}
	u.crawl, err = f.CrawlOf(ctx, &u.run)
	if err != nil {
		return u, err
	}
	u.accepted, err = acceptedFindings(ctx, f, &u.run)
	if err != nil {
		return u, err
	}
	u.kept = slices.DeleteFunc(slices.Clone(u.accepted), a.selects)
	u.undone = a.selected(u.accepted)
	if len(u.undone) == 0 && !a.whole() {
		return u, refuse("%s is not accepted on run %s; name another run, or no rule or field to undo %s",
			a.selection(), u.run.ID, describeAccepted(u.accepted))
	}
	return u, nil
}

// PlanUndo says what UndoAccept would take back. It asks unless that is just the one accept that ListAccepted gave.
func PlanUndo(ctx context.Context, f *report.Fleet, a Acceptance) (*Plan, error) {
	u, err := proposeUndo(ctx, f, a)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Effect: joinLines([]string{
		fmt.Sprintf("This takes back %s on run %s.", describeAccepted(u.undone), describeRun(u.run.ID, u.crawl)),
	})}
	asListed := u.run.Accepted
	if !a.whole() {
		asListed = !u.run.Accepted && slices.Equal(u.undone, []crawl.Subject{{Rule: a.Rule, Field: a.Field}})
	}
	if a.RunID == "" || !asListed {
		plan.Basis = fingerprint(u.run.ID, u.undone)
	}
	return plan, nil
}

// UndoAccept takes back the selected findings of a run, or all that is accepted of it, and says what follows.
// If the run was accepted whole, the other findings that this ended stay accepted, one by one.
func UndoAccept(ctx context.Context, f *report.Fleet, a Acceptance) (outcome string, err error) {
	before, err := lookAtSource(ctx, f, a.Source)
	if err != nil {
		return "", err
	}
	u, err := proposeUndo(ctx, f, a)
	if err != nil {
		return "", err
	}
	if err := u.store(ctx, f, a); err != nil {
		return "", err
	}
	after, err := lookAtSource(ctx, f, a.Source)
	if err != nil {
		return "", err
	}
	return joinLines(u.describe(), problemsLeft(before, after, u.crawl.ID)), nil
}

func (u *undoing) store(ctx context.Context, f *report.Fleet, a Acceptance) error {
	return f.DB.EditAcceptance(ctx, u.run.ID, func(stored *crawl.Acceptance) {
		if stored.Accepted {
			*stored = crawl.Acceptance{AcceptedFindings: slices.Clone(u.accepted)}
		}
		stored.AcceptedFindings = slices.DeleteFunc(stored.AcceptedFindings, a.selects)
	})
}

func runToUndo(ctx context.Context, f *report.Fleet, a Acceptance) (crawl.Run, error) {
	if a.RunID != "" {
		run, err := runOfSource(ctx, f, a.Source, a.RunID)
		if err == nil && !run.AcceptsAny() {
			return run, refuse("nothing is accepted on run %s; name no run to undo the latest accept", run.ID)
		}
		return run, err
	}
	runs, err := f.DB.AcceptedRuns(ctx, a.Source)
	if err != nil {
		return crawl.Run{}, err
	}
	if len(runs) == 0 {
		return crawl.Run{}, refuse("no stored run of %s is accepted, so there is nothing to undo", a.Source)
	}
	for _, run := range runs {
		if run.Accepted || slices.ContainsFunc(run.AcceptedFindings, a.selects) {
			return run, nil
		}
	}
	return runs[0], nil // the refusal says what is accepted there
}

// acceptedFindings is acceptedOf, with no replay unless the run was accepted whole.
func acceptedFindings(ctx context.Context, f *report.Fleet, run *crawl.Run) ([]crawl.Subject, error) {
	if !run.Accepted || !run.Counts() {
		return run.AcceptedFindings, nil
	}
	review, err := reviewRun(ctx, f, run)
	if err != nil {
		return nil, err
	}
	return acceptedOf(run, review), nil
}

func describeAccepted(accepted []crawl.Subject) string {
	if len(accepted) == 0 {
		return "its accept"
	}
	return listSubjects(accepted)
}

func (u *undoing) describe() []string {
	run := describeRun(u.run.ID, u.crawl)
	headline := fmt.Sprintf("Run %s is no longer accepted for %s.", run, u.run.Source)
	if len(u.kept) > 0 {
		headline = fmt.Sprintf("Run %s is now accepted for %s in %s only.",
			run, u.run.Source, listSubjects(u.kept))
	}
	if len(u.undone) == 0 {
		return []string{headline}
	}
	return []string{headline, "Taken back: " + listSubjects(u.undone) + "."}
}
