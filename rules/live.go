package rules

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/tracker"
)

// liveView is what a rule sees of a run in progress.
type liveView struct {
	passView
	*progress
}

func (v liveView) inquiry(run *crawl.Run) *incident.Inquiry {
	return incident.Into(run, &v.state.Habits.Mix)
}

func (v liveView) age() string {
	return "The run has been going for " + text.Span(max(0, v.now.Sub(v.soFar.StartedAt)))
}

// judgeLive is the pass of a rule that judges runs in progress.
func judgeLive(v passView, run *progress) []tracker.Verdict {
	previous := v.finding()
	var result tracker.Verdict
	var judged bool
	if run != nil {
		result, judged = v.rule.live(liveView{passView: v, progress: run})
		result.RunID, result.Live = run.soFar.ID, true
	}
	switch {
	case judged && result.Outcome == tracker.Fail:
		ofRuns := v.state.troubleWith(v.rule.name)
		if ofRuns.Cause == result.Cause { // totals name no site, and the alert must not leave its incident for that
			result.Shared = cmp.Or(result.Shared, ofRuns.Shared)
		}
		if slices.Contains(v.StopOn, v.rule.name) {
			result.Advice = "By stop_on, such a run is stopped. " + cmp.Or(result.Advice, v.rule.advice)
		}
		return []tracker.Verdict{result}
	case !previous.Firing():
		return nil
	case run == nil || previous.RunID != run.soFar.ID:
		return handOver(v, previous)
	case judged:
		return []tracker.Verdict{result}
	}
	return []tracker.Verdict{{}} // the run has begun a retry, and the alert stands as it is
}

// handOver continues an alert whose run has ended, until the finished runs keep it firing by themselves or end it.
func handOver(v passView, previous *tracker.Tracker) []tracker.Verdict {
	last := v.state.Last
	ofRuns := v.state.troubleWith(v.rule.name)
	switch {
	case ofRuns.State == finding.Firing, last.At.Before(previous.Since) && last.ID != previous.RunID:
		return nil // in the second case its run was excluded
	case last.Failed:
		kept := tracker.Verdict{
			Outcome: tracker.Fail, Unchanged: true, RunID: previous.RunID, Value: previous.Value, Threshold: previous.Threshold,
			Title: previous.Title, Advice: previous.Advice, Diagnosis: previous.Diagnosis,
		}
		incident.Restate(&kept, "The run did not succeed, and none has since")
		return []tracker.Verdict{kept}
	case ofRuns.State == finding.Pending:
		return []tracker.Verdict{{
			Outcome: tracker.Fail, Unchanged: true, RunID: ofRuns.RunID, Value: ofRuns.Value, Threshold: ofRuns.Threshold,
			Title: ofRuns.Title, Message: strings.TrimSuffix(ofRuns.Message, "."), Advice: ofRuns.Advice,
			Diagnosis: ofRuns.Diagnosis,
		}}
	case !v.state.clearedLast(v.rule.name):
		return []tracker.Verdict{{Outcome: tracker.Marginal, RunID: last.ID, Message: "The latest run did not report that figure"}}
	}
	return []tracker.Verdict{{Outcome: tracker.Pass, RunID: last.ID, Message: "The latest run ended within its limits"}}
}

// clearedLast reports whether a rule has passed the latest run. The memory is there whenever that run is new.
func (s *State) clearedLast(rule string) bool {
	if s.Memory == nil {
		return false
	}
	t := s.Memory.Trackers.Peek(rule, "")
	return t.RunID == s.Last.ID && t.State == finding.OK
}

// troubleWith returns a rule's finding about the finished runs. It is blank unless that is pending or firing.
func (s *Summary) troubleWith(rule string) finding.Finding {
	for _, f := range s.Trouble {
		if f.Rule == rule {
			return f
		}
	}
	return finding.Finding{}
}
