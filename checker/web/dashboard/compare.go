package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// Row is one figure of a run, or of one of its fields, beside a good run's.
type Row struct {
	Field, Name   string
	Value, Before string
	Change        string
	// Changed marks a change that is too large to be the usual noise.
	Changed bool
}

// Comparison is a run beside the last good one. Of the fields it lists only what changed.
type Comparison struct {
	Run, Good *crawl.Run // Good may be nil
	Rows      []Row
	// More counts the changes for which there was no room.
	More int
	// AsBefore names the figures that Brief has left out.
	AsBefore []string
}

// Brief leaves out the figures that have not changed, apart from the items.
func (c *Comparison) Brief() *Comparison {
	if c.Good == nil {
		return c
	}
	c.Rows = slices.DeleteFunc(c.Rows, func(row Row) bool {
		leftOut := !row.Changed && row.Name != crawl.FigureItems
		if leftOut {
			c.AsBefore = append(c.AsBefore, row.Name)
		}
		return leftOut
	})
	return c
}

// Compare lists at most this many changes of fields. Those that broke a rule come first.
func Compare(run, good *crawl.Run, failed []finding.Finding, most int) *Comparison {
	c := &Comparison{Run: run, Good: good, Rows: compareFigures(run, cmp.Or(good, &crawl.Run{}))}
	if good == nil {
		for i := range c.Rows {
			c.Rows[i].Changed = false
		}
		return c
	}
	changes := compareFields(run, good, failed)
	c.More = max(len(changes)-most, 0)
	c.Rows = append(c.Rows, changes[:len(changes)-c.More]...)
	return c
}

func compareFigures(run, good *crawl.Run) []Row {
	const leastCount, leastDuration, leastMemory = 2, float64(time.Minute), 100 << 20
	rows := []Row{{Name: "status", Value: run.Outcome(), Before: good.Outcome(), Changed: run.Status == crawl.Failed}}
	add := func(name string, value, before *float64, least float64, write func(float64) string) {
		if value != nil || before != nil || name == crawl.FigureItems {
			row := compareSizes(value, before, least, write)
			row.Name = strings.ReplaceAll(name, crawl.FigureHTTP429, "429s")
			rows = append(rows, row)
		}
	}
	for _, name := range crawl.CountNames {
		add(name, asFloat(*run.Count(name)), asFloat(*good.Count(name)), leastCount, text.Number[float64])
	}
	if repeatsOf(run) != nil && repeatsOf(good) != nil && *repeatsOf(run)+*repeatsOf(good) > 0 {
		add("repeated items", repeatsOf(run), repeatsOf(good), float64(run.Profile.Items)/10, text.Number[float64])
	}
	rows = append(rows, compareResponses(run, good)...)
	add("duration", durationOf(run), durationOf(good), leastDuration, writeDuration)
	add("peak memory", memoryOf(run), memoryOf(good), leastMemory, writeBytes)
	if run.FinishReason != good.FinishReason && run.FinishReason != "" {
		before := cmp.Or(good.FinishReason, nothing)
		rows = append(rows, Row{Name: "finish reason", Value: run.FinishReason, Before: before, Changed: true})
	}
	return rows
}

func repeatsOf(run *crawl.Run) *float64 {
	if run.Profile == nil || run.Profile.Repeats.Estimated {
		return nil
	}
	return new(float64(run.Profile.Repeats.Of - run.Profile.Repeats.Distinct))
}

// compareSizes marks a change of more than a fifth, if it is more than the least that matters.
func compareSizes(value, before *float64, least float64, write func(float64) string) Row {
	const part = 5
	known := func(figure *float64) string {
		if figure == nil {
			return "unknown"
		}
		return write(*figure)
	}
	row := Row{Value: known(value), Before: known(before)}
	if value == nil || before == nil {
		row.Changed = before != nil
		return row
	}
	difference := *value - *before
	row.Changed = math.Abs(difference) > max(*before/part, least)
	if row.Changed {
		row.Change = sign(difference) + write(math.Abs(difference))
	}
	return row
}

func sign(difference float64) string {
	if difference < 0 {
		return "−"
	}
	return "+"
}

func compareResponses(run, good *crawl.Run) []Row {
	const leastShift = 0.05
	describe := func(r *crawl.Run) string {
		counts := []string{crawl.DescribeCounts(r.Statuses), crawl.DescribeCounts(r.NetworkErrors)}
		return strings.Trim(strings.Join(counts, ", "), ", ")
	}
	troubleShare := func(r *crawl.Run) float64 {
		counts, total := countByClass(r), int64(0)
		for _, count := range counts {
			total += count
		}
		return float64(total-counts[0]) / float64(max(total, 1))
	}
	if describe(run)+describe(good) == "" {
		return nil
	}
	return []Row{{
		Name: "responses", Value: cmp.Or(describe(run), "unknown"), Before: cmp.Or(describe(good), "unknown"),
		Changed: math.Abs(troubleShare(run)-troubleShare(good)) >= leastShift,
	}}
}

