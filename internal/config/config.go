// Package config finds and reads crawlwatch.toml.
package config

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

// Config is everything that the config file and its includes say.
type Config struct {
	Path     string   // empty if there is no file
	Files    []string // Path and its includes
	Includes []string // the patterns that found them
	Database Value
	// Retention is how long runs are kept; 0 keeps them for ever.
	Retention    time.Duration
	PruneAdopted bool

	Checker     Checker
	Scheduler   Scheduler
	Server      Server
	Channels    []*Channel // by name
	Tokens      []*Token
	Maintenance []*Window
	// Sources are those that have a table of their own. A pattern is not among them.
	Sources map[string]*Source
	// SourcePatterns are the names of the tables that are for many sources, the weakest first.
	SourcePatterns []string
	Defaults       *Source

	patterns *patternSet
}

// IsPattern reports whether a name may stand for many sources.
func IsPattern(name string) bool { return strings.Contains(name, "*") }

// Source returns a source's settings, which others may share. They are Defaults if no table applies to it.
func (c *Config) Source(name string) *Source {
	if listed := c.Sources[name]; listed != nil {
		return listed
	}
	if matched := c.patterns.blendFor(name); matched != nil {
		return matched.unlisted
	}
	return c.Defaults
}

// SourceNames lists the sources that have a table of their own, in order.
func (c *Config) SourceNames() []string {
	return sortedKeys(c.Sources)
}

const (
	defaultRetention     = 180 * crawl.Day
	defaultProbeTimeout  = 20 * time.Second
	defaultMaxConcurrent = 4
	defaultMaxSources    = 100_000
	defaultMaxRate       = 50_000
	defaultRetryBackoff  = 2 * time.Second
	defaultFeedTimeout   = 10 * time.Minute
	defaultIDColumn      = "id"
)

// Empty is the config of an installation that has no file.
func Empty() *Config {
	return &Config{
		Retention: defaultRetention,
		Checker:   Checker{ProbeTimeout: defaultProbeTimeout},
		Scheduler: Scheduler{MaxConcurrent: defaultMaxConcurrent},
		Server:    Server{MaxSources: defaultMaxSources, MaxRate: defaultMaxRate},
		Sources:   map[string]*Source{}, Defaults: &Source{}, patterns: &patternSet{},
	}
}

// Load reads a config. Beside any errors it returns all that it could read,
// so that a mistake in one source need not stop another's scraper.
func Load(path string) (*Config, error) {
	l := loader{Config: Empty(), defined: map[string]map[string]*file{}}
	path, err := filepath.Abs(path)
	if err != nil {
		return l.Config, err
	}
	l.Path = path
	l.readFile(path, mainKeys)
	for _, pattern := range l.includes {
		l.include(pattern)
	}
	l.resolveSources()
	slices.SortFunc(l.Channels, func(a, b *Channel) int { return strings.Compare(a.Name, b.Name) })
	return l.Config, errors.Join(l.errs[:min(len(l.errs), maxErrors)]...)
}

const maxErrors = 20

type loader struct {
	*Config
	errs          []error
	includes      []node
	defaults      node
	sources       []node
	patternTables []node
	defined       map[string]map[string]*file // by section and name
}

func (l *loader) note(err error) {
	if err != nil {
		l.errs = append(l.errs, err)
	}
}

func (l *loader) readFile(path string, allowed keys[loader]) {
	l.Files = append(l.Files, path)
	root, err := parseFile(path)
	if err == nil {
		err = allowed.apply(l, root)
	}
	l.note(err)
}

func (l *loader) include(pattern node) {
	text, err := pattern.value().Path()
	if err != nil {
		l.note(err)
		return
	}
	l.Includes = append(l.Includes, text)
	paths, err := filepath.Glob(text)
	if err != nil {
		l.note(pattern.errorf("%q is not a valid pattern", text))
	}
	if len(paths) == 0 && !strings.ContainsAny(text, "*?[") {
		l.note(pattern.errorf("%s does not exist", text))
	}
	for _, path := range paths {
		if !slices.Contains(l.Files, path) {
			l.readFile(path, includedKeys)
		}
	}
}

// named reads each [section.NAME] table, and refuses a name that another file has used.
func named(read func(l *loader, table node) error) func(*loader, node) error {
	return func(l *loader, section node) error {
		defined := l.defined[section.key()]
		if defined == nil {
			tables, _ := section.raw.(map[string]any)
			defined = make(map[string]*file, len(tables))
			l.defined[section.key()] = defined
		}
		return section.each(func(table node) error {
			if first, taken := defined[table.key()]; taken {
				return table.errorf("already defined in %s", first.path)
			}
			defined[table.key()] = table.file
			if err := crawl.CheckName("the name", table.key()); err != nil {
				return table.errorf("%v", err)
			}
			return read(l, table)
		})
	}
}

func noteSources(l *loader, section node) error {
	tables, _ := section.raw.(map[string]any)
	l.sources = slices.Grow(l.sources, len(tables))
	return named(noteSource)(l, section)
}

// noteSource keeps a table until [defaults] and every pattern have been found.
func noteSource(l *loader, table node) error {
	if IsPattern(table.key()) {
		l.patternTables = append(l.patternTables, table)
	} else {
		l.sources = append(l.sources, table)
	}
	return nil
}

var includedKeys = keys[loader]{
	"sources":     noteSources,
	"channels":    named(readChannel),
	"tokens":      named(readToken),
	"maintenance": named(readWindow),
}

var mainKeys = includedKeys.with(keys[loader]{
	// A SQLite path or a `postgres://` URL.
	"database": func(l *loader, n node) error { return set(&l.Database, n, node.text) },
	// Globs of files with more `sources`, `channels`, `tokens` and `maintenance`.
	"include": func(l *loader, n node) error { return set(&l.includes, n, listOf(node.stringNode)) },
	// Also prune another program's `crawl_runs`. Default: `false`.
	"prune_adopted": func(l *loader, n node) error { return set(&l.PruneAdopted, n, node.boolean) },
	// How long runs and closed alerts stay, or `"forever"`. Default: [config.defaultRetention].
	"retention": func(l *loader, n node) error {
		l.Retention = 0
		if n.raw == "forever" {
			return nil
		}
		return set(&l.Retention, n, node.duration)
	},
	"checker":   readChecker,
	"scheduler": func(l *loader, n node) error { return schedulerKeys.apply(&l.Scheduler, n) },
	"server":    func(l *loader, n node) error { return serverKeys.apply(&l.Server, n) },
	// Source keys for every source, listed or not.
	"defaults": func(l *loader, n node) error { l.defaults = n; return nil },
})

// Keys lists every key of the config, with NAME for a table's own name.
func Keys() []string {
	names := mainKeys.names("")
	for _, section := range [][]string{
		checkerKeys.names("checker."), schedulerKeys.names("scheduler."), serverKeys.names("server."),
		channelKeys.names("channels.NAME."), tokenKeys.names("tokens.NAME."), windowKeys.names("maintenance.NAME."),
		sourceKeys.names("sources.NAME."), sinkKeys.names("sources.NAME.sinks.NAME."),
	} {
		names = append(names, section...)
	}
	return names
}
