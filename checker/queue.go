package checker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// pulseOverdue is how old a wrapper's pulse must be, on two passes, to prove its death.
// The second pass rules out a database that had only just come back.
const pulseOverdue = 8 * crawl.PulseInterval

// arrivals are a source's finished runs from the queue.
type arrivals struct {
	rows []store.Row
	// rewritesHistory says that one of them had been judged before, and has been changed or marked.
	rewritesHistory bool
}

// turnover tells when a source has moved on from a run that has not ended.
type turnover struct {
	latestStart time.Time
	patience    time.Duration
}

// readQueue sorts a source's queue into finished runs, live ones and unreadable rows. The last two stay queued.
func (s *survey) readQueue(ctx context.Context, name string, state *rules.State, seen *rules.Observation, fresh *arrivals) error {
	rows, err := s.DB.Queued(ctx, name)
	if err != nil {
		return err
	}
	latestStart, latestEntry := state.Last.At.Add(-state.Last.Took), make(map[string]int64, len(rows))
	for i := range rows {
		row := &rows[i]
		if latestEntry[row.ID] = row.QueueID; !row.Gone && row.Unreadable == nil && !row.Excluded && row.Status != crawl.Skipped {
			latestStart = crawl.Latest(latestStart, row.StartedAt)
		}
	}
	turn := turnover{latestStart: latestStart, patience: state.Patience(&s.Setup.Config.Source(name).Rules)}
	horizon := crawl.Latest(s.now, s.Checker.now())
	seen.New = make(map[string]bool, len(rows))
	for i := range rows {
		row, stays := &rows[i], false
		switch {
		case row.Gone, row.QueueID != latestEntry[row.ID]:
		case row.Unreadable != nil:
			if stays = !row.Excluded; stays {
				seen.Unreadable = append(seen.Unreadable, text.Clip(secret.Scrub(fmt.Sprintf("run %q: %v", row.ID, row.Unreadable)), 300))
			}
		default:
			place(&row.Run, horizon)
			if row.Status == crawl.Running {
				if stays, err = s.checkOn(ctx, row, turn, seen); err != nil {
					return err
				}
			}
			if !stays {
				s.admit(row, seen, fresh)
			}
		}
		if !stays && s.lead != nil {
			s.batch.Dequeue(row.QueueID)
		}
	}
	slices.SortFunc(seen.Live, func(a, b rules.LiveRun) int { return a.StartedAt.Compare(b.StartedAt) })
	return nil
}

// place puts a run that is stamped in the future at the time it was first seen.
// Otherwise one wrong clock would make it the latest run for as long as it was ahead.
func place(run *crawl.Run, horizon time.Time) {
	placed := cmp.Or(run.Placed, horizon)
	if run.Placed = (time.Time{}); run.At().After(horizon) {
		run.Placed = placed
	}
}

func (s *survey) admit(row *store.Row, seen *rules.Observation, fresh *arrivals) {
	fresh.rows = append(fresh.rows, *row)
	if fresh.rewritesHistory = fresh.rewritesHistory || row.Judged; !row.Judged {
		seen.New[row.ID] = !row.Imported && !s.previous.At.IsZero()
	}
	if s.lead != nil {
		s.batch.MarkJudged(&row.Run)
	}
}

// checkOn reports whether a run that is marked running may still be alive. One that is not is closed.
func (s *survey) checkOn(ctx context.Context, row *store.Row, turn turnover, seen *rules.Observation) (alive bool, err error) {
	beat, pulse, err := s.DB.Heartbeat(ctx, row.Source, row.ID)
	switch {
	case err != nil:
		return false, err
	case beat.PulseAt.IsZero() && row.StartedAt.Before(turn.latestStart):
		silence := s.now.Sub(crawl.Latest(beat.UpdatedAt, row.StartedAt))
		return s.checkOnOvertaken(ctx, row, silence <= turn.patience, seen)
	case pulse.Age < pulseOverdue || s.lead == nil:
	case !pulse.SeenStopped:
		err = s.DB.NotePulseStopped(ctx, beat)
	default:
		// If a finish has just overtaken this, the finish stands and is judged in the next pass.
		row.PresumeDead(beat.PulseAt)
		outcomes, err := s.DB.SaveRuns(ctx, row.Run)
		return err != nil || outcomes[0] != store.Stored, err
	}
	if !row.Excluded {
		seen.Live = append(seen.Live, rules.LiveRun{Run: row.Run, Beat: beat})
	}
	return true, err
}

// checkOnOvertaken is checkOn for a run with no pulse, after which another has started.
// It is not listed as live, or one lost report would raise an alert while the later runs are fine.
func (s *survey) checkOnOvertaken(ctx context.Context, row *store.Row, mayOverlap bool, seen *rules.Observation) (alive bool, err error) {
	if mayOverlap {
		if !row.Excluded {
			seen.Overtaken++
		}
		return true, nil
	}
	row.PresumeUnfinished()
	if s.lead == nil {
		return false, nil
	}
	marked, err := s.DB.MarkUnfinished(ctx, &row.Run)
	return !marked, err
}
