package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/tracker"
)

// Passes closer together than this count once.
const minPassGap = time.Minute

// Outdated reports whether the state is of another version, or an edit has changed how runs are judged.
func (s *State) Outdated(settings *Settings) bool {
	return s.Version != stateVersion || s.RunFingerprint != settings.runFingerprint()
}

// Judge applies the rules to a source. Of the earlier state it changes only the Memory,
// which must be present if there are runs to add to it.
func Judge(settings *Settings, earlier State, seen *Observation, now time.Time) Result {
	result := Result{State: earlier}
	state := &result.State
	state.Clock, state.Process.Counts = earlier.Clock.Clone(), slices.Clone(earlier.Process.Counts)
	state.Fingerprint = settings.fingerprint()
	if state.FirstSeen.IsZero() || state.FirstSeen.After(now) {
		state.FirstSeen = now
	}
	accepted := &newlyAccepted{}
	transition := &tracker.Transition{
		JustAccepted: accepted.covers,
		Before:       slices.Concat(earlier.Trouble, earlier.Clock.Findings(finding.Firing)),
		New:          make(map[string]bool, len(seen.New)),
		Edited:       earlier.Fingerprint != state.Fingerprint,
		Now:          now,
	}

	maps.Copy(transition.New, seen.New)

	if seen.Replay {
		state.Memory = cmp.Or(seen.Checkpoint, newMemory(settings))
		state.Memory.Outlines = nil // those led up to the checkpoint
	}
	ofRuns := state.Trouble
	if state.Memory != nil {
		result.Checkpoints = state.addRuns(settings, seen, transition, accepted)
		ofRuns = state.Memory.Trackers.Findings(finding.OK)
		state.Readings = state.readingsOf(settings, ofRuns)
	}
	// New rules may see old runs differently, which is no news until a run bears it out.
	if !earlier.FirstSeen.IsZero() && !state.Through.IsZero() && earlier.Version != stateVersion {
		state.UpgradedAt, transition.Upgraded = now, true
	}
	transition.Upgraded = transition.Upgraded || earlier.Inherited
	state.Inherited = transition.Upgraded && seen.New == nil && !transition.Edited
	switch {
	case state.Inherited:
		state.Trouble, state.Rhythm = earlier.Trouble, cmp.Or(earlier.Rhythm, state.Rhythm)
		ofRuns = slices.Concat(earlier.Trouble, slices.DeleteFunc(slices.Clone(ofRuns), inTrouble))
	case settings.firesOverdue():
		state.Trouble, ofRuns = withOverdue(state.Trouble, now), withOverdue(ofRuns, now)
	}
	state.noteOnset(seen.Pass)
	user := userChanges{edited: transition.Edited, accepted: *accepted}
	ofMoment, clockSteps := state.addPass(settings, registry, seen, now, user)

	result.Findings = mergeFindings(append(ofMoment, ofRuns...))
	transition.ClockSteps, transition.After = clockSteps, result.Findings
	result.Changes, result.Stop = transition.News(), state.stop(settings)
	for i := range result.Findings {
		settings.present(&result.Findings[i])
	}
	for i := range result.Changes {
		settings.present(&result.Changes[i].Finding)
	}
	return result
}

// withOverdue fires what has been pending for too long. The memory does the same when it gets its next run.
func withOverdue(findings []finding.Finding, now time.Time) []finding.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		tracker.FireOverdue(&findings[i], now)
	}
	return findings
}

// mergeFindings sorts findings, and keeps the worse where a rule judged both runs and the moment.
func mergeFindings(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(Rank(a.Rule)-Rank(b.Rule), strings.Compare(a.Field, b.Field), b.State.Weight()-a.State.Weight())
	})
	return slices.CompactFunc(findings, func(a, b finding.Finding) bool { return a.Rule == b.Rule && a.Field == b.Field })
}

func inTrouble(f finding.Finding) bool { return f.State.Weight() >= finding.Pending.Weight() }

