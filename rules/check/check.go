// Package check is the table of what is checked about a run: which figure, which way is bad, and in which words.
// It leaves it to the series how a limit is learned.
//
// To add a check:
//
//  1. Measure its figure in rules/metric.
//  2. Add its row to [Table], after its likelier causes. If another fault explains it, name it in rules/incident/inhibit.go.
//  3. Give a new rule a section in docs/rules.md and checker/pass/testdata/messages.md, and a row in docScenarios.
//  4. Update TestStoredStateChangesOnlyWithItsVersion. Unless the rule is new, raise stateVersion.
//
// Its key, metric, chart, accept, suggest and backtest follow.
package check

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// A Check holds one figure to a limit. Its config key, metric, chart, suggestion, accept and backtest follow from it.
type Check struct {
	Rule   string
	Figure metric.Name
	Unit   Unit
	series.Model

	// Key sets the limit. Default stands in for it, and then nothing is learned. With OnlySet there is no other limit.
	Key     Key
	Default *float64
	OnlySet bool
	// Also is another key that has no use without the figure.
	Also string
	// Expected says that a run without the figure is worth a mention.
	Expected bool

	// AtOnce says that one failure is an alert, and Grave which failures are that and critical too.
	AtOnce bool
	Grave  func(*Result) bool
	// CleanRuns is how many good runs in a row end an alert, if more than one.
	CleanRuns int

	// Title is a format for the field. Label names the figure in a table or a chart, and Lacks where a run has none.
	Title, Label, Lacks string
	Says                func(*Result) string
	// Usually is a format for the usual and the worst of the good values.
	Usually string
	Advice  string
	// Trait is that of the example that shows a failure.
	Trait crawl.Trait
	Gauge Gauge
	// Amend changes what a finding of this check would otherwise show.
	Amend func(*Result, *verdict)

	id string
	// figure is the number of its Figure.
	figure int
}

// Key is a config key. One that is PerField takes a table.
type Key struct {
	Name     string
	Unit     Unit
	PerField bool
}

// Gauge is the metric for the value of a rule's findings.
type Gauge struct{ Name, Help string }

// Set is a limit that the user has set. A ratio's may be on its count.
type Set struct {
	Value   float64
	OnCount bool
}

// Source is what a check needs to know of the source.
type Source interface {
	// Limit gives the value of a key.
	Limit(key Key, field string) (Set, bool)
	// Model is a check's, with the other settings put in.
	Model(c *Check) *series.Model
	Disabled(rule string) bool
	Firing(rule, field string) bool
}

// Memory is a source's series, by field and then by check.
type Memory map[string]map[string]*series.Series

// Result is one figure held against one check.
type Result struct {
	*Check
	Figure *metric.Figure
	Batch  *metric.Batch
	series.Verdict
	// IsSet says that the limit is the user's, and OnCount that it is shown as a count.
	IsSet, OnCount bool
	// Spoilt says what another fault of the run makes of this result, and Excuse names that fault.
	Spoilt Spoilt
	Excuse string
	// Beside are all the results of its rule and field, itself among them.
	Beside []*Result

	// model is shared with other results, unless this figure needs its own.
	model   *series.Model
	history *series.Series
}

// Spoilt is how far a result is to be believed, beside another fault.
type Spoilt int

// Each includes those before it.
const (
	// Skewed teaches nothing.
	Skewed Spoilt = iota + 1
	// Unsound ends no alert.
	Unsound
	// Explained raises none.
	Explained
)

// Fails reports whether the figure is out of line beyond doubt.
func (r *Result) Fails() bool { return r.Standing == series.Bad && !r.doubted() }

// Moves reports whether the figure becomes the new level.
func (r *Result) Moves() bool {
	return r.Standing == series.Accepted || r.Standing == series.Settled && r.Spoilt < Unsound
}

// Follow makes a step a mere change, since it goes with another figure's new level. One that is a fault of its own stays that.
func (r *Result) Follow() {
	if r.Steady && r.Standing == series.Bad && !r.history.OutOfLine() {
		r.Standing, r.Known = series.Good, false
	}
}

