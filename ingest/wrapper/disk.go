package wrapper

import (
	"context"

	"crawlwatch/ingest/feed"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
)

// onDisk gives up on a file that does not answer, as on a dead mount, so that it cannot hold up the scraper.
func onDisk[T any](work func() (T, error)) (T, error) {
	return bounded.Get(context.Background(), config.DiskLimit, func(context.Context) (T, error) { return work() })
}

// doOnDisk is onDisk for work with no result.
func doOnDisk(work func() error) error {
	return bounded.Do(context.Background(), config.DiskLimit, func(context.Context) error { return work() })
}

// snapshot notes the files at the paths that one setting may mean. If they do not answer, it says so after the run.
func snapshot(paths ...string) *feed.Snapshot {
	taken, err := onDisk(func() (*feed.Snapshot, error) { return feed.Take(paths...), nil })
	if err != nil {
		return feed.Missed(paths[0], err)
	}
	return taken
}
