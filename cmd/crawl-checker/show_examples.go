package main

import (
	"cmp"
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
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

// printExamples names the items and quotes the values that a message may not. The good run may be nil.
func printExamples(run, good *crawl.Run) error {
	p := run.Profile
	if p == nil {
		return nil
	}
	var rows [][]string
	if p.Repeats.Item != "" {
		rows = append(rows, []string{"-", "occurs " + text.Plural(p.Repeats.Most, "time"), p.Repeats.Item, "-"})
	}
	for i := range p.Fields {
		f := &p.Fields[i]
		isNumeric := holdsAmounts(f) || good != nil && holdsAmounts(good.Profile.Field(f.Name))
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

func holdsAmounts(f *crawl.FieldProfile) bool { return f != nil && f.Numbers+f.Formatted > 0 }
