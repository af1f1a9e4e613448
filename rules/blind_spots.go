package rules

import (
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

// These two rules report what keeps the others from seeing. They fire at once,
// because a pass may ping only if it checked everything or said what it could not.

var probe = rule{
	name: "probe", severity: Warning, onPass: judgeProbes,
	advice: "Until this is mended the source is not fully checked. Try the probe as the checker's user.",
}

var unreadable = rule{
	name: "unreadable", severity: Warning, onPass: judgeUnreadable,
	advice: "Correct the row or its writer, or set it aside with crawl-checker exclude.",
}

func judgeProbes(v passView) []verdict {
	if v.Glance {
		return nil
	}
	var causes []string
	for _, name := range slices.Sorted(maps.Keys(v.ProbeFailures)) {
		causes = append(causes, name+": "+v.ProbeFailures[name])
	}
	if len(causes) > 0 {
		return []verdict{{outcome: fail, immediate: true, title: "cannot be checked", text: say("%s", strings.Join(causes, "; "))}}
	}
	if v.finding().idle() {
		return nil
	}
	return []verdict{{outcome: pass, text: say("Its probes work again")}}
}

func judgeUnreadable(v passView) []verdict {
	if len(v.Unreadable) == 0 {
		return nil
	}
	return []verdict{{
		outcome: fail, immediate: true, title: "unreadable row", value: new(float64(len(v.Unreadable))), threshold: new(0.0),
		text: say("%s in crawl_runs cannot be judged. The first is %s", text.Plural(len(v.Unreadable), "row"), v.Unreadable[0]),
	}}
}

// unprobed is the verdict of a rule whose probe gave no answer.
func (v passView) unprobed() []verdict {
	if v.Glance || len(v.ProbeFailures) == 0 {
		return nil
	}
	return []verdict{{threshold: v.finding().Threshold, text: say("Its probe could not run")}}
}
