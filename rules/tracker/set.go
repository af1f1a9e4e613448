package tracker

import (
	"slices"
	"time"

	"crawlwatch/internal/finding"
)

// Set is a source's trackers.
type Set []*Tracker

var untracked Tracker

// Peek returns a finding's tracker for reading. It is blank if there is none.
func (s Set) Peek(rule, field string) *Tracker {
	for _, t := range s {
		if t.Rule == rule && t.Field == field {
			return t
		}
	}
	return &untracked
}

// Has reports whether a finding is tracked.
func (s Set) Has(rule, field string) bool { return s.Peek(rule, field) != &untracked }

// Get returns a finding's tracker, and starts one if there is none.
func (s *Set) Get(rule, field string) *Tracker {
	t := s.Peek(rule, field)
	if t == &untracked {
		t = &Tracker{Finding: finding.Finding{Rule: rule, Field: field, State: finding.OK}}
		*s = append(*s, t)
	}
	return t
}

// Clone returns a set whose steps leave this one as it is.
func (s Set) Clone() (clone Set) {
	for _, t := range s {
		clone = append(clone, new(*t))
	}
	return clone
}

// Forget drops a finding's tracker.
func (s *Set) Forget(rule, field string) {
	*s = slices.DeleteFunc(*s, func(t *Tracker) bool { return t.Field == field && t.Rule == rule })
}

// Word has each tracker's JSON hold its words.
func (s Set) Word() {
	for _, t := range s {
		t.worded()
	}
}

// Findings returns those in a condition or a worse one.
func (s Set) Findings(atLeast finding.Condition) []finding.Finding {
	var findings []finding.Finding
	if atLeast == finding.OK {
		findings = slices.Grow(findings, len(s))
	}
	for _, t := range s {
		if t.State.Weight() >= atLeast.Weight() {
			findings = append(findings, t.worded())
		}
	}
	return findings
}

// FireOverdue fires those that have been pending for too long.
func (s Set) FireOverdue(now time.Time) (steps []finding.Change) {
	for _, t := range s {
		if t.State != finding.Pending {
			continue
		}
		t.worded()
		if step := FireOverdue(&t.Finding, now); step != nil {
			steps = append(steps, *step)
		}
	}
	return steps
}
