package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/series"
)

func (r *Result) profile() *crawl.Profile { return r.Batch.Held(r.Figure).Profile }

func (r *Result) field() *crawl.FieldProfile { return r.profile().Field(r.Figure.Field) }

func saysBroken(r *Result) string {
	name := r.Figure.Field
	return fmt.Sprintf("%s: %s (%s) not %s%s%s",
		name, r.outOf("value"), text.Percent(r.Value), r.Batch.Expect[name], r.andLimit(), r.illustration())
}

func (r *Result) about() string {
	if r.Figure.Estimated {
		return "about "
	}
	return ""
}

// saysShare takes what the values that it counts are.
func saysShare(are string) func(*Result) string {
	return func(r *Result) string {
		return fmt.Sprintf("%s: %s%s (%s) %s, usually %s%s",
			r.Figure.Field, r.about(), r.outOf("value"), text.Percent(r.Value), are, text.Percent(r.Usual), r.illustration())
	}
}

func saysScale(r *Result) string {
	const medianDigits = 4 // the whole median is one item's value
	name, amounts, usual := r.Figure.Field, r.field().Range, ", usually "+Amount.Format(r.Usual)
	switch {
	case amounts == nil:
		return name + ": the median is about " + text.Amount(r.Value/cmp.Or(r.Usual, r.Value), 1) + " times the usual one"
	case amounts.Min > 0:
		return name + ": the median is " + text.Amount(amounts.Median, medianDigits) + usual
	}
	return name + ": the median, without signs and zeros, is " + Amount.Format(r.Value) + usual
}

// amendValues speaks for all of a field's figures if none stands out.
func amendValues(r *Result, v *verdict) {
	if r.Standing != series.Good {
		return
	}
	v.Value, v.Threshold, v.Learned, v.Message = nil, nil, "", r.Figure.Field+" has no unusual values"
	if !r.Known && !r.Figure.Young {
		v.Message = "The usual values of " + r.Figure.Field + " are not known yet"
	}
}

// illustration quotes the example of a failure if many items share it, and otherwise gives its shape.
func (r *Result) illustration() string {
	f := r.field()
	example, kept := f.Examples[r.Trait]
	if r.Figure.Pool != nil && r.Trait == crawl.TraitCommonest && f.Top() > 0 && !f.Withheld {
		example, kept = crawl.Example{Value: f.Commonest()[0]}, true
	}
	if !kept {
		return ""
	}
	count := f.Common[example.Value]
	if r.Trait == crawl.TraitCommonest {
		count = f.Top() // its key in Common may be cut differently
	}
	if r.isShared(count) {
		return "; " + text.Number(count) + " are " + quoted(example.Value)
	}
	return "; one has the shape " + quoted(text.Shape(example.Value))
}

// isShared reports whether a value that this many items have may be quoted.
func (r *Result) isShared(count int64) bool {
	copies := float64(max(r.profile().Repeats.Most, 1)) // of one item, which share everything
	return finding.IsCommonValue(float64(count)/copies, float64(r.field().Values)/copies)
}

// quoted escapes nothing, so that the value reads as it was scraped.
func quoted(value string) string { return `"` + value + `"` }

func saysLost(r *Result) string {
	const mostNamed = 5
	lost := slices.DeleteFunc(slices.Clone(r.Beside), func(part *Result) bool { return part.Standing == series.Good })
	if len(lost) == 0 {
		watched := slices.DeleteFunc(slices.Clone(r.Beside), func(part *Result) bool { return !part.Known })
		return fmt.Sprintf("%s: none of its %d steady categories is gone", r.Figure.Field, len(watched))
	}
	slices.SortStableFunc(lost, func(a, b *Result) int {
		return cmp.Or(cmp.Compare(b.Usual, a.Usual), strings.Compare(a.Figure.Label, b.Figure.Label))
	})
	var parts []string
	for _, part := range lost[:min(len(lost), mostNamed)] {
		parts = append(parts, part.saysCategory())
	}
	if len(lost) > mostNamed {
		parts = append(parts, fmt.Sprintf("and %d more", len(lost)-mostNamed))
	}
	return r.Figure.Field + ": " + strings.Join(parts, "; ")
}

func (r *Result) saysCategory() string {
	// Only segment_by watches a category this small, and its value may as well be an item's name.
	const fewestItems = 3
	f, usual := cmp.Or(r.field(), &crawl.FieldProfile{}), r.Usual*cmp.Or(r.Batch.UsualItems, float64(r.Figure.Total))
	name, count := "a category", text.Plural(r.Figure.Count, "item")
	if r.Figure.Label != "" && usual+floatError >= fewestItems {
		name = quoted(r.Figure.Label)
	}
	if r.Figure.Count > f.CommonByID()[r.Figure.Part] {
		count = "at most " + count
	}
	if r.Batch.Profile.Sampled > 0 && !f.AllCounted {
		count += " by a sample"
	}
	if r.Standing == series.Accepted {
		return name + " has " + count
	}
	return name + " has " + count + ", usually " + text.Number(usual)
}

// amendLost gives the finding one value for all of the field's categories.
func amendLost(r *Result, v *verdict) {
	v.Value, v.Threshold = new(r.Loss()), nil
	if r.Standing == series.Good {
		v.Learned = ""
	}
}
