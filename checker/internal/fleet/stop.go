package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	stoppedByHand = "stopped by hand"
	// latePulse allows for one pulse that was lost.
	latePulse = 2 * crawl.PulseInterval
)

// Stop asks the wrapper of each run of a source that is in progress, ad hoc ones too, to stop its scraper.
// Given a run's id, it asks that one alone.
func (f *Fleet) Stop(ctx context.Context, name, runID string) (string, error) {
	queue, err := f.DB.Queue(ctx, name, time.Time{})
	if err != nil {
		return "", err
	}
	if runID != "" {
		queue.Unfinished = slices.DeleteFunc(queue.Unfinished, func(run store.Entry) bool { return run.ID != runID })
		if len(queue.Unfinished) == 0 {
			return "", refuse("run %s is no longer in progress", runID)
		}
	}
	if len(queue.Unfinished) == 0 {
		return "", f.nothingToStop(ctx, name)
	}
	var asked, unwrapped []string
	for _, run := range queue.Unfinished {
		beat, pulse, err := f.DB.Heartbeat(ctx, name, run.ID)
		if err != nil {
			return "", err
		}
		if beat.PulseAt.IsZero() {
			unwrapped = append(unwrapped, run.ID)
			continue
		}
		if err := f.DB.AskToStop(ctx, name, run.ID, stoppedByHand); err != nil {
			return "", err
		}
		asked = append(asked, describeRequest(beat, pulse))
	}

	switch {
	case len(asked) == 0:
		return "", refuse("%s has no wrapped run in progress; a run that is reported by ping, API or SQL, "+
			"such as %s, has no wrapper to ask", name, unwrapped[0])
	case len(unwrapped) > 0:
		asked = append(asked, fmt.Sprintf("%s with no wrapper, such as %s, cannot be stopped.",
			text.Plural(len(unwrapped), "run"), unwrapped[0]))
	}
	return strings.Join(asked, " "), nil
}

// describeRequest is given the heartbeat from before the request.
func describeRequest(beat crawl.Heartbeat, pulse store.Pulse) string {
	outcome := fmt.Sprintf("Asked the wrapper of run %s to stop %s.", beat.RunID, beat.Source)
	if beat.Stop != "" {
		outcome = fmt.Sprintf("The wrapper of run %s has already been asked to stop %s (%s).",
			beat.RunID, beat.Source, beat.Stop)
	}
	if pulse.Age > latePulse {
		return outcome + fmt.Sprintf(" Its last pulse was %s ago, so it may be dead or cut off.", text.Span(pulse.Age))
	}
	return outcome + fmt.Sprintf(" It looks for such a request every %s.", text.Span(crawl.PulseInterval))
}

func (f *Fleet) nothingToStop(ctx context.Context, name string) error {
	names, err := f.SourceNames(ctx)
	switch {
	case err != nil:
		return err
	case !slices.Contains(names, name):
		return f.noSuchSource(ctx, name)
	}
	return refuse("%s has no run in progress", name)
}
