package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/parallel"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/text"
)

// GateAnswer is the gate's answer for one source, or for all that a pattern matches.
type GateAnswer struct {
	GateResult
	// Sources is nil unless the answer is for a pattern.
	Sources []GateAnswer `json:"sources,omitzero"`
}

func answerOf(source string, outcome outcome, message string) GateAnswer {
	return GateAnswer{GateResult: GateResult{
		Source: source, Good: outcome == outcomeGood, Outcome: outcome, Message: message,
		Notes: []string{}, Findings: []finding.Finding{}, Unjudged: []finding.Finding{},
	}}
}

// GateAll is Gate for a name that may be a pattern. It is none if a source has that very name.
func (f *Fleet) GateAll(ctx context.Context, name string, within time.Duration) (GateAnswer, error) {
	if !config.IsPattern(name) {
		return f.gateOne(ctx, name, within)
	}
	matches, err := f.matching(ctx, name)
	if err != nil {
		return GateAnswer{}, err
	}
	gateWatched := func(ctx context.Context, source string) (*GateAnswer, error) {
		answer, err := f.gateOne(ctx, source, within)
		if err != nil || answer.Outcome != outcomeNoRun {
			return &answer, err
		}
		judged, err := f.JudgeOne(ctx, source, f.Clock())
		if err != nil || !judged.Watched { // a name stays stored after it has left the config
			return nil, err
		}
		return &answer, nil
	}
	const ahead = 16
	var answers []GateAnswer
	for answer, err := range parallel.Map(ctx, parallel.Values(matches), ahead, gateWatched) {
		switch {
		case err != nil:
			return GateAnswer{}, err
		case answer == nil:
		case answer.Source == name:
			return *answer, nil
		default:
			answers = append(answers, *answer)
		}
	}
	return sumUp(name, answers), ctx.Err()
}

func (f *Fleet) gateOne(ctx context.Context, name string, within time.Duration) (GateAnswer, error) {
	result, err := f.Gate(ctx, name, within)
	if err != nil {
		return GateAnswer{}, err
	}
	return GateAnswer{GateResult: *result}, nil
}

// matching lists the names that match and are not retired. It reads in the order in which a run travels.
func (f *Fleet) matching(ctx context.Context, pattern string) ([]string, error) {
	spooled, err := spool.Sources(f.Setup.StateDir)
	if err != nil {
		return nil, unreadableSpool(err)
	}
	beats, err := f.DB.UnwrappedBeats(ctx)
	if err != nil {
		return nil, err
	}
	known, err := f.SourceNames(ctx)
	names := slices.AppendSeq(slices.Concat(spooled, known), maps.Keys(beats))
	names = slices.DeleteFunc(names, func(name string) bool {
		return !text.Matches(pattern, name) || f.Setup.Config.Source(name).Retired
	})
	slices.Sort(names)
	return slices.Compact(names), err
}

func unreadableSpool(err error) error {
	return fmt.Errorf("the spool may hold a newer run, and cannot be read: %w", err)
}

// sumUp gives a pattern the outcome of the first source that is held back.
func sumUp(pattern string, sources []GateAnswer) GateAnswer {
	good, first := 0, outcomeGood
	for _, source := range sources {
		if source.Good {
			good++
		} else if first == outcomeGood {
			first = source.Outcome
		}
	}
	message := fmt.Sprintf("Of %s, %s good and %s held back.",
		text.Plural(len(sources), "source"), text.Number(good), text.Number(len(sources)-good))
	if len(sources) == 0 {
		first, message = outcomeNoRun, "No watched source matches this pattern."
	}
	answer := answerOf(pattern, first, message)
	answer.Sources = append([]GateAnswer{}, sources...)
	return answer
}
