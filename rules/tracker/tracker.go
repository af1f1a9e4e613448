// Package tracker turns a series of verdicts into one alert and one recovery, and says which changes are news.
package tracker

import (
	"cmp"
	"fmt"
	"math/bits"
	"time"

	"crawlwatch/internal/finding"
)

// LivePasses is how many passes in a row must fail a run in progress, whatever alert_after says.
const LivePasses = 2

const (
	defaultAlertAfter = 2
	// This many failures among the last eight runs fire, even if no two were consecutive.
	intermittentFailures = 4
	// A finding that fires for the third time, each within relapseWithin checks of its last
	// recovery, is flapping and needs flappingCleanRuns good checks in a row to recover.
	relapseWithin     = 10
	flappingRelapses  = 2
	flappingCleanRuns = 5
	// A loss that has grown by this much since the finding fired is announced, once.
	muchWorse = 0.3
)

// Tracker is one finding, with the counts that decide when it fires and closes.
type Tracker struct {
	finding.Finding
	Failures  int       `json:"failures,omitempty"`  // consecutive
	Clean     int       `json:"clean,omitempty"`     // consecutive passes while firing
	Recent    uint8     `json:"recent,omitempty"`    // one bit per check, set for a failure
	Probation int       `json:"probation,omitempty"` // checks left in which firing is a relapse
	Relapses  int       `json:"relapses,omitempty"`
	Loss      float64   `json:"loss,omitempty"`     // when it fired
	Worsened  bool      `json:"worsened,omitempty"` // its loss has grown much
	Raised    bool      `json:"raised,omitempty"`   // it has turned critical
	Tolerated bool      `json:"tolerated,omitempty"`
	CountedAt time.Time `json:"counted_at,omitzero"`
	// Acceptable is that of the check that the finding shows.
	Acceptable bool `json:"acceptable,omitempty"`

	text, learned, provisional func() string
}

// Firing reports whether an alert is open.
func (t *Tracker) Firing() bool { return t.State == finding.Firing }

// Flapping reports whether the finding comes and goes.
func (t *Tracker) Flapping() bool { return t.Relapses >= flappingRelapses }

// Idle reports whether the tracker holds nothing that the next verdict would not give it.
func (t *Tracker) Idle() bool { return t.Failures == 0 && t.Probation == 0 && !t.Firing() }

// worded returns the finding with the latest verdict's words.
func (t *Tracker) worded() finding.Finding {
	if t.text == nil {
		return t.Finding
	}
	t.Message = t.text() + "."
	t.Learned, t.Basis = "", ""
	if t.learned != nil {
		t.Learned, t.Basis = "Learned: "+t.learned()+".", finding.Learned
	} else if t.provisional != nil {
		t.Learned = t.provisional() + "."
	}
	// A finding outlives its verdict, and must not keep the run behind that in memory.
	t.text, t.learned, t.provisional = nil, nil, nil
	t.Value, t.Threshold = copyOf(t.Value), copyOf(t.Threshold)
	return t.Finding
}

func copyOf(number *float64) *float64 {
	if number == nil {
		return nil
	}
	return new(*number)
}

// Step applies a check and returns the change that it caused, or nil.
func (t *Tracker) Step(c Check) *finding.Change {
	if c.Outcome == Unknown && t.Firing() && c.CloseAs == "" {
		return nil
	}
	if t.Firing() && c.Outcome != Fail && t.LastFailure == "" {
		t.LastFailure = t.worded().Message
	}
	if c.Live && (c.Outcome != Fail || c.RunID != t.RunID) {
		t.Failures = 0
	}
	t.Value, t.Threshold, t.RunID, t.Evidence = c.Value, c.Threshold, c.RunID, c.Evidence
	t.Acceptable = c.Acceptable
	t.text, t.learned, t.provisional = c.Text, c.Learned, c.Provisional
	switch {
	case t.Firing() && c.CloseAs != "":
		t.Relapses = 0
		return t.close(c.CloseAs, c.At)
	case c.Outcome == Unknown:
		t.State = finding.Unknown
	case c.Outcome == Fail:
		return t.fail(c)
	case t.Firing():
		return t.improve(c)
	default:
		t.pass(c)
	}
	return nil
}

