package collect

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"crawlwatch/internal/crawl"
)

// date is the time in a file's name.
type date struct {
	at      time.Time
	dayOnly bool
}

func (d date) isZero() bool { return d.at.IsZero() }

func (d date) String() string {
	if d.isZero() {
		return ""
	}
	return d.at.UTC().Format(time.RFC3339)
}

func (d date) orElse(other time.Time) time.Time {
	if d.isZero() {
		return other
	}
	return d.at
}

// refinedBy takes the hour from a modification time on the same day.
func (d date) refinedBy(modified time.Time) time.Time {
	if d.dayOnly && modified.Truncate(crawl.Day).Equal(d.at) {
		return modified
	}
	return d.orElse(modified)
}

// datePattern has the groups day, time, zone and epoch. The year comes first, since 03-04-2026 may be two days.
var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const day = `((?:19|20)\d\d[-_./]?\d\d[-_./]?\d\d)`
	const clock = `(\d\d(?:[-_:.h]?\d\d(?:[-_:.m]?\d\d)?)?)(?:\.\d+)?`
	const zone = `(Z|[-+]\d\d[-_:]?\d\d)`
	return regexp.MustCompile(`(?:^|\D)(?:` + day + `(?:[-_T /.]{0,2}` + clock + zone + `?)?|(1[4-9]\d{8})(?:\d{3})?)(?:\D|$)`)
})

// dateIn finds the last time in a path that is not in the future. One in the folder that all of the files share tells nothing.
func dateIn(path, sharedFolder string, now time.Time) date {
	path = filepath.Clean(path)
	shared := len(filepath.Clean(sharedFolder)) + len("/")
	if filepath.Clean(sharedFolder) == "." {
		shared = 0
	}
	for _, match := range slices.Backward(datePattern().FindAllStringSubmatchIndex(path, -1)) {
		groups := datePattern().FindStringSubmatch(path[match[0]:match[1]])
		d := parseDate(groups[1], groups[2], groups[3], groups[4])
		if match[1] > shared && !d.isZero() && d.at.Before(now.Add(crawl.Day)) {
			return d
		}
	}
	return date{}
}

func parseDate(day, clock, zone, epoch string) date {
	if epoch != "" {
		seconds, _ := strconv.ParseInt(epoch, 10, 64) // the pattern allows only digits
		return date{at: time.Unix(seconds, 0)}
	}
	const dayLayout, clockLayout = "20060102", "150405"
	day, clock = digitsOf(day), digitsOf(clock)
	layout, written := dayLayout+clockLayout[:len(clock)], day+clock
	switch zone {
	case "":
	case "Z":
		layout, written = layout+"Z07", written+zone
	default:
		layout, written = layout+"-0700", written+zone[:1]+digitsOf(zone)
	}
	at, err := time.ParseInLocation(layout, written, time.Local)
	if err == nil && clock != "" {
		return date{at: at}
	}
	at, _ = time.Parse(dayLayout, day) // zero if there is no such day
	return date{at: at, dayOnly: true}
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), "")
}
