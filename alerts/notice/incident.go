package notice

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// These keep a list of sources well within the shortest limit that a chat has.
const (
	mostNamed = 20
	nameBytes = 60
)

// Incident is how an incident stands for one chat.
type Incident struct {
	Shared string
	// Notices hold the news since the chat last heard of it.
	Notices []Notice
	// Known says that the chat has heard of it before, and Worse that it has turned worse since.
	Known, Worse bool
	// Failing holds the chat's sources that are still in it, and Elsewhere counts the others that are.
	Failing   map[string]bool
	Elsewhere int
	// Troubled holds every source that has an open alert of any kind.
	Troubled map[string]bool
}

// Message names what the sources share and how each stands, and then tells of one of them in full.
func (i *Incident) Message() Message {
	events := Latest(i.Notices)
	ended := i.ended(events)
	lines := []Line{{Bold: i.headline(events, ended), Text: i.extent()}}
	if summary := i.endings(ended); summary != "" {
		lines = append(lines, Line{Text: summary})
	}
	links := i.Notices[0].dashboardLinks()
	omitted := func(int) Line { return Line{Text: "More in crawl-checker status.", Links: links} }
	return Message{Lines: append(lines, i.example(events)...), Omitted: omitted}
}

// ended returns the endings of the sources that are no longer failing.
func (i *Incident) ended(events []Event) []Event {
	return slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return i.Failing[e.Alert.Source] })
}

func (i *Incident) headline(events, ended []Event) string {
	escalated := slices.ContainsFunc(events, func(e Event) bool { return e.Kind == Escalated })
	unrecovered := slices.ContainsFunc(ended, func(e Event) bool { return e.Alert.ClosedBy != finding.Recovered })
	start := "Incident"
	switch {
	case len(i.Failing) == 0 && unrecovered:
		start += " closed"
	case len(i.Failing) == 0:
		start += " over"
	case i.Known && i.Worse:
		start += " worse"
	case i.Known:
		start += " still open"
	case escalated:
		start += " escalated"
	}
	if len(i.Failing) == 0 && i.Elsewhere > 0 {
		start += " for these sources"
	}
	return start + ": " + sendableLikeness(i.Shared) + "."
}

func (i *Incident) extent() string {
	var failing, elsewhere string
	if len(i.Failing) > 0 {
		failing = text.Plural(len(i.Failing), "source") + " failing: " + list(slices.Collect(maps.Keys(i.Failing))) + "."
	}
	if i.Elsewhere > 0 {
		elsewhere = "It still affects " + text.Plural(i.Elsewhere, "other source") + "."
	}
	return sentences(failing, elsewhere)
}

// endings calls a source recovered only if all its alerts in the incident have.
func (i *Incident) endings(ended []Event) string {
	unrecovered := map[string]bool{}
	var sources []string
	for _, e := range ended {
		sources = append(sources, e.Alert.Source)
		if e.Alert.ClosedBy != finding.Recovered {
			unrecovered[e.Alert.Source] = true
		}
	}
	var recovered, closed, troubled []string
	for _, source := range distinct(sources) {
		if unrecovered[source] {
			closed = append(closed, source)
		} else {
			recovered = append(recovered, source)
		}
		if i.Troubled[source] {
			troubled = append(troubled, source)
		}
	}
	var parts []string
	if len(recovered) > 0 {
		parts = append(parts, text.Plural(len(recovered), "source")+" recovered: "+list(recovered)+".")
	}
	if len(closed) > 0 {
		parts = append(parts, "Closed without a recovery: "+list(closed)+".")
	}
	if len(troubled) > 0 {
		parts = append(parts, "Other alerts are still open for: "+list(troubled)+".")
	}
	return sentences(parts...)
}

// example words the news of the most urgent source, with its evidence, advice and context.
// A problem that came and went serves only if the chat has had no other example.
func (i *Incident) example(events []Event) []Line {
	candidates := slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return e.Kind.Ends() })
	if len(candidates) == 0 && !i.Known {
		candidates = slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return e.Kind != Blip })
	}
	if len(candidates) == 0 {
		return nil
	}
	source := slices.MinFunc(candidates, byUrgency).Alert.Source
	candidates = slices.DeleteFunc(candidates, func(e Event) bool { return e.Alert.Source != source })
	var latest Notice
	for _, n := range i.Notices {
		if n.Source == source {
			latest = n
		}
	}
	return latest.Message(candidates).Lines
}

// byUrgency puts the most severe event first, and among equals the one that is the most news.
func byUrgency(a, b Event) int {
	kinds := []Kind{Worsened, Fired, Escalated, Reminder}
	return cmp.Or(gravestFirst(a.Alert.Severity, b.Alert.Severity), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
}

func list(sources []string) string {
	sorted := slices.Sorted(slices.Values(sources))
	var names []string
	for _, source := range sorted[:min(len(sorted), mostNamed)] {
		names = append(names, text.Clip(Name(source), nameBytes))
	}
	joined := strings.Join(names, ", ")
	if len(sorted) > mostNamed {
		joined += " and " + text.Number(len(sorted)-mostNamed) + " more"
	}
	return joined
}
