package profile

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"crawlwatch/internal/text"
)

// A value is known by its shape alone, never by its words or by the name of its field.

func isDigit(c byte) bool { return c-'0' <= 9 }

// isTime recognises a moment in most spellings: with a clock, or as a count since 1970.
func isTime(value []byte) bool {
	const shortest, longest = len("10:25:27"), 45
	return len(value) >= shortest && len(value) <= longest && hasShapeOfTime(value)
}

// hasColonNearEnd looks at the last 16 bytes of at least 8, all at once.
func hasColonNearEnd(value []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	a := binary.LittleEndian.Uint64(value[max(0, len(value)-16):]) ^ ':'*ones
	b := binary.LittleEndian.Uint64(value[len(value)-8:]) ^ ':'*ones
	return ((a-ones)&^a|(b-ones)&^b)&highs != 0
}

func hasShapeOfTime(value []byte) bool {
	const fewestDigits = len("1/2/2026 9:30") - len("// :")
	if !isDigit(value[0]) && !hasColonNearEnd(value) { // the quick way out, since every value comes here
		return false
	}
	colon := bytes.IndexByte(value, ':')
	if colon < 0 {
		return isDigit(value[0]) && isCountedTime(value)
	}
	if !isClockColon(value, colon) {
		return false
	}
	hasSeconds := isClockColon(value, colon+3)
	return hasSeconds || countDigits(value) >= fewestDigits
}

func isClockColon(value []byte, i int) bool {
	return i > 0 && i+2 < len(value) && value[i] == ':' && isDigit(value[i-1]) && value[i+1]-'0' <= 5 && isDigit(value[i+2])
}

func countDigits(value []byte) (count int) {
	for _, c := range value {
		if isDigit(c) {
			count++
		}
	}
	return count
}

// isCountedTime recognises the years 2017 to 2039 in seconds or finer since 1970, and 20261226T102527.
func isCountedTime(value []byte) bool {
	if string(value[:2]) < "15" || string(value[:2]) > "21" {
		return false
	}
	digits := 0
	for digits < len(value) && isDigit(value[digits]) {
		digits++
	}
	switch digits {
	case len("1798280727"), len("1798280727000"), len("1798280727000000"), len("1798280727000000000"), len("20261226102527"):
		return digits == len(value) || value[digits] == '.'
	case len("20261226"):
		return len(value) >= len("20261226T102527") && !isDigit(value[digits]) && countDigits(value) >= len("20261226102527")
	}
	return false
}

var (
	datePattern = text.Pattern(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})$|\b20\d\d \d\d?:\d\d:\d\d\b`)
	idPattern   = text.Pattern(`^(?i)([0-9a-f]{24,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)
	// A tag may be cut off with the text.
	markupPattern = text.Pattern(`(?i)</?[a-z][a-z0-9]*(/?>|\s[^<>]*(=[^<>]*$|>))|&([a-z]{2,6}|#\d+|#x[0-9a-f]+);`)
	// UTF-8 that was read as Windows-1252 or Latin-1, or a character that was lost in decoding.
	garbledPattern = text.Pattern(`[Â-ß]` + misreadByte + `|[à-ô]` + misreadByte + `{2}|\x{FFFD}`)
)

const misreadByte = `[\x{80}-\x{BF}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]`

// isDate also takes a time that is too wordy for isTime, such as JavaScript's.
func isDate(value string) bool {
	const shortest, longest = len("1/2/2026"), 80
	mayBe := len(value) >= shortest && len(value) <= longest && (isDigit(value[0]) || strings.Count(value, ":") > 1)
	return mayBe && datePattern().MatchString(value)
}

// isRandomID recognises a UUID, a MongoDB id or a hash.
func isRandomID(value string) bool {
	const shortest = 24
	return len(value) >= shortest && strings.Trim(value, "0123456789abcdefABCDEF-") == "" && idPattern().MatchString(value)
}

func hasMarkup(value string) bool {
	return strings.ContainsAny(value, "<&") && markupPattern().MatchString(value)
}

func isGarbled(value string) bool {
	return strings.ContainsFunc(value, func(c rune) bool { return c > unicode.MaxASCII }) && garbledPattern().MatchString(value)
}

const longestNumber = 40

var groupedPattern = text.Pattern(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)

func isInNoNumber(c rune) bool {
	return (c < '0' || c > '9') && c != '.' && c != ',' && c != '-' && c != '+' && c != 'e' && c != 'E'
}

// numberOf reads a number as programs write it, or with commas between its thousands.
func numberOf(value string) (number float64, is bool) {
	value = strings.TrimSpace(value)
	if len(value) > longestNumber || strings.ContainsFunc(value, isInNoNumber) {
		return 0, false
	}
	if strings.Contains(value, ",") && groupedPattern().MatchString(value) {
		value = strings.ReplaceAll(value, ",", "")
	}
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil && !math.IsInf(number, 0)
}

var decimalCommaPattern = text.Pattern(`^[-+]?(\d+|\d{1,3}(\.\d{3})+),\d+$`)

// amountOf also reads a number as people write it: "£51.77", "1.299,00 €" or "12 %".
func amountOf(value string) (amount float64, is bool) {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(value))
	if unicode.IsLetter(first) { // the quick way out for most text
		return 0, false
	}
	value = strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || c == '%' || c == '$' || c > unicode.MaxASCII && unicode.Is(unicode.Sc, c) {
			return -1
		}
		return c
	}, value)
	amount, is = numberOf(value)
	if !is && strings.Contains(value, ",") && decimalCommaPattern().MatchString(value) {
		return numberOf(strings.Replace(strings.ReplaceAll(value, ".", ""), ",", ".", 1))
	}
	return amount, is
}
