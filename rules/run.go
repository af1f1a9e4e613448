package rules

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/check"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

// runView is what a rule sees of one batch.
type runView struct {
	*Settings
	// run is the sum of the batch, and lack says which parts that lacks.
	run     *crawl.Run
	batch   *batch.Batch
	lack    tracker.Verdict
	memory  *Memory
	inquiry *incident.Inquiry
	// doubts are for the gate.
	doubts []string
}

// Firing reports whether an alert was open before this run.
func (v runView) Firing(rule, field string) bool { return v.memory.Trackers.Peek(rule, field).Firing() }

// judgement is all that the rules make of one batch.
type judgement struct {
	runView
	// sum is the batch as it was stored.
	sum      *crawl.Run
	measured *metric.Batch
	results  []*check.Result
	// opinions are in the order of the rules.
	opinions []opinion
	// unmeasured are the settings that the run was not counted for.
	unmeasured []string
	// ended are the findings that have nothing left to watch, and dropped those whose series an accept has done away with.
	ended, dropped []crawl.Subject
}

// opinion is the verdict on one finding.
type opinion struct {
	rule *rule
	*tracker.Verdict
}

// judge goes from a batch to its figures, their results and the verdicts. It changes nothing.
func (m *Memory) judge(settings *Settings, stored *batch.Batch) *judgement {
	b, nameless := m.visible(settings, stored)
	sum := b.Sum()
	run := m.blindIfMoved(settings, m.acceptedByConfig(settings, m.Short.judged(sum)))
	v := runView{
		Settings: settings, run: run, batch: b, lack: m.lackOfParts(settings, b, run),
		memory: m, inquiry: incident.Into(run, new(m.Habits.mix())),
	}
	v.inquiry.UsualItems = m.items().Usual(nil)
	j := &judgement{runView: v, sum: sum, measured: m.Past.Measure(run, v.options()), unmeasured: unmeasured(settings, run, nameless)}
	j.results = m.Series.Judge(j.measured, v)
	unpooled := m.Series.Hold(j.measured, j.measured.Unpooled, v)
	check.Distrust(j.results, unpooled)
	j.findDoubts(unpooled)
	groups := check.Group(j.results)
	incident.Inhibit(run, j.results)

	judged := make(map[crawl.Subject]bool, len(groups))
	for _, group := range groups {
		judged[group[0].Subject()] = true
		j.conclude(v, group)
	}
	if run.Status == crawl.OK && (!j.measured.Scant || run.AcceptsAny() && !v.lacksParts()) {
		j.judgeAbsent(v, judged)
	}
	for _, r := range registry {
		if r.onRun != nil && run.Counts() && !settings.Disabled(r.name) {
			for _, verdict := range r.onRun(j.runView) {
				j.opinions = append(j.opinions, opinion{rule: r, Verdict: &verdict})
			}
		}
	}
	slices.SortStableFunc(j.opinions, func(a, b opinion) int {
		return cmp.Or(a.rule.rank-b.rule.rank, strings.Compare(a.Field, b.Field))
	})
	return j
}

func (v runView) options() metric.Options {
	_, allNamed := v.MaxNullShare[Any]
	return metric.Options{
		Profiling: &v.Profiling, Named: v.namedBy(&check.Check{Figure: metric.Missing}), AllNamed: allNamed,
		UsualItems: v.memory.items().Usual(nil), GoodCounts: len(v.memory.items().Good),
		UsualGap: v.memory.Gaps.UsualGap(), IsOpen: v.memory.isOpen,
		Unjudged: v.lacksParts(),
	}
}

func (m *Memory) isOpen(figure metric.Name, field string) bool {
	return slices.ContainsFunc(check.Table, func(c *check.Check) bool {
		return c.Figure == figure && m.Series.Series(c, field).OutOfLine() && m.Trackers.Peek(c.Rule, field).Firing()
	})
}

func (m *Memory) items() *series.Series { return m.Series.Series(check.Floor, "") }

// conclude gives the verdict on the finding that some results belong to.
func (j *judgement) conclude(v runView, group []*check.Result) {
	lead := check.Lead(group)
	subject := lead.Subject()
	previous := v.memory.Trackers.Peek(subject.Rule, subject.Field)
	watchesNothing := lead.Figure.Name == metric.Category && !slices.ContainsFunc(group, func(r *check.Result) bool { return r.Known })
	if watchesNothing && !previous.Failing() && v.Profiling.SegmentBy == nil {
		j.ended = append(j.ended, subject)
		return
	}
	verdict := lead.Conclude()
	switch {
	case verdict.Outcome == tracker.Fail:
		v.inquiry.Diagnose(lead, verdict)
	case !previous.Failing() || !v.memory.Series.Unanswered(group):
	case verdict.CloseAs == finding.Accepted:
		j.dropped = append(j.dropped, subject)
	default: // a fault is not over just because its figure can no longer be taken
		verdict = &tracker.Verdict{Field: subject.Field, FewItems: j.measured.Scant}
	}
	j.opinions = append(j.opinions, opinion{rule: ruleNamed(subject.Rule), Verdict: verdict})
}

// fails reports whether any rule has failed the run, and whether one has that also judges runs in progress.
func (j *judgement) fails() (anyRule, liveRule bool) {
	for _, o := range j.opinions {
		if o.Outcome == tracker.Fail && o.rule.name != GateRule {
			anyRule, liveRule = true, liveRule || o.rule.live != nil
		}
	}
	return anyRule, liveRule
}
