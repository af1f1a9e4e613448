package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules"
	"crawlwatch/rules/metric"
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

// Offenders lists the examples that a run kept of the measures that it failed.
func Offenders(run *crawl.Run, measures []rules.Measure) (offenders []Offender) {
	const most = 30
	for _, m := range measures {
		if m.Failed {
			offenders = append(offenders, offendersOf(run, m)...)
		}
	}
	// One value may be wrong in several ways.
	offenders = slices.CompactFunc(offenders, func(a, b Offender) bool {
		return a.Value != "" && a.Value == b.Value && a.Field == b.Field
	})
	return offenders[:min(len(offenders), most)]
}

func offendersOf(run *crawl.Run, m rules.Measure) (offenders []Offender) {
	p, why := run.Profile, m.Words().Name
	example, kept := cmp.Or(p.Field(m.Field), &crawl.FieldProfile{}).Examples[m.Trait]
	switch {
	case kept:
		return []Offender{{Item: cmp.Or(example.Item, p.Item), Field: m.Field, Value: example.Value, Why: why}}
	case m.Figure == metric.Repeats && p != nil && p.Repeats.Item != "":
		return []Offender{{Item: p.Repeats.Item, Why: "occurs " + p.Repeats.Listed()[0].Often()}}
	case m.Figure == metric.Missing:
		for _, item := range report.ItemsLacking(run, m.Field) {
			offenders = append(offenders, Offender{Item: item, Field: m.Field, Why: why})
		}
	}
	return offenders
}