func (t *Tracker) pass(c Check) {
	t.State, t.Failures = finding.OK, 0
	t.forgetFailure()
	if !c.Repeat {
		t.Recent <<= 1
		t.Probation = max(0, t.Probation-1)
	}
}

func (t *Tracker) fail(c Check) *finding.Change {
	if !c.Repeat || t.Failures == 0 {
		t.Failures++
		t.Recent = t.Recent<<1 | 1
	}
	if t.Since.IsZero() {
		t.Since, t.SinceRunID = c.At, c.RunID
	}
	t.Clean, t.Tolerated, t.LastFailure = 0, false, ""
	t.Title, t.Advice, t.Diagnosis = c.Title, c.Advice, c.Diagnosis
	if t.Firing() {
		return t.worsen(c)
	}

	t.State, t.Severity = finding.Pending, c.Severity
	atOnce := c.Immediate || c.Conclusive && !c.OwnAlertAfter
	intermittent := c.OfRun && c.AlertAfter == 0 && bits.OnesCount8(t.Recent) >= intermittentFailures
	switch {
	case intermittent:
		t.Relapses = flappingRelapses
		t.Message = t.worded().Message + " This is at least the 4th such run among the last 8."
	case !atOnce && t.Failures < cmp.Or(c.AlertAfter, defaultAlertAfter), c.Live && t.Failures < LivePasses:
		return nil
	case t.Probation > 0:
		t.Relapses++
	default:
		t.Relapses = 0
	}
	t.State, t.FiredAt, t.Loss = finding.Firing, c.At, c.Loss
	return &finding.Change{Kind: finding.Fired, At: c.At, Finding: t.worded()}
}

// worsen handles a failure while the finding fires.
func (t *Tracker) worsen(c Check) *finding.Change {
	turnsCritical := c.Severity == finding.Critical && t.Severity != finding.Critical
	losesMore := !t.Worsened && c.Loss >= t.Loss+muchWorse
	if turnsCritical {
		t.Severity, t.Raised = finding.Critical, true
	}
	if losesMore {
		t.Worsened = true
	}
	news := turnsCritical || losesMore && !t.Raised
	if c.FixedSeverity {
		news = losesMore
	}
	if !news {
		return nil
	}
	return &finding.Change{Kind: finding.Worsened, At: c.At, Finding: t.worded()}
}

// improve handles a check within the limit while the finding fires.
func (t *Tracker) improve(c Check) *finding.Change {
	if c.Outcome == Marginal {
		t.Clean = 0
		t.holdOpen("it is not clearly back to normal")
		return nil
	}
	if !c.Repeat || t.Clean == 0 {
		t.Clean++
	}
	needed := max(1, c.CleanRuns)
	if t.Flapping() {
		needed = flappingCleanRuns
		t.Tolerated = t.Tolerated || c.Tolerated
	}
	if t.Clean < needed {
		t.holdOpen(fmt.Sprintf("it comes and goes, so it takes %d good checks in a row (%d so far)", needed, t.Clean))
		return nil
	}
	if t.Tolerated {
		return t.close(finding.NewNormal, c.At)
	}
	return t.close(finding.Recovered, c.At)
}

// holdOpen puts the reason first, since the latest check alone would contradict the title.
func (t *Tracker) holdOpen(reason string) {
	latest := t.text
	t.text = func() string { return "Still open: " + reason + ". Now: " + latest() }
}

func (t *Tracker) forgetFailure() {
	t.Title, t.Advice, t.Severity, t.LastFailure = "", "", "", ""
	t.Diagnosis = finding.Diagnosis{}
	t.Since, t.SinceRunID, t.FiredAt = time.Time{}, "", time.Time{}
}

func (t *Tracker) close(by finding.ClosedBy, at time.Time) *finding.Change {
	t.State = finding.OK
	change := &finding.Change{Kind: finding.Closed, ClosedBy: by, At: at, Finding: t.worded()}
	*t = Tracker{Finding: t.Finding, Relapses: t.Relapses, Probation: relapseWithin, CountedAt: t.CountedAt}
	t.forgetFailure()
	return change
}
