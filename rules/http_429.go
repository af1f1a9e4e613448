package rules

import (
	"cmp"
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

const (
	http429Name     = "http_429"
	rateLimitAdvice = "The site is rate limiting the scraper: lower its concurrency or add a delay."
)

var http429 = rule{
	name: http429Name, severity: Warning, onRun: judge429, live: judgeLive429, suggest: suggest429,
	set:    func(s *Settings, _ string) bool { return s.Max429 != nil },
	advice: rateLimitAdvice,
}

func judge429(v *runView) []verdict {
	run := v.run
	if run.Status != crawl.OK {
		return nil
	}
	if v.fellSilent(crawl.FigureHTTP429) {
		return []verdict{{Outcome: pass, Text: say("The latest run logged no 429")}}
	}
	if run.HTTP429 == nil {
		return []verdict{v.unjudged("", "its 429s", "max_429")}
	}
	value := float64(*run.HTTP429)
	var limit Limit429
	var usual trickle
	if v.Max429 != nil {
		limit = *v.Max429
	} else {
		usual = trickleOf(v)
		limit.Value = usual.limit
		learnTrickle(v, usual)
	}
	if limit.IsShare && value > 0 {
		if run.Requests == nil || *run.Requests == 0 {
			return []verdict{v.unjudged("", "its requests", "max_429")}
		}
		value /= float64(*run.Requests)
	}
	v.noteReported("")
	v.noteOrigin(crawl.FigureHTTP429)
	result := verdict{
		Outcome: failsIf(value > limit.Value), Value: &value, Threshold: &limit.Value,
		Text: func() string {
			message := text.Plural(*run.HTTP429, "response") + " with status 429"
			if run.Requests != nil {
				message += " in " + text.Plural(*run.Requests, "request")
			}
			if !limit.IsShare {
				return message + "; the limit is " + text.Number(limit.Value)
			}
			if value > 0 {
				message += " is " + text.Percent(value)
			}
			return message + "; the limit is " + text.Percent(limit.Value)
		},
		Learned: usual.explain,
	}
	if usual.justSettled && result.Outcome == pass && value > 0 {
		result.CloseAs = NewNormal
	}
	if result.Outcome == fail {
		inquiry{run: run}.blame(&result, causeNamed(finding.RateLimited), "")
	}
	return []verdict{result}
}

func judgeLive429(v liveView) (verdict, bool) {
	limit := *cmp.Or(v.Max429, &Limit429{})
	allowedShare := 0.0
	if limit.IsShare {
		allowedShare = limit.Value
	} else if v.soFar.HTTP429 != nil && float64(*v.soFar.HTTP429) <= limit.Value {
		allowedShare = 1
	}
	result, judged := v.judgeShare(allowedShare, "got status 429", shareOfRequests(crawl.FigureHTTP429))
	if result.Outcome == fail {
		v.inquiry(v.lately).blame(&result, causeNamed(finding.RateLimited), "")
	}
	return result, judged
}

func suggest429(p *proposal) {
	if p.memory.Baselines[http429Name][""] != nil {
		p.add(Suggestion{Key: "max_429", Why: "a few 429s are usual for it, and are let pass"})
		return
	}
	high, known := p.high(func(run *crawl.Run) (float64, bool) {
		if run.HTTP429 == nil {
			return 0, false
		}
		return float64(*run.HTTP429), true
	})
	if known {
		p.Max429 = &Limit429{Value: headroom * high}
		why := "9 runs in 10 have at most " + text.Number(high)
		suggestion := Suggestion{Key: "max_429", Value: fmt.Sprintf("%.0f", p.Max429.Value), Why: why}
		if high > 0 {
			suggestion.Misses = "up to " + text.Number(p.Max429.Value) + " responses with status 429 in every run"
		}
		p.add(suggestion)
	}
}
