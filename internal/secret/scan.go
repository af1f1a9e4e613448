package secret

import "strings"

// span is where a secret stands in a text.
type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isBreak(c byte) bool { return c == '\n' || c == '\r' }
func isSpace(c byte) bool { return isBlank(c) || isBreak(c) }
func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isEscape(c byte) bool { return c == '\\' }

// inName is true of the bytes of a key, a flag or a host.
func inName(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// inWord is true of the bytes of a value that has no quotes.
func inWord(c byte) bool { return !isSpace(c) && !isQuote(c) }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isDigits(text string) bool { return text != "" && skip(text, 0, isDigit) == len(text) }

// byteAt is 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the end of the run of such bytes that begins at i.
func skip(text string, i int, such func(byte) bool) int {
	for i < len(text) && such(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of such bytes that ends at i.
func skipBack(text string, i int, such func(byte) bool) int {
	for i > 0 && such(text[i-1]) {
		i--
	}
	return i
}

// quotedAt returns the inside of the string that opens at i. Its quotes may be escaped, as in JSON within JSON.
// A string that is not closed ends with its line.
func quotedAt(text string, i int) (inside span, found bool) {
	opening := skip(text, i, isEscape)
	if !isQuote(byteAt(text, opening)) {
		return span{}, false
	}
	depth, escapes := opening-i, 0
	end := opening + 1
	for ; end < len(text) && !isBreak(text[end]); end++ {
		// Each level of nesting doubles the backslashes of the string's own.
		if text[end] == text[opening] && escapes%(2*depth+2) == depth {
			return span{opening + 1, end - depth}, true
		}
		escapes++
		if !isEscape(text[end]) {
			escapes = 0
		}
	}
	return span{opening + 1, end}, true
}

// bracketedAt returns the inside of the container that opens at i.
// One that is not closed ends with its indented lines, so that it cannot swallow the rest of a log.
func bracketedAt(text string, i int) span {
	depth := 0
	for end := i; end < len(text); end++ {
		switch c := text[end]; {
		case oneOf(c, "{[(<"):
			depth++
		case oneOf(c, "}])") || c == '>' && text[end-1] != '=':
			depth--
			if depth == 0 {
				return span{i + 1, end}
			}
		case c == '\n' && !oneOf(byteAt(text, end+1), " \t}])"):
			return span{i + 1, end}
		case isQuote(c):
			inside, _ := quotedAt(text, skipBack(text, end, isEscape))
			end = skip(text, inside.end, isEscape)
			if isBreak(byteAt(text, end)) {
				end--
			}
		}
	}
	return span{i + 1, len(text)}
}

// trimmed leaves out the punctuation that follows a value in a sentence, a call or a list.
func trimmed(text string, s span) span {
	for s.end > s.start && oneOf(text[s.end-1], `)]}>,;\ `) && !strings.HasSuffix(s.in(text), Mask) {
		s.end--
	}
	return s
}
