package rules

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"time"
)

const (
	defaultAlertAfter = 2
	// This many failures among the last eight runs fire, even if no two were consecutive.
	intermittentFailures = 4
	// A finding that fires for the third time, each within relapseWithin checks of its last
	// recovery, is flapping and needs flappingCleanRuns good checks in a row to recover.
	relapseWithin     = 10
	flappingRelapses  = 2
	flappingCleanRuns = 5
	muchWorse         = 0.3
	// Passes closer together than this count once.
	minPassGap = time.Minute
)

// tracker turns a series of verdicts into one alert and one recovery.
type tracker struct {
	Finding
	Failures  int       `json:"failures,omitempty"` // consecutive
	Clean     int       `json:"clean,omitempty"`    // consecutive passes while firing
	Recent    uint8     `json:"recent,omitempty"`   // one bit per check, set for a failure
	Probation int       `json:"probation,omitempty"`
	Relapses  int       `json:"relapses,omitempty"`
	Loss      float64   `json:"loss,omitempty"`
	Worsened  bool      `json:"worsened,omitempty"`
	Tolerated bool      `json:"tolerated,omitempty"`
	CountedAt time.Time `json:"counted_at,omitzero"`

	text, learned func() string
}

type trackers []*tracker

var untracked tracker

func (all trackers) peek(k key) *tracker {
	for _, t := range all {
		if t.Field == k.field && t.Rule == k.rule {
			return t
		}
	}
	return &untracked
}

func (all *trackers) get(k key) *tracker {
	t := all.peek(k)
	if t == &untracked {
		t = &tracker{Finding: Finding{Rule: k.rule, Field: k.field, State: OK}}
		*all = append(*all, t)
	}
	return t
}

func (all trackers) findings(atLeast Condition) []Finding {
	var findings []Finding
	for _, t := range all {
		if t.State.Weight() >= atLeast.Weight() {
			findings = append(findings, t.worded())
		}
	}
	return findings
}

func (t *tracker) firing() bool { return t.State == Firing }

func (t *tracker) worded() Finding {
	if t.text != nil {
		t.Message, t.Learned = sentence(t.text), sentence(t.learned)
		t.text, t.learned = nil, nil
	}
	return t.Finding
}

// check is one verdict with its circumstances.
type check struct {
	verdict
	rule     *rule
	settings *Settings
	at       time.Time
	ofRun    bool
	repeat   bool // the same moment seen again: it shows, but adds to no count
}

// step applies a check and returns the change that it caused, if any.
func (t *tracker) step(c check) (Change, bool) {
	if c.outcome == unknown && t.firing() && c.closeAs == "" {
		return Change{}, false
	}
	if t.firing() && c.outcome != fail && t.LastFailure == "" {
		t.LastFailure = t.worded().Message
	}
	t.Value, t.Threshold, t.text, t.learned, t.RunID = c.value, c.threshold, c.text, c.learned, c.runID
	switch {
	case t.firing() && c.closeAs != "":
		t.Relapses = 0
		return t.close(c.closeAs, c.at), true
	case c.outcome == unknown:
		t.State = Unknown
	case c.outcome == fail:
		return t.fail(c)
	case t.firing():
		return t.improve(c)
	default:
		t.State, t.Failures = OK, 0
		t.forgetFailure()
		if !c.repeat {
			t.Recent <<= 1
			t.Probation = max(0, t.Probation-1)
		}
	}
	return Change{}, false
}

func (t *tracker) fail(c check) (Change, bool) {
	if !c.repeat || t.Failures == 0 {
		t.Failures++
		t.Recent = t.Recent<<1 | 1
	}
	if t.Since.IsZero() {
		t.Since, t.SinceRunID = c.at, c.runID
	}
	t.Clean, t.Tolerated, t.LastFailure = 0, false, ""
	t.Title, t.Advice = c.title, cmp.Or(c.advice, c.rule.advice)
	if c.noData {
		t.Advice = "Have the scraper report that figure, or remove the limit."
	}
	configured, _ := lookUp(c.settings.Severity, t.Rule)
	severity := cmp.Or(configured, c.severity, c.rule.severity)
	if t.firing() {
		raised := severity == Critical && t.Severity != Critical
		if raised || configured != "" {
			t.Severity = severity
		}
		if raised || !t.Worsened && c.loss >= t.Loss+muchWorse {
			t.Worsened = true
			return Change{Kind: Worsened, At: c.at, Finding: t.worded()}, true
		}
		return Change{}, false
	}

	t.State, t.Severity = Pending, severity
	due := c.immediate || c.conclusive && !c.settings.owns("alert_after") ||
		t.Failures >= cmp.Or(c.settings.AlertAfter, defaultAlertAfter)
	switch intermittent := c.ofRun && c.settings.AlertAfter == 0 && bits.OnesCount8(t.Recent) >= intermittentFailures; {
	case intermittent:
		t.Relapses = flappingRelapses
		t.worded()
		t.Message += " This is at least the 4th such run among the last 8."
	case !due:
		return Change{}, false
	case t.Probation > 0:
		t.Relapses++
	default:
		t.Relapses = 0
	}
	t.State, t.FiredAt, t.Loss, t.Worsened = Firing, c.at, c.loss, false
	return Change{Kind: Fired, At: c.at, Finding: t.worded()}, true
}

// improve handles a check within the limit while the finding fires.
func (t *tracker) improve(c check) (Change, bool) {
	if c.outcome == marginal {
		t.Clean = 0
		t.holdOpen("it is not clearly back to normal")
		return Change{}, false
	}
	if !c.repeat || t.Clean == 0 {
		t.Clean++
	}
	needed := max(1, c.cleanRuns)
	if t.Relapses >= flappingRelapses {
		needed = flappingCleanRuns
		t.Tolerated = t.Tolerated || c.tolerated
	}
	if t.Clean < needed {
		t.holdOpen(fmt.Sprintf("it comes and goes, so it takes %d good checks in a row (%d so far)", needed, t.Clean))
		return Change{}, false
	}
	if t.Tolerated {
		return t.close(NewNormal, c.at), true
	}
	return t.close(Recovered, c.at), true
}

// holdOpen puts the reason first, since the latest check alone would contradict the title.
func (t *tracker) holdOpen(reason string) {
	latest := t.text
	t.text = func() string { return "Still open: " + reason + ". Now: " + latest() }
}

func (t *tracker) forgetFailure() {
	t.Title, t.Advice, t.Severity, t.LastFailure = "", "", "", ""
	t.Since, t.SinceRunID, t.FiredAt = time.Time{}, "", time.Time{}
}

func (t *tracker) close(by ClosedBy, at time.Time) Change {
	t.State = OK
	change := Change{Kind: Closed, ClosedBy: by, At: at, Finding: t.worded()}
	*t = tracker{Finding: t.Finding, Relapses: t.Relapses, Probation: relapseWithin, CountedAt: t.CountedAt}
	t.forgetFailure()
	return change
}

// idle reports whether the tracker holds nothing that the next verdict would not give it.
func (t *tracker) idle() bool {
	return t.Failures == 0 && t.Probation == 0 && !t.firing()
}

func (all trackers) withoutIdle() trackers {
	return slices.DeleteFunc(all, (*tracker).idle)
}
