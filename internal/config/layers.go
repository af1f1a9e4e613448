package config

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"crawlwatch/internal/text"
)

// A source's settings are laid one over another: [defaults], the patterns that match its name, and its own table.

// layered is settings to which more tables can still be added. The zero value has none.
type layered struct {
	source Source
	// home is the folder in which a command runs, if there is no workdir.
	home       string
	hasCommand bool // a table other than [defaults] has given one
}

// add lays one more table over the settings, and returns its mistakes. It changes nothing that it shares.
func (l *layered) add(table node) error {
	err := sourceKeys.apply(&l.source, table)
	written, _ := table.raw.(map[string]any)
	own := slices.Clone(l.source.Rules.Own)
	for key := range written {
		if ruleKeys[key] != nil && !slices.Contains(own, key) {
			own = append(own, key)
		}
	}
	slices.Sort(own)
	l.source.Rules.Own = own
	givesCommand := written["command"] != nil
	if givesCommand || !l.hasCommand {
		l.home, l.hasCommand = table.file.dir, givesCommand
	}
	return err
}

// finish returns the settings, to which nothing more may be added.
func (l *layered) finish() *Source {
	l.source.Workdir = l.source.Workdir.Or(Literal(l.home))
	l.source.finish()
	return &l.source
}

// pattern is a table whose name has a *.
type pattern struct {
	table node
	// The text before the first * and after the last rules out most names cheaply.
	prefix, suffix string
	oneStar        bool // they then decide
}

func (p *pattern) matches(name string) bool {
	rest, begins := strings.CutPrefix(name, p.prefix)
	return begins && strings.HasSuffix(rest, p.suffix) && (p.oneStar || text.Matches(p.table.key(), name))
}

// blend is what one set of patterns gives. Every name that matches just those shares it.
type blend struct {
	layered
	unlisted *Source
}

// maxBlends bounds memory, whatever names a server is sent. Any further ones are made anew for each use.
const maxBlends = 10_000

// patternSet is safe for concurrent use.
type patternSet struct {
	defaults layered
	patterns []pattern // the weakest first

	mutex  sync.RWMutex
	blends map[string]*blend // by the indexes of their patterns
}

func newPatternSet(defaults Source, tables []node) *patternSet {
	set := &patternSet{defaults: layered{source: defaults}, blends: map[string]*blend{}}
	for _, table := range tables {
		parts := strings.Split(table.key(), "*")
		set.patterns = append(set.patterns, pattern{table: table, prefix: parts[0], suffix: parts[len(parts)-1], oneStar: len(parts) == 2})
	}
	slices.SortFunc(set.patterns, func(a, b pattern) int {
		first, second := a.table.key(), b.table.key()
		return cmp.Or(len([]rune(first))-len([]rune(second)), strings.Compare(first, second))
	})
	return set
}

// blendFor is nil if no pattern matches the name.
func (s *patternSet) blendFor(name string) *blend {
	var key []byte
	for i := range s.patterns {
		if s.patterns[i].matches(name) {
			key = binary.AppendUvarint(key, uint64(i))
		}
	}
	if key == nil {
		return nil
	}
	s.mutex.RLock()
	found := s.blends[string(key)]
	s.mutex.RUnlock()
	if found != nil {
		return found
	}

	made := &blend{layered: s.defaults}
	for i := range s.patterns {
		if s.patterns[i].matches(name) {
			_ = made.add(s.patterns[i].table) // Load has reported its mistakes
		}
	}
	made.unlisted = new(made.layered).finish()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	made = cmp.Or(s.blends[string(key)], made) // another caller may have been first
	if len(s.blends) < maxBlends {
		s.blends[string(key)] = made
	}
	return made
}

func (l *loader) resolveSources() {
	if l.defaults.raw != nil {
		l.note(sourceKeys.apply(l.Defaults, l.defaults))
		l.note(atMostOne(l.defaults, "feed", "feed_command"))
	}
	l.patterns = newPatternSet(*l.Defaults, l.patternTables) // before finish, so that only what was written is inherited
	l.Defaults.finish()

	// The sources under a pattern that contradicts itself would only repeat its mistake.
	var contradictory Patterns
	checkWhole := func(source *Source, table node) {
		err := checkNotIgnored(source, table)
		if err == nil || contradictory != nil && contradictory.Match(table.key()) {
			return
		}
		l.note(err)
		if IsPattern(table.key()) {
			contradictory = append(contradictory, table.key())
		}
	}
	for _, p := range l.patterns.patterns {
		l.SourcePatterns = append(l.SourcePatterns, p.table.key())
		l.read(&l.patterns.defaults, p.table)
		checkWhole(l.Source(p.table.key()), p.table) // as a name, it matches the patterns that cover all that it does
	}
	l.Sources = make(map[string]*Source, len(l.sources))
	for _, table := range l.sources {
		base := &l.patterns.defaults
		if matched := l.patterns.blendFor(table.key()); matched != nil {
			base = &matched.layered
		}
		source := l.read(base, table).finish()
		source.Rules.Listed = true
		checkWhole(source, table)
		l.Sources[table.key()] = source
	}
}

// read lays a table over a copy of some settings, and notes its mistakes.
func (l *loader) read(base *layered, table node) *layered {
	settings := new(*base)
	l.note(settings.add(table))
	l.note(atMostOne(table, "table", "query"))
	l.note(atMostOne(table, "feed", "feed_command"))
	l.note(atMostOne(table, "systemd_unit", "pm2_app", "health_url"))
	l.note(atMostOne(table, "watch_file", "heartbeat_table"))
	return settings
}
