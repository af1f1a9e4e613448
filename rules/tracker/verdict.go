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
type Verdict struct {
	Field            string
	Outcome          Outcome
	Value, Threshold *float64
	Severity         finding.Severity
	RunID            string

	// Message lacks its last full stop. Learned says what a learned limit rests on,
	// and Provisional explains one that holds until enough is known.
	Title, Message, Learned, Provisional, Advice string
	// Facts, if not nil, can word a pass. Most passes of a replay are never shown, so that waits until one is.
	Facts interface{ Word(*Verdict) }
	finding.Diagnosis

	// Excuse names another fault that explains this failure, or that makes this pass prove nothing.
	Excuse       string
	Conclusive   bool             // fires at once, unless the source sets alert_after
	Immediate    bool             // carries its own waiting time, so it always fires at once
	Live         bool             // is about a run in progress, which it must fail on LivePasses in a row
	Unchanged    bool             // rests on nothing new, so it adds to no count
	SetLimit     bool             // goes by a limit that the user has set, which accept does not move
	Unacceptable bool             // is of a kind that accept does not end, although others of its rule are
	FewItems     bool             // leaves a finding pending, for however long, until there are more
	Worse        bool             // is news even under an open alert
	CleanRuns    int              // passes needed to recover, if more than one
	Tolerated    bool             // passes only because such runs have become usual
	CloseAs      finding.ClosedBy // ends an alert at once, for this reason
}

// FailsIf is Fail or Pass.
func FailsIf(broken bool) Outcome {
	if broken {
		return Fail
	}
	return Pass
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
