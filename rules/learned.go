package rules

import (
	"cmp"
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
)

// measure is one figure of a run, or of one of its fields.
type measure struct {
	field string
	value float64
	of    float64 // the items that a share was taken of
	// atMost says that the value is only an upper bound. It can pass a run, and cannot fail one.
	atMost bool
	// words state it, where the rule's own sentence is not enough.
	words func(failed bool) string
}

// learnedRule holds a measure of each ok run under a ceiling that the user sets or a baseline gives.
// Its config key, metric, suggestion, accept and backtest follow from this declaration.
type learnedRule struct {
	name    string
	key     Key
	metric  Metric
	model   *baseline.Model
	measure func(*crawl.Run) (m measure, known bool)
	// growsWithWork says that a run that came back empty or short tells nothing of the usual value.
	growsWithWork bool

	title, advice string
	figure        string // what a run did not report
	says          string // a format for the value
	usually       string // a format for the usual and the highest value

	// These two stand in for Settings.Limits and for usually.
	setLimit func(s *Settings, field string) (limit float64, set bool)
	explain  func() string
}

func (l *learnedRule) rule() *rule {
	return &rule{
		name: l.name, severity: Warning, advice: l.advice, onRun: l.judgeRun,
		key: l.key, metric: l.metric, suggest: l.suggest, accepts: true, ofItems: l.growsWithWork,
		set: func(s *Settings, field string) bool {
			_, set := l.ceiling(s, field)
			return set
		},
	}
}

func (l *learnedRule) ceiling(s *Settings, field string) (limit float64, set bool) {
	if l.setLimit != nil {
		return l.setLimit(s, field)
	}
	limit, set = s.Limits[l.key.Name]
	return limit, set
}

func (l *learnedRule) judgeRun(v *runView) []verdict {
	if v.run.Status != crawl.OK {
		return nil
	}
	m, known := l.measure(v.run)
	_, set := l.ceiling(v.Settings, "")
	switch {
	case !known && set:
		return []verdict{v.unjudged("", l.figure, l.key.Name)}
	case !known:
		return nil
	}
	v.noteReported("")
	if l.key.Unit == Share && m.of == 0 {
		return nil
	}
	return []verdict{l.judge(v, v.baseline(""), m)}
}

// baseline returns this rule's baseline of a field. A new one is kept if the run is learned from.
func (v *runView) baseline(field string) *baseline.Baseline { return v.baselineIn(v.rule.name, field) }

func (v *runView) baselineIn(name, field string) *baseline.Baseline {
	known := v.memory.Baselines[name][field]
	if known != nil {
		return known
	}
	history := &baseline.Baseline{}
	v.learn(func() {
		if v.memory.Baselines[name] == nil {
			v.memory.Baselines[name] = map[string]*baseline.Baseline{}
		}
		v.memory.Baselines[name][field] = history
	})
	return history
}

// forget drops a field's baseline and finding, if the run is learned from.
func (v *runView) forget(field string) {
	name := v.rule.name
	v.learn(func() {
		delete(v.memory.Baselines[name], field)
		v.memory.Trackers.Forget(name, field)
	})
}

// judged is one measure held against its baseline.
type judged struct {
	*learnedRule
	measure measure
	baseline.Judgement
}

func (l *learnedRule) judge(v *runView, history *baseline.Baseline, m measure) verdict {
	line, set := l.ceiling(v.Settings, m.field)
	model := l.model
	if set {
		model = baseline.Ceiling(line)
	}
	j := &judged{learnedRule: l, measure: m, Judgement: history.Judge(model, v.pointOf(m))}
	if m.atMost && j.Standing == baseline.Bad {
		return notJudged(m.field, l.figure+" is not known")
	}
	v.learnOf(m.field, func() {
		cameBackShort := l.growsWithWork && v.memory.Trackers.Peek(volumeName, "").Failures > 0
		if j.Standing != baseline.Good || j.Moved || !cameBackShort {
			history.Learn(model, &j.Judgement)
		}
	})

	result := verdictOf(m.field, &j.Judgement)
	result.Title, result.Text = l.title, j.describe
	result.Firm, result.SetLimit = set, set
	if m.atMost {
		result.Value = nil
	}
	if l.key.Unit == Share {
		result.Loss = m.value
	}
	if j.Warm && !set {
		result.Learned = j.restsOn
	}
	return result
}

func (v *runView) pointOf(m measure) baseline.Point {
	previous := v.finding(m.field)
	return baseline.Point{
		At: v.run.At(), Value: m.value, Of: m.of, Accepted: v.accepts(m.field),
		Firing: previous.Firing(), Clean: previous.Clean,
	}
}

// verdictOf gives a baseline's judgement its meaning for an alert. The words are left to the rule.
func verdictOf(field string, j *baseline.Judgement) verdict {
	result := verdict{Field: field, Outcome: pass, Value: &j.Value}
	if j.Warm {
		result.Threshold, result.CleanRuns = &j.Limit.Line, j.Limit.CleanRuns
	}
	switch j.Standing {
	case baseline.Bad:
		result.Outcome = fail
	case baseline.Marginal:
		result.Outcome = marginal
	case baseline.NewNormal:
		result.CloseAs = NewNormal
	case baseline.Good, baseline.Unproven:
	}
	if j.Moved && result.Outcome != fail {
		result.CloseAs = Accepted
	}
	return result
}

func (j *judged) describe() string {
	var message string
	if j.measure.words != nil {
		message = j.measure.words(j.Standing == baseline.Bad)
	} else {
		message = fmt.Sprintf(j.says, j.key.Unit.format(j.Value))
	}
	if !j.Warm {
		return message
	}
	return message + "; the limit is " + j.key.Unit.format(j.Limit.Line)
}

func (j *judged) restsOn() string {
	if j.explain != nil {
		return j.explain()
	}
	if j.Limit.Runs == 0 {
		return "until it has had a good run, next to none is taken for usual"
	}
	return fmt.Sprintf("%s over the last %d good runs", j.describeUsual(j.Limit), j.Limit.Runs)
}

func (l *learnedRule) describeUsual(limit baseline.Limit) string {
	return fmt.Sprintf(l.usually, l.key.Unit.format(limit.Usual), l.key.Unit.format(limit.Highest))
}

// proposed returns a learned limit in a form that the user could set. It does not wait for the warm-up.
func (l *learnedRule) proposed(p *proposal, history *baseline.Baseline) (limit baseline.Limit, known bool) {
	if history == nil || len(history.Good) < baseline.MinRuns {
		return limit, false
	}
	items := cmp.Or(p.usualItems(), 1)
	limit = l.model.Limit(history, baseline.Point{Of: items})
	limit.Line = l.key.Unit.roundUp(limit.Line)
	return limit, true
}

func (l *learnedRule) suggest(p *proposal) {
	limit, known := l.proposed(p, p.memory.Baselines[l.name][""])
	if !known {
		return
	}
	p.Limits[l.key.Name] = limit.Line
	p.add(Suggestion{Key: l.key.Name, Value: l.key.Unit.literal(limit.Line), Why: l.describeUsual(limit)})
}