func (r *Result) doubted() bool {
	return r.Figure.Doubt != "" && (!r.IsSet || r.Figure.Name == metric.Memory)
}

// Judge holds each figure of a batch against its checks, and changes nothing. The results are in the order of the table.
func (m Memory) Judge(batch *metric.Batch, source Source) []*Result {
	return slices.DeleteFunc(m.Hold(batch, batch.Figures, source), func(r *Result) bool { return !r.isEvidence() })
}

// Hold is Judge for any figures of a batch, with a result also for those that are no evidence.
func (m Memory) Hold(batch *metric.Batch, figures []metric.Figure, source Source) []*Result {
	if len(figures) == 0 {
		return nil
	}
	byName, count := sortByName(figures)
	results, room := make([]*Result, 0, count), make([]Result, count)
	for _, c := range Table {
		own := byName[c.figure]
		if len(own) == 0 || source.Disabled(c.Rule) {
			continue
		}
		model := source.Model(c)
		for _, figure := range own {
			r := &room[len(results)]
			*r = Result{Check: c, Figure: figure, Batch: batch, model: model}
			if r.chooseLimit(source) {
				r.judge(m, source)
				results = append(results, r)
			}
		}
	}
	return results
}

// sortByName lists figures by the numbers of their names. It also counts the results that they may have.
func sortByName(figures []metric.Figure) (byName [][]*metric.Figure, results int) {
	numbers := make([]int, len(figures))
	sizes := make([]int, len(checksOfFigure))
	for i := range figures {
		numbers[i] = figureNumbers[figures[i].Name]
		sizes[numbers[i]]++
		results += checksOfFigure[numbers[i]]
	}
	byName = carve[*metric.Figure](sizes, len(figures))
	for i, number := range numbers {
		byName[number] = append(byName[number], &figures[i])
	}
	return byName, results
}

// carve gives empty lists with room for so many values each, from one allocation.
func carve[T any](sizes []int, total int) [][]T {
	lists, room := make([][]T, len(sizes)), make([]T, total)
	for i, size := range sizes {
		lists[i], room = room[:0:size], room[size:]
	}
	return lists
}

// isEvidence is false for a pass by too few items. They can show a fault, but neither end one nor teach what is usual.
func (r *Result) isEvidence() bool {
	isScant := r.Figure.Pool != nil && r.Figure.Pool.Scant
	return !isScant || r.Blip || r.Standing == series.Bad || r.Standing == series.Accepted
}

// Suspicion words a field's figure that looks wrong, although that may be chance. It is empty for any other.
func (r *Result) Suspicion() string {
	isOfField := r.Figure.Field != "" && (r.Figure.Part == "" || r.Figure.Part == metric.PartAdded)
	if !isOfField || !r.history.Suspects(r.model, &r.Verdict) {
		return ""
	}
	unlimited := *r
	unlimited.Known = false // the limit for so few items may be all of them
	return unlimited.Sentence()
}

// Distrust keeps a pool from teaching what is usual, if it passes only because its earlier items thin out its latest.
func Distrust(results, unpooled []*Result) {
	for _, own := range unpooled {
		if own.Standing != series.Bad && !own.Blip {
			continue
		}
		for _, r := range results {
			if r.Figure.Pool != nil && r.Subject() == own.Subject() {
				r.Spoilt = Skewed
			}
		}
	}
}

// chooseLimit reports false if the check does not apply.
func (r *Result) chooseLimit(source Source) bool {
	f, model := r.Figure, *r.model
	r.OnCount = r.Key.Unit == Count && f.Of > 0
	model.MayBeZero = model.MayBeZero || f.MayBeZero && model.Fraction == nil
	model.Clusters = f.Pool != nil
	set, isSet := source.Limit(r.Key, f.Field)
	applies := isSet || !r.OnlySet
	switch {
	case isSet && f.Part == metric.PartAdded: // the limit is on the output as a whole, and none is learned that is tighter
		f.Allow = max(f.Allow, set.Value)
	case isSet && set.OnCount && f.Of > 0:
		r.IsSet, model.Fixed = true, new(set.Value/f.Of)
	case isSet:
		r.IsSet, r.OnCount, model.Fixed = true, false, new(set.Value)
		applies = f.Of == 0 || f.Total > 0 || f.Count == 0 // a share of an unknown total cannot be told
	case r.Default != nil:
		model.Fixed = new(max(*r.Default, f.Allow))
	}
	if f.Young {
		model.WarmUp = math.MaxInt
	}
	if model != *r.model {
		r.model = new(model)
	}
	return applies
}

