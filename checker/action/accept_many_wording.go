package action

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

func (b *BulkAccept) describePlan() {
	var bases, runs, collapses []string
	shown := url.Values{}
	for _, p := range b.proposals {
		bases = append(bases, p.plan().Basis)
		shown.Add(p.Source, p.run.ID)
		line := "- " + p.Source + ", run " + describeRun(p.run.ID, p.crawl)
		if len(p.ended) > 0 {
			line += ": " + p.ended[0].Message
		}
		if p.collapse {
			collapses = append(collapses, line)
		} else {
			runs = append(runs, line)
		}
	}
	b.Effect = joinLines(describeFindings(beforeAccept, b.proposals), firstLines(b.refusals))
	if runs != nil {
		b.Effect += "\n\n" + joinLines(firstLines(runs))
	}
	if collapses != nil {
		b.Collapses = joinLines([]string{"Collapsed, in " + text.Plural(len(collapses), "source") + ":"}, firstLines(collapses))
		b.Option = "Accept the collapses too. I have checked that those sites really have so little."
		b.Effect += "\n\n" + b.Collapses
	}
	b.Basis, b.Shown = fingerprint(bases), shown.Encode()
}

// describeFindings has a line for each finding, however many sources have it.
func describeFindings(tense acceptTense, proposals []*acceptProposal) []string {
	sources := sourcesByFinding{}
	for _, p := range proposals {
		sources.add(p.Source, subjectsOf(p.ended))
	}
	return sources.lines(tense.accepted)
}

// stillFiring takes a later look.
func (g *Group) stillFiring(after *report.Report) []string {
	isMember := map[string]bool{}
	for _, m := range g.members {
		isMember[m.Name] = true
	}
	sources := sourcesByFinding{}
	for i := range after.Sources {
		source := &after.Sources[i]
		if !isMember[source.Name] {
			continue
		}
		for _, problem := range source.Problems() {
			if problem.State == finding.Firing {
				sources.add(source.Name, []crawl.Subject{subjectOf(problem)})
			}
		}
	}
	return sources.lines("Still firing:")
}

func describeLeft(collapsed []*acceptProposal) []string {
	var names []string
	for _, p := range collapsed {
		names = append(names, p.Source)
	}
	if names == nil {
		return nil
	}
	return []string{"Not accepted, since a collapse takes a yes of its own, in " + nameSources(names) + "."}
}

// sourcesByFinding lists the sources that have each finding.
type sourcesByFinding map[crawl.Subject][]string

func (s sourcesByFinding) add(source string, subjects []crawl.Subject) {
	for _, subject := range subjects {
		s[subject] = append(s[subject], source)
	}
}

// lines puts the commonest first.
func (s sourcesByFinding) lines(lead string) (lines []string) {
	commonestFirst := func(a, b crawl.Subject) int { return cmp.Or(len(s[b])-len(s[a]), cmp.Compare(a.String(), b.String())) }
	for _, subject := range slices.SortedFunc(maps.Keys(s), commonestFirst) {
		lines = append(lines, fmt.Sprintf("%s %s in %s.", lead, subject, nameSources(s[subject])))
	}
	return firstLines(lines)
}

func firstLines(lines []string) []string {
	if len(lines) <= mostNamed {
		return lines
	}
	return append(lines[:mostNamed:mostNamed], "And "+text.Number(len(lines)-mostNamed)+" more.")
}
