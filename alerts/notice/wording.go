package notice

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// Headline is the bold start of an event's line. Only a real recovery uses the word "recovered".
func (e *Event) Headline() string {
	a := &e.Alert
	name := Name(a.Source)
	switch {
	case e.Kind == Worsened:
		return name + ": much worse, " + a.Title + "."
	case e.Kind == Reminder:
		return name + ": still open, " + a.Title + "."
	case e.Kind == Escalated:
		return name + ": escalated, " + a.Title + "."
	case e.Kind == Blip && a.ClosedBy == finding.Recovered:
		return name + ": " + a.Title + ", and has since recovered."
	case e.Kind == Blip:
		return name + ": " + a.Title + ", and the alert has since closed."
	case e.Kind != Closed:
		return name + ": " + a.Title + "."
	case endedDifferently(a.Findings()):
		return name + ": " + subjects(a.Findings()) + " alert closed."
	}
	return name + ": " + subjects(a.Findings()) + map[finding.ClosedBy]string{
		finding.Recovered: " recovered.",
		finding.NewNormal: " alert closed as the new normal.",
		finding.Accepted:  " alert closed, because the new level was accepted.",
		finding.Edited:    " alert closed by a config edit.",
		finding.Upgraded:  " alert closed, because this version of crawlwatch would not have raised it.",
		finding.Corrected: " alert closed, because a run came late, was corrected or excluded, or is no longer accepted.",
		finding.Mended:    " fault is over.",
		finding.Merged:    " alert closed, because a rename merged two sources.",
		finding.Forgotten: " alert closed, because the source was forgotten and is no longer watched.",
	}[a.ClosedBy]
}

// Facts is the number and the threshold, and for an ending how long it lasted.
func (e *Event) Facts() string {
	a := &e.Alert
	lasted := text.Span(a.Lasted())
	switch e.Kind {
	case Closed:
		if a.ClosedBy == finding.Forgotten || a.ClosedBy == finding.Merged { // the problem itself may not be over
			return sentences(a.Ending, "It was open for "+text.Span(a.ClosedAt.Sub(a.OpenedAt))+".")
		}
		return sentences(a.Ending, "It lasted "+lasted+".")
	case Blip:
		return sentences(a.Message, "Now: "+cmp.Or(a.Ending, "it is over."), "It lasted "+lasted+".")
	case Reminder:
		return sentences(a.Message, e.since())
	case Escalated:
		return sentences(a.Message, e.since(), e.unacknowledged())
	case Fired, Worsened, Acknowledged, Test:
	}
	if a.SinceRunID != "" && a.SinceRunID != a.RunID {
		return sentences(a.Message, e.since())
	}
	return a.Message
}

func (e *Event) unacknowledged() string {
	if e.Alert.LapsedAck.IsZero() {
		return "No one has acknowledged it."
	}
	return "It has turned worse since it was acknowledged."
}

// since names the first failing check, which may be well before the alert.
func (e *Event) since() string {
	a := &e.Alert
	message := "Since " + text.Moment(cmp.Or(a.Since, a.OpenedAt))
	if a.SinceRunID != "" {
		message += ", run " + a.SinceRunID
	}
	return message + "."
}

// pointer says where to find what a message leaves out.
func (e *Event) pointer() string {
	if e.Run == "" || e.Alert.RunID == "" {
		return ""
	}
	return "Examples and output: crawl-checker show " + e.Alert.RunID
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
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

// Message words some of a notice's events in full.
func (n *Notice) Message(events []Event) Message {
	const maxEvents = 8
	quoted := slices.ContainsFunc(events, func(e Event) bool { return e.QuotesError && !e.Kind.Ends() })
	var lines []Line
	said, open := map[string]bool{}, false
	once := func(text string) string {
		if said[text] {
			return ""
		}
		said[text] = true
		return text
	}
	for _, e := range events[:min(len(events), maxEvents)] {
		text := e.Facts()
		if !e.Kind.Ends() {
			text, open = sentences(text, once(e.Alert.Learned), once(e.Run), once(e.Alert.Advice), once(e.pointer())), true
		} else if e.Kind == Blip {
			text = sentences(text, once(e.Run), once(e.pointer()))
		}
		lines = append(lines, Line{Bold: e.Headline(), Text: text})
	}
	omitted := func(int) Line { return Line{Text: "More in crawl-checker status.", Links: n.links()} }
	if len(events) > maxEvents {
		lines = append(lines, Line{Text: fmt.Sprintf("And %d more; see crawl-checker status.", len(events)-maxEvents)})
	}
	if open {
		lines = append(lines, n.contextLines()...)
	}
	if open && !quoted && len(n.ErrorLines) > 0 {
		lines = append(lines, Line{Code: n.ErrorLines})
	}
	return Message{Lines: lines, Omitted: omitted}
}

func (n *Notice) links() (links []Link) {
	if n.RunbookURL != "" {
		links = append(links, Link{"Runbook", n.RunbookURL})
	}
	if n.SourceURL != "" {
		links = append(links, Link{"Dashboard", n.SourceURL})
	}
	return links
}

func (n *Notice) contextLines() (lines []Line) {
	var facts []string
	if len(n.Trend) > 1 {
		counts := make([]string, len(n.Trend))
		for i, items := range n.Trend {
			counts[i] = text.Number(items)
		}
		facts = append(facts, "Recent items: "+strings.Join(counts, " → ")+".")
	}
	good := n.LastGood
	if good.Parts > 0 {
		facts = append(facts, fmt.Sprintf("Last good crawl: %d parts, ending with run %s at %s.", good.Parts, good.ID, text.Moment(good.At)))
	} else if good.ID != "" {
		facts = append(facts, "Last good run: "+good.ID+" at "+text.Moment(good.At)+".")
	}
	for _, note := range n.Notes {
		facts = append(facts, "Note: "+note+".")
	}
	if n.Owner != "" {
		facts = append(facts, "Owner: "+n.Owner+".")
	}
	links := n.links()
	if len(facts) > 0 || len(links) > 0 {
		lines = append(lines, Line{Text: sentences(facts...), Links: links})
	}
	return lines
}

// ShortEvents is how many events a short message names.
const ShortEvents = 3

var unplain = regexp.MustCompile(`[^0-9A-Za-z_. -]`)

// Short is a message that no service should refuse: a few plain words with nothing scraped in them.
func Short(events []Event) Message {
	var parts []string
	for _, e := range events[:min(len(events), ShortEvents)] {
		state := "is firing"
		if e.Kind.Ends() {
			state = "is closed"
			if e.Alert.ClosedBy == finding.Recovered {
				state = "recovered"
			}
		}
		name := unplain.ReplaceAllString(text.Clip(Name(e.Alert.Source), nameBytes), "?")
		parts = append(parts, name+": "+e.Alert.Rule+" "+state+".")
	}
	if len(events) > ShortEvents {
		parts = append(parts, fmt.Sprintf("And %d more.", len(events)-ShortEvents))
	}
	return Message{Lines: []Line{{Text: sentences(append(parts, "See crawl-checker status.")...)}}}
}
