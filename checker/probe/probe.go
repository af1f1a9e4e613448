// Package probe looks at what the database does not show: processes, heartbeat files and a scraper's own tables.
package probe

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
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
	// DB is crawlwatch's own, at Database, where a table is unless the source says otherwise.
	DB       *store.Store
	Database string
	Limit    time.Duration
	// Now is the time of the pass, which a drill may set ahead. Rows that are dated later are no sign of life.
	Now time.Time
	// Measure has what a source's tables say of its latest run stored with that run.
	Measure bool
	pm2     pm2Lists
}

// try runs one probe under the time limit, even one that cannot be interrupted, and notes its failure.
func try[T any](
	ctx context.Context, p *Prober, seen *rules.Observation, name string, look func(context.Context) (T, error),
) (found T, ok bool) {
	const causeBytes = 300
	found, err := bounded.Get(ctx, p.Limit, look)
	if err == nil {
		return found, true
	}
	if seen.ProbeFailures == nil {
		seen.ProbeFailures = map[string]string{}
	}
	seen.ProbeFailures[name] = text.Clip(text.Line(secret.Scrub(err.Error())), causeBytes)
	return found, false
}

// Look runs a source's probes.
func (p *Prober) Look(ctx context.Context, name string, source *config.Source) *rules.Observation {
	const latestRuns = 20
	seen := &rules.Observation{}
	runs, _ := try(ctx, p, seen, "runs", func(ctx context.Context) ([]crawl.Run, error) {
		return p.DB.Runs(ctx, name, latestRuns)
	})
	runs = slices.DeleteFunc(runs, func(run crawl.Run) bool { return run.Status == crawl.Skipped || run.Excluded })
	hasRuns := slices.ContainsFunc(runs, func(run crawl.Run) bool { return run.Counts() })

	if source.Supervised() {
		seen.Process, _ = try(ctx, p, seen, "process", func(ctx context.Context) (*rules.Process, error) {
			return p.process(ctx, source)
		})
	}
	seen.Beat = p.heartbeat(ctx, source, seen)
	if source.Table.IsSet() && source.Table.TimeColumn != "" && !hasRuns {
		seen.NewestRow, _ = try(ctx, p, seen, "table", func(ctx context.Context) (time.Time, error) {
			return userdb.Newest(ctx, &source.Table, p.Database, crawl.Latest(p.Now, crawl.Now()))
		})
	}
	if source.CoverageTable != "" {
		seen.Covered, _ = try(ctx, p, seen, "coverage_table", func(ctx context.Context) ([]crawl.Days, error) {
			return userdb.Coverage(ctx, source, p.Database)
		})
	}
	// Rows that a later run has begun to write would be counted as this one's.
	if p.Measure && len(runs) > 0 && runs[0].Status == crawl.OK {
		p.measure(ctx, source, runs[0], seen)
	}
	for probe, cause := range seen.ProbeFailures {
		if probe != "process" && source.Rules.Privacy().Strict() { // a database's error may quote a row
			seen.ProbeFailures[probe] = crawl.OwnCause(cause)
		}
	}
	return seen
}

func (p *Prober) heartbeat(ctx context.Context, source *config.Source, seen *rules.Observation) (beat *crawl.Heartbeat) {
	switch {
	case source.WatchFile.IsSet():
		beat, _ = try(ctx, p, seen, "watch_file", func(context.Context) (*crawl.Heartbeat, error) {
			return heartbeatFile(source.WatchFile)
		})
	case source.HeartbeatTable != "":
		beat, _ = try(ctx, p, seen, "heartbeat_table", func(ctx context.Context) (*crawl.Heartbeat, error) {
			return userdb.Heartbeat(ctx, source, p.Database)
		})
	}
	if beat != nil {
		*beat = keep.Beat(*beat, source.Rules.Privacy())
		beat.Detail = text.Clip(beat.Detail, crawl.MaxNameBytes)
	}
	return beat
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
		at, parseErr := text.ParseTime(strings.Join(words[:n], " "))
		if parseErr != nil || n == 2 && !strings.Contains(words[1], ":") {
			continue
		}
		beat.UpdatedAt = at
		if len(words) > n {
			beat.Phase, beat.Detail = words[n], strings.Join(words[n+1:], " ")
		}
		break
	}
	return beat, err
}
