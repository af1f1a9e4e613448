package rules

import (
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// A dropped item is lost whole, so a smaller rise matters than for one missing field.
const droppedRise = 0.05

var dropped = learnedRule{
	name:    "dropped",
	key:     Key{Name: "max_dropped", Unit: Share},
	model:   baseline.Share(droppedRise),
	measure: droppedShare,
	title:   "items are being dropped",
	figure:  "its dropped items",
	usually: "it usually drops %s of its items, and at most %s",
	advice: "See why the pipeline rejects them: a selector that it depends on may have broken. " +
		"If that is as it should be, run crawl-checker accept.",
}

func droppedShare(run *crawl.Run) (m measure, known bool) {
	if run.Dropped == nil || run.Items == nil {
		return m, false
	}
	found := *run.Items + *run.Dropped
	share := float64(*run.Dropped) / float64(max(found, 1))
	return measure{value: share, of: float64(found), words: func(bool) string {
		return fmt.Sprintf("%s of %s dropped (%s)", text.Number(*run.Dropped), text.Plural(found, "item"), text.Percent(share))
	}}, true
}
