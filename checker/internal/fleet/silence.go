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
