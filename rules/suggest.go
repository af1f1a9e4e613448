package rules

import (
	"math"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// Suggestion is one line of a config.
type Suggestion struct {
	Key string
	// Value is written as in TOML. A key that takes a table has Fields instead. With neither, it is best left unset.
	Value  string
	Fields map[string]string
	Why    string
	// Misses is what the value lets pass that would alert with the key unset, if anything.
	Misses string
}

// proposal is what the rules have learned from a source's runs, and the settings that they draw from that.
type proposal struct {
	Settings
	runs        []crawl.Run
	memory      *Memory
	suggestions []Suggestion
}

// Suggest turns the limits that finished runs, oldest first, would teach into ones that could be set.
// It also returns the settings that they stand for.
func Suggest(runs []crawl.Run) ([]Suggestion, *Settings) {
	unset := &Settings{}
	p := &proposal{runs: runs, memory: newMemory(unset)}
	p.Listed, p.Limits = true, map[string]float64{}
	for i := range runs {
		p.memory.add(unset, &runs[i])
	}
	for _, r := range registry {
		if r.suggest != nil {
			r.suggest(p)
		}
	}
	p.noteMisses("max_age", p.missedByMaxAge())
	p.noteMisses("max_error_rate", p.missedByMaxErrorRate())
	return p.suggestions, &p.Settings
}

func (p *proposal) noteMisses(key, misses string) {
	i := slices.IndexFunc(p.suggestions, func(s Suggestion) bool { return s.Key == key })
	if i >= 0 {
		p.suggestions[i].Misses = misses
	}
}

// missedByMaxAge is not empty if the limit spans a pause, for which the learned one allows only at its time.
func (p *proposal) missedByMaxAge() string {
	r := p.memory.Gaps.AtAnyTime()
	if r.Pause <= r.Long {
		return ""
	}
	return "a stop of up to " + text.Span(p.MaxAge) + " outside its usual pauses"
}

func (p *proposal) missedByMaxErrorRate() string {
	if p.MaxErrorRate == nil || *p.MaxErrorRate <= defaultMaxErrorRate {
		return ""
	}
	return "error rates from " + text.Percent(defaultMaxErrorRate) + " to " + text.Percent(*p.MaxErrorRate)
}

func (p *proposal) add(s Suggestion) {
	p.suggestions = append(p.suggestions, s)
	if s.Value != "" || s.Fields != nil {
		p.Own = append(p.Own, s.Key)
	}
}

func (p *proposal) usualItems() float64 {
	if len(p.memory.Volume.Good) == 0 {
		return 0
	}
	return p.memory.Volume.Usual()
}

// A limit that has a default, and so no baseline, is suggested at headroom times the value that highShare of the runs keep to.
const (
	highShare = 0.9
	headroom  = 2
)

// high looks at each of the latest ok runs, since a source that always has a few faults has no good ones.
func (p *proposal) high(figure func(*crawl.Run) (float64, bool)) (value float64, known bool) {
	const latest = 100
	var values []float64
	for i := range p.runs {
		value, known := figure(&p.runs[i])
		if known && p.runs[i].Status == crawl.OK {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return 0, false
	}
	values = baseline.Last(values, latest)
	slices.Sort(values)
	return values[int(math.Round(highShare*float64(len(values)-1)))], true
}
