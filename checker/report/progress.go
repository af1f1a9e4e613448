package report

import (
	"context"
	"slices"
	"time"

	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules"
)

// originTotals is where the figures of a run in progress come from.
const originTotals = "totals so far"

// Progress is how far a run has come, beside what is usual for a whole one. Whatever is unknown is nil.
type Progress struct {
	RunID       string        `json:"run_id"`
	StartedAt   time.Time     `json:"started_at"`
	Totals      crawl.Figures `json:"totals"`
	UsualItems  *float64      `json:"usual_items"`
	ExpectedEnd *time.Time    `json:"expected_end_at"`
	// SeemsEndless says that a wrapped run has gone on for so long that it may be a worker, which needs --slice.
	SeemsEndless bool `json:"seems_endless,omitempty"`
	// Beat has its phase, and any request to stop.
	Beat crawl.Heartbeat `json:"-"`
	Host string          `json:"-"`
	// Troubles are the titles of the findings about this run that are firing or pending.
	Troubles []string `json:"-"`
}

// Progress is nil for a run that is not in progress, or counts for nothing.
func (f *Fleet) Progress(ctx context.Context, run *crawl.Run) (*Progress, error) {
	if run.Status != crawl.Running {
		return nil, nil
	}
	judged, err := f.JudgeOne(ctx, run.Source, f.Clock())
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(judged.Live, func(live rules.LiveRun) bool { return live.ID == run.ID })
	if i < 0 {
		return nil, nil
	}
	return progressOf(judged, judged.Live[i]), nil
}

// allProgress is that of every run in progress, oldest first.
func allProgress(j *survey.Judgement) (all []*Progress) {
	for _, live := range j.Live {
		all = append(all, progressOf(j, live))
	}
	return all
}

// TroublesOf gives the titles of the findings about a run that are firing or pending.
func TroublesOf(j *survey.Judgement, runID string) (titles []string) {
	for _, found := range j.Findings {
		inTrouble := found.State.Weight() >= finding.Pending.Weight()
		if inTrouble && found.RunID == runID && !slices.Contains(titles, found.Title) {
			titles = append(titles, found.Title)
		}
	}
	return titles
}

func progressOf(j *survey.Judgement, live rules.LiveRun) *Progress {
	soFar := crawl.Run{Figures: live.Figures}
	addTotals(&soFar, live.Beat)
	progress := &Progress{
		RunID: live.ID, StartedAt: live.StartedAt, Totals: soFar.Figures, UsualItems: j.State.Usual, Beat: live.Beat,
		Host: live.Host, Troubles: TroublesOf(j, live.ID),
	}
	if PartsOf(&j.State) > 1 { // those of the whole crawl say little of one part
		progress.UsualItems = nil
	}
	if j.State.UsualDuration > 0 {
		progress.ExpectedEnd = new(live.StartedAt.Add(j.State.UsualDuration))
	}
	const leastAge, timesUsual = 6 * time.Hour, 10
	age := live.Beat.PulseAt.Sub(live.StartedAt) // only a wrapper has a pulse
	progress.SeemsEndless = live.Slice == 0 && age > max(leastAge, timesUsual*max(j.State.UsualDuration, j.State.LastOK.Took))
	return progress
}

// readTotals gives a run in progress the figures that its latest pulse carried.
func (f *Fleet) readTotals(ctx context.Context, run *crawl.Run) error {
	if run.Status != crawl.Running {
		return nil
	}
	beat, _, err := f.DB.Heartbeat(ctx, run.Source, run.ID)
	addTotals(run, beat)
	return err
}

func addTotals(run *crawl.Run, beat crawl.Heartbeat) {
	if beat.Totals != nil {
		run.Apply(crawl.Reading{Origin: originTotals, Figures: *beat.Totals})
	}
}
