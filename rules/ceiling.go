package rules

import (
	"fmt"
	"math"

	"crawlwatch/internal/text"
	"crawlwatch/rules/internal/baseline"
)

// The learned ceiling on the items is the largest of these. It leaves room for a live list that swells fivefold.
const (
	surgeOfUsual   = 7
	surgeOfHighest = 2
	surgeSlack     = 100
	surgeWarmUp    = 10

	maxItems = "max_items"
)

var surge = (&baseline.Model{
	WarmUp: 1,
	Limit: func(b *baseline.Baseline, _ baseline.Point) baseline.Limit {
		limit := baseline.RestingOn(b)
		limit.Line = math.Round(max(surgeOfUsual*limit.Usual, surgeOfHighest*limit.Highest, limit.Usual+surgeSlack))
		limit.Clear = (limit.Line + limit.Highest) / 2
		return limit
	},
	// Nothing is lost, and if the items were copies the run would not be learned from.
	Settles: func(baseline.Limit, float64, []float64) bool { return true },
}).AcceptingFaults()

// judgeCeiling returns a verdict only if the count is too high, or ends an alert about that other than by coming down.
func judgeCeiling(v *runView, items float64) (result verdict, decides bool) {
	history, model := &v.memory.Ceiling, surge
	point := v.pointIn(&history.Baseline, measure{value: items})
	line, set := v.Limits[maxItems]
	if set {
		model = baseline.Ceiling(line)
	}
	j := history.Judge(model, point)
	// A source that is often empty brings whatever there is.
	if !set && (history.Points < surgeWarmUp || v.memory.Volume.Incremental(v.ofCounts())) {
		j = baseline.Judgement{Point: point}
	}
	v.learn(func() { history.Learn(model, &j) })
	if j.Standing == baseline.Good {
		return result, false
	}

	result = verdictOf("", &j)
	result.Title, result.Firm = "far more items than usual", set
	result.Advice = "Check the filters and the pagination. If the site really has more, run crawl-checker accept."
	result.Text = say("%s; expected at most %s", text.Plural(int64(items), "item"), text.Number(j.Limit.Line))
	if set {
		result.Title, result.Advice = "too many items", "Check the filters and the pagination. If the site really has more, raise max_items."
		return result, true
	}
	result.Learned = func() string { return describePeaks(j.Limit) }
	if j.Standing == baseline.NewNormal {
		result.Text = say("About %s items for %d runs or more, where it used to be %s",
			text.Number(j.Level), baseline.NewNormalRuns, text.Number(j.Limit.Usual))
	}
	return result, true
}

func describePeaks(limit baseline.Limit) string {
	return fmt.Sprintf("its largest run of a day usually has %s, and at most had %s", text.Plural(int64(limit.Usual), "item"), text.Number(limit.Highest))
}

func suggestCeiling(p *proposal) {
	history := &p.memory.Ceiling
	if history.Points < surgeWarmUp || p.MinItems != nil && *p.MinItems == 0 {
		return
	}
	limit := surge.Limit(&history.Baseline, baseline.Point{})
	p.Limits[maxItems] = limit.Line
	p.add(Suggestion{Key: maxItems, Value: Count.literal(limit.Line), Why: describePeaks(limit) + "; a set limit does not follow the source"})
}
