package feed

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/bits"

	"crawlwatch/internal/profile"
)

// The functions here take a position in a block and return the position after what they read,
// or one of these. JSON is read by hand because no library can guess keys or stop at a block's end.
const (
	short   = -1 // the block ends first
	invalid = -2 // jsonReader.problem says why
)

// syntaxError is damage, as opposed to a limit that was passed.
type syntaxError string

func (e syntaxError) Error() string { return "not valid JSON: " + string(e) }

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// zeroBytes sets the high bit of the first zero byte in a word, and perhaps of later bytes.
func zeroBytes(word uint64) uint64 { return (word - ones) &^ word & highs }

// quotesAndControls is like zeroBytes. With one bit flipped a quote sorts next to the control characters, so one test finds both.
func quotesAndControls(word uint64) uint64 {
	const flip = '"' ^ ' '
	word ^= flip * ones
	return (word - (' '+1)*ones) &^ word & highs
}

// stopsIn is like quotesAndControls, and finds backslashes too.
func stopsIn(word uint64) uint64 {
	const flip = '"' ^ ' '
	quotes, backslashes := (word^flip*ones)-(' '+1)*ones, (word^'\\'*ones)-ones
	return (quotes | backslashes) &^ word & highs
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' && (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
		i++
	}
	return i
}

func (r *jsonReader) refuse(b []byte, i int, wanted string) int {
	if i >= len(b) {
		return short
	}
	return r.fail(syntaxError(fmt.Sprintf("found %q where %s belongs", b[i:i+1], wanted)))
}

func (r *jsonReader) fail(err error) int {
	r.problem = err
	return invalid
}

// stringEnd starts after the opening quote, and reads eight bytes at a time.
func (r *jsonReader) stringEnd(b []byte, i int) (end int, escaped bool) {
	for {
		for i+8 <= len(b) {
			stops := stopsIn(binary.LittleEndian.Uint64(b[i : i+8]))
			if stops != 0 {
				i += bits.TrailingZeros64(stops) / 8
				break
			}
			i += 8
		}
		if i >= len(b) {
			return short, false
		}
		switch b[i] {
		case '"':
			return i + 1, escaped
		case '\\':
			i, escaped = i+1, true
		case '\n':
			if skipSpace(b, i) == len(b) {
				return short, false
			}
			return r.fail(syntaxError("a string is not closed on its line")), false
		default:
			if b[i] < ' ' {
				r.letPass(i, "a string holds a control character that is not escaped")
			}
		}
		i++
	}
}

// plainStringEnd is the quick way through the commonest value, a string with no escape.
// It gives the place of the closing quote, or 0 for any other value.
func plainStringEnd(b []byte, i int) int {
	if i >= len(b) || b[i] != '"' {
		return 0
	}
	for i++; i+8 <= len(b); i += 8 {
		if stops := stopsIn(binary.LittleEndian.Uint64(b[i : i+8])); stops != 0 {
			i += bits.TrailingZeros64(stops) / 8
			if b[i] == '"' {
				return i
			}
			break
		}
	}
	return 0
}

// plainNumberEnd is like that for digits with at most one point among them, and a comma after.
func plainNumberEnd(b []byte, start int) int {
	if start+1 >= len(b) || !isDigit(b[start]) || b[start] == '0' && isDigit(b[start+1]) {
		return 0
	}
	for i, hasPoint := start+1, false; i < len(b); i++ {
		switch c := b[i]; {
		case isDigit(c):
		case c == ',' && b[i-1] != '.':
			return i
		case c == '.' && !hasPoint:
			hasPoint = true
		default:
			return 0
		}
	}
	return 0
}

// text starts at a string's opening quote. What it returns lasts until the next call.
func (r *jsonReader) text(b []byte, i int) (text []byte, end int) {
	end, escaped := r.stringEnd(b, i+1)
	switch {
	case end < 0:
		return nil, end
	case escaped:
		return r.unescape(b[i:end]), end
	}
	return b[i+1 : end-1], end
}

// unescape leaves a string with a bad escape as it is written.
func (r *jsonReader) unescape(quoted []byte) []byte {
	r.decoder.ResetBytes(quoted)
	text, err := r.decoder.StrAppend(r.unescaped[:0])
	if err != nil {
		if !json.Valid(quoted) { // half of a surrogate pair is valid
			r.letPass(r.i, "a string holds a backslash that escapes nothing")
		}
		return quoted[1 : len(quoted)-1]
	}
	r.unescaped = text
	return text
}

// key reads `"name":`.
func (r *jsonReader) key(b []byte, i int) (name []byte, end int) {
	if i >= len(b) || b[i] != '"' {
		return nil, r.refuse(b, i, "a key")
	}
	name, end = r.text(b, i)
	if end < 0 {
		return nil, end
	}
	colon := skipSpace(b, end)
	if colon >= len(b) || b[colon] != ':' {
		return nil, r.refuse(b, colon, "a colon")
	}
	return name, colon + 1
}

// field reads a key and returns its field.
func (r *jsonReader) field(b []byte, i int, parent *profile.Field) (*profile.Field, int) {
	name, end := r.key(b, i)
	if end < 0 {
		return nil, end
	}
	f, err := r.Child(parent, name)
	if err != nil {
		return nil, r.fail(err)
	}
	if end < len(b) && b[end] == ' ' { // passed more quickly as part of the spelling
		end++
	}
	if f.Spelling == nil {
		f.Spell(b[i:end])
	}
	return f, end
}

