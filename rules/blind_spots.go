package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/tracker"
)

// These two rules report what keeps the others from seeing. They fire at once,
// because a pass may ping only if it checked everything or said what it could not.

var probe = rule{
	name: "probe", severity: finding.Warning, onPass: judgeProbes,
	advice: "Until this is mended the source is not fully checked. Try the probe as the checker's user.",
}

var unreadable = rule{
	name: "unreadable", severity: finding.Warning, onPass: judgeUnreadable,
	advice: "Correct the row or its writer, or set it aside with crawl-checker exclude.",
}

func judgeProbes(v passView) []tracker.Verdict {
	if v.Glance {
		return nil
	}
	var causes []string
	for _, name := range slices.Sorted(maps.Keys(v.ProbeFailures)) {
		causes = append(causes, name+": "+v.ProbeFailures[name])
	}
	if len(causes) > 0 {
		return []tracker.Verdict{{Outcome: tracker.Fail, Immediate: true, Title: "cannot be checked", Message: strings.Join(causes, "; ")}}
	}
	if v.finding().Idle() {
		return nil
	}
	return []tracker.Verdict{{Outcome: tracker.Pass, Message: "Its probes work again"}}
}

func judgeUnreadable(v passView) []tracker.Verdict {
	if len(v.Unreadable) == 0 {
		return nil
	}
	return []tracker.Verdict{{
		Outcome: tracker.Fail, Immediate: true, Title: "unreadable row", Value: new(float64(len(v.Unreadable))), Threshold: new(0.0),
		Message: fmt.Sprintf("%s in crawl_runs cannot be judged. The first is %s", text.Plural(len(v.Unreadable), "row"), v.Unreadable[0]),
	}}
}

// unprobed is the verdict of a rule whose probe gave no answer.
func (v passView) unprobed() []tracker.Verdict {
	if v.Glance || len(v.ProbeFailures) == 0 {
		return nil
	}
	return []tracker.Verdict{{Threshold: v.finding().Threshold, Message: "Its probe could not run"}}
}
