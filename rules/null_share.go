package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// maxLearnedFields bounds the state of a feed whose keys are data. Fields with a set limit do not wait for room.
const maxLearnedFields = 1000

var missingShare = shareKind{minRise: 0.15, usually: "it is usually missing in %s of items, and in at most %s"}

var nullShare = rule{
	name: "null_share", severity: Warning, onRun: judgeNullShares,
	set:    func(s *Settings, field string) bool { _, set := lookUp(s.MaxNullShare, field); return set },
	advice: "Check that field's selector. If the site really dropped it, run crawl-checker accept.",
}

func judgeNullShares(v runView) []verdict {
	run := v.run
	if run.Status != crawl.OK || run.Items != nil && *run.Items == 0 {
		return nil
	}
	forgetGoneFields(v)
	admitNewFields(v)
	fields := slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(run.Nulls)), maps.Keys(v.memory.Fields)), maps.Keys(v.MaxNullShare))
	slices.Sort(fields)
	verdicts := make([]verdict, 0, len(run.Nulls))
	for _, field := range slices.Compact(fields) {
		if result, judged := judgeField(v, field); judged {
			verdicts = append(verdicts, result)
		}
	}
	if sparseNulls(run) {
		v.memory.SparseRuns++
	}
	return verdicts
}

// sparseNulls reports whether the run names a field only when an item lacks it.
func sparseNulls(run *crawl.Run) bool {
	return !run.Profiled && run.Origins[crawl.FigureNulls] == crawl.OriginEvents
}

// missingIn counts the items that lack a field, if the run reveals that.
func missingIn(run *crawl.Run, field string, history *level) (missing int64, known bool) {
	if run.Items == nil {
		return 0, false
	}
	if missing, listed := run.Nulls[field]; listed || sparseNulls(run) {
		return min(missing, *run.Items), true
	}
	// A reporter that lists a field even when it is complete leaves it out only when it is gone.
	vanished := history != nil && (run.Profiled || len(run.Nulls) > 0 && slices.Contains(history.Good, 0))
	return *run.Items, vanished
}

func judgeField(v runView, field string) (verdict, bool) {
	run, history := v.run, v.memory.Fields[field]
	_, named := v.MaxNullShare[field]
	missing, known := missingIn(run, field, history)
	switch {
	case field == Any:
		return verdict{}, false
	case !known && named:
		return v.unjudged(field, "the field "+field, "max_null_share"), true
	case !known:
		return verdict{field: field, text: say("The run did not report the field %s", field)}, history != nil
	case history == nil && !named:
		return verdict{}, false
	case history == nil:
		history = startField(v, field)
	}
	if named {
		v.noteReported(field)
	}

	share := float64(missing) / float64(*run.Items)
	result := verdict{field: field, outcome: pass, value: &share, loss: share}
	if limit, set := lookUp(v.MaxNullShare, field); set {
		result.outcome, result.threshold = failsIf(share > limit), &limit
		history.addGood(run.At(), share)
	} else {
		missingShare.judge(v, history, float64(*run.Items), &result)
	}
	if result.outcome == fail {
		result.title = field + " is missing"
	}
	limit := result.threshold
	result.text = func() string {
		message := fmt.Sprintf("%s missing in %s of %s (%s)", field, text.Number(missing), text.Plural(*run.Items, "item"), text.Percent(share))
		if examples := run.Examples[field]; len(examples) > 0 && result.outcome == fail {
			message += ", such as " + strings.Join(examples, " and ")
		}
		if limit != nil {
			message += "; the limit is " + text.Percent(*limit)
		}
		return message
	}
	return result, true
}
