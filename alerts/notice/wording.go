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
		return name + ": " + subjects(a.Findings()) + " closed."
	case a.ClosedBy == finding.Recovered:
		return name + ": recovered from " + subjects(a.Findings()) + "."
	}
	return name + ": " + subjects(a.Findings()) + map[finding.ClosedBy]string{
		finding.NewNormal: " closed as the new normal.",
		finding.Accepted:  " closed, because the new level was accepted.",
		finding.Edited:    " closed by a config edit.",
		finding.Upgraded:  " closed, because this version of crawlwatch would not have raised it.",
		finding.Corrected: " closed, because the runs that it rested on have changed.",
		finding.Mended:    " is over.",
		finding.Merged:    " closed, because a rename merged two sources.",
		finding.Forgotten: " closed, because the source was forgotten and is no longer watched.",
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
	if a.SinceRunID != "" && !saysHowLong().MatchString(a.Message) {
		return sentences(a.Message, e.since())
	}
	return a.Message
}

// saysHowLong matches words that date the trouble better than the first failing check does.
var saysHowLong = text.Pattern(` for \d+[dhms]\b`)

func (e *Event) unacknowledged() string {
	if e.Alert.LapsedAck.IsZero() {
		return "No one has acknowledged it."
	}
	return "It has turned worse since it was acknowledged."
}

// since names the first failing check, which may be well before the alert.
func (e *Event) since() string {
	return "Since " + text.Moment(e.Alert.Began()) + "."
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
