package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Moment writes a time for a message.
func Moment(at time.Time) string {
	return at.UTC().Format("2006-01-02 15:04 UTC")
}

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
