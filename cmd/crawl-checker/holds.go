package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/checker"
	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// holds is all that holds alerts back at one moment: pauses, silences and maintenance windows.
type holds struct {
	config   *config.Config
	silences []store.Silence
	now      time.Time
	// windowEnds keeps what is slow to work out for each of thousands of sources.
	windowEnds map[*config.Window]string
}

func readHolds(ctx context.Context, c *checker.Checker, now time.Time) (*holds, error) {
	silences, err := c.DB.Silences(ctx, now)
	return &holds{config: c.Setup.Config, silences: silences, now: now, windowEnds: map[*config.Window]string{}}, err
}

// on says of each hold on a source why it is there, and until when.
func (h *holds) on(source string) (all []string) {
	if h.config.Source(source).Paused {
		all = append(all, "paused in the config")
	}
	for _, silence := range slices.Backward(h.silences) { // the longest first
		if (config.Patterns{silence.Pattern}).Match(source) {
			all = append(all, describeSilence(silence))
		}
	}
	for _, window := range h.config.Maintenance {
		if !window.Covers(source, h.now) {
			continue
		}
		if h.windowEnds[window] == "" {
			h.windowEnds[window] = describeEnd(window, h.now)
		}
		all = append(all, "in the maintenance window "+window.Name+h.windowEnds[window])
	}
	return all
}

func describeSilence(silence store.Silence) string {
	until := text.Moment(silence.EndsAt)
	words := fmt.Sprintf("silenced until %s by silence %s of %s", until, silence.ID, silence.Pattern)
	if silence.Reason != "" {
		words += ": " + silence.Reason
	}
	return words
}

// describeEnd follows a window that opens again before it has closed.
func describeEnd(window *config.Window, now time.Time) string {
	const mostOpenings = 2000
	start := window.Schedule.Next(now.Add(-window.Duration))
	for range mostOpenings {
		end := start.Add(window.Duration)
		next := window.Schedule.Next(start)
		if next.After(end) || !next.After(start) {
			return " until " + text.Moment(end)
		}
		start = next
	}
	return ", which keeps opening again before it closes"
}

// stillOn gives a sentence for each hold on any of the sources.
func (h *holds) stillOn(sources []string) (sentences []string) {
	var order []string
	held := map[string][]string{}
	for _, source := range sources {
		for _, hold := range h.on(source) {
			if held[hold] == nil {
				order = append(order, hold)
			}
			held[hold] = append(held[hold], source)
		}
	}
	for _, hold := range order {
		sentences = append(sentences, subjectOf(held[hold])+" still "+strings.TrimSuffix(hold, ".")+".")
	}
	return sentences
}

// subjectOf writes "a is" or "a, b, c and 12 more are".
func subjectOf(sources []string) string {
	const mostNamed = 3
	switch {
	case len(sources) == 1:
		return sources[0] + " is"
	case len(sources) > mostNamed:
		return strings.Join(sources[:mostNamed], ", ") + " and " + text.Number(len(sources)-mostNamed) + " more are"
	}
	last := len(sources) - 1
	return strings.Join(sources[:last], ", ") + " and " + sources[last] + " are"
}
