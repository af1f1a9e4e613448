// Package text words and parses numbers, times and durations, and makes any text safe to store and show.
package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Number writes 1200 as "1,200".
func Number[N int | int64 | float64](n N) string {
	digits := strconv.FormatFloat(math.Round(float64(n)), 'f', -1, 64)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count with its noun: "1 item", "1,200 items".
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Known writes a count, or the stand-in where it is unknown.
func Known(count *int64, unknown string) string {
	if count == nil {
		return unknown
	}
	return Number(*count)
}

// Percent writes a share with enough digits that a small one does not read as 0%.
func Percent(share float64) string {
	scale := 10.0
	for share > 0 && share*100*scale < 1 {
		scale *= 10
	}
	return strconv.FormatFloat(math.Round(share*100*scale)/scale, 'f', -1, 64) + "%"
}

// ParseCount reads a whole number that is not negative. "12.0" is one.
func ParseCount(text string) (int64, error) {
	count, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || count < 0 || count > 1<<53 || count != math.Trunc(count) {
		return 0, fmt.Errorf("%q is not a count", Excerpt(text))
	}
	return int64(count), nil
}

// AllDigits are as many as a float holds for certain, so Amount rounds away only the error of arithmetic.
const AllDigits = 15

// Amount writes a number of any size to some significant digits: "4,599", "46" or "0.0123".
func Amount(n float64, digits int) string {
	const smallest, largest = 1e-6, 1e15
	short := strconv.FormatFloat(n, 'g', digits, 64)
	n, _ = strconv.ParseFloat(short, 64) // it has just been written
	if n != 0 && (math.Abs(n) < smallest || math.Abs(n) >= largest) {
		return short
	}
	whole := Number(math.Trunc(n))
	_, fraction, hasFraction := strings.Cut(strconv.FormatFloat(n, 'f', -1, 64), ".")
	if hasFraction {
		return whole + "." + fraction
	}
	return whole
}
