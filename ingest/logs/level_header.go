package logs

import (
	"bytes"
	"slices"
	"unicode"
)

type level uint8

const (
	noLevel      level = iota
	levelRoutine       // anything below a warning
	levelWarning
	levelError
)

// levelNamed knows the short forms of zerolog and logrus too. It takes capitals only.
func levelNamed(word []byte) level {
	switch string(word) {
	case "TRACE", "DEBUG", "VERBOSE", "INFO", "NOTICE", "TRC", "DBG", "INF", "TRAC", "DEBU":
		return levelRoutine
	case "WARNING", "WARN", "WRN":
		return levelWarning
	case "ERROR", "CRITICAL", "FATAL", "PANIC", "DPANIC", "ERR", "FTL", "PNC", "ERRO", "FATA", "PANI":
		return levelError
	}
	return noLevel
}

func levelInAnyCase(word []byte) level {
	var capitals [len("CRITICAL")]byte
	if len(word) > len(capitals) {
		return noLevel
	}
	for i, c := range word {
		if c >= 'a' && c <= 'z' {
			c -= 'a' - 'A'
		}
		capitals[i] = c
	}
	return levelNamed(capitals[:len(word)])
}

// header is the start of a line, where a logger puts the time, its name and the level.
type header struct {
	level level
	end   int // where the message begins
	// hasFields says that logfmt or JSON begins before any level does.
	hasFields bool
	timed     bool
}

// headerScan is what has been passed on the way to a level.
type headerScan struct {
	header
	line  []byte
	depth int // of brackets
	// bareWords counts the words that only spaces set off, as they do in a sentence.
	bareWords int
	// asctime says that the time is written as only Python's logging writes it.
	asctime bool
}

const (
	maxHeaderBytes = 160
	maxDateWords   = 3 // Sat Dec 26
	maxNameWords   = 1 // the logger's, between the time and the level
)

// readHeader finds the level of a text record. It gives up where the line turns into a sentence or data.
func readHeader(line []byte) header {
	scan := headerScan{line: line[:min(len(line), maxHeaderBytes)]}
	if len(line) == 0 || line[0] == ' ' || line[0] == '\t' {
		return header{end: 1} // the inside of a traceback or of an item
	}
	scan.end = dateBytes(line)
	for more := true; more && scan.end < len(scan.line); {
		switch c := scan.line[scan.end]; {
		case isDigit(c):
			scan.passNumber()
		case isWordByte[c]:
			more = scan.passWord()
		case isPunctuation[c]:
			more = scan.passPunctuation()
		default:
			scan.end++
		}
	}
	scan.end++
	return scan.header
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

var (
	isWordByte = tabulate(func(c byte) bool {
		return c >= 'a' && c <= 'z' || isDigit(c) || c >= 'A' && c <= 'Z' || c == '_' || c == '.'
	})
	isDateByte    = tabulate(func(c byte) bool { return isDigit(c) || isOneOf(c, "-/ ") })
	isPunctuation = tabulate(func(c byte) bool { return isOneOf(c, `[({<])}>'"=`) })
)

func isOneOf(c byte, set string) bool { return slices.Contains([]byte(set), c) }

// dateBytes measures a date and an hour at the start of a line. A scan may skip them, as the minutes mark it as timed.
func dateBytes(line []byte) int {
	const size = len("2026-09-30T06:")
	if len(line) <= size || line[size-1] != ':' || !isDigit(line[size-2]) || !isDigit(line[size]) {
		return 0
	}
	for i, c := range line[:size-2] {
		if !isDateByte[c] && (c != 'T' || i != len("2026-09-30") || !isDigit(line[i-1])) {
			return 0
		}
	}
	return size
}

// at pads the line with line ends.
func (h *headerScan) at(i int) byte {
	if i < 0 || i >= len(h.line) {
		return '\n'
	}
	return h.line[i]
}

func (h *headerScan) passPunctuation() (more bool) {
	switch h.line[h.end] {
	case '[', '(', '{', '<':
		h.depth++
	case ']', ')', '}', '>':
		h.depth = max(0, h.depth-1)
	case '\'':
		return false
	case '"':
		h.hasFields = h.at(h.end-1) == '{' && h.depth == 1 && h.bareWords == 0
		return false
	case '=':
		if h.depth == 0 {
			h.hasFields = h.bareWords == 0
			return false
		}
	}
	h.end++
	return true
}

func (h *headerScan) cutWord() (word []byte, before byte) {
	line, start, end := h.line, h.end, h.end+1
	for end < len(line) && isWordByte[line[end]] {
		end++
	}
	h.end = end
	return line[start:end], h.at(start - 1)
}

func (h *headerScan) passWord() (more bool) {
	word, before := h.cutWord()
	after := h.at(h.end)
	if string(word) == "SUCCESS" {
		return false // a level of loguru's, but as often a plain print, so it proves nothing
	}
	named := levelNamed(word)
	if named != noLevel {
		isWholeWord := isOneOf(before, "\n \t[(<:|") && isOneOf(after, " \t])>:|/[")
		if isWholeWord && h.allowsLevel() && !h.mayBeTitle(word, after) {
			h.level = named
		}
		return false
	}
	if h.setsOffSmallLevel(word, before, after) {
		h.level = levelInAnyCase(word)
		if h.level != noLevel {
			return false
		}
	}
	if h.isBare() {
		h.bareWords++
	}
	if h.timed {
		return h.bareWords <= maxNameWords
	}
	return h.bareWords <= maxDateWords
}

func (h *headerScan) passNumber() {
	const millisecondDigits = 3
	number, before := h.cutWord()
	switch {
	case h.timed:
		h.asctime = h.asctime || before == ',' && len(number) == millisecondDigits
	case before == ':' && isDigit(h.at(h.end-len(number)-2)):
		h.timed = true
		h.bareWords = 0 // they were the date
	case h.isBare():
		h.bareWords++
	}
}

// isBare reports whether the word just passed is followed as a word of a sentence is.
func (h *headerScan) isBare() bool {
	next := h.end
	if isOneOf(h.at(next), ":,") {
		next++
	}
	isSetOff := h.at(next) != ' ' || isOneOf(h.at(next+1), "-|") || h.timed && h.at(next+1) == ' '
	return h.depth == 0 && !isSetOff
}

// allowsLevel tells "12:00:00 shop ERROR: gone" from "12:00:00 got ERROR from the shop".
func (h *headerScan) allowsLevel() bool {
	return h.bareWords == 0 || h.timed && (h.asctime || h.depth > 0 || !h.isBare() || h.at(h.end) == ':')
}

// mayBeTitle tells "FATAL ATTRACTION" and "CVE-1 | CRITICAL | ..." from "CRITICAL:shop:gone" and "FATA[0000] gone".
func (h *headerScan) mayBeTitle(word []byte, after byte) bool {
	switch string(word) {
	case "DEBUG", "INFO", "WARN", "WARNING", "ERROR":
		return false
	}
	return !h.timed && !isOneOf(after, ":[")
}

// setsOffSmallLevel knows the layouts of structlog, zap and winston. Elsewhere "error" is only a word.
func (h *headerScan) setsOffSmallLevel(word []byte, before, after byte) bool {
	if h.bareWords > 0 {
		return false
	}
	switch before {
	case '[':
		return after == ']' || after == ' ' && h.timed && isOneOf(h.at(h.end+1), " ]")
	case '\t':
		return after == '\t' && h.timed
	case '\n', ' ':
		return after == ':' && !bytes.ContainsFunc(word, unicode.IsUpper) // "Error:" begins a stack trace
	}
	return false
}
