package rules

import (
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

var dropped = rule{
	name: "dropped", severity: Warning, onRun: judgeDropped,
	set:    func(s *Settings, _ string) bool { return s.MaxDropped != nil },
	advice: "See why the pipeline rejects them: a selector that it depends on may have broken. If that is as it should be, run crawl-checker accept.",
}

// A dropped item is lost whole, so a smaller rise matters than for one missing field.
var droppedShare = shareKind{minRise: 0.05, usually: "it usually drops %s of its items, and at most %s"}

func judgeDropped(v runView) []verdict {
	run := v.run
	if run.Status != crawl.OK {
		return nil
	}
	if run.Dropped == nil || run.Items == nil {
		if v.MaxDropped == nil {
			return nil
		}
		return []verdict{v.unjudged("", "its dropped items", "max_dropped")}
	}
	v.noteReported("")
	found := *run.Items + *run.Dropped
	if found == 0 {
		return nil
	}
	share := float64(*run.Dropped) / float64(found)
	result := verdict{outcome: pass, title: "items are being dropped", value: &share, loss: share}
	if v.MaxDropped != nil {
		result.outcome, result.threshold = failsIf(share > *v.MaxDropped), v.MaxDropped
	} else {
		droppedShare.judge(v, &v.memory.Dropped, float64(found), &result)
	}
	limit := result.threshold
	result.text = func() string {
		message := fmt.Sprintf("%s of %s dropped (%s)", text.Number(*run.Dropped), text.Plural(found, "item"), text.Percent(share))
		if limit != nil {
			message += "; the limit is " + text.Percent(*limit)
		}
		return message
	}
	return []verdict{result}
}
