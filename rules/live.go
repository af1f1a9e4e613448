package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/internal/tracker"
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

// marks are a run's totals at the last two passes between which it made enough requests.
type marks struct {
	RunID   string        `json:"run_id"`
	At      time.Time     `json:"at"`
	Earlier crawl.Figures `json:"earlier"`
	Later   crawl.Figures `json:"later"`
}

// progress is the run in progress as one pass sees it.
type progress struct {
	// soFar has the run's totals, and lately what has been added to them since the earlier mark.
	soFar, lately *crawl.Run
	// advanced says that enough of that is new since the previous pass.
	advanced bool
}

// liveView is what a rule sees of a run in progress.
type liveView struct {
	passView
	*progress
}

func requestsOf(figures *crawl.Figures) int64 {
	if figures.Requests != nil {
		return *figures.Requests
	}
	return crawl.Total(figures.Statuses)
}

// followRun moves the marks. It returns nil if no run has sent totals; of several, it follows the oldest.
func (s *State) followRun(seen *Observation, now time.Time) *progress {
	i := slices.IndexFunc(seen.Live, func(live LiveRun) bool { return live.Beat.Totals != nil })
	if i < 0 {
		s.Marks = nil
		return nil
	}
	run := seen.Live[i].Run
	run.Figures = *seen.Live[i].Beat.Totals
	latest := *cmp.Or(s.Marks, &marks{})
	added := requestsOf(&run.Figures) - requestsOf(&latest.Later)
	if latest.RunID != run.ID || added < 0 { // a retry counts from 0 again
		latest, added = marks{RunID: run.ID}, requestsOf(&run.Figures)
	}
	advanced := added >= enoughRequests && now.Sub(latest.At).Abs() >= minPassGap
	if advanced {
		latest = marks{RunID: run.ID, At: now, Earlier: latest.Later, Later: run.Figures}
	}
	s.Marks = &latest
	lately := run
	lately.Figures = addedSince(&latest.Earlier, &run.Figures)
	return &progress{soFar: &run, lately: &lately, advanced: advanced}
}

func addedSince(earlier, now *crawl.Figures) crawl.Figures {
	added := crawl.Figures{
		Statuses:      addedCounts(earlier.Statuses, now.Statuses),
		NetworkErrors: addedCounts(earlier.NetworkErrors, now.NetworkErrors),
	}
	for _, name := range crawl.CountNames {
		count, before := *now.Count(name), cmp.Or(*earlier.Count(name), new(int64))
		if count != nil {
			*added.Count(name) = new(max(0, *count-*before))
		}
	}
	return added
}

func addedCounts[K comparable](earlier, now map[K]int64) map[K]int64 {
	added := maps.Clone(now)
	for key := range added {
		added[key] = max(0, added[key]-earlier[key])
	}
	return added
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
	}
	return []verdict{{Outcome: pass, RunID: last.ID, Text: say("The latest run ended within its limits")}}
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