func (r *Result) judge(m Memory, source Source) {
	f, run := r.Figure, r.Batch.Run
	r.history = m[f.Field][r.seriesID()]
	if r.history == nil || f.Restarts || f.Fresh && !r.history.OutOfLine() {
		r.history = &series.Series{Good: make([]float64, min(f.Zeros, series.Length))}
	}
	point := series.Point{
		At: run.At(), Value: f.Value, Of: f.Of, Shared: f.Shared,
		Allow: f.Allow, Growing: f.Growing, Ended: f.Ended, Spans: f.Spans,
		Accepted: run.Accepts(crawl.Subject{Rule: r.Rule, Field: f.Field}),
		Firing:   r.history.OutOfLine() && source.Firing(r.Rule, f.Field),
	}
	if f.Bounds[0] > 0 {
		point.Chance = f.Value / f.Bounds[0]
		if r.Falls {
			point.Chance = f.Bounds[1] / f.Value
		}
	}
	r.Verdict = r.history.Judge(r.model, point)
}

func (r *Result) seriesID() string {
	if r.Figure.Part == "" {
		return r.id
	}
	return r.id + "/" + r.Figure.Part
}

// Learn takes in a run's results, and gives each figure its fate.
func (m Memory) Learn(results []*Result) {
	for _, r := range results {
		f := r.Figure
		if m[f.Field] == nil {
			m[f.Field] = map[string]*series.Series{}
		}
		m[f.Field][r.seriesID()] = r.history

		trusted := r.Spoilt == 0 && !slices.ContainsFunc(r.Beside, (*Result).Fails)
		moved := r.Moves()
		f.Told = f.Told || r.Standing != series.Good && !r.Firing
		switch {
		case moved:
			f.Moved = true
		case r.Standing != series.Good || !trusted:
			f.Fate = metric.Unfit
		case r.Odd:
			f.Fate = max(f.Fate, metric.Odd)
		}
		// A step that another fault explains must not outlast that one, since its last good run wears out.
		isOwnFault := r.Fails() && (!r.Steady || r.Spoilt != Explained)
		if moved || isOwnFault || r.Spoilt < Unsound && r.Standing != series.Bad {
			r.history.Learn(r.model, &r.Verdict, trusted)
		}
	}
}

// Of returns the series of a rule and a field, by their ids.
func (m Memory) Of(rule, field string) map[string]*series.Series {
	found := map[string]*series.Series{}
	for id, history := range m[field] {
		if strings.HasPrefix(id, rule+".") {
			found[id] = history
		}
	}
	return found
}

// Unanswered reports whether a series of a finding is out of line, and has no result among these.
func (m Memory) Unanswered(group []*Result) bool {
	for _, history := range m.Of(group[0].Rule, group[0].Figure.Field) {
		if history.OutOfLine() && !slices.ContainsFunc(group, func(r *Result) bool { return r.history == history }) {
			return true
		}
	}
	return false
}

// Drop forgets the series of a finding. Those that a run has a figure for come back as it is learned.
func (m Memory) Drop(subject crawl.Subject) {
	for id := range m.Of(subject.Rule, subject.Field) {
		delete(m[subject.Field], id)
	}
}

// Series returns that of a check, which is blank if there is none.
func (m Memory) Series(c *Check, field string) *series.Series {
	return cmp.Or(m[field][c.id], &series.Series{})
}

// Forget drops the series of a field, or of a part. With no field, that is a part of any.
func (m Memory) Forget(gone metric.Ended) {
	if gone.Part == "" {
		delete(m, gone.Field)
	}
	for field, all := range m {
		if gone.Field == "" || gone.Field == field {
			maps.DeleteFunc(all, func(id string, _ *series.Series) bool { return strings.HasSuffix(id, "/"+gone.Part) })
		}
	}
}
