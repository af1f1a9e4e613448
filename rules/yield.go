package rules

import "slices"

// One fault trips several rules. These let a rule give way to the one that names the cause.

type failure struct{ rule, field string }

func (v *runView) noteFailures(verdicts []verdict) {
	for i := range verdicts {
		if verdicts[i].Outcome == fail {
			v.failures = append(v.failures, failure{rule: v.rule.name, field: verdicts[i].Field})
		}
	}
}

// fails reports whether a rule that comes earlier in the registry has failed this run.
func (v *runView) fails(rule, field string) bool {
	return slices.Contains(v.failures, failure{rule: rule, field: field})
}

// failsAnyField is like fails for a rule that has a finding for each field.
func (v *runView) failsAnyField(rule string) bool {
	return slices.ContainsFunc(v.failures, func(f failure) bool { return f.rule == rule })
}

// notJudged neither fires, nor recovers, nor resets a count.
func notJudged(field, why string) verdict {
	return verdict{Field: field, Text: func() string { return "Not judged, because " + why }}
}

// unsound says why the run's items are not what the scraper found, if they are not.
func (v *runView) unsound() string {
	switch {
	case isDamaged(v.run):
		return "the run's feed is damaged"
	case v.repeats:
		return "the run's items repeat"
	}
	return ""
}

// takeBack withdraws what unsound items may have caused: a failure, or the end of one.
func (v *runView) takeBack(verdicts []verdict, why string) {
	for i := range verdicts {
		given := &verdicts[i]
		if given.CloseAs == Accepted {
			continue
		}
		previous := v.finding(given.Field)
		wasHealthy := !previous.Firing() && previous.Failures == 0
		if given.Outcome == fail && !given.Firm || given.Outcome != fail && !wasHealthy {
			*given = notJudged(given.Field, why)
		}
	}
}

// unlearn drops what this rule would learn from unsound items, unless the user has accepted it.
// The earlier lessons are those of other rules.
func (v *runView) unlearn(earlier int) {
	kept := slices.DeleteFunc(v.lessons[earlier:], func(l lesson) bool { return !l.accepted })
	v.lessons = v.lessons[:earlier+len(kept)]
}
