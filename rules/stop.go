package rules

import "crawlwatch/rules/tracker"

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
