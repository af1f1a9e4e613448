package rules

import (
	"cmp"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

const (
	errorRateName       = "error_rate"
	errorsTitle         = "too many errors"
	defaultMaxErrorRate = 0.05
	// Under the default rate, this many errors are no alert however small the run.
	strayErrors = 2
)

var errorRate = rule{
	name: errorRateName, severity: Warning, onRun: judgeErrorRate, live: judgeLiveErrors, suggest: suggestErrorRate,
	metric: Metric{Name: "source_error_ratio", Help: "Errors divided by items in the latest ok run."},
	set:    func(s *Settings, _ string) bool { return s.MaxErrorRate != nil },
	advice: "Read the errors in the run's output with crawl-checker show.",
}

func judgeErrorRate(v *runView) []verdict {
	run := v.run
	if run.Status != crawl.OK {
		return nil
	}
	if v.fellSilent(crawl.FigureErrors) {
		return []verdict{{Outcome: pass, Text: say("The latest run logged no errors")}}
	}
	if run.Errors == nil || run.Items == nil && run.Requests == nil {
		return []verdict{v.unjudged("", "its errors together with items or requests", "max_error_rate")}
	}
	v.noteReported("")
	v.noteOrigin(crawl.FigureErrors)
	total, unit := run.Items, "item"
	if total == nil || *total == 0 {
		total, unit = run.Requests, "request"
	}
	if total == nil || *total == 0 {
		return []verdict{{Text: say("No items or requests to compare the errors with")}}
	}
	rate, limit := float64(*run.Errors)/float64(*total), defaultMaxErrorRate
	if v.MaxErrorRate != nil {
		limit = *v.MaxErrorRate
	}
	stray := v.MaxErrorRate == nil && *run.Errors <= strayErrors
	result := verdict{
		Outcome: failsIf(rate > limit && !stray), Title: errorsTitle, Value: &rate, Threshold: &limit, Loss: min(rate, 1),
		Text: func() string {
			return text.Plural(*run.Errors, "error") + " for " + text.Plural(*total, unit) +
				" is " + text.Percent(rate) + "; the limit is " + text.Percent(limit)
		},
	}
	v.explain(&result, rate/(1+rate)) // a page that failed is not among the items
	return []verdict{result}
}

func judgeLiveErrors(v liveView) (verdict, bool) {
	limit := *cmp.Or(v.MaxErrorRate, new(defaultMaxErrorRate))
	result, judged := v.judgeShare(limit, "ended in an error", shareOfRequests(crawl.FigureErrors))
	result.Title = errorsTitle
	v.inquiry(v.lately).explain(&result, result.Loss)
	v.letEvidenceSpeak(&result)
	return result, judged
}

func suggestErrorRate(p *proposal) {
	const tightest = 0.02
	high, known := p.high(func(run *crawl.Run) (float64, bool) {
		if run.Errors == nil || run.Items == nil || *run.Items == 0 {
			return 0, false
		}
		return float64(*run.Errors) / float64(*run.Items), true
	})
	if known {
		p.MaxErrorRate = new(Share.roundUp(max(headroom*high, tightest)))
		why := "9 runs in 10 have at most " + text.Percent(high)
		p.add(Suggestion{Key: "max_error_rate", Value: Share.literal(*p.MaxErrorRate), Why: why})
	}
}
