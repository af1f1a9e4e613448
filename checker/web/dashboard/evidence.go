package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// Problem is findings that are told as one: those with one cause, or else a single one.
type Problem struct {
	// Finding is the worst of them.
	finding.Finding
	Parts []Part
}

// Part is one finding of a problem. Its message lacks the evidence that the problem states.
type Part struct {
	finding.Finding
	OfField, Acceptable bool
}

// Problems groups findings, which are sorted worst first.
func Problems(findings []finding.Finding, acceptable func(finding.Finding) bool) (problems []Problem) {
	for _, f := range findings {
		i := slices.IndexFunc(problems, func(p Problem) bool { return f.Cause != "" && p.Cause == f.Cause })
		if i < 0 {
			i = len(problems)
			problems = append(problems, Problem{Finding: f})
		}
		problem := &problems[i]
		problem.Evidence = cmp.Or(problem.Evidence, f.Evidence)
		part := Part{Finding: f, OfField: AboutField(f), Acceptable: acceptable(f)}
		part.Message = strings.TrimSpace(strings.TrimSuffix(f.Message, problem.Evidence))
		problem.Parts = append(problem.Parts, part)
	}
	return problems
}

// Offender is an item that shows what is wrong with a run.
type Offender struct{ Item, Field, Value, Why string }

// faultyTraits are those that an item may be blamed for, if the field has more of them than in a good run.
var faultyTraits = []struct {
	trait crawl.Trait
	why   string
	count func(*crawl.FieldProfile) int64
}{
	{trait: crawl.TraitMarkup, why: "holds markup", count: func(f *crawl.FieldProfile) int64 { return f.Markup }},
	{trait: crawl.TraitGarbled, why: "is garbled", count: func(f *crawl.FieldProfile) int64 { return f.Garbled }},
	{trait: crawl.TraitNoNumber, why: "is no number", count: func(f *crawl.FieldProfile) int64 { return f.Values - f.Numbers }},
	{trait: crawl.TraitCommonest, why: "has taken over", count: (*crawl.FieldProfile).Top},
}

// Offenders lists the examples that a run kept of the findings that it failed. The good run may be nil.
func Offenders(run, good *crawl.Run, failed []finding.Finding) (offenders []Offender) {
	const most = 30
	for _, f := range failed {
		switch f.Rule {
		case ruleNullShare:
			for _, item := range run.Examples[f.Field] {
				offenders = append(offenders, Offender{Item: item, Field: f.Field, Why: "is missing"})
			}
		case ruleValues:
			offenders = append(offenders, wrongValues(run.Profile, cmp.Or(good, &crawl.Run{}).Profile, f.Field)...)
		case ruleDuplicates:
			if run.Profile != nil && run.Profile.Repeats.Item != "" {
				repeats := run.Profile.Repeats
				offenders = append(offenders, Offender{Item: repeats.Item, Why: "occurs " + text.Plural(repeats.Most, "time")})
			}
		}
	}
	return offenders[:min(len(offenders), most)]
}

func wrongValues(p, good *crawl.Profile, name string) (offenders []Offender) {
	const leastRise = 0.04
	f, before := p.Field(name), good.Field(name)
	if f == nil || f.Values == 0 {
		return nil
	}
	add := func(trait crawl.Trait, why string) {
		example, kept := f.Examples[trait]
		repeated := slices.ContainsFunc(offenders, func(o Offender) bool { return o.Value == example.Value })
		if kept && !repeated {
			offenders = append(offenders, Offender{Item: cmp.Or(example.Item, p.Item), Field: name, Value: example.Value, Why: why})
		}
	}
	add(crawl.TraitBroken, "is not as expected")
	if before == nil || before.Values == 0 {
		return offenders
	}
	for _, t := range faultyTraits {
		rise := shareIn(f, t.count(f)) - shareIn(before, t.count(before))
		if rise >= leastRise && (t.trait != crawl.TraitCommonest || compareCommonest(f, before).Changed) {
			add(t.trait, t.why)
		}
	}
	if compareMedians(f, before).Changed {
		add(crawl.TraitUsualSize, "is of the new size")
	}
	return offenders
}
