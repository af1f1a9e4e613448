package config

import (
	"reflect"
	"strconv"

	"github.com/BurntSushi/toml"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Every command reads the config, and toml.Decode is slow for thousands of tables. So is go-toml's own decoder, whose
// search for duplicates is quadratic. Here its tokens become the tree that toml.Decode would give.

// madeBy is how a table came to be, which decides what may still add to it.
type madeBy int

const (
	ownHeader madeBy = iota
	longerHeader
	dottedKey
	braces
)

type treeBuilder struct {
	made  map[uintptr]madeBy // by the table's address
	depth int                // of the value that is being read
}

// decodeQuickly gives up on a mistake and on [[double brackets]], so that toml.Decode words every error.
func decodeQuickly(text string) (root map[string]any, ok bool) {
	b := treeBuilder{made: map[uintptr]madeBy{}}
	root = map[string]any{}
	section := root
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		switch line := parser.Expression(); line.Kind {
		case unstable.Table:
			section, ok = b.open(root, line.Key())
		case unstable.KeyValue:
			ok = b.assign(section, line)
		default:
			ok = false
		}
		if !ok {
			return nil, false
		}
	}
	if parser.Error() != nil {
		return nil, false
	}
	return root, true
}

func addressOf(table map[string]any) uintptr { return reflect.ValueOf(table).Pointer() }

func (b treeBuilder) newTable(by madeBy) map[string]any {
	table := map[string]any{}
	if by != ownHeader {
		b.made[addressOf(table)] = by
	}
	return table
}

// descend finds or makes the table that holds a key's last part.
func (b treeBuilder) descend(table map[string]any, key unstable.Iterator, by madeBy) (parent map[string]any, last string, ok bool) {
	for key.Next() && !key.IsLast() {
		name := key.Node().Data
		if table[string(name)] == nil {
			table[string(name)] = b.newTable(by)
		}
		table, ok = table[string(name)].(map[string]any)
		made := b.made[addressOf(table)]
		if !ok || made == braces || by == dottedKey && made != dottedKey {
			return nil, "", false
		}
	}
	return table, string(key.Node().Data), true
}

// open returns the table of a [header].
func (b treeBuilder) open(root map[string]any, key unstable.Iterator) (map[string]any, bool) {
	parent, name, ok := b.descend(root, key, longerHeader)
	if !ok {
		return nil, false
	}
	if parent[name] == nil {
		table := b.newTable(ownHeader)
		parent[name] = table
		return table, true
	}
	table, _ := parent[name].(map[string]any)
	ok = b.made[addressOf(table)] == longerHeader
	delete(b.made, addressOf(table))
	return table, ok
}

func (b treeBuilder) assign(table map[string]any, pair *unstable.Node) bool {
	parent, name, ok := b.descend(table, pair.Key(), dottedKey)
	if !ok || parent[name] != nil {
		return false
	}
	parent[name], ok = b.value(pair.Value())
	return ok
}

func (b treeBuilder) value(token *unstable.Node) (any, bool) {
	switch token.Kind {
	case unstable.String:
		return string(token.Data), true
	case unstable.Bool:
		return string(token.Data) == "true", true
	case unstable.Integer:
		number, err := strconv.ParseInt(string(token.Data), 0, 64)
		return number, err == nil
	case unstable.Float:
		number, err := strconv.ParseFloat(string(token.Data), 64)
		return number, err == nil
	case unstable.Array, unstable.InlineTable:
		if b.depth == maxNesting {
			return nil, false
		}
		inner := treeBuilder{made: b.made, depth: b.depth + 1}
		if token.Kind == unstable.Array {
			return inner.list(token.Children())
		}
		return inner.inlineTable(token.Children())
	default: // the zones that it gives to dates and times tell their kinds apart
		var alone map[string]any
		_, err := toml.Decode("time = "+string(token.Data), &alone)
		return alone["time"], err == nil
	}
}

func (b treeBuilder) list(entries unstable.Iterator) ([]any, bool) {
	list := []any{}
	for entries.Next() {
		entry, ok := b.value(entries.Node())
		if !ok {
			return nil, false
		}
		list = append(list, entry)
	}
	return list, true
}

func (b treeBuilder) inlineTable(pairs unstable.Iterator) (map[string]any, bool) {
	table := b.newTable(braces)
	for pairs.Next() {
		if !b.assign(table, pairs.Node()) {
			return nil, false
		}
	}
	return table, true
}
