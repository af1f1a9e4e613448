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
	const dateEnd = len(time.DateOnly)
	if len(iso) > dateEnd && iso[dateEnd] == ' ' {
		iso = iso[:dateEnd] + "T" + iso[dateEnd+1:]
	}
	iso = strings.ReplaceAll(strings.TrimSuffix(iso, "UTC"), " ", "")
	for _, layout := range isoLayouts {
		at, err := time.Parse(layout, iso)
		if err == nil && Plausible(at.UTC()) {
			return at.UTC().Truncate(time.Microsecond), nil
		}
	}
	at, isEpoch := parseEpoch(iso)
	if !isEpoch {
		return at, fmt.Errorf("%q is not a time; write it like 2026-09-30T06:30:00Z", Excerpt(text))
	}
	return at, nil
}

func parseEpoch(text string) (at time.Time, isEpoch bool) {
	// Seconds from 1973 to 2191. The same span in milliseconds does not overlap it.
	const earliest, latest = 1e8, 7e9
	seconds, err := strconv.ParseFloat(text, 64)
	if seconds >= earliest*1000 {
		seconds /= 1000
	}
	if err == nil && seconds >= earliest && seconds < latest {
		return time.UnixMicro(int64(seconds * 1e6)).UTC(), true
	}
	return at, false
}

// Plausible reports whether a time is one that every store and duration can hold.
func Plausible(at time.Time) bool {
	return at.Year() >= 1971 && at.Year() <= 2200
}
