package rules

import (
	"fmt"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/incident"
	"crawlwatch/rules/tracker"
)

const blindName = "blind"

var blind = rule{
	name: blindName, severity: finding.Warning, onRun: judgeBlind,
	advice: "Until this is mended the source's data is not checked. crawl-ingest profile tries a feed.",
}

func judgeBlind(v runView) []tracker.Verdict {
	run := v.run
	causes := blindSpots(run)
	if run.Status != crawl.OK || len(causes) == 0 && !v.memory.Trackers.Has(blindName, "") {
		return nil
	}
	isEmpty := run.Items != nil && *run.Items == 0
	if len(causes) == 0 && run.Items != nil && v.memory.hasMoved(run) { // so the move has been accepted
		return []tracker.Verdict{{CloseAs: finding.Accepted, Message: "Its items are now found " + placeWords(run.ItemsAt)}}
	}
	if len(causes) == 0 && isEmpty && v.memory.Trackers.Peek(blindName, "").Failures > 0 {
		return []tracker.Verdict{{Message: "Not judged, because the run had no items to read"}}
	}
	if len(causes) == 0 {
		return []tracker.Verdict{{Outcome: tracker.Pass, Message: "All of the latest run's output was read"}}
	}
	var places, said []string
	for _, place := range crawl.Places {
		if causes[place] != "" {
			places, said = append(places, place), append(said, "the "+place+": "+causes[place])
		}
	}
	result := tracker.Verdict{
		Outcome: tracker.Fail, Title: "blind, its " + strings.Join(places, " and ") + " cannot be read",
		Message: fmt.Sprintf("Could not read %s", strings.Join(said, "; ")),
		// An empty run fires at once, and this is its likeliest cause.
		Conclusive:   isEmpty && !v.memory.mayBeEmpty(v.Settings),
		Unacceptable: true,
	}
	if v.memory.hasMoved(run) && len(places) == 1 {
		result.Title, result.Message, result.Unacceptable = "blind, its items have moved", causes[crawl.PlaceFeed], false
		result.Advice = "Until that is settled the source's data is not checked. If the new place is right, accept the run."
	}
	if incident.IsDamaged(run) && len(places) == 1 {
		result.Title, result.Message = "its feed is damaged", fmt.Sprintf("Could not read all of %s", said[0])
		result.Advice = "Whatever reads the feed may fail, or lose items. Check how the scraper writes and closes it."
	}
	return []tracker.Verdict{result}
}

// blindSpots are the causes, by place. A run that was stored with only the mark of a cut has one too.
func blindSpots(run *crawl.Run) map[string]string {
	if run.FeedCutOff && len(run.Blind) == 0 {
		return map[string]string{crawl.PlaceFeed: "it is cut off"}
	}
	return run.Blind
}
