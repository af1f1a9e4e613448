package feed

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

// layout says where a text that is still being written may be cut.
type layout int

const (
	unknownLayout  layout = iota
	linesLayout           // JSON Lines
	rowsLayout            // CSV, or plain lines
	listLayout            // a JSON array
	documentLayout        // anything that can be read only whole
)

var (
	opensList   = text.Pattern(`^\[\s*([\[\]{"]|$)`)
	rootElement = text.Pattern(`<([A-Za-z_][^\s/>]*)`)
)

func layoutBy(name string, opening []byte) layout {
	d := document{Part: Part{Path: name}, head: opening}
	opening = d.opening()
	line, _, hasLine := bytes.Cut(opening, []byte{'\n'})
	if d.hasExtension(csvExtensions...) {
		d.head = line // a cell under the header may hold a control character
	}
	switch {
	case textfile.PlainName(name) != name, !d.isText(), d.hasExtension(".parquet", ".xlsx", ".xml"):
		return documentLayout
	case d.hasExtension(csvExtensions...):
		return rowsLayout
	case d.hasExtension(jsonLinesExtensions...):
		return linesLayout
	case opensList().Match(opening):
		return listLayout
	case !bytes.HasPrefix(opening, []byte{'{'}) && !bytes.HasPrefix(opening, []byte{'<'}):
		return rowsLayout
	case opening[0] == '{' && !d.hasExtension(".json") && (!hasLine || json.Valid(line)),
		hasLine && json.Valid(line) && !isDatasetFile(name) && len(opening) > len(line)+1:
		return linesLayout
	}
	return documentLayout
}

// wholeItems is the start of a text, up to the end of its last finished item.
type wholeItems struct {
	end int64
	// inList says that a JSON array is still open there. strayComma, if not 0, is where one precedes its first item.
	inList     bool
	strayComma int64
}

func (l layout) wholeIn(content *io.SectionReader, name string) wholeItems {
	opening := bytes.TrimSpace(readAt(content, 0, firstBytes))
	switch {
	case l == linesLayout, l == rowsLayout:
		return wholeRows(content, extensionOf(name) != ".txt" && l == rowsLayout)
	case l == listLayout, bytes.HasPrefix(opening, []byte{'{'}):
		return wholeValues(content)
	case isComplete(content, opening):
		return wholeItems{end: content.Size()}
	}
	return wholeItems{}
}

// wholeRows passes over the line ends in quoted cells. A last line of JSON needs no line end.
func wholeRows(content *io.SectionReader, hasCells bool) (whole wholeItems) {
	lines := bufio.NewReaderSize(io.NewSectionReader(content, 0, content.Size()), topBytes)
	var position int64
	quoted, mayOpen, isJSON := false, true, false
	for {
		line, err := lines.ReadSlice('\n')
		if position == whole.end {
			isJSON = bytes.HasPrefix(line, []byte{'{'})
		}
		position += int64(len(line))
		for i := 0; hasCells && !isJSON && i < len(line); i++ {
			closes := quoted && line[i] == '"' // a second quote opens it again
			quoted = quoted && !closes || !quoted && mayOpen && line[i] == '"'
			mayOpen = closes || strings.IndexByte(",;\t|\n", line[i]) >= 0
		}
		if err == nil && !quoted {
			whole.end = position
		}
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // it is never wrapped
			break
		}
	}
	if isJSON && position-whole.end <= MaxItemBytes && json.Valid(readAt(content, whole.end, position)) {
		whole.end = position
	}
	return whole
}

// wholeValues finds the last bracket that closes a value at the top level, or an entry of an array that is there.
func wholeValues(content *io.SectionReader) (whole wholeItems) {
	reader := bufio.NewReader(io.NewSectionReader(content, 0, content.Size()))
	var previous byte
	depth, inList, quoted, escaped := 0, false, false, false
	for position := int64(0); ; position++ {
		c, err := reader.ReadByte()
		switch {
		case err != nil:
			return whole
		case quoted:
			quoted, escaped = c != '\n' && (escaped || c != '"'), !escaped && c == '\\'
		case c <= ' ':
			continue
		case c == '"':
			quoted = true
		case c == ',' && previous == '[' && depth == 1 && whole.end == 0:
			whole.strayComma = position
		case c == '[', c == '{':
			inList = inList && depth > 0 || depth == 0 && c == '['
			depth++
		case c == ']', c == '}':
			depth = max(0, depth-1)
			if depth == 0 || depth == 1 && inList {
				whole.end, whole.inList = position+1, depth == 1
			}
		}
		previous = c
	}
}

// isComplete knows how compressed files, Parquet, zip and XML end.
func isComplete(content *io.SectionReader, opening []byte) bool {
	unpacked, compressed, err := textfile.Unpack(io.NewSectionReader(content, 0, content.Size()))
	if compressed && err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(unpacked, maxUnpackedBytes))
	}
	if compressed || err != nil {
		return err == nil
	}
	ending := readAt(content, content.Size()-firstBytes, content.Size())
	switch root := rootElement().FindSubmatch(opening); {
	case bytes.HasPrefix(opening, []byte("PAR1")):
		return len(ending) > len("PAR1") && bytes.HasSuffix(ending, []byte("PAR1"))
	case bytes.HasPrefix(opening, []byte("PK")):
		return bytes.Contains(ending, []byte("PK\x05\x06"))
	default:
		return root != nil && bytes.HasSuffix(bytes.TrimSpace(ending), slices.Concat([]byte("</"), root[1], []byte(">")))
	}
}
