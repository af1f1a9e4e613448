package rules

import (
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

const duplicatesRise = 0.2

var duplicateShare = learnedRule{
	name:    "duplicates",
	key:     Key{Name: "max_duplicates", Unit: Share},
	metric:  Metric{Name: "source_duplicate_ratio", Help: "Share of items that repeat another in the latest ok run."},
	model:   baseline.Share(duplicatesRise).AcceptingFaults(),
	title:   "items repeat",
	usually: "usually %s of its items repeat, and at most %s",
	advice: "Check the pagination: the site may answer each page with the same one. " +
		"If the repeats are real, run crawl-checker accept.",
}

// keyedShare needs no warm-up: a key that the user names is meant to be unique.
var keyedShare = func() learnedRule {
	l, model := duplicateShare, *duplicateShare.model
	model.WarmUp = 0
	model.Limit = func(b *baseline.Baseline, p baseline.Point) baseline.Limit {
		if len(b.Good) == 0 {
			b = &baseline.Baseline{Good: []float64{0}}
			limit := duplicateShare.model.Limit(b, p)
			limit.Runs = 0
			return limit
		}
		return duplicateShare.model.Limit(b, p)
	}
	l.model = model.AcceptingFaults()
	return l
}()

var duplicates = func() rule {
	r := *duplicateShare.rule()
	r.onRun, r.suggest = judgeDuplicates, suggestDuplicates
	return r
}()

func judgeDuplicates(v *runView) []verdict {
	p, key := profileOf(v.run), v.Profiling.Key
	_, limitIsSet := duplicateShare.ceiling(v.Settings, "")
	switch {
	case p == nil && key != nil:
		return v.lacksProfile("key")
	case p == nil:
		return v.lacksProfile("max_duplicates")
	case key != nil && !slices.Equal(p.Repeats.Key, key):
		return []verdict{notJudged("", "the run was not measured with this key")}
	case p.Repeats.Of == 0:
		return []verdict{v.unjudged("", "the key "+strings.Join(p.Repeats.Key, ", "), "key")}
	case limitIsSet && p.Repeats.Estimated:
		return []verdict{notJudged("", "the run's repeats were not counted exactly")}
	}
	v.noteReported("")
	identity := v.memory.identifying()
	broken, lost := brokenIdentity(p, identity), identityRepeats(p, identity)
	if broken != "" {
		v.learn(func() {
			if !v.memory.hasFault(broken) { // it was accepted, or is ignored now
				v.memory.learnIdentity(p)
			}
		})
	}
	if broken != "" && !limitIsSet {
		return []verdict{notJudged("", broken+" no longer tells the items apart")}
	}

	l, m := &keyedShare, repeatsOf(p)
	if key == nil {
		l, m = &duplicateShare, surerOf(m, lost)
	}
	result := l.judge(v, v.baseline(""), m)
	v.repeats = result.Outcome == fail && broken == ""
	healthy := result.Outcome == pass && lost.value < identityLoss && broken == ""
	if result.CloseAs != "" || healthy && p.Items >= identifyingItems {
		v.learn(func() { v.memory.learnIdentity(p) })
	}
	return []verdict{result}
}

// surerOf prefers the count of whole items, unless the identifying fields show many more copies.
func surerOf(whole, byIdentity measure) measure {
	const usualRepeats = 1 - identifyingShare
	if byIdentity.value >= identityLoss && byIdentity.value > whole.value+usualRepeats {
		return byIdentity
	}
	return whole
}

func repeatsOf(p *crawl.Profile) measure {
	r := p.Repeats
	share := float64(r.Of-r.Distinct) / float64(r.Of)
	return measure{value: share, of: float64(r.Of), words: func(bool) string {
		distinct := text.Number(r.Distinct)
		if r.Estimated {
			distinct = "about " + distinct
		}
		message := fmt.Sprintf("%s, %s of them distinct", text.Plural(r.Of, "item"), distinct)
		if r.Key != nil {
			message += " by " + strings.Join(r.Key, " and ")
		} else if slices.ContainsFunc(p.Fields, func(f crawl.FieldProfile) bool { return f.Stamp == crawl.StampTime }) {
			message += " apart from their times"
		}
		return message + ", so " + text.Percent(share) + " repeat"
	}}
}

func suggestDuplicates(p *proposal) {
	identity := p.memory.identifying()
	if len(identity) > 0 {
		why := "its items are told apart by " + text.Clip(strings.Join(identity, " and "), listBytes)
		p.add(Suggestion{Key: "key", Why: why})
	}
	duplicateShare.suggest(p)
}
