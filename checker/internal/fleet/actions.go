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

// Accept makes the level of a source's latest ok run its new normal, and says what follows.
func (f *Fleet) Accept(ctx context.Context, name string) (string, error) {
	report, err := f.Look(ctx, false, name)
	if err != nil {
		return "", err
	}
	latest := report.Sources[0].State.LastOK
	if latest.ID == "" {
		return "", fmt.Errorf("%s has no successful run whose level could be accepted", name)
	}
	if err := f.DB.Accept(ctx, latest.ID); err != nil {
		return "", err
	}
	report, err = f.Look(ctx, false, name)
	if err != nil {
		return "", err
	}
	outcome := fmt.Sprintf("Run %s (%s items) is the new normal for %s.", latest.ID, text.Known(latest.Items, "unknown"), name)
	if latest.Items != nil && *latest.Items == 0 {
		outcome = fmt.Sprintf("Empty runs are now normal for %s; it alerts when it has found nothing for unusually long.", name)
	}
	for _, problem := range report.Sources[0].Problems() {
		outcome += fmt.Sprintf(" Still %s, since accept moves only learned levels: %s", problem.State, problem.Message)
	}
	return outcome, nil
}

// Acknowledge stops the reminders and escalation of a source's open alerts.
func (f *Fleet) Acknowledge(ctx context.Context, name string) (string, error) {
	count, err := f.DB.Acknowledge(ctx, name, f.Clock())
	if err == nil && count == 0 && name == "crawlwatch" {
		count, err = f.DB.Acknowledge(ctx, "", f.Clock())
	}
	if err == nil && count == 0 {
		err = fmt.Errorf("%s has no open alert", name)
	}
	return fmt.Sprintf("Acknowledged %s of %s.", text.Plural(count, "alert"), name), err
}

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
