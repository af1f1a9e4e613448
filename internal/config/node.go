package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"crawlwatch/internal/secret"
	"crawlwatch/internal/textfile"
)

const (
	maxFileBytes = 32 << 20
	maxNesting   = 100
)

// Error is a mistake in the config, or a value that it needs and does not have.
type Error struct {
	file    string
	line    func() int // looked up only for the errors that are shown
	message string
}

// Errorf is a mistake in the usage or config that has no place in a file.
func Errorf(format string, args ...any) error {
	return &Error{message: fmt.Sprintf(format, args...)}
}

func errorAt(path string, line int, message string) error {
	return &Error{file: path, line: func() int { return line }, message: message}
}

func (e *Error) Error() string {
	if e.line == nil {
		return e.message
	}
	return fmt.Sprintf("%s:%d: %s", e.file, e.line(), secret.Scrub(e.message))
}

type file struct {
	path string
	// positions parses the text again, keeping the library's record of each key's line.
	positions func() (toml.MetaData, map[string]toml.Primitive)
}

// node is one value of a TOML file and its place there.
type node struct {
	raw  any
	path []string
	file *file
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
		meta, _ = toml.Decode(text, &top) // it has parsed once already
		return meta, top
	})
	return node{raw: root, file: &file{path: path, positions: positions}}, nil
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

func (n node) name() string { return toml.Key(n.path).String() }
func (n node) key() string  { return n.path[len(n.path)-1] }

func (n node) errorf(format string, args ...any) error {
	return &Error{file: n.file.path, line: n.line, message: n.name() + ": " + fmt.Sprintf(format, args...)}
}

func (n node) isTable() bool {
	_, is := n.raw.(map[string]any)
	return is
}

func (n node) child(key string) node {
	table, _ := n.raw.(map[string]any)
	return node{raw: table[key], path: append(slices.Clip(n.path), key), file: n.file}
}

// each visits a table's entries in order and gathers their errors.
func (n node) each(visit func(node) error) error {
	table, isTable := n.raw.(map[string]any)
	if !isTable {
		return n.errorf("must be a table, as in [%s] with single brackets", n.name())
	}
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(table)) {
		err := visit(n.child(key))
		if err != nil && len(errs) < maxErrors {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// keys says how each key of a table is read into a T.
type keys[T any] map[string]func(*T, node) error

func (k keys[T]) with(more keys[T]) keys[T] {
	maps.Copy(more, k)
	return more
}

func (k keys[T]) names(prefix string) []string {
	names := slices.Sorted(maps.Keys(k))
	for i := range names {
		names[i] = prefix + names[i]
	}
	return names
}

func (k keys[T]) apply(target *T, table node) error {
	return table.each(func(entry node) error {
		if read, known := k[entry.key()]; known {
			return read(target, entry)
		}
		hint := ""
		if entry.isTable() && len(entry.path) == 3 {
			hint = fmt.Sprintf(" A name with a dot goes in quotes: [%s.%q].", entry.path[0], entry.path[1]+"."+entry.key())
		}
		return entry.errorf("unknown key; did you mean %q?%s", Nearest(entry.key(), k.names("")), hint)
	})
}

// Nearest returns the candidate that is the fewest edits away from a name.
func Nearest(name string, candidates []string) string {
	const comparedBytes = 100
	name = strings.ToLower(name[:min(len(name), comparedBytes)])
	distance := func(candidate string) int { return levenshtein.ComputeDistance(name, strings.ToLower(candidate)) }
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}

func set[V any](target *V, n node, read func(node) (V, error)) error {
	value, err := read(n)
	if err == nil {
		*target = value
	}
	return err
}
