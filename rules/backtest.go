package rules

import (
	"slices"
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

// Backtest replays finished runs, oldest first, through the steps that Judge takes, as if a
// pass had come every 15 minutes until now. It also returns the volume band of each run id.
func Backtest(settings *Settings, runs []crawl.Run, now time.Time) ([]Episode, map[string]Band) {
	state, bands := State{Memory: newMemory()}, map[string]Band{}
	var changes []Change
	for i := range runs {
		run := &runs[i]
		if !run.Counts() {
			continue
		}
		if state.FirstSeen.IsZero() {
			state.FirstSeen = run.At()
		}
		changes = append(changes, state.passesUntil(settings, run.At())...)
		band := Band{Usual: state.Usual}
		changes = append(changes, state.addRun(settings, run)...)
		state.summarise(settings)
		if t := state.Memory.Trackers.peek(key{rule: volume.name}); t.RunID == run.ID {
			band.Least = t.Threshold
		}
		bands[run.ID] = band
		if len(state.Clock) > 0 {
			changes = append(changes, state.passAt(settings, run.At())...)
		}
	}
	if !state.FirstSeen.IsZero() {
		changes = append(changes, state.passesUntil(settings, now)...)
	}
	return episodesOf(changes), bands
}

// passesUntil makes the passes before a time that could find the source stale.
func (s *State) passesUntil(settings *Settings, until time.Time) (changes []Change) {
	const interval = 15 * time.Minute
	d, judged := staleDeadline(settings, s, s.LastOK.At)
	if !judged || settings.disabled(&stale) {
		return nil
	}
	due := d.from.Add(d.limit)
	for at := s.Last.At.Truncate(interval).Add(interval); len(s.Clock) > 0 && at.Before(until) && !at.After(due); at = at.Add(interval) {
		changes = append(changes, s.passAt(settings, at)...)
	}
	for at := crawl.Latest(due, s.Last.At).Truncate(interval).Add(interval); at.Before(until) && !s.Clock.peek(key{rule: stale.name}).firing(); at = at.Add(interval) {
		changes = append(changes, s.passAt(settings, at)...)
	}
	return changes
}

// passAt judges staleness alone: stored runs do not say what the other time rules would have seen.
func (s *State) passAt(settings *Settings, at time.Time) []Change {
	onlyStale := *settings
	onlyStale.Disable = slices.DeleteFunc(Names(), func(name string) bool { return name == stale.name })
	changes, _ := s.addPass(&onlyStale, &Observation{}, at, false)
	return changes
}

func episodesOf(changes []Change) []Episode {
	episodes, open := []Episode{}, map[key]int{}
	for _, change := range changes {
		switch change.Kind {
		case Fired:
			open[change.key()] = len(episodes)
			episodes = append(episodes, Episode{Rule: change.Rule, Field: change.Field, FiredAt: change.At, Title: change.Title, Message: change.Message})
		case Closed:
			episode, by := &episodes[open[change.key()]], change.ClosedBy
			if by == Accepted {
				by = NewNormal
			}
			episode.ClosedAt, episode.ClosedBy = &change.At, &by
		case Worsened:
		}
	}
	return episodes
}

// LastGood returns the id of the last of these runs, oldest first, that broke no rule, or "".
func LastGood(settings *Settings, runs []crawl.Run) string {
	state := State{Memory: newMemory()}
	for i := range runs {
		state.addRun(settings, &runs[i])
	}
	return state.Good().ID
}
