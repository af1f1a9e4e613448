package report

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

// DescribeHolds words them as one phrase.
func DescribeHolds(holds []Hold) string {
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
	return HoldsAt(f.Setup.Config, silences, now).On(name), err
}

// ActiveHolds are those of one moment, worked out once for any number of sources.
type ActiveHolds struct {
	config *config.Config
	all    []activeHold
}

type activeHold struct {
	Hold
	sources config.Patterns
}

// HoldsAt takes the silences that are in force.
func HoldsAt(cfg *config.Config, silences []store.Silence, now time.Time) ActiveHolds {
	active := ActiveHolds{config: cfg}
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

// On lists those on one source.
func (a ActiveHolds) On(source string) (holds []Hold) {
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
