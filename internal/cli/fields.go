package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// PrintFields prints a table of a run's fields. If good is not nil, its row stands under each of the run's.
func PrintFields(out io.Writer, run, good *crawl.Run) error {
	names := slices.Collect(maps.Keys(run.Nulls))
	if good != nil {
		names = slices.AppendSeq(names, maps.Keys(good.Nulls))
	}
	slices.Sort(names)
	if len(names) == 0 || run.Items != nil && *run.Items == 0 {
		return nil
	}
	names = slices.Compact(names)

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(name string, cells []string) {
		for i, cell := range cells {
			cells[i] = text.Line(cell)
		}
		fmt.Fprintln(table, text.Line(name)+"\t"+strings.Join(cells, "\t"))
	}
	row("FIELD", []string{"KIND", "MISSING", "DISTINCT", "VALUES"})
	for _, name := range names {
		row(name, fieldCells(run, name))
		if good != nil {
			row("  last good", fieldCells(good, name))
		}
	}
	err := table.Flush()
	for _, line := range footnotes(run, names) {
		fmt.Fprintln(out, text.Line(line))
	}
	return err
}

func fieldCells(run *crawl.Run, name string) []string {
	const unknown = "-"
	missing, listed := run.Nulls[name]
	cells := []string{unknown, text.Number(missing), unknown, unknown}
	switch {
	case !listed && run.Profiled:
		cells[1] = "all"
	case !listed:
		cells[1] = unknown
	case missing > 0 && run.Items != nil && *run.Items > 0:
		cells[1] += " (" + text.Percent(float64(missing)/float64(*run.Items)) + ")"
	}
	f := run.Profile.Field(name)
	if f == nil || f.Values == 0 {
		return cells
	}
	cells[0], cells[3] = strings.Join(f.Kinds, ", "), cmp.Or(describeValues(f), unknown)
	if f.Distinct > 0 {
		cells[2] = text.Number(f.Distinct)
	}
	return cells
}

func describeValues(f *crawl.FieldProfile) string {
	share := func(count int64) string { return text.Percent(float64(count) / float64(f.Values)) }
	var parts []string
	switch {
	case f.Withheld:
		parts = append(parts, "private")
	case f.Range != nil && f.Distinct > 1:
		amount := func(n float64) string { return text.Amount(n, text.AllDigits) }
		parts = append(parts, fmt.Sprintf("%s to %s, median %s", amount(f.Range.Min), amount(f.Range.Max), amount(f.Range.Median)))
	}
	if !f.Withheld && f.Distinct > 0 {
		parts = append(parts, typicalValues(f))
	}
	others := f.Values - f.Numbers
	if f.Numbers > others && others > 0 {
		parts = append(parts, share(others)+" not numbers")
	} else if f.Numbers > 0 && others > 0 {
		parts = append(parts, share(f.Numbers)+" numbers")
	}
	if f.Markup > 0 {
		parts = append(parts, share(f.Markup)+" markup")
	}
	if f.Garbled > 0 {
		parts = append(parts, share(f.Garbled)+" garbled")
	}
	if f.Broken > 0 {
		parts = append(parts, text.Number(f.Broken)+" not as expected")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// typicalValues gives the commonest if they are common, and else an example of a text.
func typicalValues(f *crawl.FieldProfile) string {
	const mostShown, valueBytes, commonShare = 3, 30, 0.1
	var shown []string
	for _, value := range f.Commonest() {
		share := float64(f.Common[value]) / float64(f.Values)
		if share >= commonShare && len(shown) < mostShown {
			shown = append(shown, `"`+text.Clip(value, valueBytes)+`" `+text.Percent(share))
		}
	}
	example, kept := f.Examples[crawl.TraitNoNumber]
	if shown == nil && kept && f.Range == nil {
		return fmt.Sprintf(`such as "%s"; mean length %s`, example.Value, text.Number(f.Length))
	}
	return strings.Join(shown, ", ")
}

func footnotes(run *crawl.Run, names []string) (lines []string) {
	for _, name := range names {
		examples := run.Examples[name]
		if len(examples) > 0 {
			lines = append(lines, name+" is missing in items such as "+strings.Join(examples, " | "))
		}
	}
	p := run.Profile
	if p == nil {
		return lines
	}
	r := p.Repeats
	if r.Distinct < r.Of {
		lines = append(lines, fmt.Sprintf("%s of %s are distinct.", text.Number(r.Distinct), text.Plural(r.Of, "item")))
	}
	if p.Sampled > 0 {
		sample := text.Plural(p.Sampled, "item")
		lines = append(lines, "The distinct counts are estimates, and the values are from a sample of "+sample+".")
	}
	return lines
}
