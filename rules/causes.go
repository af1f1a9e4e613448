package rules

import "slices"

// One fault trips several rules. These let a rule give way to the one that names the cause.

// fails reports whether a rule that comes earlier in the registry has failed this run.
func (v *runView) fails(rule, field string) bool {
	return slices.ContainsFunc(v.opinions, func(o opinion) bool {
		return o.rule.name == rule && slices.ContainsFunc(o.verdicts, func(other verdict) bool {
			return other.Outcome == fail && other.Field == field
		})
	})
}

// failsAnyField is like fails for a rule that has a finding for each field.
func (v *runView) failsAnyField(rule string) bool {
	return slices.ContainsFunc(v.opinions, func(o opinion) bool {
		return o.rule.name == rule && slices.ContainsFunc(o.verdicts, func(other verdict) bool { return other.Outcome == fail })
	})
}

// notJudged neither fires, nor recovers, nor resets a count.
func notJudged(field, why string) verdict {
	return verdict{Field: field, Text: func() string { return "Not judged, because " + why }}
}

// yieldToDuplicates takes back what repeated items may have caused: a failure, or the end of one.
func (v *runView) yieldToDuplicates(verdicts []verdict) {
	for i := range verdicts {
		given := &verdicts[i]
		previous := v.finding(given.Field)
		wasHealthy := !previous.Firing() && previous.Failures == 0
		if given.Outcome == fail && !given.Firm || given.Outcome != fail && !wasHealthy {
			*given = notJudged(given.Field, "the run's items repeat")
		}
	}
}
