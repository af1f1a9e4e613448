package rules

import (
	"cmp"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/check"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/series"
)

// habits is how a source's good runs go, which a run in progress is held against.
type habits struct {
	incident.Mix
	// BlockedLimit is the learned one for a large run.
	BlockedLimit float64 `json:"blocked_limit,omitempty"`
	// FirstItem is the longest that a recent run took to have an item. It is 0 if a run may well have none.
	FirstItem time.Duration `json:"first_item,omitempty"`
	// LogsItems says that the output tells of items as they come, so that silence means none.
	LogsItems bool `json:"logs_items,omitempty"`
}

// habitSeries are what the habits are drawn from. They set no limit.
type habitSeries struct {
	Mix       map[finding.Cause]series.Series `json:"mix,omitempty"`
	FirstItem series.Series                   `json:"first_item,omitzero"`
	LogsItems bool                            `json:"logs_items,omitempty"`
}

func (h *habitSeries) learn(run *crawl.Run) {
	for cause, share := range incident.MixOf(run) {
		if h.Mix == nil {
			h.Mix = map[finding.Cause]series.Series{}
		}
		history := h.Mix[cause]
		history.Add(share)
		h.Mix[cause] = history
	}
	took, known := run.Duration()
	if known && run.Items != nil && *run.Items > 0 {
		firstItem := float64(run.FirstItem)
		h.FirstItem.Add(cmp.Or(firstItem, took.Seconds()))
		h.LogsItems = firstItem > 0 && firstItem < took.Seconds()/2
	}
}

func (h *habitSeries) mix() (usual incident.Mix) {
	usual.Known = len(h.Mix) > 0
	for cause, history := range h.Mix {
		share := history.Usual(nil)
		if share == 0 {
			continue
		}
		if usual.Shares == nil {
			usual.Shares = map[finding.Cause]float64{}
		}
		usual.Shares[cause] = share
	}
	return usual
}

func (m *Memory) habits(settings *Settings) habits {
	usual := habits{Mix: m.Habits.mix(), BlockedLimit: m.limitOf(check.Blocked).Line}
	waits := m.Habits.FirstItem.Good
	if len(waits) >= series.Few && !m.mayBeEmpty(settings) {
		usual.FirstItem, usual.LogsItems = max(time.Second, series.Seconds(slices.Max(waits))), m.Habits.LogsItems
	}
	return usual
}

func (m *Memory) mayBeEmpty(settings *Settings) bool {
	return settings.mayBeEmpty() || settings.MinItems == nil && m.limitOf(check.Floor).Basis == series.OftenZero
}

// limitOf is the learned limit of a check on the run as a whole, with no noise and at no special time.
func (m *Memory) limitOf(c *check.Check) series.Limit {
	return m.Series.Series(c, "").Limit(&c.Model, series.Point{})
}
