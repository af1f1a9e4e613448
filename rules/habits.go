package rules

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/baseline"
)

// habits is how a source's good runs go, which a cause and a run in progress are held against.
type habits struct {
	// Mix is the usual share of the requests that fail for each cause. It leaves out those that are 0.
	Mix      map[finding.Cause]float64 `json:"mix,omitempty"`
	MixKnown bool                      `json:"mix_known,omitempty"`
	// BlockedLimit is the learned one for a large run, or 0 until there is one.
	BlockedLimit float64 `json:"blocked_limit,omitempty"`
	// FirstItem is the longest that a recent run took to have an item. It is 0 if a run may well have none.
	FirstItem time.Duration `json:"first_item,omitempty"`
	// LogsItems says that the output tells of items as they come, so that silence means none.
	LogsItems bool `json:"logs_items,omitempty"`
}

// These are kept beside the rules' baselines. They set no limit, so their model is blank.
const (
	mixBaselines      = "mix"
	firstItemBaseline = "first_item"
)

var habitModel = &baseline.Model{}

// learnHabits takes a run that is judged, if none of the rules that they serve has found fault with it.
func (v *runView) learnHabits() {
	run, served := v.run, []string{blockedName, http429Name, volumeName, errorRateName}
	if run.Status != crawl.OK || slices.ContainsFunc(served, v.failsAnyField) {
		return
	}
	add := func(name, field string, value float64) {
		history := v.baselineIn(name, field)
		v.learn(func() { history.Add(habitModel, run.At(), value) })
	}
	for _, c := range causes {
		if c.ofRequests() && attemptsOf(run) > 0 {
			add(mixBaselines, string(c.name), c.shareIn(run))
		}
	}
	took, known := run.Duration()
	if known && run.Items != nil && *run.Items > 0 {
		firstItem := float64(run.FirstItem)
		add(firstItemBaseline, "", cmp.Or(firstItem, took.Seconds()))
		v.learn(func() { v.memory.LogsItems = firstItem > 0 && firstItem < took.Seconds()/2 })
	}
}

func (m *Memory) habits(settings *Settings) (usual habits) {
	for name, history := range m.Baselines[mixBaselines] {
		usual.MixKnown = true
		if history.Usual() == 0 {
			continue
		}
		if usual.Mix == nil {
			usual.Mix = map[finding.Cause]float64{}
		}
		usual.Mix[finding.Cause(name)] = history.Usual()
	}
	usual.BlockedLimit = m.learnedBlockedLimit()
	waits := m.Baselines[firstItemBaseline][""]
	if waits != nil && len(waits.Good) >= baseline.MinRuns && !m.Volume.Incremental(settings.ofCounts()) {
		usual.FirstItem = max(time.Second, seconds(slices.Max(waits.Good)))
		usual.LogsItems = m.LogsItems
	}
	return usual
}
