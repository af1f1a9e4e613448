package rules

import "crawlwatch/rules/internal/tracker"

// LiveRules lists the rules that judge the totals of a run in progress, which stop_on may name.
func LiveRules() (names []string) {
	for _, r := range registry {
		if r.live != nil {
			names = append(names, r.name)
		}
	}
	return names
}

// Stop asks for the end of a run in progress.
type Stop struct{ RunID, Why string }

// stop is nil unless a rule in stop_on has failed this very run on two passes in a row.
func (s *State) stop(settings *Settings) *Stop {
	for _, name := range settings.StopOn {
		t := s.Clock.Peek(name, "")
		if t.Firing() && t.Failures >= tracker.LivePasses && s.Marks != nil && t.RunID == s.Marks.RunID {
			return &Stop{RunID: t.RunID, Why: "stopped by stop_on for " + name + ": " + t.Message}
		}
	}
	return nil
}
