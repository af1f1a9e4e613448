package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

// Acceptance selects findings of one run. An empty RunID is the latest ok run or, for an undo, the latest accepted one.
// An empty Rule or Field matches any, and with both empty the run is accepted whole.
type Acceptance struct {
	Source, RunID, Rule, Field string
	// Among, unless it is nil, has the only findings that may be selected.
	Among []crawl.Subject
}

func (a Acceptance) whole() bool { return a.Rule == "" && a.Field == "" && a.Among == nil }

func (a Acceptance) selects(subject crawl.Subject) bool {
	sameRule := a.Rule == "" || a.Rule == subject.Rule
	sameField := a.Field == "" || a.Field == subject.Field
	return sameRule && sameField && (a.Among == nil || slices.Contains(a.Among, subject))
}

func (a Acceptance) selected(subjects []crawl.Subject) []crawl.Subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(s crawl.Subject) bool { return !a.selects(s) })
}

// AcceptPlan is what an accept would do. Its effect says what will become normal, with a line for each finding.
type AcceptPlan struct {
	Plan
	RunID string
	// Collapse says that no items, or a small part of the usual ones, would become normal.
	// The user should be asked first.
	Collapse bool
}

// PlanAccept says what Accept would do, or why it would refuse. It changes nothing.
func PlanAccept(ctx context.Context, f *report.Fleet, a Acceptance) (*AcceptPlan, error) {
	p, err := proposeAccept(ctx, f, a)
	if err != nil {
		return nil, err
	}
	return p.plan(), nil
}

// Accept makes a run's levels the new normal, and says what follows. It does not ask about a collapse.
func Accept(ctx context.Context, f *report.Fleet, a Acceptance) (outcome string, err error) {
	return AcceptIf(ctx, f, a, func(*AcceptPlan) bool { return true })
}

// AcceptIf is Accept, if the user agrees to the plan. A run that arrives meanwhile is not the one that is accepted.
func AcceptIf(ctx context.Context, f *report.Fleet, a Acceptance, agrees func(*AcceptPlan) bool) (outcome string, err error) {
	p, err := proposeAccept(ctx, f, a)
	if err != nil {
		return "", err
	}
	if !agrees(p.plan()) {
		return "", refuse("nothing was accepted")
	}
	if !p.repeated {
		if err := f.DB.EditAcceptance(ctx, p.run.ID, p.addTo); err != nil {
			return "", err
		}
	}
	after, err := lookAtSource(ctx, f, a.Source)
	if err != nil {
		return "", err
	}
	return joinLines(p.describe(afterAccept), problemsLeft(p.before, after, p.crawl.ID)), nil
}

// acceptProposal is an accept that has been checked against its run.
type acceptProposal struct {
	Acceptance
	before *report.SourceReport
	run    crawl.Run
	// crawl is what is accepted with the run.
	crawl *report.Crawl
	// ended are the findings that it accepts, and standing those that the run will still leave in trouble.
	ended, standing []rules.Objection
	// repeated says that all of it has been accepted before.
	repeated bool
	collapse bool
}

func proposeAccept(ctx context.Context, f *report.Fleet, a Acceptance) (p *acceptProposal, err error) {
	p = &acceptProposal{Acceptance: a}
	p.before, err = lookAtSource(ctx, f, a.Source)
	if err != nil {
		return nil, err
	}
	if err := checkRule(a.Rule); err != nil {
		return nil, err
	}
	return p, p.check(ctx, f)
}

// check finds the run, and what the accept would end there.
func (p *acceptProposal) check(ctx context.Context, f *report.Fleet) (err error) {
	p.run, err = runToAccept(ctx, f, p.before, p.RunID)
	if err != nil {
		return err
	}
	p.crawl, err = crawlToAccept(ctx, f, &p.run)
	if err != nil {
		return err
	}
	for _, part := range p.crawl.Parts { // what is accepted on one part holds for all
		if part.ID != p.run.ID {
			p.run.Accepted = p.run.Accepted || part.Accepted
			p.run.AcceptedFindings = append(p.run.AcceptedFindings, part.AcceptedFindings...)
		}
	}
	review, err := reviewRun(ctx, f, &p.run)
	if err != nil {
		return err
	}
	if p.whole() {
		err = p.takeWhole(review)
	} else {
		err = p.takeSelected(review)
	}
	if err != nil {
		return err
	}

	var added crawl.Acceptance
	p.addTo(&added)
	p.collapse = !p.repeated && review.AcceptsCollapse(added)
	total := p.run.Acceptance
	p.addTo(&total)
	p.standing = review.Objections(total)
	return nil
}

func (p *acceptProposal) takeWhole(review *rules.Review) error {
	p.ended, p.repeated = review.EndedByWhole(), p.run.Accepted
	// With no run named, it also serves to move a level that has broken no limit.
	if len(p.ended) > 0 || p.repeated || p.RunID == "" {
		return nil
	}
	return p.whyNothingToAccept(review.Objections(p.run.Acceptance))
}

func (p *acceptProposal) takeSelected(review *rules.Review) error {
	objections := review.Objections(p.run.Acceptance)
	for _, o := range objections {
		if o.Acceptable && p.selects(o.Subject) {
			p.ended = append(p.ended, o)
		}
	}
	if len(p.ended) > 0 {
		return nil
	}
	for _, subject := range acceptedOf(&p.run, review) {
		if p.selects(subject) {
			p.ended, p.repeated = append(p.ended, rules.Objection{Subject: subject}), true
		}
	}
	if p.repeated {
		return nil
	}
	return p.whyNothingToAccept(objections)
}

// addTo adds the proposal to what is accepted of its run.
func (p *acceptProposal) addTo(stored *crawl.Acceptance) {
	if p.whole() {
		*stored = crawl.Acceptance{Accepted: true}
		return
	}
	stored.AcceptedFindings = slices.Clone(stored.AcceptedFindings)
	for _, o := range p.ended {
		if !stored.Accepts(o.Subject) {
			stored.AcceptedFindings = append(stored.AcceptedFindings, o.Subject)
		}
	}
	slices.SortFunc(stored.AcceptedFindings, func(a, b crawl.Subject) int {
		return cmp.Or(rules.Rank(a.Rule)-rules.Rank(b.Rule), strings.Compare(a.Field, b.Field))
	})
}

// acceptedOf lists the findings that are accepted on a run.
func acceptedOf(run *crawl.Run, review *rules.Review) []crawl.Subject {
	if run.Accepted {
		return subjectsOf(review.EndedByWhole())
	}
	return run.AcceptedFindings
}

func subjectsOf(objections []rules.Objection) (subjects []crawl.Subject) {
	for _, o := range objections {
		subjects = append(subjects, o.Subject)
	}
	return subjects
}
