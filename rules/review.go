package rules

import (
	"cmp"
	"iter"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/check"
	"crawlwatch/rules/tracker"
)

// Review tries acceptances on one finished run and so on its batch, against what was known before it. It learns nothing from the run.
type Review struct {
	settings *Settings
	before   *Memory
	batch    *batch.Batch
}

// ReviewOf replays a history as far as one of its runs, and returns nil if that is not among them.
// The history follows a checkpoint, which it takes over. Nil is the beginning.
func ReviewOf(settings *Settings, checkpoint *Memory, history iter.Seq[[]crawl.Run], runID string) *Review {
	m := cmp.Or(checkpoint, newMemory(settings))
	for b := range m.batchesOf(history) {
		if slices.ContainsFunc(b.Runs(), func(run *crawl.Run) bool { return run.ID == runID }) {
			return &Review{settings: settings, before: m, batch: b}
		}
		m.add(settings, b)
	}
	return nil
}

// Objection is a finding that a run leaves pending or firing.
type Objection struct {
	crawl.Subject
	Message string
	// Failed is false if the run only falls short of ending an alert.
	Failed bool
	// SetLimit says that it broke a limit that the user has set, and Acceptable that an accept would end the failure.
	SetLimit, Acceptable bool
}

// Objections lists those that would stand if this much of the run were accepted, the likeliest cause first.
func (r *Review) Objections(acceptance crawl.Acceptance) (objections []Objection) {
	j := r.before.judge(r.settings, r.batch.Map(func(part *crawl.Run) *crawl.Run {
		tried := *part
		tried.Acceptance = acceptance
		return &tried
	}))
	for _, o := range j.opinions {
		trial := tracker.Set{new(*r.before.Trackers.Peek(o.rule.name, o.Field))}
		trial[0].Step(r.settings.checkOfRun(o, j.run))
		failed := o.Outcome == tracker.Fail
		for _, trouble := range trial.Findings(finding.Pending) {
			objections = append(objections, Objection{
				Subject: crawl.Subject{Rule: o.rule.name, Field: o.Field}, Message: trouble.Message,
				Failed: failed, SetLimit: o.SetLimit, Acceptable: failed && trial[0].Acceptable,
			})
		}
	}
	return objections
}

// EndedByWhole lists the objections that accepting the whole run ends.
// Some show only once another is accepted, since their rules give way to that one.
func (r *Review) EndedByWhole() (ended []Objection) {
	known := map[crawl.Subject]bool{}
	for _, standing := range r.Objections(crawl.Acceptance{Accepted: true}) {
		known[standing.Subject] = true
	}
	var oneByOne crawl.Acceptance
	for {
		found := slices.DeleteFunc(r.Objections(oneByOne), func(o Objection) bool { return known[o.Subject] })
		if len(found) == 0 {
			return ended
		}
		for _, o := range found {
			known[o.Subject] = true
			oneByOne.AcceptedFindings = append(oneByOne.AcceptedFindings, o.Subject)
		}
		ended = append(ended, found...)
	}
}

// AcceptsCollapse reports whether an acceptance would make no items, or a small part of the usual ones, the level.
func (r *Review) AcceptsCollapse(acceptance crawl.Acceptance) bool {
	volume, items := check.Floor.Rule, r.batch.Sum().Items
	if items == nil || !acceptance.Accepts(crawl.Subject{Rule: volume}) || r.settings.Disabled(volume) {
		return false
	}
	return check.IsCollapse(float64(*items), r.before.items().Usual(nil))
}
