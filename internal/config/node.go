package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"crawlwatch/internal/secret"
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

// node is one value of a TOML file and its place there.
type node struct {
	raw  any
	path []string
	file *file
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

func (n node) entry(key string) any {
	table, _ := n.raw.(map[string]any)
	return table[key]
}

func (n node) child(key string) node {
	return node{raw: n.entry(key), path: append(slices.Clip(n.path), key), file: n.file}
}

// each visits a table's entries in order and gathers their errors.
func (n node) each(visit func(node) error) error {
	table, isTable := n.raw.(map[string]any)
	if !isTable {
		return n.errorf("must be a table, as in [%s] with single brackets", n.name())
	}
	var errs []error
	for _, key := range sortedKeys(table) {
		err := visit(n.child(key))
		if err != nil && len(errs) < maxErrors {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// sortedKeys allocates once, where slices.Sorted would several times for each source.
func sortedKeys[V any](table map[string]V) []string {
	if len(table) == 0 {
		return nil
	}
	names := make([]string, 0, len(table))
	for name := range table {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// keys says how each key of a table is read into a T. The comment above a key is its row in docs/reference.md,
// where [package.name] stands for the value of that constant.
type keys[T any] map[string]func(*T, node) error

// with adds the keys that k does not have.
func (k keys[T]) with(more ...keys[T]) keys[T] {
	all := keys[T]{}
	for _, part := range append(more, k) {
		maps.Copy(all, part)
	}
	return all
}

func (k keys[T]) names(prefix string) []string {
	names := sortedKeys(k)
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
