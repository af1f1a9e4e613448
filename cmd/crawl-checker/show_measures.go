package main

import (
	"cmp"
	"fmt"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/rules"
)

// printMeasures lists the figures of the run as a whole, and those of its fields that have changed.
func printMeasures(whole *report.Crawl, assessment rules.Assessment) error {
	measures := append(assessment.OfRun(), assessment.Changes()...)
	if len(measures) == 0 {
		return nil
	}
	fmt.Println()
	t := newTable()
	t.row("FIGURE", "THIS "+strings.ToUpper(whole.Noun()), "USUAL", "EXPECTED", "VERDICT")
	for _, m := range measures {
		words := m.Words()
		if m.Field != "" {
			words.Name = m.Field + ": " + words.Name
		}
		if remark := whole.Remark(m); remark != "" {
			words.Verdict = strings.TrimSpace(words.Verdict + " (" + remark + ")")
		}
		t.row(words.Name, words.Value, cmp.Or(words.Usual, "-"), cmp.Or(words.Expected, "-"), cmp.Or(words.Verdict, "-"))
	}
	return t.Flush()
}