func compareFields(run, good *crawl.Run, failed []finding.Finding) []Row {
	broke := map[string][]string{}
	for _, f := range failed {
		broke[f.Field] = append(broke[f.Field], f.Rule)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(run.Nulls)), maps.Keys(good.Nulls))
	slices.Sort(names)
	var blamed, others []Row
	for _, name := range slices.Compact(names) {
		rows := compareField(run, good, name, broke[name])
		for i := range rows {
			rows[i].Field = name
		}
		if broke[name] != nil {
			blamed = append(blamed, rows...)
		} else {
			others = append(others, rows...)
		}
	}
	return append(blamed, others...)
}

// valueShares are the shares of a field's values that are compared, with the shift that counts as a change.
var valueShares = []struct {
	name  string
	count func(*crawl.FieldProfile) int64
	least float64
}{
	{name: "not as expected", count: func(f *crawl.FieldProfile) int64 { return f.Broken }, least: 1e-9},
	{name: "with markup", count: func(f *crawl.FieldProfile) int64 { return f.Markup }, least: 0.1},
	{name: "garbled", count: func(f *crawl.FieldProfile) int64 { return f.Garbled }, least: 0.04},
	{name: "numbers", count: func(f *crawl.FieldProfile) int64 { return f.Numbers }, least: 0.2},
	{name: "amounts with a unit", count: func(f *crawl.FieldProfile) int64 { return f.Formatted }, least: 0.2},
}

// compareField returns the changes of one field, which broke these rules.
func compareField(run, good *crawl.Run, name string, broke []string) (rows []Row) {
	leastFillShift := 0.1
	if slices.Contains(broke, ruleNullShare) {
		leastFillShift = 1e-9
	}
	fill, fillBefore := fillOf(run, name), fillOf(good, name)
	if fill != nil && fillBefore != nil {
		rows = append(rows, compareShares("filled", *fill, *fillBefore, leastFillShift))
	}
	f, before := run.Profile.Field(name), good.Profile.Field(name)
	if f != nil && before != nil && f.Values > 0 && before.Values > 0 {
		for _, s := range valueShares {
			rows = append(rows, compareShares(s.name, shareIn(f, s.count(f)), shareIn(before, s.count(before)), s.least))
		}
		rows = append(rows, compareCommonest(f, before), compareMedians(f, before))
	}
	if slices.Contains(broke, ruleSegment) {
		rows = append(rows, lostCategories(run, good, name)...)
	}
	return slices.DeleteFunc(rows, func(row Row) bool { return !row.Changed })
}

func shareIn(f *crawl.FieldProfile, count int64) float64 { return float64(count) / float64(f.Values) }

func compareShares(name string, share, before, least float64) Row {
	shift := share - before
	points := strings.TrimSuffix(text.Percent(math.Abs(shift)), "%")
	return Row{
		Name: name, Value: percent(&share), Before: percent(&before),
		Change: sign(shift) + points + " points", Changed: math.Abs(shift) >= least,
	}
}

func compareCommonest(f, before *crawl.FieldProfile) Row {
	const leastShift = 0.25
	row := compareShares("commonest value", shareIn(f, f.Top()), shareIn(before, before.Top()), leastShift)
	named := func(share string, f *crawl.FieldProfile) string {
		switch {
		case f.Top() <= 1:
			return "none repeats"
		case f.Withheld:
			return share
		}
		return fmt.Sprintf("“%s” in %s", f.Commonest()[0], share)
	}
	row.Value, row.Before = named(row.Value, f), named(row.Before, before)
	row.Changed = row.Changed && f.Top() > 1 && f.Stamp == ""
	return row
}

func compareMedians(f, before *crawl.FieldProfile) Row {
	const leastFactor, digits = 3, 2
	if f.Scale == nil || before.Scale == nil {
		return Row{}
	}
	factor := math.Pow(10, math.Abs(*f.Scale-*before.Scale))
	row := Row{Name: "median size", Value: "private", Before: "private", Changed: factor >= leastFactor}
	if !f.Withheld && !before.Withheld {
		row.Value, row.Before = size(math.Pow(10, *f.Scale)), size(math.Pow(10, *before.Scale))
	}
	row.Change = "× " + text.Amount(factor, digits)
	if *f.Scale < *before.Scale {
		row.Change = "÷ " + text.Amount(factor, digits)
	}
	return row
}

// lostCategories has a row for each of the largest categories that has less than half of its items left.
func lostCategories(run, good *crawl.Run, field string) (rows []Row) {
	const most = 3
	if categoriesIn(good, field) == nil {
		return nil
	}
	for _, name := range good.Profile.Field(field).Commonest() {
		count, before := categoryCount(run, field, name), categoryCount(good, field, name)
		if len(rows) < most && (count == nil || *count < *before/2) {
			row := compareSizes(count, before, 0, text.Number[float64])
			row.Name = "items in “" + name + "”"
			if count == nil {
				row.Value = "few or none"
			}
			rows = append(rows, row)
		}
	}
	return rows
}
