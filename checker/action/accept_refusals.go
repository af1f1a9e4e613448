package action

import (
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

func checkRule(name string) error {
	switch {
	case name == "" || slices.Contains(rules.Accepting(), name):
		return nil
	case rules.Rank(name) >= 0:
		return neverAccepted(name)
	}
	return refuse("there is no rule %q; name one of %s", name, strings.Join(rules.Accepting(), ", "))
}

func neverAccepted(rule string) error {
	return refuse("accept does not apply to the rule %s; mend the cause, or change the config", rule)
}

// selection words what a rule or a field selects.
func (a Acceptance) selection() string {
	if a.Rule == "" && a.Field == "" {
		return listSubjects(a.Among)
	}
	if a.Rule == "" {
		return fmt.Sprintf("the field %q", a.Field)
	}
	return crawl.Subject{Rule: a.Rule, Field: a.Field}.String()
}

// whyNothingToAccept is the refusal if none of a run's objections is both selected and acceptable.
func (p *acceptProposal) whyNothingToAccept(objections []rules.Objection) error {
	for _, o := range objections {
		switch {
		case !o.Failed || !p.selects(o.Subject):
		case o.SetLimit:
			return refuse("%s failed on a limit that you set, and accept moves only learned limits; "+
				"change that limit in the config", o.Subject)
		default:
			return neverAccepted(o.Rule)
		}
	}
	if p.whole() {
		return refuse("run %s broke no rule, so there is nothing to accept; %s", p.run.ID, p.alternative(objections))
	}
	return refuse("%s did not fail on run %s; %s", p.selection(), p.run.ID, p.alternative(objections))
}

// alternative says what the user may have meant.
func (p *acceptProposal) alternative(objections []rules.Objection) string {
	for _, problem := range p.before.Problems() {
		if p.selects(subjectOf(problem)) && p.before.Acceptable(problem) {
			return fmt.Sprintf("%s failed on run %s, so name that run", subjectOf(problem), problem.RunID)
		}
	}
	acceptable := slices.DeleteFunc(slices.Clone(objections), func(o rules.Objection) bool { return !o.Acceptable })
	if len(acceptable) > 0 {
		return "on that run you can accept " + listSubjects(subjectsOf(acceptable))
	}
	for _, problem := range p.before.Problems() {
		if p.selects(subjectOf(problem)) && problem.LastFailure != "" {
			return "its alert waits for clearly good runs; to take the latest as normal, name no run, rule or field"
		}
	}
	return "crawl-checker status shows what fails now"
}
