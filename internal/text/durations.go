package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// SpanInDays is the length from which Span writes days and hours, and so drops the minutes.
const SpanInDays = 2 * day

// Span writes a duration in its two largest units. It is also valid in the config.
func Span(d time.Duration) string {
	pair := func(major, minor time.Duration, majorUnit, minorUnit string) string {
		d = d.Round(minor)
		whole := strconv.Itoa(int(d/major)) + majorUnit
		if d%major == 0 {
			return whole
		}
		return whole + " " + strconv.Itoa(int(d%major/minor)) + minorUnit
	}
	d = max(d, 0)
	switch {
	case d >= SpanInDays:
		return pair(day, time.Hour, "d", "h")
	case d >= time.Hour:
		return pair(time.Hour, time.Minute, "h", "m")
	case d >= time.Minute:
		return pair(time.Minute, time.Second, "m", "s")
	case d >= 10*time.Second:
		return d.Round(time.Second).String()
	}
	return d.Round(time.Millisecond).String()
}

var durationUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day, 'w': 7 * day}

// ParseDuration reads numbers with the units s, m, h, d and w, such as "26h" or "1d 12h".
func ParseDuration(text string) (time.Duration, error) {
	const century = float64(36500 * day)
	refusal := fmt.Errorf("%q is not a duration; give a unit (s, m, h, d or w), such as \"26h\"", Excerpt(text))
	rest := strings.ReplaceAll(strings.ToLower(text), " ", "")
	if rest == "" {
		return 0, refusal
	}
	total := 0.0
	for rest != "" {
		end := strings.IndexFunc(rest, func(c rune) bool { return (c < '0' || c > '9') && c != '.' })
		if end <= 0 {
			return 0, refusal
		}
		unit, width := durationUnits[rest[end]], 1
		if strings.HasPrefix(rest[end:], "ms") {
			unit, width = time.Millisecond, 2
		}
		amount, err := strconv.ParseFloat(rest[:end], 64)
		total += amount * float64(unit)
		if err != nil || unit == 0 || total > century {
			return 0, refusal
		}
		rest = rest[end+width:]
	}
	return time.Duration(total), nil
}
