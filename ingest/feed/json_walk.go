package feed

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-faster/jx"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/profile"
)

// jsonReader walks through JSON of any size. Only one item, or one plain value, has to fit in its window.
type jsonReader struct {
	*window
	*profile.Profiler
	problem   error // behind the position invalid
	decoder   jx.Decoder
	unescaped []byte
	// flaw is the first thing that was let pass, and that a standard parser would refuse.
	flaw      error
	lineEnded bool // before a byte-order mark

	// printed says that lines which are not JSON are passed over, and chatter counts them.
	printed bool
	chatter int
	// rows says that a list among the items is one of them, and no page of several.
	rows bool
	// recordsOnly says that a plain value among keyed items is metadata.
	recordsOnly bool
	// cellNames name the cells of a row. headerRows is how many rows are still to be passed over.
	cellNames  []string
	cells      []*profile.Field
	headerRows int
}

// peek moves to the next byte that is not a space, and returns it.
func (r *jsonReader) peek() (byte, error) {
	for {
		r.i = skipSpace(r.b, r.i)
		if r.i < len(r.b) {
			return r.b[r.i], nil
		}
		if err := r.more(); err != nil {
			return 0, err
		}
	}
}

// whole parses something from its start again until the window holds all of it. After an error it has not moved.
func (r *jsonReader) whole(parse func(b []byte, i int) (end int)) error {
	for {
		end := parse(r.b, r.i)
		if end == invalid {
			return r.problem
		}
		if end != short {
			r.i = end
			return nil
		}
		if err := r.more(); err != nil {
			return err
		}
	}
}

// letPass notes a flaw at a position in the window.
func (r *jsonReader) letPass(i int, flaw string) {
	if r.flaw == nil {
		r.flaw = r.at(r.line+bytes.Count(r.b[:min(i, len(r.b))], []byte{'\n'}), syntaxError(flaw))
	}
}

const (
	strayComma   = "a comma has no entry beside it"
	missingComma = "two entries have no comma between them"
)

// until visits each entry from an opening bracket to a closing one.
func (r *jsonReader) until(closing byte, visit func() error) error {
	r.i++
	for afterEntry, afterComma := false, false; ; {
		next, err := r.peek()
		if err != nil {
			return err
		}
		isComma, isEntry := next == ',', next != ',' && next != closing
		switch {
		case isComma && !afterEntry, next == closing && afterComma:
			r.letPass(r.i, strayComma)
		case isEntry && afterEntry:
			r.letPass(r.i, missingComma)
		}
		afterEntry, afterComma = isEntry, isComma
		if isEntry {
			err = visit()
		} else {
			r.i++
		}
		if err != nil || next == closing {
			return err
		}
	}
}

// members visits each value of an object.
func (r *jsonReader) members(visit func(key string) error) error {
	return r.until('}', func() error {
		var key []byte
		err := r.whole(func(b []byte, i int) (end int) {
			key, end = r.key(b, i)
			return end
		})
		if err != nil {
			return err
		}
		name := string(key) // before the window moves
		if _, err := r.peek(); err != nil {
			return err
		}
		return visit(name)
	})
}

// skip passes over a value.
func (r *jsonReader) skip(depth int) error {
	switch next := r.b[r.i]; {
	case depth > profile.MaxDepth:
		return profile.ErrTooDeep
	case next == '[':
		return r.until(']', func() error { return r.skip(depth + 1) })
	case next == '{':
		return r.members(func(string) error { return r.skip(depth + 1) })
	}
	return r.whole(func(b []byte, i int) int {
		_, _, end := r.plain(b, i)
		return end
	})
}

// eachValue visits the values at the top level: one, or the several that JSON Lines and appending leave.
func (r *jsonReader) eachValue(visit func() error) error {
	const byteOrderMark, lookAhead = "\xef\xbb\xbf", 1 << 10 // each append may bring its own mark
	for values := 0; ; {
		onNewLine, err := r.peekPastLine()
		if err == nil && len(r.b)-r.i < lookAhead && !r.ended {
			err = r.more()
		}
		ahead := r.b[r.i:]
		switch {
		case errors.Is(err, errShort):
			return nil
		case err != nil:
		case bytes.HasPrefix(ahead, []byte(byteOrderMark)):
			r.i += len(byteOrderMark)
			r.lineEnded = onNewLine
		case !r.printed && bytes.HasPrefix(ahead, []byte("null")): // Go writes null for an empty list
			r.i += len("null")
		case !r.printed && ahead[0] == ',':
			r.letPass(r.i, "a comma stands outside any list")
			r.i++
		case bytes.HasPrefix(ahead, []byte("null\n")):
			err = r.skipLine()
		case isFence(ahead), bytes.HasPrefix(ahead, []byte("//")):
			r.letPass(r.i, "a line is a comment or a Markdown fence")
			err = r.skipLine()
		case r.printed && !startsJSON(ahead):
			r.chatter++
			err = r.skipLine()
		default:
			if values > 0 && !r.printed && (!onNewLine || opensLongList(ahead)) {
				r.letPass(r.i, secondDocument)
			}
			values++
			err = visit()
		}
		if err != nil {
			return err
		}
	}
}

const secondDocument = "a second document follows the first; overwrite the file (scrapy -O), or append JSON Lines"

// opensLongList reports whether a text begins with a list that does not end on its line, as none in JSON Lines does.
func opensLongList(text []byte) bool {
	line, _, whole := bytes.Cut(text, []byte{'\n'})
	return whole && text[0] == '[' && !bytes.HasSuffix(bytes.TrimSpace(line), []byte{']'})
}

// peekPastLine is peek, and reports whether a line has ended since the last value.
func (r *jsonReader) peekPastLine() (lineEnded bool, err error) {
	lineEnded, r.lineEnded = r.lineEnded || r.i > 0 && r.b[r.i-1] == '\n', false
	for {
		start := r.i
		r.i = skipSpace(r.b, r.i)
		lineEnded = lineEnded || slices.ContainsFunc(r.b[start:r.i], func(c byte) bool { return c == '\n' || c == '\r' })
		if r.i < len(r.b) {
			return lineEnded, nil
		}
		if err := r.more(); err != nil {
			return lineEnded, err
		}
	}
}

func (r *jsonReader) skipLine() error {
	line, err := r.restOfLine('\n')
	r.i += len(line)
	return err
}

// startsJSON tells an object or a list from a line such as "[INFO] starting".
func startsJSON(text []byte) bool {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	next := skipSpace(text, 1)
	if next == len(text) {
		return true
	}
	if text[0] == '{' {
		return text[next] == '"' || text[next] == '}'
	}
	afterNumber := bytes.TrimLeft(text[next:], "0123456789.")
	return bytes.IndexByte([]byte(`{["]`), text[next]) >= 0 || bytes.HasPrefix(afterNumber, []byte{','})
}

// follow reads the items at a place within the next value.
func (r *jsonReader) follow(path []outline.Step, layout outline.Layout, depth int) error {
	switch next := r.b[r.i]; {
	case depth > profile.MaxDepth:
		return profile.ErrTooDeep
	case len(path) == 0:
		return r.collection(layout, depth)
	case next == '[':
		return r.until(']', func() error { return r.follow(path, layout, depth+1) })
	case next != '{':
		return r.skip(depth)
	}
	return r.members(func(key string) error {
		if path[0].Matches(key) {
			return r.follow(path[1:], layout, depth+1)
		}
		return r.skip(depth + 1)
	})
}
