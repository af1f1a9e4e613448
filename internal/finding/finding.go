// Package finding is the vocabulary of judgement, which the rules write, the store keeps and the alerts tell.
package finding

import "time"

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

// Basis says where a finding's limit comes from.
type Basis string

// The origins of a limit.
const (
	Learned Basis = "learned"
	Set     Basis = "set"
	Default Basis = "default"
)

// Cause is why a source is in trouble, where its run gives evidence of that.
type Cause string

// The causes.
const (
	Blocked     Cause = "blocked"
	RateLimited Cause = "rate_limited"
	SiteDown    Cause = "site_down"
	Moved       Cause = "moved"
	Network     Cause = "network"
	Proxy       Cause = "proxy"
	Layout      Cause = "layout"
	Crash       Cause = "crash"
	OutputLost  Cause = "output_lost"
	OutOfMemory Cause = "out_of_memory"
	Timeout     Cause = "timeout"
)

// Diagnosis is what is known of why a finding fails. Any part of it may be empty.
type Diagnosis struct {
	Cause Cause `json:"cause,omitempty"`
	// Evidence is the end of the finding's message.
	Evidence string `json:"evidence,omitempty"`
	// Shared names what other sources have in common with this one if they fail alike, such as "a failing proxy".
	Shared string `json:"shared,omitempty"`
	// Unclear says that work was lost and the run does not show where, so that another source's cause may be this one's.
	Unclear bool `json:"unclear,omitempty"`
}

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
	Basis     Basis     `json:"basis,omitempty"`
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
	// FewItems marks a failure on so few new items that it takes another to fire, however long that is in coming.
	FewItems bool `json:"few_items,omitempty"`
	Diagnosis
}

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
	Upgraded  ClosedBy = "upgrade"   // an earlier version raised it, and this one would not have
	Mended    ClosedBy = "mended"    // a fault of crawlwatch itself is over
	Corrected ClosedBy = "corrected" // the runs that it rested on were excluded or changed
	Merged    ClosedBy = "merged"    // a rename has joined its source's runs with another's
	Forgotten ClosedBy = "forgotten" // its source has been deleted
)

// Change is one step in a finding's life.
type Change struct {
	Kind     ChangeKind
	ClosedBy ClosedBy
	At       time.Time
	Finding
}
