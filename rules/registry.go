package rules

import (
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

// rule is one kind of finding. It judges finished runs, the moment of a pass, or both.
type rule struct {
	name     string
	severity Severity
	advice   string
	// set reports whether the user has chosen the limit. It is nil for a rule that has none to choose.
	set    func(s *Settings, field string) bool
	onRun  func(runView) []verdict
	onPass func(passView) []verdict
}

// registry lists the rules, the likeliest cause of the others first.
var registry = []*rule{
	&processDown, &restartStorm, &failed, &hung, &stale, &blind, &http429, &volume, &errorRate, &dropped,
	&nullShare, &duration, &coverage, &parity, &probe, &unreadable,
}

// Names lists the rules, the likeliest cause of the others first.
func Names() []string {
	names := make([]string, len(registry))
	for i, r := range registry {
		names[i] = r.name
	}
	return names
}

// Rank orders rules as Names does.
func Rank(name string) int {
	return slices.IndexFunc(registry, func(r *rule) bool { return r.name == name })
}

// Basis says where a finding's limit comes from: "learned", "set" or "default".
func Basis(settings *Settings, finding Finding) string {
	switch r := registry[Rank(finding.Rule)]; {
	case strings.HasPrefix(finding.Learned, "Learned"):
		return "learned"
	case r.set != nil && r.set(settings, finding.Field):
		return "set"
	}
	return "default"
}

// Explains reports whether an alert of one rule makes an alert of another no news.
func Explains(cause, effect string) bool {
	return effect == stale.name && (cause == failed.name || cause == hung.name || cause == processDown.name)
}

// Repeats reports whether an alert of a later rule would only repeat one of an earlier rule that people have heard.
func (s *State) Repeats(earlier, later string) bool {
	switch later {
	case failed.name:
		return s.Last.Unfinished && (earlier == stale.name || earlier == hung.name)
	case blind.name:
		return earlier == probe.name && s.LastOK.TableUnread
	}
	return false
}

// runView is what a rule sees of one finished run.
type runView struct {
	*Settings
	run    *crawl.Run
	memory *Memory
	rule   *rule
}

// finding returns this rule's finding as the previous run left it.
func (v runView) finding(field string) *tracker {
	return v.memory.Trackers.peek(key{v.rule.name, field})
}

// unjudged is the verdict on a run that lacks a figure. A limit that the user set on this
// source and that has never had data protects nothing, and that is a failure.
func (v runView) unjudged(field, figure, limitKey string) verdict {
	if v.owns(limitKey) && !v.unread() && !v.memory.Reported[v.rule.name+":"+field] {
		return verdict{field: field, outcome: fail, title: limitKey + " has no data", noData: true,
			text: say("%s is set, but no run has reported %s", limitKey, figure)}
	}
	return verdict{field: field, text: say("The run did not report %s", figure)}
}

// unread reports whether the run lacks figures for a cause that another rule reports.
func (v runView) unread() bool {
	return v.FromTable && !v.run.TableRead || len(v.run.Blind) > 0 && !slices.Contains(v.Disable, blindName)
}

func (v runView) noteReported(field string) {
	if name := v.rule.name + ":" + field; !v.memory.Reported[name] {
		v.memory.Reported[name] = true
	}
}

// passView is what a rule sees of the present moment.
type passView struct {
	*Settings
	*Observation
	state *State
	now   time.Time
	rule  *rule
}

func (v passView) finding() *tracker {
	return v.state.Clock.peek(key{rule: v.rule.name})
}
