package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

// List joins the first few names for a message, and counts the rest.
func List(names []string, separator string) string {
	const mostNames, mostBytes = 5, 200
	list := text.Clip(strings.Join(names[:min(len(names), mostNames)], separator), mostBytes)
	if len(names) > mostNames {
		list += " and " + text.Number(len(names)-mostNames) + " more"
	}
	return list
}

// andLimit ends a sentence about a value, if there is a limit.
func (r *Result) andLimit() string {
	_, _, limit := r.Shown()
	if limit == nil {
		return ""
	}
	return "; the limit is " + r.ShownUnit().Format(*limit)
}

// saying takes a format for the value.
func saying(format string) func(*Result) string {
	return func(r *Result) string {
		value, _, _ := r.Shown()
		return fmt.Sprintf(format, r.ShownUnit().Format(value)) + r.andLimit()
	}
}

// outOf writes "480 of 1,200 items".
func (r *Result) outOf(noun string) string {
	return text.Number(r.Figure.Count) + " of " + text.Plural(r.Figure.Total, noun)
}

// IsCollapse reports whether a run has no items, or a small part of the usual ones.
func IsCollapse(items, usual float64) bool {
	const share = 0.05
	return items == 0 || items < share*usual
}

func collapsed(r *Result) bool { return IsCollapse(r.Value, r.Usual) }

func saysFew(r *Result) string {
	items := text.Plural(r.Figure.Count, "item")
	if added := r.Batch.Added; added != nil {
		items += ", " + text.Number(*added) + " of them new"
	}
	switch {
	case r.Line == 0:
		return items
	case r.IsSet:
		return items + "; expected at least " + text.Number(r.Line) + " (min_items)"
	case r.Line == 1:
		return items + "; expected at least 1"
	}
	level := map[series.Basis]string{series.BeforeRise: "its earlier ", series.BeforeDrift: "its earlier "}[r.Basis]
	if r.Basis.OfCalendar() {
		level = "this time's usual "
	}
	message := fmt.Sprintf("%s; expected at least %s (%s of %s%s)", items, text.Number(math.Ceil(r.Line)),
		text.Percent(math.Round(100*r.Line/r.Usual)/100), cmp.Or(level, "the median "), text.Number(r.Usual))
	if r.Standing == series.Marginal && r.Value < r.Clear {
		message += ", and " + text.Number(math.Ceil(r.Clear)) + " to count as back to normal"
	}
	return message
}

func saysAdded(r *Result) string {
	message := fmt.Sprintf("%s added to the %s from before",
		text.Plural(r.Figure.Count, "item"), text.Number(*r.Batch.Run.Items-r.Figure.Count))
	if r.Known && r.Line > 0 {
		message += "; expected at least " + text.Number(math.Ceil(r.Line))
	}
	return message
}

// Sentence is what the check says of its figure. It names the items that that was counted in, unless they are the run's.
func (r *Result) Sentence() string {
	pool, said := r.Figure.Pool, r.Says(r)
	switch {
	case pool == nil || r.Figure.Field == "":
	case pool.Added && pool.Runs > 1:
		return fmt.Sprintf("In what the last %d runs with new items added or changed, %s", pool.Runs, said)
	case pool.Added:
		return "In what the run added or changed, " + said
	case pool.Runs > 1:
		return fmt.Sprintf("In the last %d runs with items, %s", pool.Runs, said)
	}
	return said
}

// EmptyAdvice is for a run with no items, and no evidence of why.
const EmptyAdvice = "Read the run's output with crawl-checker show."

func amendFew(r *Result, v *verdict) {
	switch {
	case v.Outcome != tracker.Fail:
		return
	case collapsed(r):
		v.Title = "volume collapsed"
	case r.Basis == series.BeforeDrift:
		v.Title = "volume is bleeding away"
	}
	if r.Value == 0 {
		v.Advice = EmptyAdvice
	}
	if r.Value == 0 && r.Batch.Run.Blind[crawl.PlaceFeed] != "" {
		v.Advice = "Check where the scraper writes its items."
	}
}

func saysMany(r *Result) string {
	return text.Plural(r.Figure.Count, "item") + "; expected at most " + text.Number(r.Line)
}

func amendMany(r *Result, v *verdict) {
	if r.IsSet && v.Outcome == tracker.Fail {
		v.Title = "too many items"
	}
}

// amendQuiet keeps the value of the rule a count of items.
func amendQuiet(_ *Result, v *verdict) { v.Value, v.Threshold = new(0.0), nil }

// MostlyLost is the share of its requests from which a run is that, if it has made EnoughRequests.
const (
	MostlyLost     = 0.5
	EnoughRequests = 20
)

func mostlyLost(r *Result) bool {
	run := r.Batch.Run
	return r.Value >= MostlyLost && run.Tries() >= EnoughRequests && !run.LostNoRequest()
}

func saysRefused(r *Result) string {
	return fmt.Sprintf("Refusals and server errors were %s of %s%s",
		text.Percent(r.Value), text.Plural(r.Figure.Total, "response"), r.andLimit())
}

