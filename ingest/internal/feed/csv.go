package feed

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"crawlwatch/ingest/internal/tabular"
)

// csvScanner reads the rows under a header. It is written by hand because
// encoding/csv copies every row and cannot start in the middle of a file.
type csvScanner struct {
	*counter
	layout  tabular.Layout
	names   []string
	columns []*field // nil for a column with no name
	cells   [][]byte
	started bool
}

func newCSVScanner(c *counter, layout tabular.Layout) (*csvScanner, error) {
	s := &csvScanner{counter: c, layout: layout}
	return s, s.setHeader(layout.Header)
}

func (s *csvScanner) setHeader(header []string) (err error) {
	s.names, s.columns = make([]string, len(header)), make([]*field, len(header))
	for i := 0; i < len(header) && err == nil; i++ {
		name := tabular.Name(header[i])
		s.names[i] = name
		if watched := slices.IndexFunc(s.options.Fields, func(f string) bool { return tabular.Name(f) == name }); watched >= 0 {
			name = s.options.Fields[watched]
		}
		if name != "" {
			s.columns[i], err = s.child(&s.root, name)
		}
	}
	return err
}

// boundary guesses that a line end after an even number of quotes ends a row.
func (s *csvScanner) boundary(block []byte) int {
	quotes := bytes.Count(block, []byte{'"'})
	for {
		end := bytes.LastIndexByte(block, s.layout.LineEnd)
		if quotes -= bytes.Count(block[end+1:], []byte{'"'}); end < 0 || quotes%2 == 0 {
			return end + 1
		}
		block = block[:end]
	}
}

func (s *csvScanner) scan(b []byte, last bool) (int, error) {
	for i := 0; i < len(b); {
		end, ended := s.split(b, i)
		if !ended && (!last || end < 0 || len(s.cells) < len(s.columns) && !blank(s.cells)) {
			return i, errShort
		}
		if err := s.row(); err != nil {
			return i, err
		}
		i = end
	}
	return len(b), nil
}

// split fills cells from the row at i. It returns -1 if the block ends inside quotes.
func (s *csvScanner) split(b []byte, i int) (end int, ended bool) {
	delimiter, lineEnd := s.layout.Delimiter, s.layout.LineEnd
	delimiters, lineEnds := uint64(delimiter)*ones, uint64(lineEnd)*ones
	cells := s.cells[:0]
	for {
		start, closing := i, -1
		if i+1 < len(b) && b[i] == ' ' && b[i+1] == '"' {
			i++
		}
		if i < len(b) && b[i] == '"' {
			if start, closing = i+1, closingQuote(b, i+1); closing < 0 {
				return -1, false
			}
			i = closing
		}
		for i+8 <= len(b) {
			word := binary.LittleEndian.Uint64(b[i:])
			if stops := zeroBytes(word^delimiters) | zeroBytes(word^lineEnds); stops != 0 {
				i += bits.TrailingZeros64(stops) / 8
				break
			}
			i += 8
		}
		for i < len(b) && b[i] != delimiter && b[i] != lineEnd {
			i++
		}
		if closing < 0 {
			closing = i
		}
		// Past the header's width only a cell with text matters, and one is enough to refuse the row.
		if len(cells) <= len(s.columns) || closing > start && len(cells) <= 2*len(s.columns)+1 {
			cells = append(cells, b[start:closing])
		}
		if i == len(b) || b[i] == lineEnd {
			s.cells = cells
			return min(i+1, len(b)), i < len(b)
		}
		i++
	}
}

func closingQuote(b []byte, i int) int {
	for {
		next := bytes.IndexByte(b[i:], '"')
		if next < 0 {
			return -1
		}
		if i += next + 1; i == len(b) || b[i] != '"' {
			return i - 1
		}
		i++
	}
}

func blank(cells [][]byte) bool {
	for _, cell := range cells {
		if len(cell) > 0 && (isPrintableASCII(cell[0]) || len(bytes.TrimSpace(cell)) > 0) {
			return false
		}
	}
	return true
}

func (s *csvScanner) row() error {
	cells := s.cells
	if blank(cells) {
		return nil
	}
	if header := s.repeatedHeader(); header != nil {
		return s.setHeader(header)
	}
	if len(cells) > len(s.columns) {
		if !blank(cells[len(s.columns):]) {
			return fmt.Errorf("the row has more cells than the header's %d; a cell that holds %q must be in quotes", len(s.columns), s.layout.Delimiter)
		}
		cells = cells[:len(s.columns)]
	}
	s.begin()
	for i, cell := range cells {
		if f := s.columns[i]; f != nil {
			s.fillText(f, cell)
		}
	}
	var sample []byte
	for i := 0; s.wantsSample() && i < len(cells); i++ {
		sample = fmt.Appendf(sample, "%s=%q ", s.names[i], bytes.TrimSpace(cells[i][:min(len(cells[i]), 1000)]))
	}
	s.commit(sample)
	return nil
}

// repeatedHeader recognises the header that each append writes. At the start it may be in a new order.
func (s *csvScanner) repeatedHeader() []string {
	first, wasStarted := s.cells[0], s.started
	if s.started = true; wasStarted && string(bytes.TrimPrefix(first, []byte("\uFEFF"))) != s.layout.Header[0] {
		return nil
	}
	header, known := make([]string, len(s.cells)), 0
	for i, cell := range s.cells {
		if header[i] = strings.Trim(string(cell), "\"\uFEFF"); header[i] != "" && slices.Contains(s.names, tabular.Name(header[i])) {
			known++
		}
	}
	if known*3 < len(header)*2 {
		return nil
	}
	return header
}
