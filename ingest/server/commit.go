package server

import (
	"context"
	"net/http"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/store"
)

// commit is one request's runs on their way into a shared transaction.
type commit struct {
	runs     []crawl.Run
	outcomes []store.Outcome
	done     chan error
}

// Commit stores what the handlers send until the context ends. Whatever arrives during
// one transaction goes into the next, so a lone request never waits and a crowd shares one sync.
func (s *Server) Commit(ctx context.Context) {
	const batchRuns = 1000
	for {
		var batch []*commit
		select {
		case <-ctx.Done():
			return
		case first := <-s.commits:
			batch = append(batch, first)
		}
		runs := slices.Clone(batch[0].runs)
		for more := true; more && len(runs) < batchRuns; {
			select {
			case next := <-s.commits:
				batch, runs = append(batch, next), append(runs, next.runs...)
			default:
				more = false
			}
		}
		var outcomes []store.Outcome
		err := s.use(ctx, func(ctx context.Context, db *store.Store) (err error) {
			outcomes, err = db.SaveRuns(ctx, runs...)
			return err
		})
		for _, c := range batch {
			if err == nil {
				c.outcomes, outcomes = outcomes[:len(c.runs)], outcomes[len(c.runs):]
			}
			c.done <- err
		}
	}
}

// save returns once the runs are committed, with how many of them were new.
func (s *Server) save(ctx context.Context, runs ...crawl.Run) (stored int, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeLimit)
	defer cancel()
	for i := range runs {
		runs[i] = keep.Run(runs[i], s.config.Privacy(runs[i].Source))
	}
	c := &commit{runs: runs, done: make(chan error, 1)}
	select {
	case s.commits <- c:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	select {
	case err = <-c.done:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	for i, outcome := range c.outcomes {
		switch outcome {
		case store.Stored:
			stored++
			s.noteStored(runs[i].Source)
		case store.Conflict:
			err = refuse(http.StatusConflict, "%v", store.ConflictError(runs[i].ID, runs[i].Source))
		case store.Duplicate:
		}
	}
	s.stored.Add(float64(stored))
	return stored, err
}

// beat stores heartbeats.
func (s *Server) beat(ctx context.Context, beats ...crawl.Heartbeat) error {
	for i := range beats {
		beats[i] = keep.Beat(beats[i], s.config.Privacy(beats[i].Source))
	}
	if err := s.use(ctx, func(ctx context.Context, db *store.Store) error { return db.Beat(ctx, beats...) }); err != nil {
		return err
	}
	for _, beat := range beats {
		s.noteStored(beat.Source)
	}
	return nil
}
