package recap

import (
	"math"

	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// countSigns are the moves of the items that are inside their limit, and outside their noise.
func (t *timeline) countSigns() (signs []sign) {
	var c counts
	for i := range t.points {
		if p := &t.points[i]; p.Items.Figure != "" && !p.Items.Failed {
			c = c.with(i, p.run.At(), p.Items.Value)
		}
	}
	for _, l := range c.levels() {
		about := subject{kind: Rise, rule: check.Floor.Rule, figure: metric.Items}
		if l.is < l.was {
			about.kind = Fall
		}
		words := "a lasting " + string(about.kind) + " to about " + itemsAgainst(l.is, l.was)
		s := t.newSign(c[l.first].point, about, words, apart(l.was, l.is))
		s.known = c[l.first+series.Few-1].at
		signs = append(signs, s)
	}
	for i := range c {
		if items := t.points[c[i].point].Items; items.Changed && c.isLone(i) {
			signs = append(signs, t.signOf(c[i].point, items))
		}
	}
	return signs
}

// itemsAgainst writes "830 items, 17% below the usual 1,000".
func itemsAgainst(items, usual float64) string {
	const manyTimes = 3
	by := check.WholePercent(math.Abs(items-usual) / max(usual, 1))
	switch {
	case items < usual:
		by += " below"
	case items < manyTimes*usual:
		by += " above"
	default:
		by = "far above"
	}
	return text.Plural(int64(math.Round(items)), "item") + ", " + by + " the usual " + text.Number(usual)
}
