package action

import (
	"fmt"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// mostDescribed findings get a line with their figures. The rest are only named.
const mostDescribed = 5

// acceptTense holds the words that differ between a plan and an outcome.
type acceptTense struct{ is, areNow, alerts, accepted string }

var (
	beforeAccept = acceptTense{is: "will be", areNow: "will be", alerts: "will alert", accepted: "This will accept"}
	afterAccept  = acceptTense{is: "is", areNow: "are now", alerts: "alerts", accepted: "Accepted"}
)

func (p *acceptProposal) plan() *AcceptPlan {
	lines := p.describe(beforeAccept)
	if !p.repeated && p.crawl.ID != p.before.State.LastOK.ID {
		lines = append(lines, "The later runs will be judged again, against that level.")
	}
	plan := Plan{Effect: joinLines(lines), Basis: fingerprint(p.run.ID, subjectsOf(p.ended), p.collapse)}
	if p.collapse {
		plan.Warning = "This is a collapse. I have checked that the site really has so little."
	}
	return &AcceptPlan{Plan: plan, RunID: p.run.ID, Collapse: p.collapse}
}

func (p *acceptProposal) describe(tense acceptTense) []string {
	if p.repeated {
		return []string{p.describeRepeat()}
	}
	lines := []string{p.headline(tense)}
	for _, o := range p.ended[:min(len(p.ended), mostDescribed)] {
		lines = append(lines, fmt.Sprintf("%s %s: %s", tense.accepted, o.Subject, o.Message))
	}
	if len(p.ended) > mostDescribed {
		rest := listSubjects(subjectsOf(p.ended[mostDescribed:]))
		lines = append(lines, fmt.Sprintf("%s %s too.", tense.accepted, rest))
	}
	if p.makesEmptyNormal() {
		lines = append(lines, fmt.Sprintf(
			"Empty runs %s normal for %s, until its old level is back; it %s when it has found nothing for unusually long.",
			tense.areNow, p.Source, tense.alerts))
	}
	return lines
}

func (p *acceptProposal) headline(tense acceptTense) string {
	run := describeRun(p.run.ID, p.crawl)
	switch {
	case !p.whole() && len(p.ended) == 1:
		return fmt.Sprintf("Run %s %s the new normal for %s, in one finding.", run, tense.is, p.Source)
	case !p.whole():
		return fmt.Sprintf("Run %s %s the new normal for %s, in %d findings.", run, tense.is, p.Source, len(p.ended))
	case len(p.ended) == 0 && len(p.standing) > 0:
		return fmt.Sprintf("Run %s %s accepted for %s, but that ends none of its findings.", run, tense.is, p.Source)
	case len(p.ended) == 0:
		return fmt.Sprintf("Run %s %s accepted for %s. It broke no limit, so none moves.", run, tense.is, p.Source)
	}
	return fmt.Sprintf("Run %s %s the new normal for %s.", run, tense.is, p.Source)
}

func (p *acceptProposal) describeRepeat() string {
	findings := ""
	if len(p.ended) > 0 {
		findings = ", in " + listSubjects(subjectsOf(p.ended))
	}
	return fmt.Sprintf("Run %s is already accepted for %s%s.", describeRun(p.run.ID, p.crawl), p.Source, findings)
}

// makesEmptyNormal is false if the run breaks min_items, which stays in force.
func (p *acceptProposal) makesEmptyNormal() bool {
	staysTooFew := slices.Contains(subjectsOf(p.standing), crawl.Subject{Rule: "volume"})
	return p.collapse && p.crawl.Items != nil && *p.crawl.Items == 0 && !staysTooFew
}

// problemsLeft says what is firing or pending once a run's acceptance has changed.
func problemsLeft(before, after *report.SourceReport, runID string) (lines []string) {
	earlier := map[crawl.Subject]finding.Condition{}
	for _, problem := range before.Problems() {
		earlier[subjectOf(problem)] = problem.State
	}
	problems := after.Problems()
	for _, problem := range problems[:min(len(problems), mostDescribed)] {
		subject, since, remark := subjectOf(problem), "Now", ""
		if earlier[subject] == problem.State {
			since = "Still"
		}
		if problem.RunID != runID && problem.RunID != "" {
			remark = " on run " + problem.RunID
		} else if problem.LastFailure == "" && !after.Acceptable(problem) {
			remark = ", which accept cannot end"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s%s: %s", since, problem.State, subject, remark, problem.Message))
	}
	if len(problems) > mostDescribed {
		lines = append(lines, fmt.Sprintf("crawl-checker status shows %d more.", len(problems)-mostDescribed))
	}
	return lines
}

// describeRun gives the items of the run's crawl, since those are the level.
func describeRun(id string, c *report.Crawl) string {
	items := "no item count"
	if c.Items != nil {
		items = text.Plural(*c.Items, "item")
	}
	if c.Parts != nil {
		return id + " with its crawl (" + items + " in " + text.Line(c.PartsIn) + ")"
	}
	return id + " (" + items + ")"
}

func subjectOf(found finding.Finding) crawl.Subject {
	return crawl.Subject{Rule: found.Rule, Field: found.Field}
}

func listSubjects(subjects []crawl.Subject) string {
	names := make([]string, len(subjects))
	for i, subject := range subjects {
		names[i] = text.Line(subject.String())
	}
	return listWords(names)
}
