package rules

import (
	"cmp"
	"time"

	"crawlwatch/internal/crawl"
)

// Episode is one alert, from its firing to its end.
type Episode struct {
	Rule     string     `json:"rule"`
	Field    string     `json:"field"`
	FiredAt  time.Time  `json:"fired_at"`
	ClosedAt *time.Time `json:"closed_at"`
	ClosedBy *ClosedBy  `json:"closed_by"`
	Title    string     `json:"title"`
	Message  string     `json:"message"`
}

// Band is what was expected of one run's item count. A nil figure was not known yet.
type Band struct {
	Least, Usual *float64
}

// passInterval is the time between the passes that a backtest imagines.
const passInterval = 15 * time.Minute

// Backtest replays finished runs, oldest first, through the steps that Judge takes, as if a
// pass had come every 15 minutes until now. It also returns the volume band of each run id.
func Backtest(settings *Settings, runs []crawl.Run, now time.Time) ([]Episode, map[string]Band) {
	episodes, assessments := BacktestFrom(settings, nil, runs, now, "")
	bands := make(map[string]Band, len(assessments))
	for id, assessment := range assessments {
		bands[id] = assessment.Band
	}
	return episodes, bands
}

// BacktestFrom is Backtest for the runs after a checkpoint, which it takes over. Nil is the beginning.
// It assesses each run, with the measures of a field if one is named.
func BacktestFrom(
	settings *Settings, checkpoint *Memory, runs []crawl.Run, now time.Time, field string,
) ([]Episode, map[string]Assessment) {
	m := cmp.Or(checkpoint, newMemory(settings))
	state := State{Summary: m.summarise(settings), FirstSeen: m.Summary.Last.At}
	assessments := make(map[string]Assessment, len(runs))
	var steps []Change
	for _, open := range m.Trackers.Findings(Firing) {
		steps = append(steps, Change{Kind: Fired, At: open.FiredAt, Finding: open})
	}
	for i := range runs {
		run := &runs[i]
		if !run.Counts() {
			continue
		}
		state.FirstSeen = cmp.Or(state.FirstSeen, run.At())
		steps = append(steps, state.passesUntil(settings, run.At())...)
		assessment := Assessment{Band: Band{Usual: state.Usual}, Measures: m.measureField(settings, run, field)}
		steps = append(steps, m.add(settings, run)...)
		state.Summary = m.summarise(settings)
		assessment.conclude(settings, m, &state.Summary, field)
		assessments[run.ID] = assessment
		if len(state.Clock) > 0 {
			steps = append(steps, state.passAt(settings, run.At())...)
		}
	}
	if !state.FirstSeen.IsZero() {
		steps = append(steps, state.passesUntil(settings, now)...)
	}
	return episodesOf(steps), assessments
}

// passesUntil makes those passes before a time that could change whether the source is stale.
func (s *State) passesUntil(settings *Settings, until time.Time) (steps []Change) {
	d, judged := staleDeadline(settings, s, s.LastOK.At)
	if !judged || settings.disabled(&stale) {
		return nil
	}
	due := d.from.Add(d.limit)
	passAfter := func(at time.Time) time.Time { return at.Truncate(passInterval).Add(passInterval) }
	// While it is fresh, passes matter only as long as they wind down an earlier failure.
	for at := passAfter(s.Last.At); at.Before(until) && !at.After(due) && len(s.Clock) > 0; at = passAfter(at) {
		steps = append(steps, s.passAt(settings, at)...)
	}
	firing := func() bool { return s.Clock.Peek(stale.name, "").Firing() }
	for at := passAfter(crawl.Latest(due, s.Last.At)); at.Before(until) && !firing(); at = passAfter(at) {
		steps = append(steps, s.passAt(settings, at)...)
	}
	return steps
}

// passAt judges staleness alone: stored runs do not say what the other time rules would have seen.
func (s *State) passAt(settings *Settings, at time.Time) []Change {
	_, steps := s.addPass(settings, []*rule{&stale}, &Observation{}, at, userChanges{})
	return steps
}

func episodesOf(steps []Change) []Episode {
	type key struct{ rule, field string }
	episodes, open := []Episode{}, map[key]int{}
	for _, step := range steps {
		switch step.Kind {
		case Fired:
			open[key{step.Rule, step.Field}] = len(episodes)
			episodes = append(episodes, Episode{
				Rule: step.Rule, Field: step.Field, FiredAt: step.At, Title: step.Title, Message: step.Message,
			})
		case Closed:
			by := step.ClosedBy
			if by == Accepted {
				by = NewNormal
			}
			episode := &episodes[open[key{step.Rule, step.Field}]]
			episode.ClosedAt, episode.ClosedBy = &step.At, &by
		case Worsened:
		}
	}
	return episodes
}

// LastGood returns the id of the last of these runs, oldest first, that broke no rule, or "".
func LastGood(settings *Settings, runs []crawl.Run) string {
	result := Judge(settings, State{}, &Observation{Runs: runs, Replay: true}, time.Time{})
	return result.State.Good().ID
}
