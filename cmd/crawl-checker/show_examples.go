package main

import (
	"cmp"
	"fmt"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
	"crawlwatch/rules/metric"
)

// exampleKinds lists the faults first.
var exampleKinds = []struct {
	trait crawl.Trait
	label string
}{
	{crawl.TraitBroken, "not as expected"},
	{crawl.TraitMarkup, "markup"},
	{crawl.TraitGarbled, "garbled"},
	{crawl.TraitNoNumber, "not a number"},
	{crawl.TraitCommonest, "commonest"},
	{crawl.TraitUsualSize, "usual size"},
}

// printExamples names the items and quotes the values that a message may not.
func printExamples(run *crawl.Run, assessment rules.Assessment) error {
	p := run.Profile
	if p == nil {
		return nil
	}
	lostNumbers := map[string]bool{}
	for _, m := range assessment.Changes() {
		if m.Trait == crawl.TraitNoNumber {
			lostNumbers[m.Field] = true
		}
	}
	var rows [][]string
	for _, item := range p.Repeats.Listed() {
		rows = append(rows, []string{"-", "occurs " + item.Often(), item.Name(), "-"})
	}
	for _, m := range assessment.Changes() {
		if m.Failed && m.Figure == metric.Missing && run.Examples[m.Field] == nil { // the table of fields names the others
			for _, item := range report.ItemsLacking(run, m.Field) {
				rows = append(rows, []string{m.Field, "missing", item, "-"})
			}
		}
	}
	for i := range p.Fields {
		f := &p.Fields[i]
		isNumeric := f.Numbers+f.Formatted > 0 || lostNumbers[f.Name]
		for _, kind := range exampleKinds {
			example, kept := f.Examples[kind.trait]
			if kept && (kind.trait != crawl.TraitNoNumber || isNumeric) {
				rows = append(rows, []string{f.Name, kind.label, cmp.Or(example.Item, p.Item, "-"), `"` + example.Value + `"`})
			}
		}
	}
	if len(rows) == 0 {
		return nil
	}
	fmt.Println()
	t := newTable()
	t.row("FIELD", "EXAMPLE OF", "ITEM", "VALUE")
	for _, row := range rows {
		t.row(row...)
	}
	return t.Flush()
}
