package rules

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
	"crawlwatch/rules/tracker"
)

// Passes closer together than this count once.
const minPassGap = time.Minute

// NeedsReplay reports whether these new runs, oldest first, cannot simply be added to the state:
// it is of another version, an edit has changed how runs are judged, or a run belongs before one that was judged.
func NeedsReplay(settings *Settings, earlier *State, runs []crawl.Run) bool {
	if earlier.Version != stateVersion || earlier.RunFingerprint != settings.runFingerprint() {
		return true
	}
	first := slices.IndexFunc(runs, func(run crawl.Run) bool { return run.Counts() })
	return first >= 0 && !runs[first].At().After(earlier.Last.At)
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
		Before:       slices.Concat(earlier.Trouble, earlier.Clock.Findings(Firing)),
		New:          seen.New,
		Edited:       earlier.Fingerprint != state.Fingerprint,
		Now:          now,
	}

	if seen.Replay {
		state.Memory = cmp.Or(seen.Checkpoint, newMemory(settings))
	}
	ofRuns := state.Trouble
	if state.Memory != nil {
		result.Checkpoints = state.addRuns(settings, seen, transition, accepted)
		ofRuns = state.Memory.Trackers.Findings(OK)
	}
	// New rules may see old runs differently, which is no news until a run bears it out.
	upgraded := earlier.Inherited || earlier.Runs > 0 && earlier.Version != stateVersion
	state.Inherited = upgraded && seen.New == nil && !transition.Edited
	if state.Inherited {
		state.Trouble = earlier.Trouble
		ofRuns = slices.Concat(earlier.Trouble, slices.DeleteFunc(slices.Clone(ofRuns), inTrouble))
	}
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

func inTrouble(f Finding) bool { return f.State.Weight() >= Pending.Weight() }

// addRuns folds the observed runs into the memory, and notes what happened on the way.
func (s *State) addRuns(
	settings *Settings, seen *Observation, transition *tracker.Transition, accepted *newlyAccepted,
) (checkpoints []Checkpoint) {
	m := s.Memory
	addPage := func(runs []crawl.Run) bool {
		for i := range runs {
			run := &runs[i]
			checkpoint, due := m.checkpointBefore(run)
			if due {
				checkpoints = baseline.Last(append(checkpoints, checkpoint), m.checkpointsKept())
			}
			accepted.note(run, seen)
			transition.RunSteps = append(transition.RunSteps, m.add(settings, run)...)
		}
		return true
	}
	addPage(seen.Runs)
	if seen.Pages != nil {
		seen.Pages(addPage)
	}
	s.Version, s.RunFingerprint, s.Summary = m.Version, m.RunFingerprint, m.summarise(settings)
	m.Fields = m.Baselines[missingShare.name]
	m.Durations = *cmp.Or(m.Baselines[finishedDuration.name][""], &baseline.Baseline{})
	return checkpoints
}

// userChanges are what the user has done since the last pass. An alert that ends by one of them has not recovered.
type userChanges struct {
	edited   bool
	accepted newlyAccepted
}

// addPass has these rules judge the present moment.
func (s *State) addPass(
	settings *Settings, rules []*rule, seen *Observation, now time.Time, user userChanges,
) (findings []Finding, steps []Change) {
	var current tracker.Set
	inProgress := s.followRun(seen, now)
	for _, r := range rules {
		view := passView{Settings: settings, Observation: seen, state: s, now: now, rule: r}
		for _, v := range view.verdicts(inProgress) {
			t := s.Clock.Get(r.name, v.Field)
			current = append(current, t)
			if v.Outcome == pass && !v.Live && user.accepted.covers(&t.Finding) {
				v.CloseAs = Accepted // the alert began while a run was in progress
			}
			if user.edited && v.Outcome != fail && !sameNumber(v.Threshold, t.Threshold) {
				v.CloseAs = Edited
			}
			check := settings.check(r, &v, now)
			// A stamp in the future, left by a drill or a clock step, must not stop the count.
			check.Repeat = seen.Glance || v.Unchanged || now.Sub(t.CountedAt).Abs() < minPassGap
			if !check.Repeat || v.Outcome == fail && t.Failures == 0 {
				t.CountedAt = now
			}
			step := t.Step(check)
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
	findings = current.Findings(OK)
	s.Clock = nil
	for _, t := range current {
		if !t.Idle() {
			s.Clock = append(s.Clock, t)
		}
	}
	return findings, steps
}

func (v passView) verdicts(inProgress *progress) []verdict {
	switch {
	case v.disabled(v.rule):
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
