package check

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/metric"
)

// These word the figures that compare a run with the last good one.

// WholePercent leaves out a precision that a sample does not have.
func WholePercent(share float64) string {
	if share < 0.01 { // a few are not none
		return text.Percent(share)
	}
	return text.Percent(math.Round(100*share) / 100)
}

// ofItsValues writes "98% of its values".
func (r *Result) ofItsValues() string {
	if r.Figure.Estimated {
		return "about " + WholePercent(r.Value) + " of its values"
	}
	return WholePercent(r.Value) + " of its values"
}

func saysShape(r *Result) string {
	step, change := r.Figure.Step, "the shape changed"
	switch {
	case step.Was != "" && step.Is != "":
		change = step.Was + " became " + step.Is
	case step.Was != "":
		change = "the shape " + step.Was + " is gone"
	case step.Is != "":
		change = "the shape became " + step.Is
	}
	return r.Figure.Field + ": " + change + " in " + r.ofItsValues()
}

// saysAffix quotes only what many items share.
func saysAffix(verb string) func(*Result) string {
	return func(r *Result) string {
		step, change := r.Figure.Step, verb+" differently"
		switch {
		case !r.isShared(int64(r.Value * float64(r.field().Values))):
		case step.Is != "":
			change = "now " + verb + " with " + quoted(step.Is)
		case step.Was != "":
			change = "no longer " + verb + " with " + quoted(step.Was)
		}
		return r.Figure.Field + ": " + r.ofItsValues() + " " + change
	}
}

// saysOutside takes how to write a span.
func (r *Result) saysOutside(are, most string, span func(crawl.Span) string) string {
	step, message := r.Figure.Step, r.Figure.Field+": "+r.ofItsValues()+" "+are
	if r.field().Withheld {
		return message
	}
	message += "; most " + most + " " + span(step.Before)
	if step.Now != nil {
		message += ", and now " + span(*step.Now)
	}
	return message
}

func fromTo(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

// wholeSpan gives the whole numbers in a span.
func wholeSpan(s crawl.Span) string {
	from := math.Ceil(crawl.SizeAt(s.From) - floatError)
	return fromTo(text.Number(from), text.Number(max(from, math.Ceil(crawl.SizeAt(s.To+1)-floatError)-1)))
}

func saysLengths(r *Result) string {
	return r.saysOutside("are of another length", "had", func(s crawl.Span) string { return wholeSpan(s) + " characters" })
}

func saysLists(r *Result) string {
	return r.saysOutside("are lists of another length", "had", wholeSpan)
}

func saysDates(r *Result) string {
	return r.saysOutside("are not among the usual dates", "lay within", func(s crawl.Span) string {
		return fromTo(crawl.DateAt(s.From).Format(time.DateOnly), crawl.DateAt(s.To).Format(time.DateOnly))
	})
}

func saysEqual(r *Result) string {
	return r.Figure.Field + " is the same as " + r.Figure.Step.Twin + " in " + r.ofItsValues()
}

func saysZero(r *Result) string {
	return r.Figure.Field + ": " + r.ofItsValues() + " are 0, where " + WholePercent(r.Usual) + " is usual"
}

var faultWords = map[crawl.Trait]string{
	crawl.TraitMissing: "is missing", crawl.TraitMarkup: "holds markup",
	crawl.TraitGarbled: "is garbled", crawl.TraitOddShape: "has an odd shape",
}

func saysFault(r *Result) string {
	fault := r.Figure.Step.Fault
	if fault == nil {
		return r.Figure.Field + " is as usual in each category"
	}
	items := r.about() + r.outOf("item")
	if fault.Items == fault.Of {
		items = "all " + r.about() + text.Plural(fault.Of, "item")
	}
	message := r.Figure.Field + " " + faultWords[fault.Trait] + " in " + items + " of one " + cmp.Or(fault.By, "part")
	if fault.Category != "" && (fault.By == "" || finding.IsCommonValue(float64(fault.Of), float64(r.Batch.Profile.Items))) {
		message += ", " + quoted(fault.Category)
	}
	return message
}

// amendGap keeps the value of the rule the share of all items.
func amendGap(r *Result, v *verdict) {
	if fault := r.Figure.Step.Fault; fault != nil && fault.By == "" && v.Title != "" {
		v.Title = r.Figure.Field + " is missing in one part"
	}
	v.Value, v.Threshold = new(1-float64(r.field().Values)/float64(r.Batch.Profile.Items)), nil
}

// byASample ends a sentence about the same items in two runs.
func (r *Result) byASample() string {
	usually := ", where " + WholePercent(r.Usual) + " is usual"
	if !r.Figure.Estimated {
		return usually
	}
	return usually + " (estimated from " + text.Plural(int(r.Figure.Of), "item") + ")"
}

func saysChanged(r *Result) string {
	change := r.Figure.Step.Change
	return r.Figure.Field + " changed in " + WholePercent(change.Changed) + " of the same items" + r.byASample()
}

func saysRescaled(r *Result) string {
	change := r.Figure.Step.Change
	return fmt.Sprintf("%s changed in %s of the same items, %s (estimated from %s)",
		r.Figure.Field, WholePercent(change.Changed), ByFactor(change), text.Plural(change.Of, "item"))
}

// ByFactor writes "all by ×1.17".
func ByFactor(change metric.Change) string {
	const digits, nearlyAll = 3, 0.9
	factor := " by ×" + text.Amount(change.Factor, digits)
	if change.Rescaled >= nearlyAll*change.Changed {
		return "all" + factor
	}
	return WholePercent(change.Rescaled) + factor
}

func saysTurnover(r *Result) string {
	share, key := WholePercent(r.Value), strings.Join(r.Figure.Step.Key, " and ")
	if r.Figure.Name == metric.Gone {
		return "By " + key + ", " + share + " of the last good run's items are gone" + r.byASample()
	}
	return "By " + key + ", " + share + " of the items are new since the last good run" + r.byASample()
}

func saysCapped(r *Result) string {
	return fmt.Sprintf("Exactly %s, where the count used to move, around %s", text.Plural(r.Figure.Count, "item"), text.Number(r.Batch.UsualItems))
}

// amendCapped keeps the value of the rule a count of items.
func amendCapped(r *Result, v *verdict) {
	v.Value, v.Threshold, v.Learned = new(float64(r.Figure.Count)), nil, ""
}
