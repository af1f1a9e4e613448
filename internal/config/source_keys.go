package config

import (
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/cron"
	"crawlwatch/rules"
)

var tableKeys = keys[Table]{
	// A SQLite path, `postgres://` or `mysql://` URL. Default: crawlwatch's.
	"database": func(t *Table, n node) error { return set(&t.Database, n, node.database) },
	// The table of items.
	"table": func(t *Table, n node) error { t.Query = ""; return set(&t.Name, n, node.str) },
	// Instead of `table`; may use `:run_id` and `:started_at`.
	"query": func(t *Table, n node) error { t.Name = ""; return set(&t.Query, n, node.str) },
	// Selects a run's rows by time.
	"time_column": func(t *Table, n node) error { return set(&t.TimeColumn, n, node.str) },
	// Selects them by `$CRAWLWATCH_RUN_ID`.
	"run_column": func(t *Table, n node) error { return set(&t.RunColumn, n, node.str) },
	// Of times stored without a zone. Default: `"UTC"`.
	"table_timezone": func(t *Table, n node) error { return set(&t.Zone, n, node.zone) },
}

var sinkKeys = tableKeys.with(keys[Table]{
	// Pairs rows for `parity --verify`. Default: [config.defaultIDColumn].
	"id_column": func(t *Table, n node) error { return set(&t.IDColumn, n, node.str) },
	// Compared in each pair.
	"hash_column": func(t *Table, n node) error { return set(&t.HashColumn, n, node.str) },
})

// declaredKeys are those that the rules' registry lists:
//
//   - max_items: Most items in a run.
//   - max_dropped: Share of items thrown away.
//   - max_duplicates: Share of items that repeat.
//   - max_unchanged: Time with the same content.
//   - max_blocked: Share of responses refused or 5xx.
//   - max_requests: Requests in a run.
//   - max_memory: Peak size, such as `"2GiB"`.
func declaredKeys() keys[Source] {
	declared := keys[Source]{}
	for _, key := range rules.Keys() {
		declared[key.Name] = func(s *Source, n node) error {
			limit, err := n.limitIn(key.Unit)
			limits := map[string]float64{}
			maps.Copy(limits, s.Rules.Limits) // the inherited map is shared with [defaults]
			limits[key.Name] = limit
			s.Rules.Limits = limits
			return err
		}
	}
	return declared
}

// A key that is listed here outranks a declared one.
var ruleKeys = keys[Source]{
	// Failures in a row that make an alert. Default: [tracker.defaultAlertAfter].
	"alert_after": func(s *Source, n node) error { return set(&s.Rules.AlertAfter, n, between(1, 1000)) },
	// Rules to turn off.
	"disable": func(s *Source, n node) error { return set(&s.Rules.Disable, n, listOf(ruleName)) },
	// `warning` or `critical`, by rule.
	"severity": func(s *Source, n node) error {
		return merge(&s.Rules.Severity, n, severity, append(rules.Names(), rules.Any)...)
	},
	// Live rules that stop a run.
	"stop_on": func(s *Source, n node) error {
		return set(&s.Rules.StopOn, n, listOf(oneOf[string](rules.LiveRules()...)))
	},
	// Times, UTC unless zoned; the first run from each is accepted.
	"accepted": func(s *Source, n node) error { return set(&s.Rules.Accepted, n, node.moments) },
	// Time since the last success. Default: learned.
	"max_age": func(s *Source, n node) error { return set(&s.Rules.MaxAge, n, node.duration) },
	// Lateness after a `schedule`'s slot. Default: [rules.defaultGrace].
	"grace": func(s *Source, n node) error { return set(&s.Rules.Grace, n, node.allowance) },
	// Time without progress. Default: [rules.defaultMaxSilence].
	"max_silence": func(s *Source, n node) error { return set(&s.Rules.MaxSilence, n, node.duration) },
	// Time in a phase, by phase.
	"max_phase": func(s *Source, n node) error { return merge(&s.Rules.MaxPhase, n, node.duration) },
	// Length of a run.
	"max_duration": func(s *Source, n node) error { return set(&s.Rules.MaxDuration, n, node.duration) },
	// Share of the median items. Default: learned.
	"min_volume": func(s *Source, n node) error { return set(&s.Rules.MinVolume, n, optional(node.share)) },
	// Good runs in that median. Default: [series.Window].
	"window": func(s *Source, n node) error { return set(&s.Rules.Window, n, between(1, 1000)) },
	// Fewest items; `0` allows empty runs.
	"min_items": func(s *Source, n node) error { return set(&s.Rules.MinItems, n, optional(node.count)) },
	// Allows empty runs for this long.
	"max_quiet": func(s *Source, n node) error { return set(&s.Rules.MaxQuiet, n, node.duration) },
	// Errors as a share of items.
	"max_error_rate": func(s *Source, n node) error { return set(&s.Rules.MaxErrorRate, n, optional(node.share)) },
	// A count, or a share of requests.
	"max_429": func(s *Source, n node) error { return set(&s.Rules.Max429, n, optional(node.limit429)) },
	// Share of items lacking it, by field.
	"max_null_share": func(s *Source, n node) error { return merge(&s.Rules.MaxNullShare, n, node.share) },
	// Restarts or failed runs within [rules.stormWindow]. Default: [rules.defaultMaxRestarts].
	"max_restarts": func(s *Source, n node) error { return set(&s.Rules.MaxRestarts, n, optional(node.count)) },
	// Time a process is down. Default: [rules.defaultMaxDown].
	"max_down": func(s *Source, n node) error { return set(&s.Rules.MaxDown, n, node.allowance) },
	// How far back days are expected.
	"coverage_window": func(s *Source, n node) error { return set(&s.Rules.CoverageWindow, n, node.duration) },
	// Wait before a finished day is expected. Default: [rules.defaultCoverageLag].
	"coverage_lag": func(s *Source, n node) error { return set(&s.Rules.CoverageLag, n, node.allowance) },
}.with(declaredKeys(), profilingKeys)