// addRuns folds the observed runs into the memory, and notes what happened on the way.
func (s *State) addRuns(
	settings *Settings, seen *Observation, transition *tracker.Transition, accepted *newlyAccepted,
) (checkpoints []Checkpoint) {
	m := s.Memory
	stream := &batch.Stream{Usual: &m.Batches, Moment: batch.Moment{Now: transition.Now}}
	for i := range seen.Live {
		stream.Live = append(stream.Live, &seen.Live[i].Run)
	}
	for b := range stream.Batches(seen.allRuns) {
		checkpoint, due := m.checkpointBefore(b)
		if due {
			checkpoints = append(checkpoints, checkpoint)
		}
		for _, run := range b.Runs() {
			accepted.note(run, seen)
		}
		s.noteNew(b, transition)
		j, steps := m.add(settings, b)
		m.noteOutline(j, steps)
		transition.RunSteps = append(transition.RunSteps, steps...)
	}
	s.Waiting = m.waitingOf(settings, stream.Waiting)
	s.Version, s.RunFingerprint, s.Summary = m.Version, m.RunFingerprint, m.summarise(settings)
	return checkpoints
}

func (o *Observation) allRuns(yield func([]crawl.Run) bool) {
	if yield(o.Runs) && o.Pages != nil {
		o.Pages(yield)
	}
}

// noteNew makes a batch new, under its lead's id, if any of its runs is, or if it was waited for.
func (s *State) noteNew(b *batch.Batch, transition *tracker.Transition) {
	wasAwaited := s.Waiting != nil && !b.From().Before(s.Waiting.From)
	for _, run := range b.Runs() {
		isNews, isNew := transition.New[run.ID]
		if !isNew && wasAwaited {
			isNews, isNew = !run.Imported && !run.Past, true
		}
		if isNew {
			transition.New[b.Lead().ID] = transition.New[b.Lead().ID] || isNews
		}
	}
}

// userChanges are what the user has done since the last pass. An alert that ends by one of them has not recovered.
type userChanges struct {
	edited   bool
	accepted newlyAccepted
}

// addPass has these rules judge the present moment.
func (s *State) addPass(
	settings *Settings, rules []*rule, seen *Observation, now time.Time, user userChanges,
) (findings []finding.Finding, steps []finding.Change) {
	var current tracker.Set
	inProgress := s.followRun(seen, now)
	for _, r := range rules {
		view := passView{Settings: settings, Observation: seen, state: s, now: now, rule: r}
		for _, v := range view.verdicts(inProgress) {
			t := s.Clock.Get(r.name, v.Field)
			current = append(current, t)
			if v.Outcome == tracker.Pass && !v.Live && user.accepted.covers(&t.Finding) {
				v.CloseAs = finding.Accepted // the alert began while a run was in progress
			}
			if user.edited && v.Outcome != tracker.Fail && !sameNumber(v.Threshold, t.Threshold) {
				v.CloseAs = finding.Edited
			}
			c := settings.check(r, &v, now)
			// A stamp in the future, left by a drill or a clock step, must not stop the count.
			c.Repeat = seen.Glance || v.Unchanged || now.Sub(t.CountedAt).Abs() < minPassGap
			if !c.Repeat || v.Outcome == tracker.Fail && t.Failures == 0 {
				t.CountedAt = now
			}
			step := t.Step(c)
			if step != nil {
				steps = append(steps, *step)
			}
		}
	}
	for _, t := range s.Clock {
		if seen.Glance && !user.edited && !current.Has(t.Rule, t.Field) && ruleNamed(t.Rule).live == nil {
			current = append(current, t) // a look between passes runs no probes, so the last pass still stands
		}
	}
	findings = current.Findings(finding.OK)
	s.Clock = nil
	for _, t := range current {
		if !t.Idle() {
			s.Clock = append(s.Clock, t)
		}
	}
	return findings, steps
}

func (v passView) verdicts(inProgress *progress) []tracker.Verdict {
	switch {
	case v.Disabled(v.rule.name):
	case v.rule.live != nil:
		return judgeLive(v, inProgress)
	case v.rule.onPass != nil:
		return v.rule.onPass(v)
	}
	return nil
}

func sameNumber(a, b *float64) bool {
	return a == b || a != nil && b != nil && *a == *b
}
