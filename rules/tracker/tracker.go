// Package tracker turns a series of verdicts into one alert and one recovery, and says which changes are news.
package tracker

import (
	"cmp"
	"fmt"
	"math/bits"
	"time"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// LivePasses is how many passes in a row must fail a run in progress, whatever alert_after says.
const LivePasses = 2

const (
	defaultAlertAfter = 2
	// A failure that no run has followed for this long fires without a second. A daily job has run again by then.
	patience = 26 * time.Hour
	// A finding that fails for the third time among ten checks comes and goes. It fires, and takes steadyChecks to recover.
	flappingOnsets = 3
	recentChecks   = 10
	steadyChecks   = 5
)

// Tracker is one finding, with the counts that decide when it fires and closes.
type Tracker struct {
	finding.Finding
	Failures int `json:"failures,omitempty"` // consecutive
	Clean    int `json:"clean,omitempty"`    // consecutive passes while firing
	// Onsets has a bit for each recent check, set for a failure. Failures in a row take one bit together.
	Onsets    uint16    `json:"onsets,omitempty"`
	Flapping  bool      `json:"flapping,omitempty"`
	Tolerated bool      `json:"tolerated,omitempty"`
	CountedAt time.Time `json:"counted_at,omitzero"`
	// Acceptable is that of the check that the finding shows.
	Acceptable bool `json:"acceptable,omitempty"`

	unworded *Verdict
}

// Firing reports whether an alert is open.
func (t *Tracker) Firing() bool { return t.State == finding.Firing }

// Failing reports whether the finding fires, or is on its way to that.
func (t *Tracker) Failing() bool { return t.Firing() || t.Failures > 0 }

// Idle reports whether the tracker holds nothing that the next verdict would not give it.
func (t *Tracker) Idle() bool { return !t.Failing() && t.Onsets == 0 }

// worded returns the finding with the latest verdict's words.
func (t *Tracker) worded() finding.Finding {
	v := t.unworded
	if v == nil {
		return t.Finding
	}
	if v.Facts != nil {
		v.Facts.Word(v)
	}
	t.Value, t.Threshold, t.Message = v.Value, v.Threshold, v.Message+"."
	t.Learned, t.Basis = "", ""
	if v.Learned != "" {
		t.Learned, t.Basis = "Learned: "+v.Learned+".", finding.Learned
	} else if v.Provisional != "" {
		t.Learned = v.Provisional + "."
	}
	t.unworded = nil // a finding outlives its verdict, and must not keep the run behind that in memory
	return t.Finding
}

// Step applies a check and returns the change that it caused, or nil.
func (t *Tracker) Step(c Check) *finding.Change {
	if c.Outcome == Unknown && t.Firing() && c.CloseAs == "" {
		return nil
	}
	if c.Outcome == Unknown && c.FewItems && t.State == finding.Pending {
		t.FewItems = true
		return nil
	}
	if t.Firing() && c.Outcome != Fail && t.LastFailure == "" {
		t.LastFailure = t.worded().Message
	}
	if c.Live && (c.Outcome != Fail || c.RunID != t.RunID) {
		t.Failures = 0
	}
	t.unworded, t.RunID, t.Evidence, t.Acceptable = c.Verdict, c.RunID, c.Evidence, c.Acceptable
	t.FewItems = c.FewItems
	switch {
	case c.CloseAs != "" && t.Firing():
		t.Onsets = 0
		return t.close(c.CloseAs, c.At)
	case c.Outcome == Unknown:
		t.State = finding.Unknown
	case c.Outcome == Fail:
		return t.fail(c)
	case t.Firing():
		return t.improve(c)
	case t.Failing() && c.Excuse != "":
		t.leaveUnjudged(c.Excuse)
	default:
		t.pass(c)
	}
	return nil
}

func (t *Tracker) noteCheck(failed bool) {
	t.Onsets <<= 1
	if failed {
		t.Onsets |= 1
	}
	t.Onsets &= 1<<recentChecks - 1
}

func (t *Tracker) pass(c Check) {
	t.State, t.Failures = finding.OK, 0
	t.forgetFailure()
	if c.CloseAs != "" {
		t.Onsets = 0
	} else if !c.Repeat {
		t.noteCheck(false)
	}
}

func (t *Tracker) leaveUnjudged(excuse string) {
	t.State, t.unworded, t.Acceptable = finding.Unknown, &Verdict{Message: "Not judged, because " + excuse}, false
}

func (t *Tracker) fail(c Check) *finding.Change {
	if t.Failures == 0 || t.Clean > 0 {
		t.noteCheck(true)
	}
	if !c.Repeat || t.Failures == 0 {
		t.Failures++
	}
	if t.Since.IsZero() {
		t.Since, t.SinceRunID = c.At, c.RunID
	}
	t.Clean, t.Tolerated, t.LastFailure = 0, false, ""
	t.Title, t.Advice, t.Diagnosis = c.Title, c.Advice, c.Diagnosis
	comesAndGoes := bits.OnesCount16(t.Onsets) >= flappingOnsets
	t.Flapping = comesAndGoes || t.Flapping && t.Firing()
	if t.Firing() {
		return t.worsen(c)
	}
	if c.Excuse != "" { // it is counted all the same, so that it is dated rightly if it outlasts the other fault
		t.leaveUnjudged(c.Excuse)
		return nil
	}

	t.State, t.Severity = finding.Pending, c.Severity
	atOnce := c.Immediate || c.Conclusive && !c.OwnAlertAfter
	switch {
	case c.Live && t.Failures < LivePasses:
		return nil
	case atOnce || t.Failures >= cmp.Or(c.AlertAfter, defaultAlertAfter):
	case comesAndGoes && c.OfRun && c.AlertAfter == 0:
		t.Message = t.worded().Message + " This is the third such run among the last ten."
	default:
		return nil
	}
	t.State, t.FiredAt = finding.Firing, c.At
	return &finding.Change{Kind: finding.Fired, At: c.At, Finding: t.worded()}
}

// FireOverdue fires a finding about a run that has been pending for too long, and returns that change or nil.
// It is dated at its run, since when anyone looked must not matter.
func FireOverdue(f *finding.Finding, now time.Time) *finding.Change {
	if f.State != finding.Pending || f.FewItems || now.Sub(f.Since) < patience {
		return nil
	}
	f.State, f.FiredAt = finding.Firing, f.Since
	f.Message += " Nothing showed otherwise in the next " + text.Span(patience) + "."
	return &finding.Change{Kind: finding.Fired, At: f.FiredAt, Finding: *f}
}

// worsen handles a failure while the finding fires.
func (t *Tracker) worsen(c Check) *finding.Change {
	turnsCritical := c.Severity == finding.Critical && t.Severity != finding.Critical
	if turnsCritical {
		t.Severity = finding.Critical
	}
	isNews := c.Worse && c.Excuse == "" || turnsCritical && !c.FixedSeverity
	if !isNews {
		return nil
	}
	return &finding.Change{Kind: finding.Worsened, At: c.At, Finding: t.worded()}
}

// improve handles a check within the limit while the finding fires.
func (t *Tracker) improve(c Check) *finding.Change {
	if c.Outcome == Marginal || c.Excuse != "" {
		t.Clean = 0
		t.holdOpen(cmp.Or(c.Excuse, "it is not clearly back to normal"))
		return nil
	}
	if !c.Repeat || t.Clean == 0 {
		t.Clean++
		t.noteCheck(false)
	}
	needed, why := max(1, c.CleanRuns), ""
	if t.Flapping {
		needed, why = steadyChecks, "it comes and goes, so "
		t.Tolerated = t.Tolerated || c.Tolerated
	}
	if t.Clean < needed {
		t.holdOpen(fmt.Sprintf("%sit takes %d good checks in a row (%d so far)", why, needed, t.Clean))
		return nil
	}
	if t.Tolerated {
		return t.close(finding.NewNormal, c.At)
	}
	return t.close(finding.Recovered, c.At)
}

// holdOpen puts the reason first, since the latest check alone would contradict the title.
func (t *Tracker) holdOpen(reason string) {
	t.Message = "Still open: " + reason + ". Now: " + t.worded().Message
}

func (t *Tracker) forgetFailure() {
	t.Title, t.Advice, t.Severity, t.LastFailure, t.Flapping = "", "", "", "", false
	t.Diagnosis = finding.Diagnosis{}
	t.Since, t.SinceRunID, t.FiredAt = time.Time{}, "", time.Time{}
}

func (t *Tracker) close(by finding.ClosedBy, at time.Time) *finding.Change {
	t.State = finding.OK
	change := &finding.Change{Kind: finding.Closed, ClosedBy: by, At: at, Finding: t.worded()}
	*t = Tracker{Finding: t.Finding, Onsets: t.Onsets, CountedAt: t.CountedAt}
	t.forgetFailure()
	return change
}
