package rules

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/tracker"
)

// A run in progress is judged by its latest requests, so that an hour of refusals shows after nine good ones,
// and a short burst is forgotten by the next pass. Nothing is learned from it.
const (
	enoughRequests = 20
	// leastLiveLimit is the lowest limit for a share of those requests. A milder fault can wait for the run's end.
	leastLiveLimit = 0.2
	// An alert ends before its run does only if the share of all of the run's requests is back under this.
	clearOverall = 0.05
)

// liveView is what a rule sees of a run in progress.
type liveView struct {
	passView
	*progress
}

func (v liveView) inquiry(run *crawl.Run) inquiry { return inquiry{run: run, usual: &v.state.Habits} }

// judgeShare holds a bad share of the latest requests against a rule's limit.
func (v liveView) judgeShare(limit float64, fate string, shareOf func(*crawl.Run) (float64, bool)) (result verdict, judged bool) {
	requests := requestsOf(&v.lately.Figures)
	share, known := shareOf(v.lately)
	if !known || requests < enoughRequests {
		return result, false
	}
	overall, _ := shareOf(v.soFar)
	limit = max(limit, leastLiveLimit)
	result = verdict{
		Outcome: failsIf(share > limit), Value: &share, Threshold: &limit, Loss: share,
		Text: say("%s, and %s of its latest %s %s", v.age(), text.Percent(share), text.Plural(requests, "request"), fate),
		// A crawl that has mostly been turned away and then waits is no better off for the wait.
		Unchanged: !v.advanced && overall < mostlyLost,
	}
	if result.Outcome == pass && overall > clearOverall {
		result.Outcome = marginal
	}
	if share >= mostlyLost {
		result.Severity = Critical
	}
	return result, true
}

func shareOfRequests(figure string) func(*crawl.Run) (float64, bool) {
	return func(run *crawl.Run) (float64, bool) {
		count := *run.Count(figure)
		if count == nil {
			return 0, false
		}
		return min(1, float64(*count)/float64(max(1, requestsOf(&run.Figures)))), true
	}
}

// letEvidenceSpeak leaves the figures to the evidence, so that rules that fail for one cause read as one.
func (v liveView) letEvidenceSpeak(result *verdict) {
	if result.Evidence != "" {
		restate(result, say("%s, and its latest requests are failing", v.age()))
	}
}

func (v liveView) age() string {
	return "The run has been going for " + text.Span(max(0, v.now.Sub(v.soFar.StartedAt)))
}

// judgeLive is the pass of a rule that judges runs in progress.
func judgeLive(v passView, run *progress) []verdict {
	previous := v.finding()
	var result verdict
	var judged bool
	if run != nil {
		result, judged = v.rule.live(liveView{passView: v, progress: run})
		result.RunID, result.Live = run.soFar.ID, true
	}
	switch {
	case judged && result.Outcome == fail:
		ofRuns := v.state.troubleWith(v.rule.name)
		if ofRuns.Cause == result.Cause { // totals name no site, and the alert must not leave its incident for that
			result.Shared = cmp.Or(result.Shared, ofRuns.Shared)
		}
		if slices.Contains(v.StopOn, v.rule.name) {
			result.Advice = "By stop_on, such a run is stopped. " + cmp.Or(result.Advice, v.rule.advice)
		}
		return []verdict{result}
	case !previous.Firing():
		return nil
	case run == nil || previous.RunID != run.soFar.ID:
		return handOver(v, previous)
	case judged:
		return []verdict{result}
	}
	return []verdict{{}} // the run has begun a retry, and the alert stands as it is
}

// handOver continues an alert whose run has ended, until the finished runs keep it firing by themselves or end it.
func handOver(v passView, previous *tracker.Tracker) []verdict {
	last := v.state.Last
	ofRuns := v.state.troubleWith(v.rule.name)
	switch {
	case ofRuns.State == Firing, last.At.Before(previous.Since) && last.ID != previous.RunID:
		return nil // in the second case its run was excluded
	case last.Failed:
		return []verdict{{Outcome: marginal, RunID: last.ID, Text: say("The run did not succeed, and none has since")}}
	case ofRuns.State == Pending:
		return []verdict{{
			Outcome: fail, Unchanged: true, RunID: ofRuns.RunID, Value: ofRuns.Value, Threshold: ofRuns.Threshold,
			Title: ofRuns.Title, Text: say("%s", strings.TrimSuffix(ofRuns.Message, ".")), Advice: ofRuns.Advice,
			Diagnosis: ofRuns.Diagnosis,
		}}
	case !v.state.clearedLast(v.rule.name):
		return []verdict{{Outcome: marginal, RunID: last.ID, Text: say("The latest run did not report that figure")}}
	}
	return []verdict{{Outcome: pass, RunID: last.ID, Text: say("The latest run ended within its limits")}}
}

// clearedLast reports whether a rule has passed the latest run. The memory is there whenever that run is new.
func (s *State) clearedLast(rule string) bool {
	if s.Memory == nil {
		return false
	}
	t := s.Memory.Trackers.Peek(rule, "")
	return t.RunID == s.Last.ID && t.State == OK
}

// troubleWith returns a rule's finding about the finished runs. It is blank unless that is pending or firing.
func (s *Summary) troubleWith(rule string) Finding {
	for _, f := range s.Trouble {
		if f.Rule == rule {
			return f
		}
	}
	return Finding{}
}
