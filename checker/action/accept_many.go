package action

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/parallel"
	"crawlwatch/internal/text"
)

// Outcome is what came of an action on many sources. Its text also tells of the Refused ones.
type Outcome struct {
	Text    string
	Refused int
}

// BulkAccept is an accept of many sources that has been checked against their runs.
type BulkAccept struct {
	Plan
	// Shown names the runs, so that a later plan can keep to them.
	Shown string
	// Collapses tells of the runs that have collapsed, which take a yes of their own. It is empty if there are none.
	Collapses string

	group     *Group
	proposals []*acceptProposal
	refusals  []string
}

// CanAccept reports whether anything in the group fails that an accept would end.
func (g *Group) CanAccept() bool {
	return slices.ContainsFunc(g.members, func(m *member) bool { return m.runsToAccept(Acceptance{}) != nil })
}

// runsToAccept lists those on which a selected finding fails acceptably.
func (m *member) runsToAccept(a Acceptance) (ids []string) {
	for _, problem := range m.problems() {
		if a.selects(subjectOf(problem)) && m.Acceptable(problem) && !slices.Contains(ids, problem.RunID) {
			ids = append(ids, problem.RunID)
		}
	}
	return ids
}

// PlanAccept takes only the rule and the field of an acceptance. Shown is empty, or that of an earlier plan.
func (g *Group) PlanAccept(ctx context.Context, f *report.Fleet, a Acceptance, shown string) (*BulkAccept, error) {
	if err := checkRule(a.Rule); err != nil {
		return nil, err
	}
	type attempt struct {
		*acceptProposal
		refusal *RefusalError
	}
	check := func(ctx context.Context, p *acceptProposal) (attempt, error) {
		err := p.check(ctx, f)
		if refusal, refused := errors.AsType[*RefusalError](err); refused {
			return attempt{acceptProposal: p, refusal: refusal}, nil
		}
		return attempt{acceptProposal: p}, err
	}
	const ahead = 16
	b := &BulkAccept{group: g}
	for tried, err := range parallel.Map(ctx, g.proposals(a, shown), ahead, check) {
		switch {
		case err != nil:
			return nil, err
		case tried.refusal != nil:
			b.refusals = append(b.refusals, "Not accepted for "+tried.Source+": "+tried.refusal.Reason+".")
		default:
			b.proposals = append(b.proposals, tried.acceptProposal)
		}
	}
	if b.proposals == nil && b.refusals == nil {
		return nil, g.refuseEmpty("has a finding failing that this would accept; crawl-checker status shows what fails now")
	}
	b.describePlan()
	return b, nil
}

// proposals are not checked yet.
func (g *Group) proposals(a Acceptance, shown string) iter.Seq2[*acceptProposal, error] {
	shownRuns, _ := url.ParseQuery(shown) // what is mangled is left out
	return func(yield func(*acceptProposal, error) bool) {
		for _, m := range g.members {
			runs := m.runsToAccept(a)
			if shown != "" && runs != nil {
				runs = shownRuns[m.Name]
			}
			for _, id := range runs {
				own := Acceptance{Source: m.Name, RunID: id, Rule: a.Rule, Field: a.Field}
				if m.alerts != nil {
					own.Among = m.subjects()
				}
				if !yield(&acceptProposal{Acceptance: own, before: m.SourceReport}, nil) {
					return
				}
			}
		}
	}
}

// Accept does what was planned. It leaves out the runs that have collapsed, unless it is told to take them.
func (b *BulkAccept) Accept(ctx context.Context, f *report.Fleet, collapsesToo bool) (Outcome, error) {
	var done, left []*acceptProposal
	for _, p := range b.proposals {
		if p.collapse && !collapsesToo {
			left = append(left, p)
			continue
		}
		if err := f.DB.EditAcceptance(ctx, p.run.ID, p.addTo); err != nil {
			return Outcome{}, fmt.Errorf("%s, after %s had been accepted: %w", p.Source, text.Plural(len(done), "run"), err)
		}
		done = append(done, p)
	}
	after, err := f.Look(ctx, false)
	if err != nil {
		return Outcome{}, err
	}
	lines := slices.Concat(describeFindings(afterAccept, done), describeLeft(left), firstLines(b.refusals), b.group.stillFiring(after))
	return Outcome{Text: joinLines(lines), Refused: len(left) + len(b.refusals)}, nil
}
