package fleet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

const mostAcceptsListed = 20

// Accepted is an accept that can be undone. Its Rule is empty for a run that was accepted whole.
type Accepted struct {
	Acceptance
	RunAt time.Time
}

// Accepted lists the latest accepts of a source that can be undone, latest run first.
func (f *Fleet) Accepted(ctx context.Context, source string) ([]Accepted, error) {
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

// UndoAccept takes back the selected findings of a run, or all that is accepted of it, and says what follows.
// If the run was accepted whole, the other findings that this ended stay accepted, one by one.
func (f *Fleet) UndoAccept(ctx context.Context, a Acceptance) (outcome string, err error) {
	before, err := f.lookAtSource(ctx, a.Source)
	if err != nil {
		return "", err
	}
	if err := checkRule(a.Rule); err != nil {
		return "", err
	}
	run, err := f.runToUndo(ctx, a)
	if err != nil {
		return "", err
	}
	accepted, err := f.acceptedFindings(ctx, &run)
	if err != nil {
		return "", err
	}
	kept := slices.DeleteFunc(slices.Clone(accepted), a.selects)
	undone := slices.DeleteFunc(slices.Clone(accepted), func(s crawl.Subject) bool { return !a.selects(s) })
	if len(undone) == 0 && !a.whole() {
		return "", refuse("%s is not accepted on run %s; name another run, or no rule or field to undo %s",
			a.selection(), run.ID, describeAccepted(accepted))
	}

	err = f.DB.EditAcceptance(ctx, run.ID, func(stored *crawl.Acceptance) {
		if stored.Accepted {
			*stored = crawl.Acceptance{AcceptedFindings: slices.Clone(accepted)}
		}
		stored.AcceptedFindings = slices.DeleteFunc(stored.AcceptedFindings, a.selects)
	})
	if err != nil {
		return "", err
	}
	after, err := f.lookAtSource(ctx, a.Source)
	if err != nil {
		return "", err
	}
	return joinLines(describeUndo(&run, undone, kept), problemsLeft(before, after, run.ID)), nil
}

func (f *Fleet) runToUndo(ctx context.Context, a Acceptance) (crawl.Run, error) {
	if a.RunID != "" {
		run, err := f.runOfSource(ctx, a.Source, a.RunID)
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
func (f *Fleet) acceptedFindings(ctx context.Context, run *crawl.Run) ([]crawl.Subject, error) {
	if !run.Accepted || !run.Counts() {
		return run.AcceptedFindings, nil
	}
	review, err := f.reviewRun(ctx, run)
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

func describeUndo(run *crawl.Run, undone, kept []crawl.Subject) []string {
	headline := fmt.Sprintf("Run %s is no longer accepted for %s.", describeRun(run), run.Source)
	if len(kept) > 0 {
		headline = fmt.Sprintf("Run %s is now accepted for %s in %s only.",
			describeRun(run), run.Source, listSubjects(kept))
	}
	if len(undone) == 0 {
		return []string{headline}
	}
	return []string{headline, "Taken back: " + listSubjects(undone) + "."}
}
