package notice

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// Latest reduces waiting notices to one event for each alert: how it stands now.
// An alert whose beginning and end are both among them becomes a blip.
func Latest(notices []Notice) (events []Event) {
	index := map[string]int{}
	for _, n := range notices {
		for _, e := range n.Events {
			i, seen := index[e.Alert.ID]
			if !seen {
				index[e.Alert.ID] = len(events)
				events = append(events, e)
				continue
			}
			unheard := events[i].Kind == Fired || events[i].Kind == Escalated
			if unheard && e.Kind == Closed {
				e.Kind = Blip
			} else if unheard {
				e.Kind = events[i].Kind
			}
			events[i] = e
		}
	}
	return events
}

// Digest words many notices as one message: what is wrong now, then what has ended.
// It also returns the events, in the order of the lines after the first.
func Digest(notices []Notice) (Message, []Event) {
	events := Latest(notices)
	stage := func(e Event) int { return slices.Index([]Kind{Closed, Blip}, e.Kind) + 1 }
	slices.SortStableFunc(events, func(a, b Event) int {
		return cmp.Or(stage(a)-stage(b),
			strings.Compare(string(a.Alert.Severity), string(b.Alert.Severity)), // "critical" sorts first
			rules.Rank(a.Alert.Rule)-rules.Rank(b.Alert.Rule))
	})

	wrong, byRule := map[string]bool{}, map[string]int{}
	var recovered, closed, blips int
	for _, e := range events {
		switch {
		case e.Kind == Blip:
			blips++
		case e.Kind == Closed && e.Alert.ClosedBy == finding.Recovered:
			recovered++
		case e.Kind == Closed:
			closed++
		default:
			wrong[e.Alert.Source] = true
			byRule[e.Alert.Rule]++
		}
	}
	lines := []Line{{}}
	for _, e := range events {
		lines = append(lines, Line{Bold: e.Headline(), Text: text.Clip(e.Facts(), 200)})
	}

	var totals, causes []string
	total := func(count int, noun, what string) {
		if count > 0 {
			totals = append(totals, text.Plural(count, noun)+" "+what)
		}
	}
	total(len(wrong), "source", "in trouble")
	total(recovered, "alert", "recovered")
	total(closed, "alert", "closed")
	total(blips, "alert", "came and went")
	commonestFirst := func(a, b string) int { return cmp.Or(byRule[b]-byRule[a], strings.Compare(a, b)) }
	for _, rule := range slices.SortedFunc(maps.Keys(byRule), commonestFirst) {
		causes = append(causes, rule+" "+text.Number(byRule[rule]))
	}
	links := notices[0].linksTo("/alerts")
	lines[0].Links = links
	lines[0].Bold = "crawlwatch: " + strings.Join(totals, ", ") + "."
	if len(wrong) > 1 {
		lines[0].Text = "By rule: " + strings.Join(causes, ", ") + "."
	}
	if len(wrong) > 0 && links == nil {
		lines[0].Text = sentences(lines[0].Text, "crawl-checker status SOURCE leads to examples.")
	}
	omitted := func(count int) Line {
		return Line{Text: "And " + text.Number(count) + " more, left out here; see crawl-checker status.", Links: links}
	}
	return Message{Lines: lines, Omitted: omitted}, events
}