// object starts at its opening brace.
func (r *jsonReader) object(b []byte, i int, parent *profile.Field, depth int) int {
	i = skipSpace(b, i+1)
	if i < len(b) && b[i] == '}' {
		r.Add(parent, profile.Null, nil)
		return i + 1
	}
	if !parent.Ignored() { // as the item itself is
		r.Add(parent, profile.Object, nil)
	}
	for guess := &parent.First; ; {
		f := *guess
		switch {
		case f != nil && (f.IsSpelledShortAt(b[i:]) || bytes.HasPrefix(b[i:], f.Spelling)):
			i += len(f.Spelling)
		case i < len(b) && b[i] == '}':
			r.letPass(i, strayComma)
			return i + 1
		default:
			f, i = r.field(b, i, parent)
			if i < 0 {
				return i
			}
			*guess = f
		}
		guess = &f.Next
		if end := plainStringEnd(b, i); end > 0 {
			r.Add(f, profile.Text, b[i+1:end])
			i = end + 1
		} else if end := plainNumberEnd(b, i); end > 0 {
			r.Add(f, profile.Number, b[i:end])
			i = end
		} else if i = r.value(b, skipSpace(b, i), f, depth); i < 0 {
			return i
		}
		if i+2 < len(b) && string(b[i:i+3]) == `, "` { // as Python writes it
			i += 2
			continue
		}
		i = skipSpace(b, i)
		switch {
		case i < len(b) && b[i] == ',':
			i = skipSpace(b, i+1)
		case i < len(b) && b[i] == '}':
			return i + 1
		default:
			return r.refuse(b, i, "a comma or }")
		}
	}
}

// list starts at its opening bracket. fieldOf says where each entry belongs.
func (r *jsonReader) list(b []byte, i int, fieldOf func(index int) *profile.Field, depth int) int {
	i = skipSpace(b, i+1)
	for index := 0; ; index++ {
		if i < len(b) && b[i] == ']' {
			if index > 0 {
				r.letPass(i, strayComma)
			}
			return i + 1
		}
		f := fieldOf(index)
		if f == nil {
			return invalid
		}
		i = r.value(b, i, f, depth)
		if i < 0 {
			return i
		}
		i = skipSpace(b, i)
		switch {
		case i < len(b) && b[i] == ',':
			i = skipSpace(b, i+1)
		case i < len(b) && b[i] == ']':
			return i + 1
		default:
			return r.refuse(b, i, "a comma or ]")
		}
	}
}

// value hands a value to the profiler. The fields of a list's objects are the list's own.
func (r *jsonReader) value(b []byte, i int, f *profile.Field, depth int) int {
	switch {
	case i >= len(b):
		return short
	case b[i] == '"':
		end, escaped := r.stringEnd(b, i+1)
		if escaped {
			r.AddCopy(f, profile.Text, r.unescape(b[i:end]))
		} else if end >= 0 {
			r.Add(f, profile.Text, b[i+1:end-1])
		}
		return end
	case isDigit(b[i]):
		end := r.number(b, i)
		if end >= 0 {
			r.Add(f, profile.Number, b[i:end])
		}
		return end
	case b[i] != '{' && b[i] != '[':
		kind, text, end := r.plain(b, i)
		if end >= 0 {
			r.Add(f, kind, text)
		}
		return end
	case depth >= profile.MaxDepth:
		return r.fail(profile.ErrTooDeep)
	case b[i] == '{':
		return r.object(b, i, f, depth+1)
	}
	return r.listValue(b, i, f, depth+1)
}

func (r *jsonReader) listValue(b []byte, i int, f *profile.Field, depth int) int {
	kind := profile.Null
	end := r.list(b, i, func(int) *profile.Field {
		kind = profile.List
		return f
	}, depth)
	r.Add(f, kind, nil)
	return end
}

// plain reads a value that is neither a list nor an object.
func (r *jsonReader) plain(b []byte, i int) (kind profile.Kind, text []byte, end int) {
	switch b[i] {
	case '"':
		text, end = r.text(b, i)
		return profile.Text, text, end
	case 'n':
		return profile.Null, nil, r.word(b, i, "null")
	case 'N':
		return profile.Null, nil, r.word(b, i, "NaN") // how Python writes a missing number
	case 't':
		return profile.True, nil, r.word(b, i, "true")
	case 'f':
		return profile.False, nil, r.word(b, i, "false")
	}
	end = r.number(b, i)
	return profile.Number, b[i:max(i, end)], end
}

func (r *jsonReader) word(b []byte, i int, word string) int {
	if len(b)-i >= len(word) && string(b[i:i+len(word)]) == word {
		return i + len(word)
	}
	if len(b)-i < len(word) && string(b[i:]) == word[:len(b)-i] {
		return short
	}
	return r.refuse(b, i, "a value")
}

func (r *jsonReader) number(b []byte, i int) int {
	if b[i] == '-' {
		i++
	}
	if i < len(b) && b[i] == 'I' {
		return r.word(b, i, "Infinity")
	}
	if i+1 < len(b) && b[i] == '0' && isDigit(b[i+1]) {
		r.letPass(i, "a number begins with 0")
	}
	i = r.digits(b, i)
	if i >= 0 && b[i] == '.' {
		i = r.digits(b, i+1)
	}
	const lowerCase = 0x20
	if i >= 0 && b[i]|lowerCase == 'e' {
		i++
		if i < len(b) && (b[i] == '+' || b[i] == '-') {
			i++
		}
		i = r.digits(b, i)
	}
	return i
}

// digits reads one or more, and needs to see the byte after them.
func (r *jsonReader) digits(b []byte, start int) int {
	i := start
	for i < len(b) && isDigit(b[i]) {
		i++
	}
	if i == start || i == len(b) {
		return r.refuse(b, i, "a value")
	}
	return i
}
