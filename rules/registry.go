package rules

import (
	"slices"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/rules/check"
	"crawlwatch/rules/tracker"
)

// rule is one kind of finding. It judges finished runs, the moment of a pass, or both.
type rule struct {
	name     string
	rank     int
	severity finding.Severity
	advice   string
	// Finished runs are judged by the rule's checks, or else by onRun.
	checks []*check.Check
	onRun  func(runView) []tracker.Verdict
	onPass func(passView) []tracker.Verdict
	// live judges the totals of a run in progress, in place of onPass.
	live func(liveView) (result tracker.Verdict, judged bool)
	// set reports whether the user has chosen the limit of a rule that has no checks.
	set func(*Settings) bool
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

// registry lists the rules, the likeliest cause of the others first.
var registry = ranked(
	[]*rule{&processDown, &restartStorm, &failed, &parts, &hung, &stale, &blind},
	rulesOf(check.Table),
	[]*rule{&coverage, &parity, &probe, &unreadable, &gate},
)

func ranked(lists ...[]*rule) []*rule {
	all := slices.Concat(lists...)
	for i, r := range all {
		r.rank = i
	}
	return all
}

func rulesOf(table []*check.Check) (rules []*rule) {
	for _, c := range table {
		if len(rules) == 0 || rules[len(rules)-1].name != c.Rule {
			rules = append(rules, &rule{name: c.Rule, severity: finding.Warning, advice: c.Advice, live: liveRules[c]})
		}
		r := rules[len(rules)-1]
		r.checks = append(r.checks, c)
		if c == check.Duration {
			r.onPass = judgeLiveDuration
		}
	}
	return rules
}

// accepts reports whether accept moves the rule's learned limit.
func (r *rule) accepts() bool {
	return r.name == blindName || r.name == partsName || slices.ContainsFunc(r.checks, func(c *check.Check) bool { return c.Default == nil })
}

// Names lists the rules, the likeliest cause of the others first.
func Names() []string { return namesWhere(func(*rule) bool { return true }) }

// Accepting lists the rules whose learned limits accept moves.
func Accepting() []string { return namesWhere((*rule).accepts) }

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

// Keys lists the config keys that set one limit of a check.
func Keys() (keys []check.Key) {
	for _, c := range check.Table {
		if c.Key.Name != "" && !c.Key.PerField {
			keys = append(keys, c.Key)
		}
	}
	return keys
}

// GaugeOf returns a rule's metric, whose name is empty if it has none.
func GaugeOf(rule string) check.Gauge {
	checks := ruleNamed(rule).checks
	if len(checks) == 0 {
		return check.Gauge{}
	}
	return checks[0].Gauge
}

// hasLimit reports whether the user has set that of a rule, for this field.
func (s *Settings) hasLimit(r *rule, field string) bool {
	return r.set != nil && r.set(s) || slices.ContainsFunc(r.checks, func(c *check.Check) bool {
		_, set := s.Limit(c.Key, field)
		return set || c == check.Floor && s.MinVolume != nil
	})
}

// basisOf says where a finding's limit comes from.
func (s *Settings) basisOf(f *finding.Finding) finding.Basis {
	switch {
	case f.Basis == finding.Learned:
		return finding.Learned
	case s.hasLimit(ruleNamed(f.Rule), f.Field):
		return finding.Set
	}
	return finding.Default
}
