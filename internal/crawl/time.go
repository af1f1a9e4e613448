package crawl

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

var isoLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly, "20060102T150405Z0700", "20060102",
}

// ParseTime reads ISO 8601 as databases and loggers spell it, or epoch seconds or milliseconds.
// A time with no zone is UTC.
func ParseTime(text string) (time.Time, error) {
	iso := strings.ToUpper(strings.TrimSpace(text))
	if len(iso) > 10 && iso[10] == ' ' {
		iso = iso[:10] + "T" + iso[11:]
	}
	iso = strings.ReplaceAll(strings.TrimSuffix(iso, "UTC"), " ", "")
	for _, layout := range isoLayouts {
		if at, err := time.Parse(layout, iso); err == nil && Plausible(at.UTC()) {
			return at.UTC().Truncate(time.Microsecond), nil
		}
	}
	if epoch, err := strconv.ParseFloat(iso, 64); err == nil {
		if epoch >= 1e11 {
			epoch /= 1000
		}
		if epoch >= 1e8 && epoch < 7e9 {
			return time.UnixMicro(int64(epoch * 1e6)).UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; write it like 2026-09-30T06:30:00Z", Clip(text, 60))
}

// Plausible reports whether a time is one that every store and duration can hold.
func Plausible(at time.Time) bool {
	return at.Year() >= 1971 && at.Year() <= 2200
}

// Now is the wall clock at the precision that both databases keep.
func Now() time.Time {
	return time.Now().UTC().Truncate(time.Microsecond)
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Day is 24 hours.
const Day = 24 * time.Hour

var durationUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': Day, 'w': 7 * Day}

// ParseDuration reads numbers with the units s, m, h, d and w, such as "26h" or "1d 12h".
func ParseDuration(text string) (time.Duration, error) {
	const century = float64(36500 * Day)
	refusal := fmt.Errorf("%q is not a duration; give a unit (s, m, h, d or w), such as \"26h\"", Clip(text, 60))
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
