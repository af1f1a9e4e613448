package wrapper

import (
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/textfile"
)

// envHeartbeatFile tells crawl-ingest beat, inside a run, which file to write.
const envHeartbeatFile = "CRAWLWATCH_HEARTBEAT_FILE"

// Beat stores a prepared heartbeat. Inside a wrapped run a failure is only a warning,
// since the scraper may be a script that stops at the first error.
func Beat(ctx context.Context, r *reporter.Reporter, beat crawl.Heartbeat) error {
	const limit = 3 * time.Second
	if beat.RunID != "" {
		beat.RunID = currentRun(beat.RunID, beat.UpdatedAt)
	}
	err := bounded.Do(ctx, limit, func(ctx context.Context) error {
		_, err := r.SaveBeats(ctx, beat)
		return err
	})
	if beat.RunID == "" {
		return err
	}
	err = errors.Join(err, writeHeartbeatFile(os.Getenv(envHeartbeatFile), beat.UpdatedAt))
	if err != nil {
		r.Log.Warn("heartbeat not stored", "source", beat.Source, "run_id", beat.RunID, "error", err)
	}
	return nil
}

func writeHeartbeatFile(path string, at time.Time) error {
	if path == "" {
		return nil
	}
	return textfile.Replace(path, append(strconv.AppendInt(nil, at.Unix(), 10), '\n'))
}
