package notice

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// A message says what broke, since when, why if that is known, and what to do. The rest is behind its link.

// The commonest alert, of volume, fits in briefChars. Any other may take clueBytes for a clue.
const briefChars, clueBytes = 300, 200

// Message words some of a notice's events.
func (n *Notice) Message(events []Event) Message {
	const maxEvents = 8
	var lines []Line
	for _, e := range events[:min(len(events), maxEvents)] {
		lines = append(lines, n.line(&e, ""))
	}
	if len(events) > maxEvents {
		lines = append(lines, Line{Text: fmt.Sprintf("And %d more; see crawl-checker status.", len(events)-maxEvents)})
	}
	lines[len(lines)-1].Links = n.links(slices.ContainsFunc(events, func(e Event) bool { return !e.Kind.Ends() }))
	omitted := func(int) Line { return Line{Text: "More in crawl-checker status.", Links: n.links(true)} }
	return Message{Lines: lines, Omitted: omitted}
}

// line words one event. If it stands for an incident, that is what its advice is to accept.
func (n *Notice) line(e *Event, incidentID string) Line {
	line := Line{Bold: e.Headline(), Text: e.Facts()}
	if e.Kind == Closed {
		return line
	}
	if e.HeldBack {
		line.Text += " The gate held the run back."
	}
	if e.Kind == Fired && incidentID == "" {
		line.Text = sentences(line.Text, acknowledged(&e.Alert))
	}
	var advice, owner string
	if !e.Kind.Ends() {
		advice, owner = n.advice(e, incidentID), n.owner()
	}
	clueRoom := clueBytes
	if e.Alert.Rule == "volume" && incidentID == "" {
		const markup = len("** " + " " + " " + " ") // around the headline, and before the clue, the advice and the owner
		room := briefChars - markup - utf8.RuneCountInString(line.Bold+line.Text+owner)
		if len(advice) > room && len(e.Alert.Advice) <= room { // a long name need not come thrice
			advice = e.Alert.Advice
		}
		clueRoom = room - utf8.RuneCountInString(advice)
	}
	line.Text = sentences(line.Text, e.Clue.within(clueRoom), advice, owner)
	return line
}

// acknowledged is empty for an alert that is not.
func acknowledged(alert *store.Alert) string {
	switch {
	case alert.AckedAt.IsZero():
		return ""
	case alert.AckedBy == "":
		return "It is acknowledged."
	}
	return "Acknowledged by " + alert.AckedBy + "."
}

// within is empty if there is too little room for it to say anything.
func (c Clue) within(room int) string {
	const least = 40
	switch {
	case room < least:
	case c.Note != "":
		return text.Clip("Note: "+strings.TrimSuffix(c.Note, ".")+".", room)
	case c.Output != "":
		return text.Clip("It printed: "+strings.TrimSuffix(c.Output, ".")+".", room)
	}
	return ""
}

var (
	// sourceCommand matches the commands in advice that take a source, and lookCommand those that tell more than a message.
	sourceCommand = text.Pattern(`crawl-checker (accept|diff|show|status|stop|gate --dry-run)\b`)
	lookCommand   = text.Pattern(`crawl-checker (diff|show|status|gate)\b`)
	shellWord     = text.Pattern(`^\w[\w./:=+-]*$`)
)

// advice has commands that can be pasted. With no dashboard, one of them leads to the details.
func (n *Notice) advice(e *Event, incidentID string) string {
	advice := e.Alert.Advice
	if e.Alert.Source == "" {
		return advice
	}
	if n.SourceURL == "" && e.Alert.RunID != "" && !lookCommand().MatchString(advice) {
		advice = sentences(advice, "Details: crawl-checker show.")
	}
	return sourceCommand().ReplaceAllStringFunc(advice, func(command string) string {
		if incidentID != "" && strings.HasSuffix(command, "accept") {
			return command + " --incident " + incidentID
		}
		return command + " " + quoteForShell(e.Alert.Source)
	})
}

func quoteForShell(word string) string {
	if shellWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (n *Notice) owner() string {
	if n.Owner == "" {
		return ""
	}
	return "Owner: " + n.Owner + "."
}

func (n *Notice) links(withRunbook bool) (links []Link) {
	if withRunbook && n.RunbookURL != "" {
		links = append(links, Link{"Runbook", n.RunbookURL})
	}
	if n.SourceURL != "" {
		links = append(links, Link{"Dashboard", n.SourceURL})
	}
	return links
}

// Acknowledgement words the events of one acknowledgement, which may be of many sources.
func Acknowledgement(events []Event) Message {
	var sources, earlier []string
	for _, e := range events {
		sources = append(sources, e.Alert.Source)
		for _, ack := range e.Alert.Ack().Earlier {
			if ack.By != "" && ack.By != e.Alert.AckedBy {
				earlier = append(earlier, ack.By)
			}
		}
	}
	ack := events[0].Alert.Ack()
	line := Line{Bold: list(distinct(sources)) + ": acknowledged.", Text: ack.Note}
	if ack.By != "" {
		line.Bold = strings.TrimSuffix(line.Bold, ".") + " by " + ack.By + "."
	}
	if len(earlier) > 0 {
		line.Text = sentences(line.Text, "(Earlier by "+list(distinct(earlier))+".)")
	}
	return Message{Lines: []Line{line}}
}