func saysRateLimited(r *Result) string {
	message := text.Plural(r.Figure.Count, "response") + " with status 429"
	if r.Batch.Run.Requests != nil {
		message += " in " + text.Plural(r.Figure.Total, "request")
	}
	if !r.OnCount && r.Value > 0 {
		message += " is " + text.Percent(r.Value)
	}
	return message + r.andLimit()
}

func saysErrors(r *Result) string {
	noun := "item"
	if r.Batch.Run.Items == nil || r.Batch.IsEmpty() {
		noun = "request"
	}
	return text.Plural(r.Figure.Count, "error") + " for " + text.Plural(r.Figure.Total, noun) + " is " + text.Percent(r.Value) + r.andLimit()
}

func saysDropped(r *Result) string {
	return r.outOf("item") + " dropped (" + text.Percent(r.Value) + ")" + r.andLimit()
}

func saysSkipped(r *Result) string {
	if r.Value == 0 {
		return "The latest run was not skipped"
	}
	return fmt.Sprintf("The latest run was skipped, which makes %.0f among the last %d", r.Value, metric.SkipsAmong) + r.andLimit()
}

func saysMemory(r *Result) string {
	if r.Figure.Doubt != "" {
		return saying("The run's memory stayed under %s")(r)
	}
	return saying("The run's memory peaked at %s")(r)
}

// amendBound keeps a bound from passing for the figure.
func amendBound(r *Result, v *verdict) {
	if r.Figure.Doubt != "" {
		v.Value = nil
	}
}

func saysRepeats(r *Result) string {
	p, share := r.Batch.Profile, text.Percent(r.Value)
	if r.Figure.Label != "" {
		return fmt.Sprintf("%s, but only %s in %s, which used to tell them apart, so %s seem to be copies%s", text.Plural(p.Items, "item"),
			text.Plural(p.Field(r.Figure.Label).Distinct, "distinct value"), r.Figure.Label, share, r.andLimit())
	}
	distinct, by := text.Number(p.Repeats.Distinct), ""
	if p.Repeats.Estimated {
		distinct = "about " + distinct
	}
	if p.Repeats.Key != nil {
		by = " by " + strings.Join(p.Repeats.Key, " and ")
	} else if slices.ContainsFunc(p.Fields, func(f crawl.FieldProfile) bool { return f.Stamp == crawl.StampTime }) {
		by = " apart from their times"
	}
	return fmt.Sprintf("%s, %s of them distinct%s, so %s repeat%s", text.Plural(p.Repeats.Of, "item"), distinct, by, share, r.andLimit())
}

func saysMissing(r *Result) string {
	name := r.Figure.Field
	message := name + " missing in " + r.outOf("item") + " (" + text.Percent(r.Value) + ")"
	if parts := r.partsThatLack(); parts != nil {
		message += ", mostly in the part " + List(parts, " and ")
	}
	// A field that has come meanwhile, and fills about as many items, may be its new name.
	successors := slices.DeleteFunc(slices.Clone(r.Batch.Newcomers), func(other string) bool {
		return other == name || 2*(r.Figure.Total-r.Batch.Held(r.Figure).Nulls[other]) < r.Figure.Count
	})
	if r.Fails() && len(successors) > 0 {
		message += ", and " + List(successors, " and ") + " appeared at the same time"
	}
	return message + r.andLimit()
}

// partsThatLack names the parts of a batch that have most of a field's missing values.
func (r *Result) partsThatLack() (names []string) {
	var missing int64
	for _, fault := range cmp.Or(r.field(), &crawl.FieldProfile{}).Faults {
		if fault.By == "" && fault.Category != "" {
			names, missing = append(names, fault.Category), missing+fault.Items
		}
	}
	if 2*missing <= r.Figure.Count {
		return nil
	}
	return names
}

func saysFields(r *Result) string {
	message := "Most items have " + text.Plural(int(r.Value), "field")
	if r.Known { // rounded up, it could be the count that has broken it
		message += "; the limit is " + text.Number(math.Floor(r.Line+floatError))
	}
	if r.Fails() && len(r.Batch.Newcomers) > 0 {
		message += ". New: " + List(r.Batch.Newcomers, ", ")
	}
	return message
}

func saysFrozen(r *Result) string {
	b := r.Batch
	if b.Repeats == 0 {
		return "The content is new"
	}
	message := fmt.Sprintf("The content of its %s has not changed for %s, in %d runs",
		text.Plural(b.Profile.Items, "item"), r.Unit.Format(r.Value), b.Repeats+1)
	stamps := slices.DeleteFunc(slices.Clone(b.Stamps), func(name string) bool {
		return !finding.IsCommonField(float64(b.Profile.Field(name).Values), float64(b.Profile.Items))
	})
	if len(stamps) > 0 {
		message += ", apart from " + List(stamps, ", ")
	}
	if r.Fails() || r.IsSet {
		message += r.andLimit()
	}
	return message
}
