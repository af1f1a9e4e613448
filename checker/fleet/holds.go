package fleet

import (
	"context"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Hold is one reason why a source's alerts are held back.
type Hold struct {
	What, Reason string
	// Until is zero if it has no end.
	Until time.Time
	// SilenceID is empty for what the config holds back.
	SilenceID string
	// Pattern is set for a silence that may cover other sources too.
	Pattern string
}

func (h Hold) String() string {
	words := h.What
	if !h.Until.IsZero() {
		words += " until " + text.Moment(h.Until)
	}
	if h.Reason != "" {
		words += " (" + h.Reason + ")"
	}
	return words
}

func describeHolds(holds []Hold) string {
	words := make([]string, len(holds))
	for i, hold := range holds {
		words[i] = hold.String()
	}
	return strings.Join(words, ", and ")
}

// Holds lists all that holds back a source's alerts now.
func (f *Fleet) Holds(ctx context.Context, name string) ([]Hold, error) {
	now := f.Clock()
	silences, err := f.DB.Silences(ctx, now)
	return holdsAt(f.Setup.Config, silences, now).on(name), err
}

// activeHolds are those of one moment, worked out once for any number of sources.
type activeHolds struct {
	config *config.Config
	all    []activeHold
}

type activeHold struct {
	Hold
	sources config.Patterns
}

func holdsAt(cfg *config.Config, silences []store.Silence, now time.Time) activeHolds {
	active := activeHolds{config: cfg}
	for _, silence := range slices.Backward(silences) { // the longest first
		hold := Hold{What: "silenced", Reason: silence.Reason, Until: silence.EndsAt, SilenceID: silence.ID}
		if strings.Contains(silence.Pattern, "*") {
			hold.What, hold.Pattern = "silenced with all of "+silence.Pattern, silence.Pattern
		}
		active.all = append(active.all, activeHold{Hold: hold, sources: config.Patterns{silence.Pattern}})
	}
	for _, window := range cfg.Maintenance {
		opening := window.Schedule.Next(now.Add(-window.Duration))
		if !opening.After(now) {
			active.all = append(active.all, activeHold{Hold: windowHold(window, opening), sources: window.Sources})
		}
	}
	return active
}

// windowHold follows a window that opens again before it has closed.
func windowHold(window *config.Window, opening time.Time) Hold {
	const mostOpenings = 2000
	what := "in the maintenance window " + window.Name
	for range mostOpenings {
		end := opening.Add(window.Duration)
		next := window.Schedule.Next(opening)
		if next.After(end) || !next.After(opening) {
			return Hold{What: what, Until: end}
		}
		opening = next
	}
	return Hold{What: what + ", which keeps opening again before it closes"}
}

func (a activeHolds) on(source string) (holds []Hold) {
	if a.config.Source(source).Paused {
		holds = append(holds, Hold{What: "paused in the config"})
	}
	for _, hold := range a.all {
		if hold.sources.Match(source) {
			holds = append(holds, hold.Hold)
		}
	}
	return holds
}

// stillOn gives a sentence for each hold on any of the sources.
func (a activeHolds) stillOn(sources []string) (sentences []string) {
	var order []Hold
	held := map[Hold][]string{}
	for _, source := range sources {
		for _, hold := range a.on(source) {
			if held[hold] == nil {
				order = append(order, hold)
			}
			held[hold] = append(held[hold], source)
		}
	}
	for _, hold := range order {
		sentences = append(sentences, sourcesAre(held[hold])+" still "+hold.String()+".")
	}
	return sentences
}

// sourcesAre writes "a is" or "a, b, c and 12 more are".
func sourcesAre(sources []string) string {
	const mostNamed = 3
	if len(sources) == 1 {
		return sources[0] + " is"
	}
	return listSome(sources, mostNamed) + " are"
}
