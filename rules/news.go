package rules

import (
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

// newsDesk decides which steps of a judgement are news. A replay goes through old episodes
// again, and an edit can open or close a finding with no step at all. The changes that it
// reports always lead from what was firing before to what is firing after.
type newsDesk struct {
	seen   *Observation
	edited bool
	now    time.Time
	after  []Finding

	open    map[key]Finding
	changes []Change
}

func (d *newsDesk) report(before []Finding, runSteps, clockSteps []Change) []Change {
	for _, finding := range before {
		if finding.State == Firing {
			d.apply(Change{Kind: Fired, Finding: finding})
		}
	}
	d.changes = nil

	for _, step := range runSteps {
		if d.seen.New[step.RunID] {
			d.applyUnlessHeld(step)
		}
	}
	for _, step := range clockSteps {
		d.applyUnlessHeld(step)
	}
	for _, finding := range d.after {
		if finding.State == Firing {
			d.apply(Change{Kind: Fired, At: finding.firedAt(), Finding: finding})
		}
	}
	for _, finding := range mergeFindings(append(before, changed(d.changes)...)) {
		if opened, isOpen := d.open[finding.key()]; isOpen && d.current(finding.key()).State != Firing {
			d.apply(d.closure(opened, runSteps))
		}
	}
	return d.changes
}

func changed(changes []Change) []Finding {
	findings := make([]Finding, len(changes))
	for i, change := range changes {
		findings[i] = change.Finding
	}
	return findings
}

// applyUnlessHeld drops the closing of a finding that its other half, about runs or about
// the moment, has kept firing all along.
func (d *newsDesk) applyUnlessHeld(step Change) {
	if current := d.current(step.key()); step.Kind == Closed && current.State == Firing && current.firedAt().Before(step.At) {
		return
	}
	d.apply(step)
}

// apply reports a change if it follows from what is open.
func (d *newsDesk) apply(change Change) {
	if _, isOpen := d.open[change.key()]; isOpen == (change.Kind == Fired) {
		return
	}
	if d.open == nil {
		d.open = map[key]Finding{}
	}
	d.open[change.key()] = change.Finding
	if change.Kind == Closed {
		delete(d.open, change.key())
	}
	d.changes = append(d.changes, change)
}

func (d *newsDesk) current(k key) Finding {
	if i := slices.IndexFunc(d.after, func(f Finding) bool { return f.key() == k }); i >= 0 {
		return d.after[i]
	}
	return Finding{}
}

// closure explains why a finding no longer fires although no live run closed it.
func (d *newsDesk) closure(opened Finding, runSteps []Change) Change {
	for _, step := range slices.Backward(runSteps) {
		if step.key() != opened.key() {
			continue
		}
		if _, isNew := d.seen.New[step.RunID]; step.Kind == Closed && (isNew || step.ClosedBy == Accepted) {
			return step
		}
		break
	}
	change := Change{Kind: Closed, ClosedBy: Corrected, At: d.now, Finding: opened}
	if d.edited {
		change.ClosedBy = Edited
	} else if slices.ContainsFunc(d.seen.Runs, func(run crawl.Run) bool { return run.Accepted && run.At().Equal(opened.firedAt()) }) {
		change.ClosedBy = Accepted // the very run that fired it was accepted, so in the replay it never fires
	}
	current := d.current(opened.key())
	change.State, change.Message, change.Value, change.Threshold = OK, current.Message, current.Value, current.Threshold
	change.RunID, change.Learned = current.RunID, current.Learned
	return change
}
