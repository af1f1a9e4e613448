// Package tabular finds the delimiter and the header of CSV as people and spreadsheets save it.
package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strings"
	"unicode"

	"crawlwatch/internal/textfile"
)

// Layout is how a file's rows are written.
type Layout struct {
	Delimiter, LineEnd byte
	Header             []string // as written
	// Start and End are the byte offsets of the header row.
	Start, End int
}

// Name is the form of a header cell that does not depend on case or spacing.
func Name(cell string) string {
	words := strings.FieldsFunc(textfile.ToUTF8([]byte(cell)), func(c rune) bool { return unicode.IsSpace(c) || c == '\uFEFF' })
	return strings.ToLower(strings.Join(words, "_"))
}

// Sniff reads the start of a file. The header is the first row that is about as full as the fullest.
func Sniff(head []byte) (Layout, error) {
	if firstLine, _, _ := bytes.Cut(head, []byte{'\n'}); bytes.IndexByte(firstLine, 0) >= 0 {
		return Layout{}, errors.New("it is not a text file")
	}
	lineEnd := byte('\n')
	if first := bytes.IndexAny(head, "\r\n"); first >= 0 && first+1 < len(head) && head[first] == '\r' && head[first+1] != '\n' &&
		!bytes.HasPrefix(head[first:], []byte("\r\r\n")) {
		lineEnd, head = '\r', bytes.ReplaceAll(head, []byte{'\r'}, []byte{'\n'})
	}
	var best Layout
	bestScore := 0
	for _, delimiter := range []byte(",;\t|") {
		if layout, score := try(head, delimiter); score > bestScore {
			best, bestScore = layout, score
		}
	}
	if best.LineEnd = lineEnd; bestScore == 0 {
		return best, errors.New("it has no header row")
	}
	return best, nil
}

// try scores a delimiter by the cells in the rows that are as wide as the header.
func try(head []byte, delimiter byte) (layout Layout, score int) {
	const sampleRows = 50
	reader := csv.NewReader(bytes.NewReader(head))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = rune(delimiter), -1, true
	var rows []Layout
	var filled []int
	fullest := 0
	for len(rows) < sampleRows {
		start := int(reader.InputOffset())
		cells, err := reader.Read()
		if err != nil {
			break
		}
		count := 0
		for _, cell := range cells {
			if strings.TrimSpace(cell) != "" {
				count++
			}
		}
		if count > 0 && !strings.HasPrefix(cells[0], "sep=") && !strings.HasPrefix(cells[0], "# ") {
			rows = append(rows, Layout{Delimiter: delimiter, Header: cells, Start: start, End: int(reader.InputOffset())})
			filled, fullest = append(filled, count), max(fullest, count)
		}
	}
	for i, row := range rows {
		if layout.Header == nil && filled[i]*3 >= fullest*2 {
			layout = row
		}
		if width := len(layout.Header); len(row.Header) == width {
			score += 1 + 10*min(width-1, 3) + width
		}
	}
	return layout, score
}
