package rules

import (
	"fmt"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

var http429 = rule{
	name: "http_429", severity: Warning, onRun: judge429, suggest: suggest429,
	set:    func(s *Settings, _ string) bool { return s.Max429 != nil },
	advice: "The site is rate limiting the scraper: lower its concurrency or add a delay.",
}

func judge429(v *runView) []verdict {
	run := v.run
	if run.Status != crawl.OK {
		return nil
	}
	var limit Limit429
	if v.Max429 != nil {
		limit = *v.Max429
	}
	if v.fellSilent(crawl.FigureHTTP429) {
		return []verdict{{Outcome: pass, Text: say("The latest run logged no 429")}}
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
	v.noteOrigin(crawl.FigureHTTP429)
	return []verdict{{
		Outcome: failsIf(value > limit.Value), Title: "rate limited (HTTP 429)", Value: &value, Threshold: &limit.Value,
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
	}}
}

func suggest429(p *proposal) {
	high, known := p.high(func(run *crawl.Run) (float64, bool) {
		if run.HTTP429 == nil {
			return 0, false
		}
		return float64(*run.HTTP429), true
	})
	if known {
		p.Max429 = &Limit429{Value: headroom * high}
		why := "9 runs in 10 have at most " + text.Number(high)
		p.add(Suggestion{Key: "max_429", Value: fmt.Sprintf("%.0f", p.Max429.Value), Why: why})
	}
}
