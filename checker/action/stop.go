package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	stoppedByHand = "stopped by hand"
	// latePulse allows for one pulse that was lost.
	latePulse = 2 * crawl.PulseInterval
)

// Running is a run in progress.
type Running struct {
	// Description tells it from the source's other runs, and says what is wrong with it.
	Description string

	run   crawl.Run
	beat  crawl.Heartbeat
	pulse store.Pulse
}

// ListRunning lists a source's runs in progress, ad hoc ones too, oldest first.
func ListRunning(ctx context.Context, f *report.Fleet, name string) ([]Running, error) {
	all, err := unfinished(ctx, f, name)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	judged, err := f.JudgeOne(ctx, name, f.Clock())
	if errors.Is(err, store.ErrNotFound) { // it is retired
		judged, err = &survey.Judgement{}, nil
	}
	if err != nil {
		return nil, err
	}
	for i := range all {
		r := &all[i]
		r.Description = describeRunning(&r.run, r.beat, report.TroublesOf(judged, r.run.ID))
	}
	return all, nil
}

// unfinished is ListRunning without the descriptions, which take a judgement.
func unfinished(ctx context.Context, f *report.Fleet, name string) (all []Running, err error) {
	queue, err := f.DB.Queue(ctx, name, time.Time{})
	if err != nil {
		return nil, err
	}
	for _, entry := range queue.Unfinished {
		beat, pulse, err := f.DB.Heartbeat(ctx, name, entry.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, Running{run: entry.Run, beat: beat, pulse: pulse})
	}
	slices.SortStableFunc(all, func(a, b Running) int { return a.run.StartedAt.Compare(b.run.StartedAt) })
	return all, nil
}

// describeRunning writes "Run 5a8c, started 2026-09-30 06:30 UTC on box, 420 items so far: hung."
func describeRunning(run *crawl.Run, beat crawl.Heartbeat, troubles []string) string {
	words := fmt.Sprintf("Run %s, started %s", run.ID, text.Moment(run.StartedAt))
	if run.Host != "" {
		words += " on " + run.Host
	}
	if beat.Phase != "" {
		words += ", in phase " + beat.Phase
	}
	if beat.Totals != nil && beat.Totals.Items != nil {
		words += ", " + text.Plural(*beat.Totals.Items, "item") + " so far"
	}
	if len(troubles) > 0 {
		return joinLines([]string{words + ": " + listWords(troubles) + "."})
	}
	return joinLines([]string{words + ": no alert is about this run."})
}

// PlanStop describes the run that would be stopped, and those that would go on.
func PlanStop(ctx context.Context, f *report.Fleet, name, runID string) (*Plan, error) {
	if runID == "" {
		return nil, refuse("no run was named")
	}
	all, err := ListRunning(ctx, f, name)
	effect := fmt.Sprintf("Run %s is no longer in progress.", runID)
	var others []string
	for _, r := range all {
		if r.run.ID == runID {
			effect = r.Description + "\nIts wrapper will send its scraper TERM, and record the run as stopped."
		} else {
			others = append(others, r.Description)
		}
	}
	if len(others) > 0 {
		effect += "\n\n" + text.Plural(len(others), "other run") + " will go on:\n" + strings.Join(others, "\n")
	}
	return &Plan{Effect: effect, Basis: fingerprint(runID)}, err
}

// Stop asks the wrapper of each run of a source that is in progress to stop its scraper.
// Given a run's id, it asks that one alone.
func Stop(ctx context.Context, f *report.Fleet, name, runID string) (string, error) {
	runs, err := unfinished(ctx, f, name)
	if err != nil {
		return "", err
	}
	if runID != "" {
		runs = slices.DeleteFunc(runs, func(r Running) bool { return r.run.ID != runID })
		if len(runs) == 0 {
			return "", notInProgress(ctx, f, name, runID)
		}
	}
	if len(runs) == 0 {
		return "", nothingToStop(ctx, f, name)
	}
	return StopRuns(ctx, f, name, runs)
}

// StopRuns asks the wrappers of these runs, and of none that has started since they were listed.
func StopRuns(ctx context.Context, f *report.Fleet, name string, runs []Running) (string, error) {
	var asked, unwrapped []string
	for _, r := range runs {
		if r.beat.PulseAt.IsZero() {
			unwrapped = append(unwrapped, r.run.ID)
			continue
		}
		if err := f.DB.AskToStop(ctx, name, r.run.ID, stoppedByHand); err != nil {
			return "", err
		}
		asked = append(asked, describeRequest(r.beat, r.pulse))
	}

	switch {
	case len(unwrapped) == 0:
	case len(asked) == 0:
		return "", refuse("a run that is reported by ping, API or SQL, such as %s, has no wrapper to ask", unwrapped[0])
	default:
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

func nothingToStop(ctx context.Context, f *report.Fleet, name string) error {
	names, err := f.SourceNames(ctx)
	switch {
	case err != nil:
		return err
	case !slices.Contains(names, name):
		return f.NoSuchSource(ctx, name)
	}
	return refuse("%s has no run in progress", name)
}

func notInProgress(ctx context.Context, f *report.Fleet, name, runID string) error {
	if _, err := runOfSource(ctx, f, name, runID); err != nil {
		return err
	}
	return refuse("run %s is no longer in progress", runID)
}
