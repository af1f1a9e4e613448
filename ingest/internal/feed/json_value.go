package feed

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
)

// The functions here take a position in a block and return the position after what they read,
// or one of these. JSON is read by hand because no library can guess keys or stop at a block's end.
const (
	short   = -1 // the block ends first
	invalid = -2 // jsonScanner.problem says why
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// zeroBytes sets the high bit of the first zero byte in a word, and perhaps of later bytes.
func zeroBytes(word uint64) uint64 { return (word - ones) &^ word & highs }

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' && (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
		i++
	}
	return i
}

func (s *jsonScanner) refuse(b []byte, i int, wanted string) int {
	if i >= len(b) {
		return short
	}
	return s.fail(fmt.Errorf("not valid JSON: found %q where %s belongs", b[i:i+1], wanted))
}

func (s *jsonScanner) fail(err error) int {
	s.problem = err
	return invalid
}

// stringEnd starts after the opening quote, and reads eight bytes at a time.
func (s *jsonScanner) stringEnd(b []byte, i int) (end int, escaped bool) {
	for {
		for i+8 <= len(b) {
			word := binary.LittleEndian.Uint64(b[i:])
			if stops := zeroBytes(word^'"'*ones) | zeroBytes(word^'\\'*ones) | zeroBytes(word^'\n'*ones); stops != 0 {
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
			return s.fail(errors.New("not valid JSON: a string is not closed on its line")), false
		}
		i++
	}
}

func unescape(quoted []byte) []byte {
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		return quoted
	}
	return []byte(text)
}

// key reads `"name":` and returns its field.
func (s *jsonScanner) key(b []byte, i int, parent *field) (*field, int) {
	if i >= len(b) || b[i] != '"' {
		return nil, s.refuse(b, i, "a key")
	}
	end, escaped := s.stringEnd(b, i+1)
	if end < 0 {
		return nil, end
	}
	colon := skipSpace(b, end)
	if colon >= len(b) || b[colon] != ':' {
		return nil, s.refuse(b, colon, "a colon")
	}
	name := b[i+1 : end-1]
	if escaped {
		name = unescape(b[i:end])
	}
	f := parent.children[string(name)]
	if f == nil {
		var err error
		if f, err = s.child(parent, string(name)); err != nil {
			return nil, s.fail(err)
		}
		f.quotedKey = append(bytes.Clone(b[i:end]), ':')
	}
	return f, colon + 1
}

// object starts at its opening brace.
func (s *jsonScanner) object(b []byte, i int, parent *field, depth int) int {
	if i = skipSpace(b, i+1); i < len(b) && b[i] == '}' {
		return i + 1
	}
	s.fill(parent)
	for guess := &parent.first; ; {
		f := *guess
		if f != nil && bytes.HasPrefix(b[i:], f.quotedKey) {
			i += len(f.quotedKey)
		} else if f, i = s.key(b, i, parent); i < 0 {
			return i
		} else {
			*guess = f
		}
		guess = &f.next
		if i = s.value(b, skipSpace(b, i), f, depth); i < 0 {
			return i
		}
		switch i = skipSpace(b, i); {
		case i < len(b) && b[i] == ',':
			i = skipSpace(b, i+1)
		case i < len(b) && b[i] == '}':
			return i + 1
		default:
			return s.refuse(b, i, "a comma or }")
		}
	}
}

// list starts at its opening bracket. The fields of its objects are the list's own.
func (s *jsonScanner) list(b []byte, i int, f *field, depth int) int {
	if i = skipSpace(b, i+1); i < len(b) && b[i] == ']' {
		return i + 1
	}
	s.fill(f)
	for {
		if i = s.value(b, i, f, depth); i < 0 {
			return i
		}
		switch i = skipSpace(b, i); {
		case i < len(b) && b[i] == ',':
			i = skipSpace(b, i+1)
		case i < len(b) && b[i] == ']':
			return i + 1
		default:
			return s.refuse(b, i, "a comma or ]")
		}
	}
}

func (s *jsonScanner) value(b []byte, i int, f *field, depth int) int {
	if i >= len(b) {
		return short
	}
	switch b[i] {
	case '"':
		end, escaped := s.stringEnd(b, i+1)
		if end < 0 {
			return end
		}
		text := b[i+1 : end-1]
		if escaped && s.mayBeNull(text) {
			text = unescape(b[i:end])
		}
		s.fillText(f, text)
		return end
	case '{', '[':
		if depth >= maxDepth {
			return s.fail(errTooDeep)
		}
		if b[i] == '{' {
			return s.object(b, i, f, depth+1)
		}
		return s.list(b, i, f, depth+1)
	case 'n':
		return s.word(b, i, "null")
	case 'N':
		return s.word(b, i, "NaN") // how Python writes a missing number
	case 't':
		s.fill(f)
		return s.word(b, i, "true")
	case 'f':
		s.fill(f)
		return s.word(b, i, "false")
	}
	end := s.number(b, i)
	if end >= 0 {
		s.fillText(f, b[i:end])
	}
	return end
}

// mayBeNull reports whether a string with escapes must be decoded to tell if it is a value.
func (s *jsonScanner) mayBeNull(text []byte) bool {
	return text[0] == '\\' || !isPrintableASCII(text[0]) || s.options.NullValues != nil && len(text) < 200
}

func (s *jsonScanner) word(b []byte, i int, word string) int {
	if len(b)-i >= len(word) && string(b[i:i+len(word)]) == word {
		return i + len(word)
	}
	if len(b)-i < len(word) && string(b[i:]) == word[:len(b)-i] {
		return short
	}
	return s.refuse(b, i, "a value")
}

func (s *jsonScanner) number(b []byte, i int) int {
	if b[i] == '-' {
		i++
	}
	if i < len(b) && b[i] == 'I' {
		return s.word(b, i, "Infinity")
	}
	if i = s.digits(b, i); i >= 0 && b[i] == '.' {
		i = s.digits(b, i+1)
	}
	if i >= 0 && b[i]|0x20 == 'e' {
		if i++; i < len(b) && (b[i] == '+' || b[i] == '-') {
			i++
		}
		i = s.digits(b, i)
	}
	return i
}

// digits reads one or more, and needs to see the byte after them.
func (s *jsonScanner) digits(b []byte, start int) int {
	i := start
	for i < len(b) && b[i]-'0' <= 9 {
		i++
	}
	if i == start || i == len(b) {
		return s.refuse(b, i, "a value")
	}
	return i
}
