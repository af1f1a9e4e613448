package config

import (
	"time"

	"crawlwatch/internal/cron"
)

// Checker is the [checker] table.
type Checker struct {
	HeartbeatURLs, FailURLs []Value
	HeartbeatMethod         string
	HeartbeatHeaders        map[string]Value
	DashboardURL, Textfile  Value
	ProbeTimeout            time.Duration
	// ReportSchedule is nil if no report is to be sent.
	ReportSchedule *cron.Schedule
	zone           *time.Location
}

// DeadManURLs returns the checker's dead-man URLs, from the config or else the environment.
func (c *Checker) DeadManURLs() []Value {
	fallback := FromEnvironment("CHECKER_HEARTBEAT_URL")
	if len(c.HeartbeatURLs) == 0 && fallback.IsSet() {
		return []Value{fallback}
	}
	return c.HeartbeatURLs
}

var checkerKeys = keys[Checker]{
	// Dead-man URLs, requested after each complete pass.
	"heartbeat_url": func(c *Checker, n node) error { return set(&c.HeartbeatURLs, n, listOf(node.text)) },
	// URLs requested after a bad pass.
	"heartbeat_fail_url": func(c *Checker, n node) error { return set(&c.FailURLs, n, listOf(node.text)) },
	// Or `POST`, `PUT`, `HEAD`. Default: `"GET"`.
	"heartbeat_method": func(c *Checker, n node) error {
		return set(&c.HeartbeatMethod, n, oneOf[string]("GET", "POST", "PUT", "HEAD"))
	},
	// Headers of those requests.
	"heartbeat_headers": func(c *Checker, n node) error { return merge(&c.HeartbeatHeaders, n, node.text) },
	// For links in alerts and reports.
	"dashboard_url": func(c *Checker, n node) error { return set(&c.DashboardURL, n, node.text) },
	// Where each pass writes the metrics.
	"textfile": func(c *Checker, n node) error { return set(&c.Textfile, n, node.text) },
	// For each probe or query. Default: [config.defaultProbeTimeout].
	"probe_timeout": func(c *Checker, n node) error { return set(&c.ProbeTimeout, n, node.duration) },
	// When the report is sent, like `schedule`.
	"report_schedule": func(c *Checker, n node) error { return set(&c.ReportSchedule, n, node.schedule) },
	// Of `report_schedule`. Default: `"UTC"`.
	"timezone": func(c *Checker, n node) error { return set(&c.zone, n, node.zone) },
}

func readChecker(l *loader, table node) error {
	c := &l.Checker
	err := checkerKeys.apply(c, table)
	if c.ReportSchedule != nil {
		c.ReportSchedule = inZone(c.ReportSchedule, c.zone)
	}
	return err
}

// Scheduler is the [scheduler] table.
type Scheduler struct {
	MaxConcurrent int
}

var schedulerKeys = keys[Scheduler]{
	// Jobs at once, apart from sliced ones. Default: [config.defaultMaxConcurrent].
	"max_concurrent": func(s *Scheduler, n node) error { return set(&s.MaxConcurrent, n, between(1, 10_000)) },
}

// Server is the [server] table, for crawl-ingest serve.
type Server struct {
	MaxSources int
	MaxRate    int // requests a second for each token
}

var serverKeys = keys[Server]{
	// New sources past this are refused. Default: [config.defaultMaxSources].
	"max_sources": func(s *Server, n node) error { return set(&s.MaxSources, n, between(1, 10_000_000)) },
	// Requests a second for each token. Default: [config.defaultMaxRate].
	"max_rate": func(s *Server, n node) error { return set(&s.MaxRate, n, between(1, 10_000_000)) },
}

// Token is a credential for crawl-ingest serve.
type Token struct {
	Name    string
	Value   Value
	Sources Patterns
	Allow   string // one thing only: a token that scrapers carry must not be able to start jobs
}

// What a token may be allowed to do.
const (
	AllowReport  = "report"
	AllowTrigger = "trigger"
)

var tokenKeys = keys[Token]{
	// The secret; required.
	"token": func(t *Token, n node) error { return set(&t.Value, n, node.text) },
	// Patterns of the sources it serves. Default: all.
	"sources": func(t *Token, n node) error { return set(&t.Sources, n, node.patterns) },
	// Or `trigger`, never both; reporting includes gating. Default: [config.AllowReport].
	"allow": func(t *Token, n node) error {
		return set(&t.Allow, n, oneOf[string](AllowReport, AllowTrigger))
	},
}

func readToken(l *loader, table node) error {
	token := &Token{Name: table.key(), Allow: AllowReport}
	if err := tokenKeys.apply(token, table); err != nil {
		return err
	}
	l.Tokens = append(l.Tokens, token)
	return require(table, "token")
}
