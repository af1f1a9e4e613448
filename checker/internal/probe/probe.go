// Package probe looks at what the database does not show: processes, heartbeat files and a scraper's own tables.
package probe

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
	"crawlwatch/internal/userdb"
	"crawlwatch/rules"
)

// Needed reports whether a source has anything to probe.
func Needed(source *config.Source) bool {
	return !source.Retired && (source.Supervised() || source.WatchFile.IsSet() || source.HeartbeatTable != "" ||
		source.CoverageTable != "" || source.Table.IsSet() || len(source.Sinks) > 0)
}

// Describe tells the rules which probes a source has, without running them.
func Describe(source *config.Source, seen *rules.Observation) {
	seen.Supervised, seen.ProbesCoverage = source.Supervised(), source.CoverageTable != ""
	switch {
	case source.WatchFile.IsSet():
		seen.Watched = "its heartbeat file"
	case source.HeartbeatTable != "":
		seen.Watched = "the table " + source.HeartbeatTable
	case source.Table.IsSet() && source.Table.TimeColumn != "":
		seen.Watched = "its table"
	}
}

// Prober runs the probes of one pass.
type Prober struct {
	// Database is crawlwatch's own, where a table is unless the source says otherwise.
	Database string
	Limit    time.Duration
	pm2      pm2Lists
}

// Try runs one probe under the time limit, even one that cannot be interrupted, and notes its failure.
func Try[T any](ctx context.Context, p *Prober, seen *rules.Observation, name string, look func(context.Context) (T, error)) (found T, ok bool) {
	found, err := bounded.Get(ctx, p.Limit, look)
	if err == nil {
		return found, true
	}
	if seen.ProbeFailures == nil {
		seen.ProbeFailures = map[string]string{}
	}
	seen.ProbeFailures[name] = text.Clip(text.Line(secret.Scrub(err.Error())), 300)
	return found, false
}

// Look runs a source's probes. hasRuns spares the table's newest row, which matters only without them.
func (p *Prober) Look(ctx context.Context, source *config.Source, hasRuns bool, seen *rules.Observation) {
	if source.Supervised() {
		seen.Process, _ = Try(ctx, p, seen, "process", func(ctx context.Context) (*rules.Process, error) { return p.process(ctx, source) })
	}
	var beat *crawl.Heartbeat
	if source.WatchFile.IsSet() {
		beat, _ = Try(ctx, p, seen, "watch_file", func(context.Context) (*crawl.Heartbeat, error) { return heartbeatFile(source.WatchFile) })
	} else if source.HeartbeatTable != "" {
		beat, _ = Try(ctx, p, seen, "heartbeat_table", func(ctx context.Context) (*crawl.Heartbeat, error) { return userdb.Heartbeat(ctx, source, p.Database) })
	}
	if beat != nil {
		beat.Phase, beat.Detail = text.Clip(secret.Scrub(beat.Phase), crawl.MaxNameBytes), text.Clip(secret.Scrub(beat.Detail), crawl.MaxNameBytes)
		seen.Beat = beat
	}
	if source.Table.IsSet() && source.Table.TimeColumn != "" && !hasRuns {
		seen.NewestRow, _ = Try(ctx, p, seen, "table", func(ctx context.Context) (time.Time, error) { return userdb.Newest(ctx, &source.Table, p.Database) })
	}
	if source.CoverageTable != "" {
		seen.Covered, _ = Try(ctx, p, seen, "coverage_table", func(ctx context.Context) ([]crawl.Days, error) { return userdb.Coverage(ctx, source, p.Database) })
	}
}

// heartbeatFile reads "TIME [phase [detail]]", or else takes the file's modification time. It is nil if there is no file.
func heartbeatFile(configured config.Value) (*crawl.Heartbeat, error) {
	path, err := configured.Path()
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	beat := &crawl.Heartbeat{UpdatedAt: info.ModTime().UTC()}
	const largest = 4096 // anything larger is a log or a feed, and only its age matters
	if !info.Mode().IsRegular() || info.Size() > largest {
		return beat, nil
	}
	content, err := textfile.Read(path, 4*largest)
	line, _, _ := strings.Cut(content, "\n")
	words := strings.Fields(line)
	for n := min(len(words), 2); n > 0; n-- { // a time may have a space in it
		if at, err := text.ParseTime(strings.Join(words[:n], " ")); err == nil && (n == 1 || strings.Contains(words[1], ":")) {
			if beat.UpdatedAt = at; len(words) > n {
				beat.Phase, beat.Detail = words[n], strings.Join(words[n+1:], " ")
			}
			break
		}
	}
	return beat, err
}
