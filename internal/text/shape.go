package text

import (
	"strings"
	"unicode"
)

// Shape writes a value with nothing of its content: "<b>Ana</b>, 41" is "<a>Aa</a>, 9".
func Shape(value string) string {
	const firstPictograph = 0x2100
	var shape strings.Builder
	var previous rune
	for _, c := range value {
		switch {
		case unicode.IsUpper(c):
			c = 'A'
		case unicode.IsLetter(c), unicode.IsMark(c):
			c = 'a'
		case unicode.IsNumber(c):
			c = '9'
		case c >= firstPictograph && c != unicode.ReplacementChar:
			c = '*'
		}
		if c != previous {
			shape.WriteRune(c)
		}
		previous = c
	}
	return shape.String()
}
