package rules

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/check"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

// runView is what a rule sees of one finished run.
type runView struct {
	*Settings
	run     *crawl.Run
	memory  *Memory
	inquiry *incident.Inquiry
}

// Firing reports whether an alert was open before this run.
func (v runView) Firing(rule, field string) bool { return v.memory.Trackers.Peek(rule, field).Firing() }

// judgement is all that the rules make of one run.
type judgement struct {
	batch   *metric.Batch
	results []*check.Result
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

// judge goes from a run to its figures, their results and the verdicts. It changes nothing.
func (m *Memory) judge(settings *Settings, stored *crawl.Run) *judgement {
	run, nameless := m.toJudge(settings, stored)
	run = m.blindIfMoved(settings, run)
	v := runView{Settings: settings, run: run, memory: m, inquiry: incident.Into(run, new(m.Habits.mix()))}
	j := &judgement{batch: m.Past.Measure(run, m.optionsOf(settings)), unmeasured: unmeasured(settings, run, nameless)}
	j.results = m.Series.Judge(j.batch, v)
	groups := check.Group(j.results)
	incident.Inhibit(run, j.results)

	judged := make(map[crawl.Subject]bool, len(groups))
	for _, group := range groups {
		judged[group[0].Subject()] = true
		j.conclude(v, group)
	}
	if run.Status == crawl.OK {
		j.judgeAbsent(v, judged)
	}
	for _, r := range registry {
		if r.onRun != nil && run.Counts() && !settings.Disabled(r.name) {
			for _, verdict := range r.onRun(v) {
				j.opinions = append(j.opinions, opinion{rule: r, Verdict: &verdict})
			}
		}
	}
	slices.SortStableFunc(j.opinions, func(a, b opinion) int {
		return cmp.Or(a.rule.rank-b.rule.rank, strings.Compare(a.Field, b.Field))
	})
	return j
}

func (m *Memory) optionsOf(s *Settings) metric.Options {
	_, allNamed := s.MaxNullShare[Any]
	return metric.Options{
		Profiling: &s.Profiling, Named: s.namedBy(&check.Check{Figure: metric.Missing}), AllNamed: allNamed,
		UsualItems: m.items().Usual(nil), UsualGap: m.Gaps.UsualGap(), IsOpen: m.isOpen,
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
	watchesNothing := lead.Figure.Part != "" && !slices.ContainsFunc(group, func(r *check.Result) bool { return r.Known })
	if watchesNothing && !previous.Failing() && v.Profiling.SegmentBy == nil {
		j.ended = append(j.ended, subject)
		return
	}
	verdict := lead.Conclude()
	switch {
	case verdict.Outcome == tracker.Fail:
		v.inquiry.Diagnose(lead, verdict)
	case !previous.Firing() || !v.memory.Series.Unanswered(group):
	case verdict.CloseAs == finding.Accepted:
		j.dropped = append(j.dropped, subject)
	default: // a fault is not over just because its figure can no longer be taken
		verdict = &tracker.Verdict{Field: subject.Field}
	}
	j.opinions = append(j.opinions, opinion{rule: ruleNamed(subject.Rule), Verdict: verdict})
}

// fails reports whether any rule has failed the run, and whether one has that also judges runs in progress.
func (j *judgement) fails() (anyRule, liveRule bool) {
	for _, o := range j.opinions {
		if o.Outcome == tracker.Fail {
			anyRule, liveRule = true, liveRule || o.rule.live != nil
		}
	}
	return anyRule, liveRule
}
