package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/series"
	"crawlwatch/rules/tracker"
)

const (
	defaultMaxDown     = 5 * time.Minute
	defaultMaxRestarts = 5
	stormWindow        = 10 * time.Minute
)

var processDown = rule{
	name: "process_down", severity: finding.Critical, onPass: judgeProcessDown,
	set:    func(s *Settings) bool { return s.MaxDown > 0 },
	advice: "Read its supervisor's log and start it again.",
}

var restartStorm = rule{
	name: "restart_storm", severity: finding.Warning, onPass: judgeRestartStorm,
	set:    func(s *Settings) bool { return s.MaxRestarts != nil },
	advice: "It crashes soon after starting: read the log of one start, and check the latest deploy.",
}

// Process is what a probe saw of a supervised process.
type Process struct {
	Name string
	Up   bool
	// Unsure says that the supervisor does not reveal whether a process that is not up ended well.
	Unsure    bool
	Condition string    // in its supervisor's words
	DownSince time.Time // zero if the supervisor does not say
	Restarts  *int64    // a counter that may be reset
}

type restartCount struct {
	At    time.Time `json:"at"`
	Total int64     `json:"total"` // never reset
}

type processMemory struct {
	Name      string         `json:"name,omitempty"`
	DownSince time.Time      `json:"down_since,omitzero"`
	Counter   int64          `json:"counter,omitempty"`
	Counts    []restartCount `json:"counts,omitempty"`
}

// memoryOf starts afresh when the source names another process.
func (v passView) memoryOf(process *Process) *processMemory {
	if v.state.Process.Name != process.Name {
		v.state.Process = processMemory{Name: process.Name}
	}
	return &v.state.Process
}

func judgeProcessDown(v passView) []tracker.Verdict {
	process := v.Process
	if !v.Supervised {
		return nil
	}
	if process == nil {
		return v.unprobed()
	}
	memory, limit := v.memoryOf(process), cmp.Or(v.MaxDown, defaultMaxDown)
	result := tracker.Verdict{Outcome: tracker.Pass, Title: "process is down", Immediate: true, Value: new(0.0), Threshold: new(limit.Seconds())}
	if process.Up {
		memory.DownSince = time.Time{}
		result.Message = fmt.Sprintf("%s is %s", process.Name, process.Condition)
		return []tracker.Verdict{result}
	}
	if process.Unsure {
		return []tracker.Verdict{{Threshold: result.Threshold, Message: fmt.Sprintf("%s is %s", process.Name, process.Condition)}}
	}
	if memory.DownSince.IsZero() || memory.DownSince.After(v.now) {
		memory.DownSince = cmp.Or(process.DownSince, v.now)
	}
	down := v.now.Sub(memory.DownSince)
	result.Value, result.Outcome = new(down.Seconds()), tracker.Unknown
	if down > limit {
		result.Outcome = tracker.Fail
	}
	result.Message = fmt.Sprintf("%s is %s, and has been down for at least %s; the limit is %s",
		process.Name, process.Condition, text.Span(down), text.Span(limit))
	return []tracker.Verdict{result}
}

// withCrash keeps the starts of the failed runs that lie within one storm window.
func withCrash(crashes []time.Time, run *crawl.Run) []time.Time {
	const most = 200
	crashes = slices.DeleteFunc(crashes, func(at time.Time) bool { return run.StartedAt.Sub(at) > stormWindow })
	return series.Last(append(crashes, run.StartedAt), most)
}

// restartsLately records the counter and returns the restarts since the last reading that
// is at least one window old, or since the first.
func restartsLately(v passView) (restarts int64, over time.Duration) {
	memory, counter := v.memoryOf(v.Process), *v.Process.Restarts
	counts := slices.DeleteFunc(memory.Counts, func(c restartCount) bool { return c.At.After(v.now) })
	total := int64(0)
	if len(counts) > 0 {
		total = counts[len(counts)-1].Total + counter
		if counter >= memory.Counter { // a lower counter was reset, and has counted up from 0
			total -= memory.Counter
		}
	}
	counts = append(counts, restartCount{At: v.now, Total: total})
	for len(counts) > 2 && v.now.Sub(counts[1].At) >= stormWindow {
		counts = counts[1:]
	}
	memory.Counter, memory.Counts = counter, counts
	return total - counts[0].Total, v.now.Sub(counts[0].At)
}

func judgeRestartStorm(v passView) []tracker.Verdict {
	limit := float64(defaultMaxRestarts)
	if v.MaxRestarts != nil {
		limit = float64(*v.MaxRestarts)
	}
	crashes := 0
	for _, at := range v.state.Crashes {
		if v.now.Sub(at).Abs() <= stormWindow {
			crashes++
		}
	}
	rate, measured := float64(crashes), text.Plural(crashes, "run")+" started and failed in the last 10m"
	counted := v.Process != nil && v.Process.Restarts != nil
	if counted {
		restarts, over := restartsLately(v)
		perWindow := float64(restarts) * float64(stormWindow) / float64(max(over, stormWindow))
		if perWindow >= rate {
			rate = perWindow
			measured = fmt.Sprintf("%s had %s in %s", v.Process.Name, text.Plural(restarts, "restart"), text.Span(over))
			if over > stormWindow && restarts > 0 {
				measured += fmt.Sprintf(", an average of %.1f per 10m", perWindow)
			}
		}
	}
	previous := v.finding()
	if !counted && rate <= limit {
		if v.Supervised && v.Process == nil {
			return v.unprobed()
		}
		if previous.Idle() {
			return nil
		}
	}
	result := tracker.Verdict{
		Outcome: tracker.FailsIf(rate > limit), Title: "restart storm", Immediate: true, Value: &rate, Threshold: &limit,
		Message: fmt.Sprintf("%s; the limit is %s in 10m", measured, text.Number(limit)),
	}
	if rate > 2*limit {
		result.Severity = finding.Critical
	}
	gaveUp := counted && !v.Process.Up || !counted && v.state.Last.Failed
	if result.Outcome == tracker.Pass && gaveUp {
		result.Outcome = tracker.Marginal // it stopped restarting because it stopped
	}
	return []tracker.Verdict{result}
}
