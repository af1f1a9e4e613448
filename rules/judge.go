package rules

import (
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

const trendLength = 14

// NeedsReplay reports whether these new runs, oldest first, cannot simply be added to the state:
// the settings were edited, or a run belongs before one that was already judged.
func NeedsReplay(settings *Settings, earlier *State, runs []crawl.Run) bool {
	if earlier.Fingerprint != settings.fingerprint() {
		return true
	}
	first := slices.IndexFunc(runs, func(run crawl.Run) bool { return run.Counts() })
	return first >= 0 && !runs[first].At().After(earlier.Last.At)
}

// Judge applies the rules to a source. It takes over the earlier state, whose Memory
// must be present if there are runs to add to it.
func Judge(settings *Settings, earlier State, seen *Observation, now time.Time) Result {
	state := earlier
	if state.FirstSeen.IsZero() || state.FirstSeen.After(now) {
		state.FirstSeen = now
	}
	before := append(slices.Clone(state.Trouble), state.Clock.findings(Firing)...)
	edited := false
	if seen.Replay {
		state.Fingerprint = settings.fingerprint()
		edited = earlier.Fingerprint != state.Fingerprint
		state.Summary, state.Memory = Summary{}, newMemory()
	}

	var steps []Change
	for i := range seen.Runs {
		steps = append(steps, state.addRun(settings, &seen.Runs[i])...)
	}
	if len(seen.Runs) > 0 {
		state.summarise(settings)
	}
	clockChanges, clockFindings := state.addPass(settings, seen, now, edited)

	findings := state.Trouble
	if state.Memory != nil {
		findings = state.Memory.Trackers.findings(OK)
	}
	findings = mergeFindings(append(clockFindings, findings...))
	news := newsDesk{seen: seen, edited: edited, now: now, after: findings}
	return Result{State: state, Findings: findings, Changes: news.report(before, steps, clockChanges)}
}

// addRun judges one finished run and lets it into the baselines whose rules it kept.
func (s *State) addRun(settings *Settings, run *crawl.Run) []Change {
	if !run.Counts() {
		return nil
	}
	var changes []Change
	good := run.Status == crawl.OK
	for _, r := range registry {
		if r.onRun == nil || settings.disabled(r) {
			continue
		}
		for _, v := range r.onRun(runView{settings, run, s.Memory, r}) {
			v.runID = run.ID
			good = good && v.outcome != fail
			t := s.Memory.Trackers.get(key{r.name, v.field})
			if change, ok := t.step(check{verdict: v, rule: r, settings: settings, at: run.At(), ofRun: true}); ok {
				changes = append(changes, change)
			}
		}
	}

	s.Last = RunBrief{ID: run.ID, At: run.At(), Items: run.Items, HTTP429: run.HTTP429, Failed: run.Status == crawl.Failed}
	s.Last.Unfinished, s.Last.TableUnread = run.Reason == crawl.ReasonUnfinished, run.Blind[crawl.PlaceTable] != ""
	if took, known := run.Duration(); known {
		s.Last.Took = took
	}
	if run.Status == crawl.Failed {
		s.Crashes = withCrash(s.Crashes, run)
		return changes
	}
	if good {
		s.LastGood = nil
	} else if s.LastGood == nil {
		s.LastGood = new(s.LastOK)
	}
	s.Memory.Gaps.add(s.LastOK.At, run.At())
	s.LastOK = s.Last
	if run.Items != nil {
		s.Trend = lastOf(append(s.Trend, *run.Items), trendLength)
	}
	if len(run.Coverage) > 0 {
		s.Covered = crawl.MergeDays(append(s.Covered, run.Coverage...))
	}
	return changes
}

// summarise copies from the memory what passes need when there is no new run.
func (s *State) summarise(settings *Settings) {
	m := s.Memory
	s.Trouble = m.Trackers.findings(Pending)
	s.Rhythm = m.Gaps.rhythm(s.LastOK.At)
	s.DurationLimit = learnedDurationLimit(&m.Durations)
	s.UnwatchedFields = m.UnwatchedFields
	s.Usual = nil
	if len(m.Volume.Good) > 0 {
		s.Usual = new(m.Volume.usual(settings))
	}
	s.KeepFrom = s.Last.At
	keep := func(at time.Time) {
		if !at.IsZero() && at.Before(s.KeepFrom) {
			s.KeepFrom = at
		}
	}
	keep(s.Good().At)
	keep(s.LastOK.At)
	keep(m.Volume.oldest())
	keep(m.Durations.oldest())
	keep(m.Dropped.oldest())
	keep(m.Gaps.oldest())
	for _, field := range m.Fields {
		keep(field.oldest())
	}
	for _, finding := range s.Trouble {
		keep(finding.Since)
	}
}

// addPass judges the present moment.
func (s *State) addPass(settings *Settings, seen *Observation, now time.Time, edited bool) (changes []Change, findings []Finding) {
	var current trackers
	for _, r := range registry {
		if r.onPass == nil || settings.disabled(r) {
			continue
		}
		for _, v := range r.onPass(passView{settings, seen, s, now, r}) {
			t := s.Clock.get(key{r.name, v.field})
			current = append(current, t)
			if edited && v.outcome != fail && !sameNumber(v.threshold, t.Threshold) {
				v.closeAs = Edited
			}
			// A stamp in the future, left by a drill or a clock step, must not stop the count.
			repeat := seen.Glance || now.Sub(t.CountedAt).Abs() < minPassGap
			if !repeat || v.outcome == fail && t.Failures == 0 {
				t.CountedAt = now
			}
			if change, ok := t.step(check{verdict: v, rule: r, settings: settings, at: now, repeat: repeat}); ok {
				changes = append(changes, change)
			}
		}
	}
	for _, t := range s.Clock {
		if seen.Glance && current.peek(t.key()) == &untracked && !edited {
			current = append(current, t) // a glance runs no probes, so the last pass still stands
		}
	}
	findings = current.findings(OK)
	s.Clock = current.withoutIdle()
	return changes, findings
}

func sameNumber(a, b *float64) bool {
	return a == b || a != nil && b != nil && *a == *b
}

// mergeFindings sorts findings and keeps the worse where a rule judged both runs and the moment.
func mergeFindings(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := compareFindings(a, b); order != 0 {
			return order
		}
		return b.State.Weight() - a.State.Weight()
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.key() == b.key() })
}
