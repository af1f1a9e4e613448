package notice

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
)

// Sibling is another open alert of the same source and cause.
type Sibling struct {
	ID   string `json:"id"`
	Rule string `json:"rule"`
}

// MoreSevere reports whether a is more urgent than b.
func MoreSevere(a, b finding.Severity) bool { return a == finding.Critical && b != finding.Critical }

// byUrgency puts the most severe event first, and among equals the one that is the most news.
func byUrgency(a, b Event) int {
	switch {
	case MoreSevere(a.Alert.Severity, b.Alert.Severity):
		return -1
	case MoreSevere(b.Alert.Severity, a.Alert.Severity):
		return 1
	}
	kinds := []Kind{Worsened, Fired, Escalated, Reminder}
	return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
}

// mergeCauses makes one event of those that have one source and one cause, in the place of the first.
func mergeCauses(events []Event) (merged []Event) {
	type lineKey struct {
		source   string
		cause    finding.Cause
		closedBy finding.ClosedBy // keeps what came and went apart from what is open
	}
	var groups [][]Event
	index := map[lineKey]int{}
	for _, e := range events {
		// An ending keeps a line of its own, since it names its rule and quotes no evidence.
		if e.Alert.Cause == "" || e.Kind == Closed {
			groups = append(groups, []Event{e})
			continue
		}
		key := lineKey{source: e.Alert.Source, cause: e.Alert.Cause, closedBy: e.Alert.ClosedBy}
		i, seen := index[key]
		if !seen {
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], e)
	}
	for _, group := range groups {
		merged = append(merged, merge(group))
	}
	return merged
}

// merge gives the most urgent event the words of them all: the rules' own first, and then the evidence.
func merge(group []Event) Event {
	if len(group) == 1 {
		return group[0]
	}
	slices.SortStableFunc(group, byUrgency)
	lead := group[0]
	var texts, evidence, learned, endings, runs []string
	for _, e := range group {
		own, quoted := strings.CutSuffix(e.Alert.Message, e.Alert.Evidence)
		texts = append(texts, strings.TrimSpace(own))
		if quoted {
			evidence = append(evidence, e.Alert.Evidence)
		}
		learned = append(learned, e.Alert.Learned)
		endings = append(endings, e.Alert.Ending)
		runs = append(runs, e.Run)
		lead.Alert.Advice = cmp.Or(lead.Alert.Advice, e.Alert.Advice)
	}
	lead.Alert.Message = sentences(distinct(append(texts, evidence...))...)
	lead.Alert.Learned = sentences(distinct(learned)...)
	lead.Alert.Ending = sentences(distinct(endings)...)
	lead.Run = sentences(distinct(runs)...)
	return lead
}

// distinct keeps the first of each text.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// stillFiring keeps an ending from reading as the end of its cause.
func (e *Event) stillFiring() string {
	if len(e.Siblings) == 0 {
		return ""
	}
	var names []string
	for _, sibling := range e.Siblings {
		names = append(names, sibling.Rule)
	}
	return "Still firing for the same cause: " + strings.Join(distinct(names), ", ") + "."
}
