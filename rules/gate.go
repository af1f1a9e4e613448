package rules

import (
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/tracker"
)

// GateRule tells of a run that the gate has held back although it broke no other rule. If it broke one, that fires at once.
const GateRule = "gate"

var gate = rule{
	name: GateRule, severity: finding.Warning, onRun: judgeGate,
	advice: "See why with crawl-checker gate --dry-run.",
}

func judgeGate(v runView) []tracker.Verdict {
	run := v.run
	held := tracker.Verdict{Outcome: tracker.Fail, Title: "the gate held a run back"}
	isUnsure := len(v.doubts) > 0 || run.Items == nil
	switch {
	case run.HeldBack == crawl.HeldTooOld:
		held.Message = "The latest run was too old to be used"
	case run.HeldBack != crawl.HeldUnchecked:
		return gatePassed(v, isUnsure)
	case len(v.doubts) > 0:
		held.Message = "Its items may be wrong: " + strings.Join(v.doubts, ". ")
		held.Advice = "See them with crawl-checker show. If they are right, run crawl-checker accept."
	case run.Items == nil:
		held.Message = "It has no item count"
	case run.AcceptsAny():
		return []tracker.Verdict{{CloseAs: finding.Accepted, Message: "The run was accepted"}}
	default:
		held.Message = "It could not be checked in full"
	}
	return []tracker.Verdict{held}
}

// gatePassed keeps an alert open for a run that the gate has not been asked about yet, and would hold back too.
func gatePassed(v runView, isUnsure bool) []tracker.Verdict {
	switch {
	case !v.memory.Trackers.Has(GateRule, ""):
		return nil
	case v.Firing(GateRule, "") && (isUnsure || v.run.HeldBack != "" || v.run.Status != crawl.OK):
		return []tracker.Verdict{{Outcome: tracker.Marginal, Message: "The latest run cannot be vouched for either"}}
	}
	return []tracker.Verdict{{Outcome: tracker.Pass, Message: "The latest run is neither unchecked nor too old"}}
}
