package rules

import (
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/tracker"
)

const noDataAdvice = "Have the scraper report that figure, or remove the limit."

// runView is what a rule sees of one finished run. A rule changes the memory only through learn.
type runView struct {
	*Settings
	run     *crawl.Run
	memory  *Memory
	rule    *rule
	lessons []lesson
	// failures are those of the rules before this one, and repeats says that they found the items to be copies.
	failures []failure
	repeats  bool
	// proven is the cause for which the rule blocked has failed this run.
	proven *cause
}

// lesson is a change to the memory. One that follows from an accept is learned even if the run's items repeat.
type lesson struct {
	learn    func()
	accepted bool
}

// learn puts off a change to the memory until every rule has judged, and the run is to be learned from.
func (v *runView) learn(change func()) { v.learnOf("", change) }

// learnOf is learn for a change that accepting one field's finding must bring about.
func (v *runView) learnOf(field string, change func()) {
	v.lessons = append(v.lessons, lesson{learn: change, accepted: v.accepts(field)})
}

// finding returns this rule's finding as the previous run left it.
func (v *runView) finding(field string) *tracker.Tracker {
	return v.memory.Trackers.Peek(v.rule.name, field)
}

// unjudged is the verdict on a run that lacks a figure. A limit that the user set on this
// source and that has never had data protects nothing, and that is a failure.
func (v *runView) unjudged(field, figure, limitKey string) verdict {
	if !v.owns(limitKey) || v.unread() || v.memory.Reported[v.rule.name+":"+field] {
		return verdict{Field: field, Text: func() string { return "The run did not report " + figure }}
	}
	return verdict{
		Field: field, Outcome: fail, Title: limitKey + " has no data", Advice: noDataAdvice, SetLimit: true,
		Text: say("%s is set, but no run has reported %s", limitKey, figure),
	}
}

// unread reports whether the run lacks figures for a cause that another rule reports.
func (v *runView) unread() bool {
	tableUnread := v.FromTable && !v.run.TableRead
	return tableUnread || len(v.run.Blind) > 0 && !slices.Contains(v.Disable, blindName)
}

// noteReported remembers that the rule has had data.
func (v *runView) noteReported(field string) {
	if !v.memory.Reported[v.rule.name+":"+field] {
		name := v.rule.name + ":" + field
		v.learn(func() { v.memory.Reported[name] = true })
	}
}

// noteOrigin remembers whether a figure was counted from a logger's levels.
func (v *runView) noteOrigin(figure string) {
	logged := v.run.Origins[figure] == crawl.OriginLevels
	if logged == v.memory.Logged[figure] {
		return
	}
	v.learn(func() {
		if v.memory.Logged == nil {
			v.memory.Logged = map[string]bool{}
		}
		v.memory.Logged[figure] = logged
	})
}

// fellSilent reports whether a failure was seen in a logger's records, and this run has no such record.
// Its figure is unknown, and would stay so for as long as all goes well, so this has to end the failure.
func (v *runView) fellSilent(figure string) bool {
	failing := v.finding("")
	unknown := *v.run.Count(figure) == nil
	return unknown && v.memory.Logged[figure] && (failing.Firing() || failing.Failures > 0) && !v.unread()
}

// passView is what a rule sees of the present moment.
type passView struct {
	*Settings
	*Observation
	state *State
	now   time.Time
	rule  *rule
}

func (v passView) finding() *tracker.Tracker { return v.state.Clock.Peek(v.rule.name, "") }
