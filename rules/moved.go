package rules

import (
	"fmt"
	"maps"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// hasMoved reports whether a run's items were found somewhere else than before, with no feed_key to say so.
func (m *Memory) hasMoved(run *crawl.Run) bool {
	before, now := m.ItemsAt, run.ItemsAt
	if before == nil || now == nil || now.Named {
		return false
	}
	return crawl.TagOf(before.Key) != crawl.TagOf(now.Key) || before.Whole != now.Whole
}

// blindIfMoved takes away the figures of such a run, since they may be those of another list.
func (m *Memory) blindIfMoved(settings *Settings, run *crawl.Run) *crawl.Run {
	if run.Items == nil || !m.hasMoved(run) || run.Accepts(crawl.Subject{Rule: blindName}) || settings.Disabled(blindName) {
		return run
	}
	cause := fmt.Sprintf("Its items were found %s, and now %s (%s)", placeWords(m.ItemsAt), placeWords(run.ItemsAt), text.Plural(*run.Items, "item"))
	moved := *run
	moved.Items, moved.Nulls, moved.Profile, moved.Profiled, moved.Blind = nil, nil, nil, false, maps.Clone(run.Blind)
	moved.SetBlind(crawl.PlaceFeed, cause)
	return &moved
}

func placeWords(at *crawl.ItemsPlace) string {
	switch {
	case at.Whole:
		return "as one for each file"
	case crawl.IsTagged(at.Key):
		return "at the private place " + at.Key
	}
	return "at feed_key = '" + at.Key + "'"
}
