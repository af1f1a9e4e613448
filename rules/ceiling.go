package rules

import (
	"fmt"
	"math"

	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	// The learned ceiling is the larger of these. It leaves room for a live list that swells fivefold.
	surgeOfUsual   = 7
	surgeOfHighest = 2
	// A source with fewer items has none, since it may be a trial that is about to be let loose.
	surgeItems  = 20
	surgeWarmUp = 10

	maxItems = "max_items"
)

var surge = (&baseline.Model{
	WarmUp: 1,
	Limit: func(b *baseline.Baseline, _ baseline.Point) baseline.Limit {
		limit := baseline.RestingOn(b)
		limit.Line = math.Round(max(surgeOfUsual*limit.Usual, surgeOfHighest*limit.Highest))
		limit.Clear = (limit.Line + limit.Highest) / 2
		return limit
	},
	// Nothing is lost, and if the items were copies the run would not be learned from.
	Settles: func(baseline.Limit, float64, []float64) bool { return true },
}).AcceptingFaults()

// hasCeiling is false for a source that is often empty, which brings whatever there is.
func (m *Memory) hasCeiling(s *Settings) bool {
	return m.Ceiling.Points >= surgeWarmUp && m.Ceiling.Usual() >= surgeItems && !m.Volume.Incremental(s.ofCounts())
}

// judgeCeiling returns a verdict only if the count is too high, or ends an alert about that other than by coming down.
func judgeCeiling(v *runView, items float64) (result verdict, decides bool) {
	history, model := &v.memory.Ceiling, surge
	point := v.pointIn(&history.Baseline, measure{value: items})
	line, set := v.Limits[maxItems]
	if set {
		model = baseline.Ceiling(line)
	}
	j := history.Judge(model, point)
	if !set && !v.memory.hasCeiling(v.Settings) {
		j = baseline.Judgement{Point: point}
	}
	v.learn(func() {
		tooLow := j.Standing == baseline.Good && v.memory.Trackers.Peek(volumeName, "").Failures > 0
		if !tooLow {
			history.Learn(model, &j)
		}
	})
	if j.Standing == baseline.Good {
		return result, false
	}

	result = verdictOf("", &j)
	result.Title, result.Firm, result.SetLimit = "far more items than usual", set, set
	result.Advice = "Check the filters and the pagination. If the site really has more, run crawl-checker accept."
	result.Text = say("%s; expected at most %s", text.Plural(int64(items), "item"), text.Number(j.Limit.Line))
	if set {
		result.Title = "too many items"
		result.Advice = "Check the filters and the pagination. If the site really has more, raise max_items."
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
	return fmt.Sprintf("its largest run of a day usually has %s, and at most had %s",
		text.Plural(int64(limit.Usual), "item"), text.Number(limit.Highest))
}

func suggestCeiling(p *proposal) {
	if !p.memory.hasCeiling(&Settings{}) {
		return
	}
	limit := surge.Limit(&p.memory.Ceiling.Baseline, baseline.Point{})
	p.Limits[maxItems] = limit.Line
	p.add(Suggestion{Key: maxItems, Value: Count.literal(limit.Line), Why: describePeaks(limit)})
}
