package rules

import (
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

var http429 = rule{
	name: "http_429", severity: Warning, onRun: judge429,
	set:    func(s *Settings, _ string) bool { return s.Max429 != nil },
	advice: "The site is rate limiting the scraper: lower its concurrency or add a delay.",
}

func judge429(v runView) []verdict {
	run := v.run
	if run.Status != crawl.OK {
		return nil
	}
	var limit Limit429
	if v.Max429 != nil {
		limit = *v.Max429
	}
	if run.HTTP429 == nil {
		return []verdict{v.unjudged("", "its 429s", "max_429")}
	}
	value := float64(*run.HTTP429)
	if limit.IsShare && value > 0 {
		if run.Requests == nil || *run.Requests == 0 {
			return []verdict{v.unjudged("", "its requests", "max_429")}
		}
		value /= float64(*run.Requests)
	}
	v.noteReported("")
	return []verdict{{
		outcome: failsIf(value > limit.Value), title: "rate limited (HTTP 429)", value: &value, threshold: &limit.Value,
		text: func() string {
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
	}}
}
