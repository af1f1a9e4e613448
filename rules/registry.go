package rules

import (
	"slices"

	"crawlwatch/internal/finding"
)

// rule is one kind of finding. It judges finished runs, the moment of a pass, or both.
type rule struct {
	name     string
	severity Severity
	advice   string
	onRun    func(*runView) []verdict
	onPass   func(passView) []verdict
	// live judges the totals of a run in progress, in place of onPass.
	live func(liveView) (result verdict, judged bool)

	// set reports whether the user has chosen the limit. It is nil for a rule that has none to choose.
	set func(s *Settings, field string) bool
	// The rest is optional.
	key     Key
	metric  Metric
	suggest func(*proposal)
	// accepts says that accept moves the rule's learned limit.
	accepts bool
	// ofItems says that repeated items distort what the rule measures.
	ofItems bool
}

// registry lists the rules, the likeliest cause of the others first.
var registry = []*rule{
	&processDown, &restartStorm, &failed, &hung, &stale, &blind, &http429, &blocked, &duplicates, &volume, &errorRate,
	dropped.rule(), &nullShare, &values, &segment, &frozen, &duration, memory.rule(), &coverage, &parity, &probe, &unreadable,
}

// Names lists the rules, the likeliest cause of the others first.
func Names() []string { return namesWhere(func(*rule) bool { return true }) }

// Accepting lists the rules whose learned limits accept moves.
func Accepting() []string { return namesWhere(func(r *rule) bool { return r.accepts }) }

// LiveRules lists the rules that judge the totals of a run in progress, which stop_on may name.
func LiveRules() []string { return namesWhere(func(r *rule) bool { return r.live != nil }) }

func namesWhere(holds func(*rule) bool) (names []string) {
	for _, r := range registry {
		if holds(r) {
			names = append(names, r.name)
		}
	}
	return names
}

// Rank orders rules as Names does.
func Rank(name string) int {
	return slices.IndexFunc(registry, func(r *rule) bool { return r.name == name })
}

// ruleNamed returns a blank rule for a name that is none, such as that of a fault of crawlwatch itself.
func ruleNamed(name string) *rule {
	rank := Rank(name)
	if rank < 0 {
		return &rule{}
	}
	return registry[rank]
}

// Key is a config key that sets a learned limit. Its value goes into Settings.Limits.
type Key struct {
	Name string
	Unit Unit
}

// Keys lists the config keys that the rules declare.
func Keys() (keys []Key) {
	for _, r := range registry {
		if r.key.Name != "" {
			keys = append(keys, r.key)
		}
	}
	return keys
}

// Metric is the gauge for the value of a rule's findings.
type Metric struct{ Name, Help string }

// MetricOf returns a rule's gauge, whose name is empty if it has none.
func MetricOf(rule string) Metric { return ruleNamed(rule).metric }

// Basis says where a finding's limit comes from: "learned", "set" or "default".
func Basis(settings *Settings, f Finding) string {
	set := ruleNamed(f.Rule).set
	switch {
	case f.Basis == finding.Learned:
		return string(finding.Learned)
	case set != nil && set(settings, f.Field):
		return string(finding.Set)
	}
	return string(finding.Default)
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
