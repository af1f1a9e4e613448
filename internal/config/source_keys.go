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
	"database":       func(t *Table, n node) error { return set(&t.Database, n, node.database) },
	"table":          func(t *Table, n node) error { t.Query = ""; return set(&t.Name, n, node.str) },
	"query":          func(t *Table, n node) error { t.Name = ""; return set(&t.Query, n, node.str) },
	"time_column":    func(t *Table, n node) error { return set(&t.TimeColumn, n, node.str) },
	"run_column":     func(t *Table, n node) error { return set(&t.RunColumn, n, node.str) },
	"table_timezone": func(t *Table, n node) error { return set(&t.Zone, n, node.zone) },
}

var sinkKeys = tableKeys.with(keys[Table]{
	"id_column":   func(t *Table, n node) error { return set(&t.IDColumn, n, node.str) },
	"hash_column": func(t *Table, n node) error { return set(&t.HashColumn, n, node.str) },
})

// declaredKeys are those that the rules' registry lists.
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
	"alert_after": func(s *Source, n node) error { return set(&s.Rules.AlertAfter, n, between(1, 1000)) },
	"disable":     func(s *Source, n node) error { return set(&s.Rules.Disable, n, listOf(ruleName)) },
	"severity": func(s *Source, n node) error {
		return merge(&s.Rules.Severity, n, severity, append(rules.Names(), rules.Any)...)
	},
	"stop_on": func(s *Source, n node) error {
		return set(&s.Rules.StopOn, n, listOf(oneOf[string](rules.LiveRules()...)))
	},
	"accepted":        func(s *Source, n node) error { return set(&s.Rules.Accepted, n, node.moments) },
	"max_age":         func(s *Source, n node) error { return set(&s.Rules.MaxAge, n, node.duration) },
	"grace":           func(s *Source, n node) error { return set(&s.Rules.Grace, n, node.allowance) },
	"max_silence":     func(s *Source, n node) error { return set(&s.Rules.MaxSilence, n, node.duration) },
	"max_phase":       func(s *Source, n node) error { return merge(&s.Rules.MaxPhase, n, node.duration) },
	"max_duration":    func(s *Source, n node) error { return set(&s.Rules.MaxDuration, n, node.duration) },
	"min_volume":      func(s *Source, n node) error { return set(&s.Rules.MinVolume, n, optional(node.share)) },
	"window":          func(s *Source, n node) error { return set(&s.Rules.Window, n, between(1, 1000)) },
	"min_items":       func(s *Source, n node) error { return set(&s.Rules.MinItems, n, optional(node.count)) },
	"max_quiet":       func(s *Source, n node) error { return set(&s.Rules.MaxQuiet, n, node.duration) },
	"max_error_rate":  func(s *Source, n node) error { return set(&s.Rules.MaxErrorRate, n, optional(node.share)) },
	"max_429":         func(s *Source, n node) error { return set(&s.Rules.Max429, n, optional(node.limit429)) },
	"max_null_share":  func(s *Source, n node) error { return merge(&s.Rules.MaxNullShare, n, node.share) },
	"max_restarts":    func(s *Source, n node) error { return set(&s.Rules.MaxRestarts, n, optional(node.count)) },
	"max_down":        func(s *Source, n node) error { return set(&s.Rules.MaxDown, n, node.allowance) },
	"coverage_window": func(s *Source, n node) error { return set(&s.Rules.CoverageWindow, n, node.duration) },
	"coverage_lag":    func(s *Source, n node) error { return set(&s.Rules.CoverageLag, n, node.allowance) },
}.with(declaredKeys()).with(profilingKeys)

