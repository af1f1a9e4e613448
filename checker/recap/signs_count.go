package recap

import (
	"fmt"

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
		about := subject{kind: Level, rule: check.Floor.Rule, figure: metric.Items, part: fmt.Sprint(l.first)}
		s := t.newSign(c[l.first].point, about, l.words(), apart(l.was, l.is))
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

func (l level) words() string {
	verb := "rose"
	if l.is < l.was {
		verb = "fell"
	}
	change := check.WholePercent(apart(l.was, l.is) * max(l.was, l.is) / max(l.was, 1))
	return fmt.Sprintf("items %s %s, from about %s to %s", verb, change, text.Number(l.was), text.Number(l.is))
}
