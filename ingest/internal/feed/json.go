package feed

import (
	"bytes"
	"errors"
)

// jsonScanner reads items that follow one another: JSON Lines, indented objects,
// an array, or the several arrays that appending leaves.
type jsonScanner struct {
	*counter
	arrays  bool // whether arrays may hold the items
	inArray bool
	problem error
}

func lineBoundary(block []byte) int { return bytes.LastIndexByte(block, '\n') + 1 }

func (s *jsonScanner) scan(b []byte, last bool) (int, error) {
	for i := 0; ; {
		if i = skipSpace(b, i); i == len(b) {
			if last && s.inArray {
				return i, errShort
			}
			return i, nil
		}
		switch {
		case s.inArray && b[i] == ',':
			i++
		case s.inArray && b[i] == ']', !s.inArray && s.arrays && b[i] == '[':
			s.inArray = !s.inArray
			i++
		case bytes.HasPrefix(b[i:], []byte("\xef\xbb\xbf")): // each append may bring its own mark
			i += 3
		case b[i] != '{' && !s.inArray:
			return i, errors.New("an item must be a JSON object")
		default:
			end, err := s.item(b, i)
			if err != nil {
				return i, err
			}
			i = end
		}
	}
}

func (s *jsonScanner) item(b []byte, start int) (int, error) {
	s.begin()
	end := s.value(b, start, &s.root, 0)
	if end < 0 {
		s.abandon()
		return start, s.errorFor(end)
	}
	s.commit(b[start:end])
	return end, nil
}

func (s *jsonScanner) errorFor(code int) error {
	if code == short {
		return errShort
	}
	return s.problem
}

// holdsSeveralObjects reports whether the text begins with one whole object and then something more.
func holdsSeveralObjects(head []byte) bool {
	s := jsonScanner{counter: newCounter(&Options{})}
	end, err := s.item(head, skipSpace(head, 0))
	return err == nil && skipSpace(head, end) < len(head)
}
