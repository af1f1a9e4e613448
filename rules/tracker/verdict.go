package tracker

import (
	"time"

	"crawlwatch/internal/finding"
)

// Outcome is how one check went.
type Outcome int

// The outcomes.
const (
	Unknown Outcome = iota
	Pass
	// Marginal is within the limit, but too near it to end an alert.
	Marginal
	Fail
)

// Verdict is a rule's opinion of one run or one moment.
// Most verdicts of a replay are never shown, so their words are put together on demand.
type Verdict struct {
	Field            string
	Outcome          Outcome
	Value, Threshold *float64
	Title            string
	Text             func() string
	// Learned says what a learned limit rests on. Provisional explains one that holds until enough is known.
	Learned, Provisional func() string
	Advice               string
	Severity             finding.Severity
	RunID                string
	finding.Diagnosis

	Conclusive bool             // fires at once, unless the source sets alert_after
	Immediate  bool             // carries its own waiting time, so it always fires at once
	Live       bool             // is about a run in progress, which it must fail on LivePasses in a row
	Unchanged  bool             // rests on nothing new, so it adds to no count
	Firm       bool             // stands even if the run's items repeat
	SetLimit   bool             // goes by a limit that the user has set, which accept does not move
	Loss       float64          // from 0 to 1; a large rise is announced
	CleanRuns  int              // passes needed to recover, if more than one
	Tolerated  bool             // passes only because such runs have become usual
	CloseAs    finding.ClosedBy // ends an alert at once, for this reason
}

// Check is a verdict with its circumstances.
type Check struct {
	*Verdict
	At    time.Time
	OfRun bool
	// Acceptable marks a failure that accepting its run would end.
	Acceptable bool
	// Repeat marks the same moment seen again. It shows, but adds to no count.
	Repeat bool

	// AlertAfter is 0 if it is unset. OwnAlertAfter says that the source sets it, and not [defaults].
	AlertAfter    int
	OwnAlertAfter bool
	// FixedSeverity says that the user has set the severity, so that turning critical is no news.
	// It has no effect on what a tracker stores, so an edit of it needs no replay.
	FixedSeverity bool
}
