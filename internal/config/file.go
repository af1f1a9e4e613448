package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"crawlwatch/internal/cron"
	"crawlwatch/internal/textfile"
)

const (
	maxFileBytes = 32 << 20
	maxNesting   = 100
)

type file struct {
	path, dir string
	// positions parses the text again, keeping the library's record of each key's line.
	positions func() (toml.MetaData, map[string]toml.Primitive)
	// Thousands of sources repeat a few of these, and each is slow to read.
	durations memo[time.Duration]
	zones     memo[*time.Location]
	schedules memo[*cron.Schedule]
}

// memo keeps what texts were read as. It is safe for concurrent use.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(text string, read func(string) (V, error)) (V, error) {
	known, isKnown := m.values.Load(text)
	if isKnown {
		return known.(V), nil
	}
	value, err := read(text)
	if err == nil {
		m.values.Store(text, value)
	}
	return value, err
}

func parseFile(path string) (node, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return node{}, Errorf("cannot read the config: %v", err)
	}
	line := tooDeep(text)
	if line > 0 {
		return node{}, errorAt(path, line, fmt.Sprintf("brackets are nested more than %d deep", maxNesting))
	}
	var root map[string]any
	if _, err := toml.Decode(text, &root); err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		return node{}, errorAt(path, syntax.Position.Line,
			syntax.Message+`; note that text, durations and percentages go in straight quotes, as in "26h" and "5%"`)
	}
	positions := sync.OnceValues(func() (meta toml.MetaData, top map[string]toml.Primitive) {
		meta, _ = toml.Decode(text, &top) // the text is known to be sound
		return meta, top
	})
	return node{raw: root, file: &file{path: path, dir: filepath.Dir(path), positions: positions}}, nil
}

// tooDeep returns the line on which nesting passes the limit, which would overflow the parser's stack.
func tooDeep(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			depth++
			if depth > maxNesting {
				return 1 + strings.Count(text[:i], "\n")
			}
		case ']', '}':
			depth = max(0, depth-1)
		case '#', '"', '\'':
			i += lengthOfText(text[i:]) - 1
		}
	}
	return 0
}

// lengthOfText measures the comment or string that a text begins with, in which brackets are only characters.
func lengthOfText(text string) int {
	quote := text[:1]
	long := strings.Repeat(quote, 3)
	start, closing := 1, quote
	if quote == "#" {
		closing = "\n"
	} else if strings.HasPrefix(text, long) {
		start, closing = len(long), long
	}
	for i := start; i < len(text); i++ {
		if quote == `"` && text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], closing) {
			end := i + len(closing)
			for len(closing) > 1 && strings.HasPrefix(text[end:], quote) { // a long string may end in quotes of its own
				end++
			}
			return end
		}
	}
	return len(text)
}

// lineFinder fails to decode, because an error is the only way the library reveals a line.
type lineFinder struct{}

func (*lineFinder) UnmarshalTOML(any) error { return errors.New("here") }

var lineMutex sync.Mutex // decoding changes the MetaData

func (n node) line() int {
	lineMutex.Lock()
	defer lineMutex.Unlock()
	meta, table := n.file.positions()
	line := 1
	for depth := 0; len(table) > 0; depth++ {
		// A table made by dotted keys has no line of its own, so its first key stands for it.
		name := slices.Min(slices.Collect(maps.Keys(table)))
		if depth < len(n.path) {
			name = n.path[depth]
		}
		value := table[name]
		found, _ := errors.AsType[toml.ParseError](meta.PrimitiveDecode(value, &lineFinder{}))
		if found.Position.Line > 0 {
			line = found.Position.Line
			if depth >= len(n.path)-1 {
				break
			}
		}
		table = nil
		if meta.PrimitiveDecode(value, &table) != nil {
			break
		}
	}
	return line
}