var sourceKeys = ruleKeys.with(keys[Source]{
	"command":        func(s *Source, n node) error { return set(&s.Command, n, node.command) },
	"workdir":        func(s *Source, n node) error { return set(&s.Workdir, n, node.text) },
	"env_file":       func(s *Source, n node) error { return set(&s.EnvFile, n, node.text) },
	"schedule":       func(s *Source, n node) error { return set(&s.Schedule, n, node.schedule) },
	"timezone":       func(s *Source, n node) error { return set(&s.zone, n, node.zone) },
	"timeout":        func(s *Source, n node) error { return set(&s.Timeout, n, node.wait) },
	"slice":          func(s *Source, n node) error { return set(&s.Slice, n, node.slice) },
	"jitter":         func(s *Source, n node) error { return set(&s.Jitter, n, node.wait) },
	"retries":        func(s *Source, n node) error { return set(&s.Retries, n, between(0, MaxRetries)) },
	"retry_backoff":  func(s *Source, n node) error { return set(&s.RetryBackoff, n, node.allowance) },
	"lock":           func(s *Source, n node) error { return set(&s.Lock, n, oneOf[LockMode]("skip", "wait", "off")) },
	"lock_file":      func(s *Source, n node) error { return set(&s.LockFile, n, node.text) },
	"heartbeat_url":  func(s *Source, n node) error { return set(&s.HeartbeatURL, n, node.text) },
	"heartbeat_file": func(s *Source, n node) error { return set(&s.HeartbeatFile, n, node.text) },

	"feed":         func(s *Source, n node) error { s.FeedCommand = nil; return set(&s.Feed, n, node.localPath) },
	"feed_command": func(s *Source, n node) error { s.Feed = Value{}; return set(&s.FeedCommand, n, node.command) },
	"feed_timeout": func(s *Source, n node) error { return set(&s.FeedTimeout, n, node.duration) },
	"feed_columns": func(s *Source, n node) error { return set(&s.FeedColumns, n, listOf(node.str)) },
	"feed_key":     func(s *Source, n node) error { return set(&s.FeedKey, n, node.str) },
	"log_file":     func(s *Source, n node) error { return set(&s.LogFile, n, node.localPath) },
	"stats_file":   func(s *Source, n node) error { return set(&s.StatsFile, n, node.localPath) },
	"stats_keys":   func(s *Source, n node) error { return merge(&s.StatsKeys, n, node.str, crawl.CountNames...) },
	"patterns":     func(s *Source, n node) error { return merge(&s.Patterns, n, node.pattern, crawl.CountNames...) },
	"null_values":  func(s *Source, n node) error { return set(&s.NullValues, n, listOf(node.str)) },
	"skip_pattern": func(s *Source, n node) error { return set(&s.SkipPattern, n, node.pattern) },

	"database": ofTable, "table": ofTable, "query": ofTable, "time_column": ofTable, "run_column": ofTable, "table_timezone": ofTable,
	"sinks":           readSinks,
	"heartbeat_table": func(s *Source, n node) error { return set(&s.HeartbeatTable, n, node.str) },
	"coverage_table":  func(s *Source, n node) error { return set(&s.CoverageTable, n, node.str) },

	"watch_file":   func(s *Source, n node) error { return set(&s.WatchFile, n, node.localPath) },
	"systemd_unit": func(s *Source, n node) error { return set(&s.SystemdUnit, n, node.str) },
	"pm2_app":      func(s *Source, n node) error { return set(&s.PM2App, n, node.str) },
	"pm2_home":     func(s *Source, n node) error { return set(&s.PM2Home, n, node.text) },
	"health_url":   func(s *Source, n node) error { return set(&s.HealthURL, n, node.text) },

	"owner":        func(s *Source, n node) error { return set(&s.Owner, n, node.str) },
	"runbook_url":  func(s *Source, n node) error { return set(&s.RunbookURL, n, node.str) },
	"remind_every": func(s *Source, n node) error { return set(&s.RemindEvery, n, node.wait) },
	"paused":       func(s *Source, n node) error { return set(&s.Paused, n, node.boolean) },
	"retired":      func(s *Source, n node) error { return set(&s.Retired, n, node.boolean) },
})

// MaxRetries bounds the retries of one run.
const MaxRetries = 100

func ofTable(s *Source, n node) error { return tableKeys[n.key()](&s.Table, n) }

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
		sink := &Table{IDColumn: "id"}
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
	given := slices.DeleteFunc(names, func(name string) bool { return table.child(name).raw == nil })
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
	s.Rules.Sinks = slices.Sorted(maps.Keys(s.Sinks))
}

func inZone(schedule *cron.Schedule, zone *time.Location) *cron.Schedule {
	moved := *schedule
	if zone != nil {
		moved.Zone = zone
	}
	return &moved
}
