package feed

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// usualKeys are where an envelope keeps its items, if it has several lists.
var usualKeys = []string{"items", "results", "records", "rows", "data", "products", "entries"}

// envelopeScanner reads one object that keeps its items in a list under some key.
// Which key is known only at the end, so each list is counted on its own.
type envelopeScanner struct {
	frame  jsonScanner // reads the keys and the plain values around the lists
	open   []*field    // the objects that the position is inside
	lists  map[*field]*envelopeList
	inside *envelopeList
}

type envelopeList struct {
	jsonScanner
	plain bool // it holds something other than objects
}

func newEnvelopeScanner(options *Options) *envelopeScanner {
	return &envelopeScanner{frame: jsonScanner{counter: newCounter(options)}, lists: map[*field]*envelopeList{}}
}

func (s *envelopeScanner) scan(b []byte, last bool) (int, error) {
	for i := 0; ; {
		if i = skipSpace(b, i); i == len(b) {
			if last && len(s.open) > 0 {
				return i, errShort
			}
			return i, nil
		}
		end, err := i+1, error(nil)
		switch {
		case len(s.open) == 0 && b[i] == '{':
			s.open = append(s.open, &s.frame.root)
		case len(s.open) == 0:
			err = errors.New("not valid JSON: there is more after the closing brace")
		case b[i] == ',':
		case s.inside != nil && b[i] == ']':
			s.inside = nil
		case s.inside != nil:
			s.inside.plain = s.inside.plain || b[i] != '{'
			end, err = s.inside.item(b, i)
		case b[i] == '}':
			s.open = s.open[:len(s.open)-1]
		default:
			end, err = s.member(b, i)
		}
		if err != nil {
			return i, err
		}
		i = end
	}
}

func (s *envelopeScanner) member(b []byte, i int) (int, error) {
	const maxLists = 100
	f, i := s.frame.key(b, i, s.open[len(s.open)-1])
	if i < 0 {
		return 0, s.frame.errorFor(i)
	}
	switch i = skipSpace(b, i); {
	case i == len(b):
		return 0, errShort
	case b[i] == '{' && len(s.open) >= maxDepth:
		return 0, errTooDeep
	case b[i] == '{':
		s.open = append(s.open, f)
	case b[i] == '[' && (len(s.lists) < maxLists || f.path == s.frame.options.Key):
		if s.lists[f] == nil {
			s.lists[f] = &envelopeList{jsonScanner: jsonScanner{counter: newCounter(s.frame.options)}}
		}
		s.inside = s.lists[f]
	default:
		if i = s.frame.value(b, i, f, len(s.open)); i < 0 {
			return 0, s.frame.errorFor(i)
		}
		return i, nil
	}
	return i + 1, nil
}

// choose returns the counter of the list that holds the items, or nil if the object is itself one item.
func (s *envelopeScanner) choose() (*counter, error) {
	byPath := map[string]*counter{}
	var usual, filled, empty []string
	for f, list := range s.lists {
		byPath[f.path] = list.counter
		switch {
		case list.plain:
		case slices.Contains(usualKeys, f.path[strings.LastIndexByte(f.path, '.')+1:]):
			usual = append(usual, f.path)
		case strings.HasSuffix(f.path, "errors"), strings.HasSuffix(f.path, "warnings"):
		case list.items > 0:
			filled = append(filled, f.path)
		default:
			empty = append(empty, f.path)
		}
	}
	if key := s.frame.options.Key; key != "" {
		if byPath[key] == nil {
			return nil, fmt.Errorf("it has no list under the key %q", key)
		}
		return byPath[key], nil
	}
	candidates := usual
	if isItem := s.frame.root.children["sku"] != nil; len(usual) == 0 && !isItem {
		if candidates = filled; len(filled) == 0 {
			candidates = empty[:min(len(empty), 1)]
		}
	}
	if slices.Sort(candidates); len(candidates) > 1 {
		return nil, fmt.Errorf("it has several lists (%s); name the one with the items in feed_key", strings.Join(candidates, ", "))
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	return byPath[candidates[0]], nil
}
