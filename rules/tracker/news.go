package tracker

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/finding"
)

// Transition is all that happened to a source's findings in one judgement.
type Transition struct {
	Before, After        []finding.Finding
	RunSteps, ClockSteps []finding.Change
	// New holds the ids of the runs that no pass had judged. True marks those that are news.
	New map[string]bool
	// JustAccepted reports whether a finding has been accepted, on any run, since the last pass.
	JustAccepted func(*finding.Finding) bool
	// Edited says that the settings have changed, and Upgraded that Before is as an earlier version left it.
	Edited, Upgraded bool
	Now              time.Time
}

// News returns the changes that are worth a message. A replay goes through old episodes again,
// and an edit can open or close a finding with no step at all. So the news is not the steps,
// but whatever leads from what was firing before to what is firing after.
func (t *Transition) News() []finding.Change {
	var n news
	for _, before := range t.Before {
		if before.State == finding.Firing && indexOf(n.open, &before) < 0 {
			n.open = append(n.open, before)
		}
	}
	for _, step := range t.RunSteps {
		if (t.New[step.RunID] || t.cameDue(&step)) && !t.heldOpen(&step) {
			n.tell(step)
		}
	}
	for _, step := range t.ClockSteps {
		if !t.heldOpen(&step) {
			n.tell(step)
		}
	}
	for i := range t.After {
		after := &t.After[i]
		if after.State == finding.Firing {
			n.tell(finding.Change{Kind: finding.Fired, At: firedAt(after), Finding: *after})
		}
	}
	for _, open := range slices.Clone(n.open) {
		if t.current(&open).State != finding.Firing {
			n.tell(t.closure(&open))
		}
	}
	return n.changes
}

// news is the changes told so far, and what they leave open.
type news struct {
	open    []finding.Finding
	changes []finding.Change
}

// tell adds a change if it follows from what is open.
func (n *news) tell(change finding.Change) {
	i := indexOf(n.open, &change.Finding)
	isOpen := i >= 0
	switch {
	case change.Kind == finding.Fired && !isOpen:
		n.open = append(n.open, change.Finding)
	case change.Kind == finding.Worsened && isOpen:
		n.open[i] = change.Finding
	case change.Kind == finding.Closed && isOpen:
		n.open = slices.Delete(n.open, i, i+1)
	default:
		return
	}
	n.changes = append(n.changes, change)
}

func same(a, b *finding.Finding) bool { return a.Rule == b.Rule && a.Field == b.Field }

func indexOf(findings []finding.Finding, wanted *finding.Finding) int {
	for i := range findings {
		if same(&findings[i], wanted) {
			return i
		}
	}
	return -1
}

// firedAt also serves a finding that was stored with only Since.
func firedAt(f *finding.Finding) time.Time { return cmp.Or(f.FiredAt, f.Since) }

// current returns how a finding stands now. It is blank if the finding is gone.
func (t *Transition) current(f *finding.Finding) *finding.Finding {
	i := indexOf(t.After, f)
	if i < 0 {
		return &finding.Finding{}
	}
	return &t.After[i]
}

// cameDue reports whether a step fires a failure that was pending at the last pass, and overdue by the next run.
func (t *Transition) cameDue(step *finding.Change) bool {
	i := indexOf(t.Before, &step.Finding)
	return len(t.New) > 0 && step.Kind == finding.Fired && i >= 0 && t.Before[i].State == finding.Pending && t.Before[i].RunID == step.RunID
}

// heldOpen reports whether a step closes a finding that its other half, about runs or about
// the moment, has kept firing all along.
func (t *Transition) heldOpen(step *finding.Change) bool {
	current := t.current(&step.Finding)
	return step.Kind == finding.Closed && current.State == finding.Firing && firedAt(current).Before(step.At)
}

// closure explains why a finding no longer fires although no live run closed it.
func (t *Transition) closure(opened *finding.Finding) finding.Change {
	for _, step := range slices.Backward(t.RunSteps) {
		if !same(&step.Finding, opened) {
			continue
		}
		_, byNewRun := t.New[step.RunID]
		byAccept := step.ClosedBy == finding.Accepted && !step.At.Before(opened.Since)
		if step.Kind == finding.Closed && (byNewRun || byAccept) {
			return step
		}
		break
	}
	change := finding.Change{Kind: finding.Closed, ClosedBy: finding.Corrected, At: t.Now, Finding: *opened}
	switch {
	case t.Edited:
		change.ClosedBy = finding.Edited
	case t.JustAccepted(opened):
		change.ClosedBy = finding.Accepted // the level has moved before it could fire, so in the replay it never does
	case t.Upgraded:
		change.ClosedBy = finding.Upgraded
	}
	current := t.current(opened)
	change.State, change.RunID = finding.OK, current.RunID
	change.Value, change.Threshold = current.Value, current.Threshold
	change.Message, change.Learned, change.Basis = current.Message, current.Learned, current.Basis
	return change
}
