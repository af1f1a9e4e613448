// Package tabular finds the delimiter and the header of tables as people and spreadsheets save them.
package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"crawlwatch/internal/textfile"
)

// SampleRows is how many rows are looked at.
const SampleRows = 50

// Layout is how a file's rows are written.
type Layout struct {
	Delimiter, LineEnd byte
	Header             []string // as written
	// End is the byte offset after the header row.
	End int
	// Rows are the first that are not blank, and Starts their byte offsets, with that of the next row at the end.
	Rows   [][]string
	Starts []int
}

// Name is the form of a header cell that does not depend on case or spacing.
func Name(cell string) string {
	words := strings.FieldsFunc(textfile.ToUTF8([]byte(cell)), func(c rune) bool { return unicode.IsSpace(c) || c == '\uFEFF' })
	return strings.ToLower(strings.Join(words, "_"))
}

// NameByPosition names a column that has no name.
func NameByPosition(index int) string { return "column_" + strconv.Itoa(index+1) }

// LineEnd is CR for a text from an old Mac, and otherwise LF.
func LineEnd(head []byte) byte {
	first := bytes.IndexAny(head, "\r\n")
	if first < 0 || first+1 == len(head) || head[first] == '\n' {
		return '\n'
	}
	if head[first+1] == '\n' || bytes.HasPrefix(head[first:], []byte("\r\r\n")) {
		return '\n'
	}
	return '\r'
}

// Sniff reads the start of a file.
func Sniff(head []byte) (Layout, error) {
	firstLine, _, _ := bytes.Cut(head, []byte{'\n'})
	if bytes.IndexByte(firstLine, 0) >= 0 {
		return Layout{}, errors.New("it is not a text file")
	}
	lineEnd := LineEnd(head)
	if lineEnd == '\r' {
		head = bytes.ReplaceAll(head, []byte{'\r'}, []byte{'\n'})
	}
	var best Layout
	bestScore := 0
	for _, delimiter := range []byte(",;\t|") {
		layout, score := try(head, delimiter)
		if score > bestScore {
			best, bestScore = layout, score
		}
	}
	best.LineEnd = lineEnd
	if bestScore == 0 {
		return best, errors.New("it has no header row")
	}
	return best, nil
}

// try scores a delimiter by the cells in the rows that are as wide as the header.
func try(head []byte, delimiter byte) (layout Layout, score int) {
	reader := csv.NewReader(bytes.NewReader(head))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = rune(delimiter), -1, true
	layout.Delimiter = delimiter
	var ends []int
	for len(layout.Rows) < SampleRows {
		start := int(reader.InputOffset())
		cells, err := reader.Read()
		if err != nil {
			break
		}
		if filledCells(cells) > 0 && !strings.HasPrefix(cells[0], "sep=") && !strings.HasPrefix(cells[0], "```") {
			layout.Rows, layout.Starts = append(layout.Rows, cells), append(layout.Starts, start)
			ends = append(ends, int(reader.InputOffset()))
		}
	}
	header := headerIndex(layout.Rows)
	if header < 0 {
		return layout, 0
	}
	layout.Header, layout.End = layout.Rows[header], ends[header]
	layout.Starts = append(layout.Starts, ends[len(ends)-1])
	width := len(layout.Header)
	for _, row := range layout.Rows[header:] {
		if len(row) == width {
			score += 1 + 10*min(width-1, 3) + width
		}
	}
	return layout, score
}

// IsRegular reports whether nearly all rows have the header's several cells. Lines with a comma here and there do not.
func (l Layout) IsRegular() bool {
	const slack = 3 // for a title, and for a row that the head cuts off
	irregular := slices.DeleteFunc(slices.Clone(l.Rows), func(row []string) bool { return len(row) == len(l.Header) })
	return len(l.Header) > 1 && len(irregular) <= min(slack+len(l.Rows)/10, len(l.Rows)/3)
}

func filledCells(row []string) (count int) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}
