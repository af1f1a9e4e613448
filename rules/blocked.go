package rules

import (
	"cmp"
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const (
	blockedName = "blocked"
	blockedRise = 0.05
	// firstBlockedLimit holds until the usual share is known. A scraper that rotates proxies lives with many refusals.
	firstBlockedLimit = 0.9
	// From this share of the requests on, a run is mostly lost.
	mostlyLost = 0.5
)

var refused = learnedRule{
	name:    blockedName,
	key:     Key{Name: "max_blocked", Unit: Share},
	metric:  Metric{Name: "source_blocked_ratio", Help: "Share of the responses that were refusals or server errors."},
	model:   refusalModel(false),
	measure: refusedShare,
	figure:  "its HTTP statuses",
	usually: "usually %s of its responses are refusals or server errors, and at most %s",
}

var blocked = func() rule {
	r := *refused.rule()
	r.onRun, r.live = judgeBlocked, judgeLiveBlocked
	return r
}()

// isRefusal leaves 429 to its own rule.
func isRefusal(c *cause) bool { return c.name == finding.Blocked || c.name == finding.SiteDown }

func refusedShare(run *crawl.Run) (m measure, known bool) {
	responses, known := run.Responses()
	var refusals int64
	for _, c := range causes {
		if isRefusal(c) {
			refusals += c.responsesIn(run)
		}
	}
	share := float64(refusals) / float64(max(responses, 1))
	return measure{value: share, of: float64(responses), words: func(bool) string {
		return fmt.Sprintf("Refusals and server errors were %s of %s", text.Percent(share), text.Plural(responses, "response"))
	}}, known
}

// refusalModel makes no allowance for chance if a source that never sees a refusal has lost a request:
// among a few listing pages, one is a whole category.
func refusalModel(lostRequests bool) *baseline.Model {
	model := baseline.Share(blockedRise)
	learned := model.Limit
	model.WarmUp = 0
	model.Limit = func(b *baseline.Baseline, p baseline.Point) baseline.Limit {
		if len(b.Good) < baseline.MinRuns {
			return baseline.Limit{Line: firstBlockedLimit, Clear: mostlyLost}
		}
		limit := learned(b, p)
		if lostRequests && limit.Highest == 0 {
			limit.Line = blockedRise
		}
		return limit
	}
	return model
}

var costlyRefusals = refusalModel(true)

func judgeBlocked(v *runView) []verdict {
	rule := refused
	lostRequests := v.run.Errors != nil && *v.run.Errors > 0
	if lostRequests {
		rule.model = costlyRefusals
	}
	history := cmp.Or(v.memory.Baselines[blockedName][""], &baseline.Baseline{})
	verdicts := rule.judgeRun(v)
	if len(verdicts) == 0 || verdicts[0].Value == nil {
		return verdicts
	}
	result := &verdicts[0]
	isLearned := result.Learned != nil
	if isLearned && len(history.Good) < baseline.MinRuns {
		result.Learned = say("until it has had %d good runs, the limit is %s", baseline.MinRuns, text.Percent(firstBlockedLimit))
	}
	if result.Outcome != fail {
		return verdicts
	}
	if isLearned {
		result.Text = nil // the evidence says it all
	}
	v.proven = v.inquiry().blameRefusals(result)
	if *result.Value >= mostlyLost && attemptsOf(v.run) >= enoughRequests && !lostNoRequest(v.run) {
		result.Severity, result.Conclusive = Critical, true
	}
	return verdicts
}

func (q inquiry) blameRefusals(result *verdict) *cause {
	most := q.mostRisen(func(c *cause) bool { return isRefusal(c) && c.responsesIn(q.run) > 0 })
	q.blame(result, most, most.describeRequests(q.run, q.usual))
	return most
}

func (m *Memory) learnedBlockedLimit() float64 {
	const largeRun = 1000
	history := m.Baselines[blockedName][""]
	if history == nil {
		return 0
	}
	return refused.model.Limit(history, baseline.Point{Of: largeRun}).Line
}

func judgeLiveBlocked(v liveView) (verdict, bool) {
	limit, set := refused.ceiling(v.Settings, "")
	if !set {
		limit = cmp.Or(v.state.Habits.BlockedLimit, firstBlockedLimit)
	}
	result, judged := v.judgeShare(limit, "were refused or failed", func(run *crawl.Run) (float64, bool) {
		m, known := refusedShare(run)
		return m.value, known
	})
	if result.Outcome == fail {
		v.inquiry(v.lately).blameRefusals(&result)
		v.letEvidenceSpeak(&result)
	}
	return result, judged
}
