package action

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Silence holds back the alerts of a source, or of those that a pattern matches.
func Silence(ctx context.Context, f *report.Fleet, pattern string, length time.Duration, reason string) (string, error) {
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

// PlanSilence asks only if the source's name, read as a pattern, covers other sources too.
func PlanSilence(ctx context.Context, f *report.Fleet, name string, length time.Duration) (*Plan, error) {
	return planForPattern(ctx, f, name, name, "This holds back, for "+text.Span(length)+", the alerts of %s.")
}

// PlanEndSilence refuses a silence that is not on the source, and asks about one that covers other sources too.
func PlanEndSilence(ctx context.Context, f *report.Fleet, name, id string) (*Plan, error) {
	silences, err := f.DB.Silences(ctx, f.Clock())
	if err != nil {
		return nil, err
	}
	for _, silence := range silences {
		if silence.ID == id && text.Matches(silence.Pattern, name) {
			return planForPattern(ctx, f, name, silence.Pattern,
				"This ends the silence of %s. The next pass announces whatever is still wrong there, unless more holds it back.")
		}
	}
	return nil, refuse("that silence has already ended")
}

// planForPattern fills the sources that a pattern covers into an effect.
func planForPattern(ctx context.Context, f *report.Fleet, name, pattern, effect string) (*Plan, error) {
	const mostNamed = 30
	covered, err := f.SourceNames(ctx)
	covered = slices.DeleteFunc(covered, func(source string) bool { return !text.Matches(pattern, source) })
	if err != nil || slices.Equal(covered, []string{name}) {
		return &Plan{Effect: fmt.Sprintf(effect, name)}, err
	}
	sources := fmt.Sprintf("all %s that match %s: %s", text.Plural(len(covered), "source"), pattern, listSome(covered, mostNamed))
	return &Plan{Effect: fmt.Sprintf(effect, sources), Basis: fingerprint(covered)}, nil
}

// EndSilence removes a silence, and says what still holds back a source's alerts.
func EndSilence(ctx context.Context, f *report.Fleet, name, id string) (string, error) {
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
	return "That silence has ended, but " + name + " is still " + report.DescribeHolds(holds) + ".", err
}

// RemoveSilences removes those with an id or a pattern, and says what still holds back the sources that they covered.
// If there is none, it says that beside its refusal.
func RemoveSilences(ctx context.Context, f *report.Fleet, idOrPattern string) (outcome string, err error) {
	now := f.Clock()
	silences, err := f.DB.Silences(ctx, now)
	if err != nil {
		return "", err
	}
	names, err := f.SourceNames(ctx)
	if err != nil {
		return "", err
	}
	removed, err := f.DB.RemoveSilences(ctx, idOrPattern)
	if err != nil {
		return "", err
	}

	meant := config.Patterns{idOrPattern}
	var left []store.Silence
	for _, silence := range silences {
		if silence.ID == idOrPattern || silence.Pattern == idOrPattern {
			meant = append(meant, silence.Pattern)
		} else {
			left = append(left, silence)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !meant.Match(name) })
	still := stillOn(report.HoldsAt(f.Setup.Config, left, now), names)
	if removed == 0 {
		return joinLines(still), refuse("no silence has the id or source %q", idOrPattern)
	}
	return joinLines([]string{"Removed " + text.Plural(removed, "silence") + "."}, still), nil
}

// stillOn gives a sentence for each hold on any of the sources.
func stillOn(holds report.ActiveHolds, sources []string) (sentences []string) {
	var order []report.Hold
	held := map[report.Hold][]string{}
	for _, source := range sources {
		for _, hold := range holds.On(source) {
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
