package notice

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// These bound the words of an alert, however many findings it has.
const (
	mostTitles  = 6
	mostFigures = 3 // sentences for the findings of one title
	mostAdvice  = 2
	// A list of fields may take this many bytes in a headline, and fewer where it only repeats that.
	longList, shortList = 400, 80
)

// gap stands for a finding's field in its words, so that those of different fields can be compared.
const gap = "\x00"

// alike is the findings of which the same is said.
type alike struct {
	words string
	parts []*store.Part
}

// gather keeps the order in which the words first come.
func gather(parts []*store.Part, wordsOf func(*store.Part) string) (sets []alike) {
	index := map[string]int{}
	for _, p := range parts {
		words := wordsOf(p)
		i, seen := index[words]
		if !seen {
			i, index[words] = len(sets), len(sets)
			sets = append(sets, alike{words: words})
		}
		sets[i].parts = append(sets[i].parts, p)
	}
	return sets
}

func byTitle(parts []*store.Part) []alike {
	return gather(parts, func(p *store.Part) string { return withoutField(p.Title, p.Field) })
}

func withoutField(words, field string) string {
	switch {
	case field == "":
		return words
	case strings.HasSuffix(words, " "+field) && !strings.HasPrefix(words, field+" is "):
		return strings.TrimSuffix(words, field) + gap
	case strings.HasPrefix(words, field+" "), strings.HasPrefix(words, field+":"):
		return gap + strings.TrimPrefix(words, field)
	}
	return strings.Replace(words, " "+field+" ", " "+gap+" ", 1)
}

func fieldsOf(parts []*store.Part) (fields []string) {
	for _, p := range parts {
		if p.Field != "" {
			fields = append(fields, p.Field)
		}
	}
	return distinct(fields)
}

// listFields names as many fields as fit, and counts the rest.
func listFields(fields []string, room int) string {
	var names []string
	for _, field := range fields {
		name := text.Clip(field, nameBytes)
		room -= len(name) + len(", ")
		if room < 0 {
			return strings.Join(names, ", ") + " and " + text.Number(len(fields)-len(names)) + " more"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// title reads like "volume dropped; 3 fields are missing: brand, price, stock".
func title(parts []*store.Part) string {
	sets := byTitle(parts)
	var titles []string
	left := len(parts)
	for _, set := range sets[:min(len(sets), mostTitles)] {
		left -= len(set.parts)
		fields := fieldsOf(set.parts)
		if len(fields) < 2 {
			titles = append(titles, set.parts[0].Title)
			continue
		}
		words := strings.Replace(pluralVerb(set.words), gap, text.Plural(len(fields), "field"), 1)
		titles = append(titles, words+": "+listFields(fields, longList))
	}
	if left > 0 {
		titles = append(titles, "and "+text.Plural(left, "more finding"))
	}
	return strings.Join(titles, "; ")
}

// pluralVerb fits the verb of a title that begins with its field to several fields.
func pluralVerb(words string) string {
	predicate, isSubject := strings.CutPrefix(words, gap+" ")
	if !isSubject {
		return words
	}
	verb, _, _ := strings.Cut(predicate, " ")
	irregular := map[string]string{"is": "are", "was": "were", "has": "have", "does": "do"}
	return gap + " " + cmp.Or(irregular[verb], strings.TrimSuffix(verb, "s")) + strings.TrimPrefix(predicate, verb)
}

// message has the rules' own words first, and then the evidence.
func message(parts []*store.Part) string {
	var evidence []string
	for _, p := range parts {
		if strings.HasSuffix(p.Message, p.Evidence) {
			evidence = append(evidence, p.Evidence)
		}
	}
	own := figures(parts, func(p *store.Part) string { return strings.TrimSpace(strings.TrimSuffix(p.Message, p.Evidence)) })
	return sentences(distinct(append(own, evidence...))...)
}

// figures gives what the findings say. What several fields have in common is said once.
func figures(parts []*store.Part, wordsOf func(*store.Part) string) (said []string) {
	sets, left := byTitle(parts), len(parts)
	for _, set := range sets[:min(len(sets), mostTitles)] {
		same := gather(set.parts, func(p *store.Part) string { return withoutField(wordsOf(p), p.Field) })
		room := mostFigures
		if len(fieldsOf(set.parts)) == 0 {
			room = len(same) // rules that share the title of their cause, which are few
		}
		for _, one := range same[:min(len(same), room)] {
			left -= len(one.parts)
			subject := listFields(fieldsOf(one.parts), shortList)
			if len(parts) > 1 && len(one.parts) == len(parts) && strings.HasPrefix(one.words, gap) {
				subject = "Each"
			}
			said = append(said, strings.Replace(one.words, gap, subject, 1))
		}
	}
	if left > 0 {
		said = append(said, "crawl-checker status has the figures of "+text.Number(left)+" more.")
	}
	return said
}

// learned explains the leading limit, unless the sentence would be untrue of a field that is named with it.
func learned(parts []*store.Part) string {
	lead := parts[0]
	differs := func(p *store.Part) bool { return p.Rule == lead.Rule && p.Learned != lead.Learned }
	if slices.ContainsFunc(parts, differs) {
		return ""
	}
	return lead.Learned
}

// advice gives the first few pieces, and no sentence twice.
func advice(parts []*store.Part) string {
	var all, said []string
	for _, p := range parts {
		if p.Advice != "" {
			all = append(all, p.Advice)
		}
	}
	all = distinct(all)
	for _, piece := range all[:min(len(all), mostAdvice)] {
		said = append(said, strings.SplitAfter(piece+" ", ". ")...)
	}
	return strings.TrimSpace(strings.Join(distinct(said), ""))
}

// subjects names findings by what was said of them. The quotes keep that from reading as if it still held.
func subjects(parts []*store.Part) string { return `"` + title(parts) + `"` }

func noLongerFiring(closed []*store.Part) string {
	if len(closed) == 0 {
		return ""
	}
	return "No longer firing: " + subjects(closed) + "."
}

func endedDifferently(parts []*store.Part) bool {
	return slices.ContainsFunc(parts, func(p *store.Part) bool { return p.ClosedBy != parts[0].ClosedBy })
}

var reasons = map[finding.ClosedBy]string{
	finding.Recovered: "Back to normal",
	finding.NewNormal: "The new normal",
	finding.Accepted:  "Closed because the new level was accepted",
	finding.Edited:    "Closed by a config edit",
	finding.Upgraded:  "Closed by the upgrade",
	finding.Corrected: "Closed because its runs have changed",
	finding.Merged:    "Closed because a rename merged two sources",
	finding.Forgotten: "Closed because the source was forgotten",
}

// ending gives the last figures or, if the findings ended in different ways, which ended how.
func ending(parts []*store.Part) string {
	switch {
	case len(parts) == 1:
		return parts[0].Ending
	case !endedDifferently(parts):
		worded := slices.DeleteFunc(slices.Clone(parts), func(p *store.Part) bool { return p.Ending == "" })
		return sentences(distinct(figures(worded, func(p *store.Part) string { return p.Ending }))...)
	}
	var said []string
	for _, set := range gather(parts, func(p *store.Part) string { return reasons[p.ClosedBy] }) {
		said = append(said, set.words+": "+subjects(set.parts)+".")
	}
	return sentences(said...)
}
