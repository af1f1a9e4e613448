package rules

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Condition is the state of a finding.
type Condition string

// The states of a finding.
const (
	OK      Condition = "ok"
	Unknown Condition = "unknown"
	Pending Condition = "pending"
	Firing  Condition = "firing"
)

// Weight orders conditions from healthy to firing.
func (c Condition) Weight() int {
	switch c {
	case Firing:
		return 3
	case Pending:
		return 2
	case Unknown:
		return 1
	default:
		return 0
	}
}

// Severity says how urgent a finding is.
type Severity string

// The severities.
const (
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

// Finding is one rule's judgement of one source, or of one of its fields.
type Finding struct {
	Rule      string    `json:"rule"`
	Field     string    `json:"field"`
	State     Condition `json:"state"`
	Value     *float64  `json:"value"`
	Threshold *float64  `json:"threshold"`
	Message   string    `json:"message"`
	Title     string    `json:"title,omitempty"`
	Severity  Severity  `json:"severity,omitempty"`
	// Learned explains the limit, if the user did not set it.
	Learned string `json:"learned,omitempty"`
	Advice  string `json:"advice,omitempty"`
	RunID   string `json:"run_id,omitempty"`
	// Since is the first of the failing checks that led here, and SinceRunID its run.
	Since      time.Time `json:"since,omitzero"`
	SinceRunID string    `json:"since_run_id,omitempty"`
	FiredAt    time.Time `json:"fired_at,omitzero"`
	// LastFailure is the latest failing check's message, while the finding fires on although that check is over.
	LastFailure string `json:"last_failure,omitempty"`
}

// firedAt also serves a finding that was stored with only Since.
func (f *Finding) firedAt() time.Time { return cmp.Or(f.FiredAt, f.Since) }

// ChangeKind says what happened to a finding.
type ChangeKind string

// The changes that are worth a message.
const (
	Fired    ChangeKind = "fired"
	Worsened ChangeKind = "worsened"
	Closed   ChangeKind = "closed"
)

// ClosedBy says why a finding stopped firing.
type ClosedBy string

// The ways in which a finding closes.
const (
	Recovered ClosedBy = "recovered"
	NewNormal ClosedBy = "new_normal"
	Accepted  ClosedBy = "accepted"
	Edited    ClosedBy = "edit"
	Mended    ClosedBy = "mended"    // a fault of crawlwatch itself is over
	Corrected ClosedBy = "corrected" // the runs that it rested on were excluded or changed
)

// Change is one step in a finding's life.
type Change struct {
	Kind     ChangeKind
	ClosedBy ClosedBy
	At       time.Time
	Finding
}

type key struct{ rule, field string }

func (f *Finding) key() key { return key{f.Rule, f.Field} }

func compareFindings(a, b Finding) int {
	return cmp.Or(Rank(a.Rule)-Rank(b.Rule), strings.Compare(a.Field, b.Field))
}

type outcome int

const (
	unknown outcome = iota
	pass
	// marginal is within the limit, but too near it to end an alert.
	marginal
	fail
)

// verdict is a rule's opinion of one run or one moment.
type verdict struct {
	field            string
	outcome          outcome
	value, threshold *float64
	title            string
	// Most verdicts of a replay are never shown, so their words are put together on demand.
	text, learned func() string
	advice        string   // in place of the rule's
	severity      Severity // in place of the rule's
	runID         string

	conclusive bool     // fires at once, unless the source sets alert_after
	immediate  bool     // carries its own waiting time, so it always fires at once
	noData     bool     // the failure is that there is nothing to judge
	loss       float64  // from 0 to 1; a large rise is announced
	cleanRuns  int      // passes needed to recover, if more than one
	tolerated  bool     // passes only because such runs have become usual
	closeAs    ClosedBy // ends an alert at once, for this reason
}

func say(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf(format, args...) }
}

func failsIf(broken bool) outcome {
	if broken {
		return fail
	}
	return pass
}

func sentence(text func() string) string {
	if text == nil {
		return ""
	}
	return text() + "."
}