var sourceKeys = ruleKeys.with(jobKeys, outputKeys, ofTable(), dataKeys, probeKeys, noticeKeys)

var jobKeys = keys[Source]{
	// A shell line or a list of arguments.
	"command": func(s *Source, n node) error { return set(&s.Command, n, node.command) },
	// Where it runs. Default: its file's folder.
	"workdir": func(s *Source, n node) error { return set(&s.Workdir, n, node.text) },
	// Variables for `command` and `feed_command`.
	"env_file": func(s *Source, n node) error { return set(&s.EnvFile, n, node.text) },
	// Cron lines, or `hourly`, `daily`, `weekly`, `monthly`, `yearly`.
	"schedule": func(s *Source, n node) error { return set(&s.Schedule, n, node.schedule) },
	// Of `schedule`. Default: `"UTC"`.
	"timezone": func(s *Source, n node) error { return set(&s.zone, n, node.zone) },
	// For each attempt.
	"timeout": func(s *Source, n node) error { return set(&s.Timeout, n, node.wait) },
	// Store each such stretch as a run; from `"1s"`, or `"0s"` for none.
	"slice": func(s *Source, n node) error { return set(&s.Slice, n, node.slice) },
	// Longest delay of a scheduled start.
	"jitter": func(s *Source, n node) error { return set(&s.Jitter, n, node.wait) },
	// Further attempts after a failure. Default: `0`.
	"retries": func(s *Source, n node) error { return set(&s.Retries, n, between(0, MaxRetries)) },
	// First pause; doubles, up to an hour. Default: [config.defaultRetryBackoff].
	"retry_backoff": func(s *Source, n node) error { return set(&s.RetryBackoff, n, node.allowance) },
	// Or `wait`, `off`, when another run holds it. Default: [config.LockSkip].
	"lock": func(s *Source, n node) error { return set(&s.Lock, n, oneOf[LockMode]("skip", "wait", "off")) },
	// The file to lock.
	"lock_file": func(s *Source, n node) error { return set(&s.LockFile, n, node.text) },
	// Requested after each successful run.
	"heartbeat_url": func(s *Source, n node) error { return set(&s.HeartbeatURL, n, node.text) },
	// Gets epoch seconds on progress.
	"heartbeat_file": func(s *Source, n node) error { return set(&s.HeartbeatFile, n, node.text) },
}

var outputKeys = keys[Source]{
	// The items' file, folder, archive or glob; `-` is stdout.
	"feed": func(s *Source, n node) error { s.FeedCommand = nil; return set(&s.Feed, n, node.localPath) },
	// Prints the items, instead of `feed`.
	"feed_command": func(s *Source, n node) error { s.Feed = Value{}; return set(&s.FeedCommand, n, node.command) },
	// For `feed_command`. Default: [config.defaultFeedTimeout].
	"feed_timeout": func(s *Source, n node) error { return set(&s.FeedTimeout, n, node.duration) },
	// Column names, if there is no header.
	"feed_columns": func(s *Source, n node) error { return set(&s.FeedColumns, n, listOf(node.str)) },
	// The items' dotted path or sheet. Default: guessed.
	"feed_key": func(s *Source, n node) error { return set(&s.FeedKey, n, node.str) },
	// A log, read like the output.
	"log_file": func(s *Source, n node) error { return set(&s.LogFile, n, node.localPath) },
	// A JSON file of totals.
	"stats_file": func(s *Source, n node) error { return set(&s.StatsFile, n, node.localPath) },
	// Dotted paths in it, by figure.
	"stats_keys": func(s *Source, n node) error { return merge(&s.StatsKeys, n, node.str, crawl.CountNames...) },
	// Regular expressions, by figure: a group reads a total, none counts lines.
	"patterns": func(s *Source, n node) error { return merge(&s.Patterns, n, node.pattern, crawl.CountNames...) },
	// More texts that count as missing.
	"null_values": func(s *Source, n node) error { return set(&s.NullValues, n, listOf(node.str)) },
	// Output that marks a skipped run.
	"skip_pattern": func(s *Source, n node) error { return set(&s.SkipPattern, n, node.pattern) },
}

