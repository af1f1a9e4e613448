package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text storable in both databases: valid UTF-8 with no NUL.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Line makes text one line that a terminal shows as it is.
func Line(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || c > unicode.MaxASCII && unicode.In(c, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return c
	}, text)
}

// Clip cleans text and shortens it to at most limit bytes, marking the cut.
func Clip(text string, limit int) string {
	text = Clean(text)
	if len(text) <= limit {
		return text
	}
	end := max(0, limit-len("…"))
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Excerpt is as much of a faulty value as an error quotes.
func Excerpt(text string) string {
	const quotedBytes = 60
	return Clip(text, quotedBytes)
}

// Tail cleans text and keeps at most its last limit bytes, from the start of a line if it has several.
func Tail(text string, limit int) string {
	text = Clean(text)
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	_, rest, _ := strings.Cut(text, "\n")
	if rest != "" {
		return rest
	}
	return strings.ToValidUTF8(text, "")
}
