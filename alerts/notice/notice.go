// Package notice is what there is to tell about a source, and the words for it.
package notice

import (
	"cmp"
	"net/url"
	"time"

	"crawlwatch/internal/store"
)

// Kind says why an alert is mentioned.
type Kind string

// The kinds of event.
const (
	Fired     Kind = "fired"
	Worsened  Kind = "worsened"
	Reminder  Kind = "reminder"
	Escalated Kind = "escalated"
	Closed    Kind = "closed"
	// Acknowledged says who is looking into it.
	Acknowledged Kind = "acknowledged"
	// Blip is a problem that fired and cleared between two passes.
	Blip Kind = "fired_and_closed"
	Test Kind = "test"
)

// Ends reports whether the alert is over.
func (k Kind) Ends() bool { return k == Closed || k == Blip }

// Event is one piece of news about one alert.
type Event struct {
	ID    string      `json:"id"`
	Kind  Kind        `json:"kind"`
	Alert store.Alert `json:"alert"`
	Clue  Clue        `json:"clue,omitzero"`
	// HeldBack says that the gate has kept the alert's run from being used.
	HeldBack bool `json:"held_back,omitempty"`
}

// Clue is a line of a run's output, or one of its notes.
type Clue struct {
	Output string `json:"output,omitempty"`
	Note   string `json:"note,omitempty"`
}

// Notice is one source's news from one pass. It is stored in the outbox, so a retry has the same words.
type Notice struct {
	Source string  `json:"source"`
	Events []Event `json:"events"`
	Context

	// A chat's notice is stored in parts, by incident. PartOf is the same in all of them.
	PartOf     string `json:"part_of,omitempty"`
	IncidentID string `json:"incident_id,omitempty"`
	// RemindEvery is the source's setting.
	RemindEvery time.Duration `json:"remind_every,omitempty"`
}

// Context is what helps a person act on an alert.
type Context struct {
	Owner      string `json:"owner,omitempty"`
	RunbookURL string `json:"runbook_url,omitempty"`
	// DashboardURL is the dashboard's address; SourceURL is this source's page there.
	DashboardURL string `json:"dashboard_url,omitempty"`
	SourceURL    string `json:"source_url,omitempty"`
}

// PageOf is the address of a source's page, or "" if there is no dashboard.
func (c *Context) PageOf(source string) string {
	if c.DashboardURL == "" {
		return ""
	}
	return c.DashboardURL + "/source?name=" + url.QueryEscape(source)
}

// linksTo is empty if there is no dashboard.
func (c *Context) linksTo(path string) []Link {
	if c.DashboardURL == "" {
		return nil
	}
	return []Link{{Label: "Dashboard", URL: c.DashboardURL + path}}
}

// Rename puts a notice under the name that its source has now.
func (n *Notice) Rename(source string) {
	if n.Source == source {
		return
	}
	n.Source, n.SourceURL = source, n.PageOf(source)
	for i := range n.Events {
		n.Events[i].Alert.Source = source
	}
}

// Name is the source's name, or crawlwatch's for a fault of its own.
func Name(source string) string { return cmp.Or(source, "crawlwatch") }

// Message is text in parts, so that each channel can mark it up and escape it in its own way.
type Message struct {
	Lines []Line
	// Omitted says where to find the last lines, if they do not fit.
	Omitted func(count int) Line
}

// Line is one line of a message. Only its links' addresses come from the config; the rest may be scraped.
type Line struct {
	Bold, Text string
	Links      []Link
}

// Link is an address from the config.
type Link struct{ Label, URL string }
