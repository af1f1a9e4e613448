package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/internal/baseline"
)

const (
	duplicatesRise = 0.2
	// A field identifies the items if this share of them has a value of its own there.
	identifyingShare = 0.9
	// It takes this many items to tell.
	identifyingItems = 10
	// Identifying fields show duplicates only when they have lost this much.
	identityLoss = 0.25
)

var duplicateShare = learnedRule{
	name:    "duplicates",
	key:     Key{Name: "max_duplicates", Unit: Share},
	metric:  Metric{Name: "source_duplicate_ratio", Help: "Share of items that repeat another in the latest ok run."},
	model:   baseline.Share(duplicatesRise).AcceptingFaults(),
	title:   "items repeat",
	usually: "usually %s of its items repeat, and at most %s",
	advice:  "Check the pagination: the site may answer each page with the same one. If the repeats are real, run crawl-checker accept.",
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
	broken := brokenIdentity(p, identity)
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
	lost := identityRepeats(p, identity)
	if key == nil {
		l = &duplicateShare
	}
	if key == nil && lost.value >= identityLoss && lost.value > m.value+1-identifyingShare {
		m = lost
	}
	result := l.judge(v, v.baseline(""), m)
	v.repeats = result.Outcome == fail && broken == ""
	if result.CloseAs != "" || result.Outcome == pass && lost.value < identityLoss && broken == "" && p.Items >= identifyingItems {
		v.learn(func() { v.memory.learnIdentity(p) })
	}
	return []verdict{result}
}

func repeatsOf(p *crawl.Profile) measure {
	r := p.Repeats
	share := float64(r.Of-r.Distinct) / float64(r.Of)
	return measure{value: share, of: float64(r.Of), words: func(failed bool) string {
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
		message += ", so " + text.Percent(share) + " repeat"
		if failed && r.Item != "" {
			message += ", such as " + r.Item
		}
		return message
	}}
}

// learnIdentity leaves out the stamps, which would tell even copies apart.
func (m *Memory) learnIdentity(p *crawl.Profile) {
	runs := map[string]int{}
	for i := range p.Fields {
		f := &p.Fields[i]
		if f.Stamp == "" && float64(f.Distinct) >= identifyingShare*float64(p.Items) {
			runs[f.Name] = min(m.Identity[f.Name]+1, baseline.MinRuns)
		}
	}
	m.Identity = runs
}

// hasFault reports whether the latest run failed for a field's values, or for its lack of them.
func (m *Memory) hasFault(field string) bool {
	return m.Trackers.Peek(valuesName, field).Failures+m.Trackers.Peek(missingShare.name, field).Failures > 0
}

// identifying lists the fields that have told the items apart for long enough.
func (m *Memory) identifying() (fields []string) {
	for field, runs := range m.Identity {
		if runs >= baseline.MinRuns {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

// identityRepeats sees the copies that differ in a row number, a token or the like: most identifying fields repeat at once.
// The commonest value is left out, since one value that takes over is a fault of that field.
func identityRepeats(p *crawl.Profile, identity []string) measure {
	var shares []measure
	for _, name := range identity {
		f := p.Field(name)
		if f == nil || f.Distinct == 0 {
			shares = append(shares, measure{})
			continue
		}
		share := float64(max(0, f.Values-f.Distinct-max(f.Top()-1, 0))) / float64(p.Items)
		shares = append(shares, measure{value: share, of: float64(p.Items), words: func(bool) string {
			return fmt.Sprintf("%s, but only %s in %s, which used to tell them apart, so at least %s repeat",
				text.Plural(p.Items, "item"), text.Plural(f.Distinct, "distinct value"), f.Name, text.Percent(share))
		}})
	}
	if len(shares) == 0 {
		return measure{}
	}
	slices.SortStableFunc(shares, func(a, b measure) int { return cmp.Compare(a.value, b.value) })
	return shares[(len(shares)-1)/2]
}

// brokenIdentity names an identifying field that is missing or has one value, while the rest of its items still differ.
// That makes the items look alike, but it is the field that needs mending.
func brokenIdentity(p *crawl.Profile, identity []string) string {
	const moreThanCopies = 1.5
	for _, name := range identity {
		f := cmp.Or(p.Field(name), &crawl.FieldProfile{})
		many := identityLoss * float64(p.Items)
		copies := float64(p.Repeats.Most)
		if p.Repeats.Key != nil {
			copies = float64(leastTop(p, identity))
		}
		if float64(p.Items-f.Values) >= many && f.Values < p.Repeats.Distinct || float64(f.Top()) >= max(many, moreThanCopies*copies) {
			return name
		}
	}
	return ""
}

// leastTop bounds how often one whole item occurs.
func leastTop(p *crawl.Profile, fields []string) int64 {
	least := p.Items
	for _, name := range fields {
		least = min(least, cmp.Or(p.Field(name), &crawl.FieldProfile{}).Top())
	}
	return least
}

func suggestDuplicates(p *proposal) {
	identity := p.memory.identifying()
	if len(identity) > 0 {
		why := "its items are told apart by " + strconv.Quote(identity[0]) + "; name that to have them counted by it alone"
		p.add(Suggestion{Key: "key", Why: why})
	}
	duplicateShare.suggest(p)
}
