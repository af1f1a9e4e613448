package config

import (
	"cmp"
	"regexp"
	"time"

	"crawlwatch/internal/cron"
	"crawlwatch/rules"
)

// Source is one scraper's settings, with the defaults filled in.
type Source struct {
	Rules rules.Settings
	Job
	Output
	Data
	Probes

	Owner       string
	RunbookURL  string
	RemindEvery time.Duration
	Paused      bool // not scheduled and not announced
	Retired     bool // not scheduled, not judged and not shown
}

// LockMode says what a run does when another holds its lock.
type LockMode string

// The lock modes.
const (
	LockSkip LockMode = "skip"
	LockWait LockMode = "wait"
	LockOff  LockMode = "off"
)

// Job says how a source is started.
type Job struct {
	Command          []string
	Workdir, EnvFile Value
	Schedule         *cron.Schedule
	Timeout, Jitter  time.Duration
	Slice            time.Duration
	Retries          int
	RetryBackoff     time.Duration
	Lock             LockMode
	LockFile         Value

	HeartbeatURL, HeartbeatFile Value

	zone *time.Location
}

// RetryWait is the pause after some retries: retry_backoff, doubled each time, up to an hour.
func (j *Job) RetryWait(retries int) time.Duration {
	wait := cmp.Or(j.RetryBackoff, defaultRetryBackoff)
	for range retries {
		wait = max(wait, min(2*wait, time.Hour))
	}
	return wait
}

// Output says where a scraper's figures can be read.
type Output struct {
	Feed, LogFile, StatsFile Value
	FeedCommand              []string
	FeedTimeout              time.Duration
	FeedKey                  string
	FeedColumns, NullValues  []string
	// Patterns and StatsKeys are keyed by figure.
	Patterns    map[string]*regexp.Regexp
	StatsKeys   map[string]string
	SkipPattern *regexp.Regexp
}

// PrintedFeed is the path that says that the items are on standard output.
const PrintedFeed = "-"

// FeedPaths is OutputPaths for the feed that a flag or else the config names, or PrintedFeed alone.
func (o *Output) FeedPaths(flag string) ([]string, error) {
	feed := Literal(flag).Or(o.Feed)
	if feed.text == PrintedFeed {
		return []string{PrintedFeed}, nil
	}
	return feed.OutputPaths()
}

// CommandLimit is how long feed_command may take.
func (o *Output) CommandLimit() time.Duration {
	if len(o.FeedCommand) == 0 {
		return 0
	}
	return cmp.Or(o.FeedTimeout, defaultFeedTimeout)
}

// Table is rows that a scraper wrote: a table or a query in some database.
type Table struct {
	Database              Value // unset means crawlwatch's own
	Name, Query           string
	TimeColumn, RunColumn string
	IDColumn, HashColumn  string
	// Zone is that of the times that are stored without one. Unset, they are taken for UTC.
	Zone *time.Location
}

// IsSet reports whether any rows are named.
func (t *Table) IsSet() bool { return t.Name != "" || t.Query != "" }

// Data names the scraper's own tables.
type Data struct {
	Table                         Table
	Sinks                         map[string]*Table
	HeartbeatTable, CoverageTable string
}

// Probes names what the checker looks at besides runs.
type Probes struct {
	WatchFile           Value
	SystemdUnit, PM2App string
	PM2Home, HealthURL  Value
}

// Supervised reports whether the source names a process.
func (p *Probes) Supervised() bool {
	return p.SystemdUnit != "" || p.PM2App != "" || p.HealthURL.IsSet()
}

// Scheduled reports whether crawlwatch should start this source by itself.
func (s *Source) Scheduled() bool {
	return s.Schedule != nil && len(s.Command) > 0 && !s.Paused && !s.Retired
}
