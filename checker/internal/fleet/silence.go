package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Silence holds back the alerts of a source, or of those that a pattern matches.
func (f *Fleet) Silence(ctx context.Context, pattern string, length time.Duration, reason string) (string, error) {
	const reasonBytes = 500
	names, err := f.SourceNames(ctx)
	if err != nil {
		return "", err
	}
	now := f.Clock()
	silence := store.Silence{
		ID: crawl.NewID(), Pattern: text.Clean(pattern), Reason: text.Clip(text.Line(secret.Scrub(reason)), reasonBytes),
		StartsAt: now, EndsAt: now.Add(length),
	}
	outcome := fmt.Sprintf("Silenced %s until %s (silence %s).", pattern, text.Moment(silence.EndsAt), silence.ID)
	if !slices.ContainsFunc(names, config.Patterns{pattern}.Match) {
		outcome += " No source matches it yet."
		if len(names) > 0 && !strings.Contains(pattern, "*") {
			outcome += fmt.Sprintf(" Did you mean %q?", config.Nearest(pattern, names))
		}
	}
	return outcome, f.DB.AddSilence(ctx, silence)
}

// Hold is one reason why a source's alerts are held back.
type Hold struct {
	What, Reason string
	// Until is zero if it has no end.
	Until time.Time
	// SilenceID is empty for what the config holds back.
	SilenceID string
}

// Holds lists all that holds back a source's alerts now.
func (f *Fleet) Holds(ctx context.Context, name string) (holds []Hold, err error) {
	now, cfg := f.Clock(), f.Setup.Config
	if cfg.Source(name).Paused {
		holds = append(holds, Hold{What: "paused in the config"})
	}
	for _, window := range cfg.Maintenance {
		if window.Covers(name, now) {
			began := window.Schedule.Next(now.Add(-window.Duration))
			holds = append(holds, Hold{What: "in the maintenance window " + window.Name, Until: began.Add(window.Duration)})
		}
	}
	silences, err := f.DB.Silences(ctx, now)
	for _, silence := range silences {
		hold := Hold{What: "silenced", Reason: silence.Reason, Until: silence.EndsAt, SilenceID: silence.ID}
		if silence.Pattern != name {
			hold.What = "silenced with all of " + silence.Pattern
		}
		if (config.Patterns{silence.Pattern}).Match(name) {
			holds = append(holds, hold)
		}
	}
	return holds, err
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

// EndSilence removes a silence, and says what still holds back a source's alerts.
func (f *Fleet) EndSilence(ctx context.Context, name, id string) (string, error) {
	removed, err := f.DB.RemoveSilences(ctx, id)
	if err != nil {
		return "", err
	}
	if removed == 0 {
		return "", refuse("that silence has already ended")
	}
	holds, err := f.Holds(ctx, name)
	if len(holds) == 0 {
		return "The silence has ended. Whatever is still wrong with " + name + " is announced by the next pass.", err
	}
	var left []string
	for _, hold := range holds {
		left = append(left, hold.String())
	}
	return "That silence has ended, but " + name + " is still " + strings.Join(left, ", and ") + ".", err
}
