package history

import (
	"context"
	"fmt"
	"sync/atomic"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

// Import stores every run in a file or another database or, after any error, none.
// It returns how many it read and how many of those were new.
func Import(ctx context.Context, db *store.Store, origin string, options Options) (read, stored int, err error) {
	var seen atomic.Int64 // the reading may go on after an error has been returned
	stored, err = db.Import(ctx, func(yield func([]crawl.Run, error) bool) {
		for runs, err := range Runs(ctx, db, origin, options) {
			seen.Add(int64(len(runs)))
			if !yield(runs, err) {
				return
			}
		}
	})
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("it was stopped: %w", err)
	}
	if err != nil {
		return 0, 0, fmt.Errorf("%w (nothing was imported)", err)
	}
	return int(seen.Load()), stored, nil
}
