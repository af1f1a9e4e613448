package recap

import (
	"maps"
	"slices"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// fieldSigns are the fields that have come to stay, and those that have gone for good.
// One that is rare, or comes and goes, does so by chance, and its name may be data.
func (t *timeline) fieldSigns() (signs []sign) {
	var listing []int // the runs that list every field
	filledIn := map[string][]int{}
	for i := range t.points {
		if t.points[i].measure(metric.Fields, "") == nil {
			continue
		}
		for _, m := range t.points[i].Measures {
			if m.Figure == metric.Missing && m.Part == "" && !m.Pooled && t.points[i].filled(m.Field) > 0 {
				filledIn[m.Field] = append(filledIn[m.Field], len(listing))
			}
		}
		listing = append(listing, i)
	}
	for _, field := range slices.Sorted(maps.Keys(filledIn)) {
		places := filledIn[field]
		first, last := places[0], places[len(places)-1]
		if len(places) <= last-first || !t.points[listing[last]].hasCommonly(field) {
			continue
		}
		switch isThere := last == len(listing)-1; {
		case isThere && first >= series.Few:
			signs = append(signs, t.newSign(listing[first], subject{kind: FieldsNew, figure: metric.Fields, field: field}, field, 0))
		case !isThere && len(places) >= series.Few:
			signs = append(signs, t.newSign(listing[last+1], subject{kind: FieldsGone, figure: metric.Missing, field: field}, field, 0))
		}
	}
	return signs
}

// wordFields tells of all the fields that came, or went, in one run.
func (c *Change) wordFields() {
	noun := map[Kind]string{FieldsNew: "new field", FieldsGone: "lost field"}[c.Kind]
	c.Text = text.Plural(len(c.Fields), noun) + ": " + check.List(c.Fields, ", ")
	c.sendable = c.Text
}

// filled counts the items that have a field.
func (p *point) filled(field string) float64 {
	missing, listed := p.run.Nulls[field]
	if !listed || p.run.Items == nil {
		return 0
	}
	return float64(*p.run.Items - missing)
}

func (p *point) hasCommonly(field string) bool {
	filled := p.filled(field)
	return filled > 0 && finding.IsCommonField(filled, float64(*p.run.Items))
}
