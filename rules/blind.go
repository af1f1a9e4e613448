package rules

import (
	"strings"

	"crawlwatch/internal/crawl"
)

const blindName = "blind"

var blind = rule{
	name: blindName, severity: Warning, onRun: judgeBlind,
	advice: "Until this is mended the source's data is not checked. " +
		"Correct the path, the rights or the format; crawl-ingest profile tries a feed.",
}

func judgeBlind(v *runView) []verdict {
	run := v.run
	if run.Status != crawl.OK || len(run.Blind) == 0 && !v.memory.Trackers.Has(blindName, "") {
		return nil
	}
	var places, causes []string
	for _, place := range crawl.Places {
		cause := run.Blind[place]
		if cause != "" {
			places, causes = append(places, place), append(causes, "the "+place+": "+cause)
		}
	}
	if len(places) == 0 {
		return []verdict{{Outcome: pass, Text: say("All of the latest run's output was read")}}
	}
	return []verdict{{
		Outcome: fail, Title: "blind, its " + strings.Join(places, " and ") + " cannot be read",
		Text: say("Could not read %s", strings.Join(causes, "; ")),
		// An empty run fires at once, and this is its likeliest cause.
		Conclusive: run.Items != nil && *run.Items == 0 && !v.memory.Volume.Incremental(v.ofCounts()),
	}}
}
