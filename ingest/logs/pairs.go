package logs

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"crawlwatch/internal/crawl"
)

type pair struct{ key, value []byte }

func (p pair) isOneOf(keys []string) bool {
	return p.value != nil && slices.Contains(keys, string(p.key))
}

// pairs are those of a JSON object or of logfmt, after any prefix. They are split only as far as they are asked for.
type pairs struct {
	split   []pair
	logfmt  []byte // what is still to be split as logfmt; nothing, once JSON has given a pair
	inJSON  bool
	decoder jx.Decoder
	object  jx.ObjIter
}

// of turns to another line, and keeps the memory of the last.
func (all *pairs) of(line []byte) *pairs {
	all.split, all.logfmt, all.inJSON = all.split[:0], line, false
	start := bytes.IndexByte(line, '{')
	if start >= 0 && !contains(line[:start], "event=") {
		all.decoder.ResetBytes(line[start:])
		object, err := all.decoder.ObjIter()
		all.object, all.inJSON = object, err == nil
	}
	return all
}

// get returns the value of the first of the keys that the line has.
func (all *pairs) get(keys ...string) []byte {
	for _, key := range keys {
		for i := 0; i < len(all.split) || all.splitMore(); i++ {
			if string(all.split[i].key) == key {
				return all.split[i].value
			}
		}
	}
	return nil
}

func (all *pairs) each() []pair {
	for all.splitMore() {
	}
	return all.split
}

// splitMore reports whether it found another pair. It keeps those of an object that breaks off, as an overlong line does.
func (all *pairs) splitMore() bool {
	for before := len(all.split); all.inJSON; {
		all.inJSON = all.object.Next() && all.splitMember(all.object.Key(), "") == nil
		if len(all.split) > before {
			all.logfmt = nil
			return true
		}
	}
	return len(all.logfmt) > 0 && all.splitLogfmt()
}

// splitMember turns the keys of an object named null or nulls into null.FIELD, and those of statuses into status.N.
func (all *pairs) splitMember(key []byte, prefix string) (err error) {
	var value []byte
	switch kind := all.decoder.Next(); {
	case kind == jx.String:
		value, err = all.decoder.StrBytes()
	case kind == jx.Object && prefix == "" && keyPrefixes[string(key)] != "":
		_ = all.decoder.ObjBytes(func(_ *jx.Decoder, inner []byte) error { return all.splitMember(inner, keyPrefixes[string(key)]) })
		return nil
	case kind == jx.Null || kind == jx.Object:
		return all.decoder.Skip()
	default:
		value, err = all.decoder.Raw()
	}
	if prefix != "" {
		key = append([]byte(prefix), key...)
	}
	if err == nil {
		all.split = append(all.split, pair{key: key, value: bytes.TrimSpace(value)})
	}
	return err
}

var keyPrefixes = map[string]string{"null": "null.", "nulls": "null.", crawl.FigureStatuses: crawl.StatusPrefix}

// splitLogfmt passes over words that are not key=value, which strict logfmt readers refuse.
func (all *pairs) splitLogfmt() bool {
	for line := all.logfmt; ; {
		equals := bytes.IndexByte(line, '=')
		if equals < 0 {
			all.logfmt = nil
			return false
		}
		start := equals
		for start > 0 && !precedesKey[line[start-1]] {
			start--
		}
		key, inURL := line[start:equals], start > 0 && isOneOf(line[start-1], "?&")
		var value []byte
		value, line = cutValue(line[equals+1:])
		if !inURL {
			all.split, all.logfmt = append(all.split, pair{key: key, value: value}), line
			return true
		}
	}
}

var precedesKey = tabulate(func(c byte) bool { return c <= ' ' || isOneOf(c, `:|]()?&"'`) })

func cutValue(text []byte) (value, rest []byte) {
	if len(text) == 0 || text[0] != '"' && text[0] != '\'' {
		end := 0
		for end < len(text) && text[end] > ' ' {
			end++
		}
		rest = text[end:]
		for end > 0 && isOneOf(text[end-1], ",;") {
			end--
		}
		return text[:end], rest
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			if !contains(text[:i], `\`) && utf8.Valid(text[:i]) {
				return text[1:i], text[i+1:] // Unquote would only copy it
			}
			unquoted, err := strconv.Unquote(string(text[:i+1]))
			if err == nil {
				return []byte(unquoted), text[i+1:]
			}
			return text[1:i], text[i+1:]
		}
	}
	return text[1:], nil
}
