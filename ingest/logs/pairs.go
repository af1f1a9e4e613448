package logs

import (
	"bytes"
	"strconv"

	"github.com/go-faster/jx"

	"crawlwatch/internal/crawl"
)

type pair struct{ key, value []byte }

type pairs []pair

func (all pairs) get(keys ...string) []byte {
	for _, key := range keys {
		for _, p := range all {
			if string(p.key) == key {
				return p.value
			}
		}
	}
	return nil
}

// parsePairs reads a JSON object or logfmt, after any prefix.
func parsePairs(into pairs, line []byte) pairs {
	start := bytes.IndexByte(line, '{')
	if start >= 0 && !contains(line[:start], "event=") {
		found := jsonPairs(into, jx.DecodeBytes(line[start:]), nil)
		if len(found) > 0 {
			return found
		}
	}
	return logfmtPairs(into, line)
}

// jsonPairs keeps what it has read when the object breaks off, as an overlong line does.
// The keys of an object named null or nulls become null.FIELD, and those of statuses become status.N.
func jsonPairs(into pairs, object *jx.Decoder, prefix []byte) pairs {
	_ = object.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		var value []byte
		switch kind := d.Next(); {
		case kind == jx.Object && prefix == nil && (string(key) == "null" || string(key) == "nulls"):
			into = jsonPairs(into, d, []byte("null."))
			return nil
		case kind == jx.Object && prefix == nil && string(key) == crawl.FigureStatuses:
			into = jsonPairs(into, d, []byte(crawl.StatusPrefix))
			return nil
		case kind == jx.String:
			value, err = d.StrBytes()
		case kind == jx.Null || kind == jx.Object:
			return d.Skip()
		default:
			value, err = d.Raw()
		}
		if prefix != nil {
			key = append(bytes.Clone(prefix), key...)
		}
		if err == nil {
			into = append(into, pair{key: key, value: bytes.TrimSpace(value)})
		}
		return err
	})
	return into
}

// logfmtPairs passes over words that are not key=value, which strict logfmt readers refuse.
func logfmtPairs(into pairs, line []byte) pairs {
	for {
		equals := bytes.IndexByte(line, '=')
		if equals < 0 {
			return into
		}
		start := equals
		for start > 0 && line[start-1] > ' ' && !precedesKey(line[start-1]) {
			start--
		}
		key, inURL := line[start:equals], start > 0 && (line[start-1] == '?' || line[start-1] == '&')
		var value []byte
		value, line = cutValue(line[equals+1:])
		if !inURL {
			into = append(into, pair{key: key, value: value})
		}
	}
}

func precedesKey(c byte) bool {
	switch c {
	case ':', '|', ']', '(', ')', '?', '&', '"', '\'':
		return true
	}
	return false
}

func cutValue(text []byte) (value, rest []byte) {
	if len(text) == 0 || text[0] != '"' && text[0] != '\'' {
		end := 0
		for end < len(text) && text[end] > ' ' {
			end++
		}
		return bytes.TrimRight(text[:end], ",;"), text[end:]
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			unquoted, err := strconv.Unquote(string(text[:i+1]))
			if err == nil {
				return []byte(unquoted), text[i+1:]
			}
			return text[1:i], text[i+1:]
		}
	}
	return text[1:], nil
}
