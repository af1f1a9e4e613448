package check

import (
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

type verdict = tracker.Verdict

// Subject is the finding that a result is part of.
func (r *Result) Subject() crawl.Subject { return crawl.Subject{Rule: r.Rule, Field: r.Figure.Field} }

// Group parts results, which are in the order of the table, by their findings. It tells each which lie beside it.
func Group(results []*Result) [][]*Result {
	numbers, sizes := make([]int, len(results)), make([]int, 0, len(results))
	byField := map[string]int{} // in the rule at hand
	for i, r := range results {
		if i > 0 && r.Rule != results[i-1].Rule {
			clear(byField)
		}
		number, seen := byField[r.Figure.Field]
		if !seen {
			number, byField[r.Figure.Field], sizes = len(sizes), len(sizes), append(sizes, 0)
		}
		numbers[i] = number
		sizes[number]++
	}
	groups := carve[*Result](sizes, len(results))
	for i, r := range results {
		groups[numbers[i]] = append(groups[numbers[i]], r)
		r.Beside = groups[numbers[i]][:sizes[numbers[i]]]
	}
	return groups
}

// weight orders the results of one finding by how much they have to say.
func (r *Result) weight() int {
	order := []bool{
		r.Fails() && r.IsSet,
		r.Fails() && r.Spoilt != Explained,
		r.Standing == series.Bad,
		r.Standing == series.Marginal,
		r.Standing != series.Good,
		r.Growing || r.Figure.Part == metric.PartAdded && r.history.OutOfLine(),
		true,
	}
	return len(order) - slices.Index(order, true)
}

// Lead picks the result that a finding goes by. Of two floors it is the higher, and of other equals the first.
func Lead(group []*Result) *Result {
	lead := group[0]
	for _, r := range group[1:] {
		higherFloor := r.weight() == lead.weight() && r.Figure == lead.Figure && r.Falls && lead.Falls && r.Line > lead.Line
		if r.weight() > lead.weight() || higherFloor {
			lead = r
		}
	}
	return lead
}

// Conclude gives the verdict on the finding that a result leads.
func (r *Result) Conclude() *tracker.Verdict {
	v := &verdict{Field: r.Figure.Field, Outcome: tracker.Pass, CleanRuns: r.CleanRuns, Facts: r}
	if r.Noisy && r.Firing {
		v.CleanRuns = 2
	}
	if r.Spoilt >= Unsound && (!r.Fails() || r.Spoilt == Explained && !r.IsSet) {
		v.Excuse = r.Excuse
	}
	switch {
	case r.Fails():
		r.fail(v)
	case r.Standing == series.Bad:
		v.Outcome, v.Excuse = tracker.Marginal, r.Figure.Doubt
	case r.Standing == series.Marginal:
		v.Outcome = tracker.Marginal
	case r.Accepted && r.Spoilt < Unsound && r.Default == nil && !r.IsSet, r.Standing == series.Accepted:
		v.CloseAs = finding.Accepted
	case r.Standing == series.Settled && r.Spoilt < Unsound:
		v.CloseAs = finding.NewNormal
	default:
		v.Tolerated = slices.ContainsFunc(r.Beside, func(r *Result) bool { return r.ByCalendar })
	}
	return v
}

func (r *Result) fail(v *verdict) {
	v.Outcome, v.SetLimit, v.Conclusive = tracker.Fail, r.IsSet || r.Default != nil, r.AtOnce
	v.FewItems = r.Figure.Pool != nil && r.Figure.Pool.Scant
	v.Worse = slices.ContainsFunc(r.Beside, func(r *Result) bool { return r.Worse && r.Fails() })
	v.Title, v.Advice = strings.ReplaceAll(r.Title, "%s", r.Figure.Field), r.Advice
	if r.IsSet {
		v.Advice = strings.Replace(v.Advice, runAccept, "edit "+r.Key.Name, 1)
	}
	if r.Grave != nil && r.Grave(r) {
		v.Severity, v.Conclusive = finding.Critical, true
	}
	r.Word(v)
}

// Loss is the share of its usual work that a failure has cost the run.
func (r *Result) Loss() (loss float64) {
	switch {
	case r.Kind == series.Count && r.Value == 0:
		return 1
	case r.Kind == series.Count:
		return max(0, 1-r.Value/r.Usual)
	case !r.Falls:
		return r.Value / (1 + r.Value) // a page that failed is not among the items
	}
	for _, part := range r.Beside {
		if part.Fails() {
			loss += part.Usual - part.Value
		}
	}
	return min(loss, 1)
}

// Shown is the value, the usual one and the limit as people see them. One that is not known is nil.
func (r *Result) Shown() (value float64, usual, limit *float64) {
	value, level, line := r.Value, r.Usual, r.Line
	if r.OnCount {
		value, level, line = float64(r.Figure.Count), math.Round(level*r.Of), math.Floor(line*r.Of+floatError)
	}
	if r.Runs > 0 {
		usual = &level
	}
	if r.Known {
		limit = &line
	}
	return value, usual, limit
}

// Changed reports whether the value lies a change worth telling from the usual one, in either direction.
func (r *Result) Changed() bool {
	return r.Runs > 0 && !r.OnlySet && r.Differ(r.Value, r.Usual, r.Point)
}

// IsPrivate reports whether the figure would give a private field's values away.
func (r *Result) IsPrivate() bool { return r.Figure.Name == metric.Scale && r.field().Withheld }

// ShownUnit is that of Shown.
func (r *Result) ShownUnit() Unit {
	if r.OnCount {
		return Count
	}
	return r.Unit
}

// Word gives a verdict its figures and its words.
func (r *Result) Word(v *verdict) {
	value, _, limit := r.Shown()
	v.Value, v.Threshold, v.Message, v.Facts = &value, limit, r.Sentence(), nil
	switch {
	case r.Standing == series.Settled:
		v.Message += fmt.Sprintf(". It has been about that for %d runs or more, where it used to be %s",
			r.SettledRuns, r.Unit.Format(r.Usual))
	case r.Blip:
		v.Message += ". Its new items may well be like that for a run or two"
	case !r.Known || r.Basis == series.Fixed:
	case r.Basis == series.Provisional && r.Wary:
	case r.Basis == series.Provisional && r.Runs == 0:
		v.Provisional = "With no good run to go by, the limit is a loose one"
	case r.Basis == series.Provisional:
		v.Provisional = fmt.Sprintf("With only %s to go by, the limit is a loose one", text.Plural(r.Runs, "good run"))
	default:
		v.Learned = r.restsOn(&r.Limit)
	}
	if r.Amend != nil {
		r.Amend(r, v)
	}
}

var timesOfCalendar = map[series.Basis]string{series.Daily: "day", series.Weekly: "the week", series.Monthly: "the month"}

// restsOn explains a learned limit.
func (c *Check) restsOn(l *series.Limit) string {
	usual, runs := c.Unit.Format(l.Usual), text.Plural(l.Runs, "good run")
	switch {
	case l.Basis.OfCalendar() && c.Usually == "":
		return "it has been far from the usual at this time of " + timesOfCalendar[l.Basis] + " before"
	case l.Basis.OfCalendar():
		return "at this time of " + timesOfCalendar[l.Basis] + " it has been about " + usual + ", and has come back by itself"
	case l.Basis == series.BeforeDrift:
		return "it has got worse week after week, so it is held to the " + usual + " that it had before"
	case l.Basis == series.OftenZero:
		return "it may well be empty, so any count is normal"
	case l.Basis == series.BeforeRise:
		return "it has only lately risen, so it is held to the " + usual + " that it had for longer"
	case c.Usually == "": // the values may be private
		return "going by its last " + runs + ", it may move by a factor of " + text.Amount(max(l.Line/l.Usual, l.Usual/l.Line), 2)
	case l.Runs == 0:
		return "until it has had a good run, next to none is taken for usual"
	}
	worst := c.Unit.Format(l.Worst)
	if worst != usual {
		return fmt.Sprintf(c.Usually, usual, worst) + " over the last " + runs
	}
	usually, _, _ := strings.Cut(c.Usually, ", and ")
	return fmt.Sprintf(usually, usual) + ", and no worse in the last " + runs
}

// Propose gives the limit that the series behind a result now stands for, in a form that its key takes.
// A source that has never had a good value is taken as it is.
func (r *Result) Propose() (limit float64, why string, known bool) {
	model, history := r.Model, series.Series{Good: r.history.Good}
	if len(history.Good) == 0 {
		history.Good = r.history.Spell.Values
	}
	model.WarmUp = min(model.WarmUp, series.Few)
	l := history.Limit(&model, series.Point{Of: r.Of, Allow: r.steadyAllowance()})
	if !l.Known || l.Runs < series.Few {
		return 0, "", false
	}
	if r.OnCount {
		return math.Floor(l.Line*r.Of + floatError), r.restsOn(&l), true
	}
	return r.Unit.RoundUp(l.Line), r.restsOn(&l), true
}

// steadyAllowance is the part of the run's allowance that would hold for the next run too.
func (r *Result) steadyAllowance() float64 {
	if r.Wait > 0 {
		return r.Allow
	}
	return 0
}
