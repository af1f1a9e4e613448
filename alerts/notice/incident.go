package notice

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// These keep a list of sources well within the shortest limit that a chat has.
const (
	mostNamed = 20
	nameBytes = 60
)

// Incident is how an incident stands for one channel.
type Incident struct {
	store.Incident
	// Notices hold the news since the channel last heard of it.
	Notices []Notice
	// Known says that the channel has heard of it before. Worse and Grown say how it has changed since.
	Known, Worse, Grown bool
	// Failing holds the open alerts of the channel's sources that are in it, and Elsewhere counts the other sources.
	Failing   map[string][]*store.Alert
	Elsewhere int
	// Troubled holds every source that has an open alert of any kind.
	Troubled map[string]bool
}

// Message names what the sources share and how each stands, and then tells of one of them in full.
func (i *Incident) Message() Message {
	events := Latest(i.Notices)
	ended := i.ended(events)
	links := i.Notices[0].linksTo("/alerts?incident=" + i.ID)
	lines := []Line{{Bold: i.headline(events, ended), Text: i.extent(), Links: links}}
	if summary := i.endings(ended); summary != "" {
		lines = append(lines, Line{Text: summary})
	}
	omitted := func(int) Line { return Line{Text: "More in crawl-checker status."} }
	return Message{Lines: append(lines, i.example(events)...), Omitted: omitted}
}

// ended returns the endings of the sources that are no longer failing.
func (i *Incident) ended(events []Event) []Event {
	return slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return i.Failing[e.Alert.Source] != nil })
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
	case i.Known && i.Grown:
		start += " has grown"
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
	var said []string
	if len(i.Failing) > 0 {
		said = append(said, text.Plural(len(i.Failing), "source")+" failing: "+list(slices.Collect(maps.Keys(i.Failing)))+".", i.since())
	}
	if guessed := i.guessed(); guessed > 0 {
		said = append(said, "For "+text.Number(guessed)+" of them, only the timing points to that.")
	}
	if i.Elsewhere > 0 {
		said = append(said, "It still affects "+text.Plural(i.Elsewhere, "other source")+".")
	}
	return sentences(append(said, i.whoHasIt())...)
}

func (i *Incident) since() string {
	var first time.Time
	for _, alert := range i.alerts() {
		first = crawl.Earliest(first, alert.Began())
	}
	return "Since " + text.Moment(first) + "."
}

func (i *Incident) alerts() []*store.Alert {
	return slices.Concat(slices.Collect(maps.Values(i.Failing))...)
}

func (i *Incident) whoHasIt() string {
	var said []string
	for _, alert := range i.alerts() {
		if alert.AckedAt.IsZero() {
			return "To take it, run crawl-checker ack --incident " + i.ID + "."
		}
		said = append(said, acknowledged(alert))
	}
	slices.Sort(said)
	return sentences(slices.Compact(said)...)
}

// guessed counts the sources that do not show what the incident is named for.
func (i *Incident) guessed() (count int) {
	for _, alerts := range i.Failing {
		if !slices.ContainsFunc(alerts, showsIncident) {
			count++
		}
	}
	return count
}

func showsIncident(alert *store.Alert) bool {
	in := alert.Incident
	return !in.ByTiming || slices.ContainsFunc(alert.Findings(), func(p *store.Part) bool { return p.Title == in.Shared })
}

// endings calls a source recovered only if all its alerts in the incident have.
func (i *Incident) endings(ended []Event) string {
	endedBy := map[string]finding.ClosedBy{}
	for _, e := range ended {
		if earlier := endedBy[e.Alert.Source]; earlier == "" || earlier == finding.Recovered {
			endedBy[e.Alert.Source] = e.Alert.ClosedBy
		}
	}
	var recovered, accepted, closed, troubled []string
	for source, by := range endedBy {
		switch by {
		case finding.Recovered:
			recovered = append(recovered, source)
		case finding.Accepted:
			accepted = append(accepted, source)
		default:
			closed = append(closed, source)
		}
		if i.Troubled[source] {
			troubled = append(troubled, source)
		}
	}
	listed := func(what string, sources []string) string {
		if len(sources) == 0 {
			return ""
		}
		return what + ": " + list(sources) + "."
	}
	return sentences(listed(text.Plural(len(recovered), "source")+" recovered", recovered), listed("Accepted as the new normal", accepted),
		listed("Closed without a recovery", closed), listed("Other alerts are still open for", troubled))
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
	e := slices.MinFunc(candidates, byUrgency)
	if i.Known && !i.Worse && !showsIncident(&e.Alert) {
		return nil
	}
	var latest Notice
	for _, n := range i.Notices {
		if n.Source == e.Alert.Source {
			latest = n
		}
	}
	standsFor := i.ID
	if i.Cause != "" { // which is to be mended, and not accepted
		standsFor = ""
	}
	line := latest.line(&e, standsFor)
	line.Links = latest.links(true)
	return []Line{line}
}

// byUrgency puts first an event that has turned worse, then one that shows what the incident is, and then the most severe.
func byUrgency(a, b Event) int {
	kinds := []Kind{Fired, Escalated, Reminder}
	return cmp.Or(trueFirst(a.Kind == Worsened, b.Kind == Worsened), trueFirst(showsIncident(&a.Alert), showsIncident(&b.Alert)),
		gravestFirst(a.Alert.Severity, b.Alert.Severity), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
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