var dataKeys = keys[Source]{
	"sinks": readSinks,
	// Has `run_id`, `phase`, `detail`, `updated_at`.
	"heartbeat_table": func(s *Source, n node) error { return set(&s.HeartbeatTable, n, node.str) },
	// Has `chunk_from`, `chunk_to`.
	"coverage_table": func(s *Source, n node) error { return set(&s.CoverageTable, n, node.str) },
}

var probeKeys = keys[Source]{
	// A heartbeat file, instead of `heartbeat_table`.
	"watch_file": func(s *Source, n node) error { return set(&s.WatchFile, n, node.localPath) },
	// The unit that must be up.
	"systemd_unit": func(s *Source, n node) error { return set(&s.SystemdUnit, n, node.str) },
	// Or the PM2 app.
	"pm2_app": func(s *Source, n node) error { return set(&s.PM2App, n, node.str) },
	// PM2's folder.
	"pm2_home": func(s *Source, n node) error { return set(&s.PM2Home, n, node.text) },
	// Or the address that must answer.
	"health_url": func(s *Source, n node) error { return set(&s.HealthURL, n, node.text) },
}

var noticeKeys = keys[Source]{
	// Named in alerts.
	"owner": func(s *Source, n node) error { return set(&s.Owner, n, node.str) },
	// Linked in alerts.
	"runbook_url": func(s *Source, n node) error { return set(&s.RunbookURL, n, node.str) },
	// Repeat open alerts this often.
	"remind_every": func(s *Source, n node) error { return set(&s.RemindEvery, n, node.wait) },
	// Stops its schedule and alerts. Default: `false`.
	"paused": func(s *Source, n node) error { return set(&s.Paused, n, node.boolean) },
	// Also closes them and hides it. Default: `false`.
	"retired": func(s *Source, n node) error { return set(&s.Retired, n, node.boolean) },
}

// MaxRetries bounds the retries of one run.
const MaxRetries = 100

// ofTable gives a source the keys of a table, for its own.
func ofTable() keys[Source] {
	lifted := keys[Source]{}
	for name, read := range tableKeys {
		lifted[name] = func(s *Source, n node) error { return read(&s.Table, n) }
	}
	return lifted
}

// command reads a list of arguments, or a line for the shell.
func (n node) command() ([]string, error) {
	words, err := listOf(node.str)(n)
	if err == nil && (len(words) == 0 || words[0] == "") {
		err = n.errorf("is empty")
	}
	_, isLine := n.raw.(string)
	if isLine && err == nil {
		words = []string{"/bin/sh", "-c", words[0]}
	}
	return words, err
}

func readSinks(s *Source, section node) error {
	s.Sinks = map[string]*Table{}
	return section.each(func(n node) error {
		sink := &Table{IDColumn: defaultIDColumn}
		if err := sinkKeys.apply(sink, n); err != nil {
			return err
		}
		if !sink.IsSet() {
			return n.errorf("needs a table or a query")
		}
		s.Sinks[n.key()] = sink
		return atMostOne(n, "table", "query")
	})
}

func atMostOne(table node, names ...string) error {
	given := slices.DeleteFunc(names, func(name string) bool { return table.entry(name) == nil })
	if len(given) > 1 {
		return table.child(given[1]).errorf("cannot be used together with %s", given[0])
	}
	return nil
}

// finish derives what depends on several keys.
func (s *Source) finish() {
	if s.Schedule != nil {
		s.Schedule = inZone(s.Schedule, s.zone)
		s.Rules.Schedule, s.Rules.Jitter = s.Schedule, s.Jitter
	}
	if s.Retired {
		s.Rules.Disable = rules.Names()
	} else if s.Paused {
		s.Rules.Disable = append(slices.Clip(s.Rules.Disable), "stale")
	}
	_, limitsDuplicates := s.Rules.Limits["max_duplicates"]
	s.Rules.Profiling.ExactRepeats = limitsDuplicates || s.Rules.Profiling.Key != nil
	s.Rules.FromTable = s.Table.IsSet()
	s.Rules.Sinks = sortedKeys(s.Sinks)
}

func inZone(schedule *cron.Schedule, zone *time.Location) *cron.Schedule {
	moved := *schedule
	if zone != nil {
		moved.Zone = zone
	}
	return &moved
}
