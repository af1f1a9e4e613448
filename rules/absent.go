package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

const noDataAdvice = "Have the scraper report that figure, or remove the limit."

// loggedFigures are those that a logger's levels may be the only sign of, by rule.
var loggedFigures = map[string]string{check.Errors.Rule: crawl.FigureErrors, check.RateLimited.Rule: crawl.FigureHTTP429}

// judgeAbsent speaks for the findings for which an ok run has no figure, since unknown is not healthy.
func (j *judgement) judgeAbsent(v runView, judged map[crawl.Subject]bool) {
	judge := func(r *rule, field string) {
		subject := crawl.Subject{Rule: r.name, Field: field}
		if judged[subject] || v.Disabled(r.name) || j.measured.IsEmpty() && !r.checks[0].Expected {
			return
		}
		judged[subject] = true
		verdict := j.absence(v, r, subject)
		verdict.Field = field
		j.opinions = append(j.opinions, opinion{rule: r, Verdict: &verdict})
	}
	for _, c := range check.Table {
		for _, field := range v.namedBy(c) {
			_, isSet := v.Limit(c.Key, field)
			if c.Expected || isSet || v.owns(c.Also) {
				judge(ruleNamed(c.Rule), field)
			}
		}
	}
	for _, t := range v.memory.Trackers {
		subject := crawl.Subject{Rule: t.Rule, Field: t.Field}
		if judged[subject] || ruleNamed(t.Rule).checks == nil {
			continue
		}
		if len(v.memory.Series.Of(t.Rule, t.Field)) == 0 && !t.Failing() {
			j.ended = append(j.ended, subject)
		} else {
			judge(ruleNamed(t.Rule), t.Field)
		}
	}
}

func (j *judgement) absence(v runView, r *rule, subject crawl.Subject) tracker.Verdict {
	lacks, key := r.checks[0].Lacks, v.ownKeyOf(r)
	switch {
	case subject.Field != "":
		lacks = "the field " + subject.Field
	case key == "key" && j.measured.Profile != nil:
		lacks = "the key " + check.List(v.Profiling.Key, ", ")
	}
	unknown := tracker.Verdict{Message: "The run did not report " + lacks}
	failing := v.memory.Trackers.Peek(subject.Rule, subject.Field).Failing()
	hadFigure := len(v.memory.Series.Of(subject.Rule, subject.Field)) > 0
	lostItems := r.checks[0] == check.Floor && len(v.memory.items().Good) >= series.Few

	switch {
	case hadFigure && (failing || lostItems) && r.accepts() && v.run.Accepts(subject):
		j.dropped, unknown.CloseAs = append(j.dropped, subject), finding.Accepted
	case v.unread():
	case failing && v.memory.Logged[loggedFigures[r.name]] && *v.run.Count(loggedFigures[r.name]) == nil:
		// Its figure would stay unknown for as long as all goes well, so this has to end the failure.
		return tracker.Verdict{Outcome: tracker.Pass, Message: "The latest run logged no " + strings.ToLower(r.checks[0].Label)}
	case lostItems:
		return tracker.Verdict{
			Outcome: tracker.Fail, Title: "items are no longer reported",
			Message: "The run gave no item count; earlier runs had about " + text.Number(j.measured.UsualItems),
			Advice:  "Check that the scraper still prints its totals or writes its feed.",
		}
	case key != "" && !hadFigure && len(j.unmeasured) == 0 && !j.measured.IsEmpty():
		// A limit that the user has set on this source, and that has never had data, protects nothing.
		return tracker.Verdict{
			Outcome: tracker.Fail, Title: key + " has no data", Advice: noDataAdvice, SetLimit: true,
			Message: fmt.Sprintf("%s is set, but no run has reported %s", key, lacks),
		}
	}
	return unknown
}

// ownKeyOf names a key of a rule that is set on the source itself, or is empty.
func (s *Settings) ownKeyOf(r *rule) string {
	for _, c := range r.checks {
		for _, key := range []string{c.Also, c.Key.Name} {
			if s.owns(key) {
				return key
			}
		}
	}
	return ""
}

// unread reports whether the run lacks figures for a cause that another rule reports.
func (v runView) unread() bool {
	tableUnread := v.FromTable && !v.run.TableRead
	return tableUnread || len(v.run.Blind) > 0 && !v.Disabled(blindName)
}

// unmeasured lists the settings that a run with a feed or a table was not counted for, and its fields that have no name.
func unmeasured(s *Settings, run *crawl.Run, nameless int) (keys []string) {
	if nameless > 0 {
		keys = append(keys, text.Plural(nameless, "field")+", since its wrapper could not read the settings")
	}
	if !run.Profiled || run.Items == nil || *run.Items == 0 {
		return keys
	}
	p := metric.ProfileOf(run)
	if p == nil {
		p = &crawl.Profile{}
		if s.owns("max_unchanged") {
			keys = append(keys, "max_unchanged")
		}
	}
	otherKey := s.Profiling.Key != nil && !slices.Equal(p.Repeats.Key, s.Profiling.Key)
	inexact := s.Profiling.ExactRepeats && (p.Repeats.Estimated || p.Items == 0)
	if (otherKey || inexact) && !s.Disabled("duplicates") {
		keys = append(keys, "duplicates")
	}
	for _, name := range s.Profiling.Named() {
		f := cmp.Or(p.Field(name), &crawl.FieldProfile{})
		expectation, expected := s.Profiling.Expect[name]
		if expected && f.Expected != expectation.ID() && !s.Disabled("values") {
			keys = append(keys, "expect."+name)
		}
		if slices.Contains(s.Profiling.SegmentBy, name) && !f.AllCounted && !s.Disabled("segment") {
			keys = append(keys, "segment_by "+name)
		}
	}
	return keys
}
