package collect

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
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

// The year comes first, since 03-04-2026 may be either of two days.
var (
	dayPattern   = text.Pattern(`(?:19|20)\d\d[-_./]?\d\d[-_./]?\d\d`)
	clockPattern = text.Pattern(`^[-_T .]{0,2}(\d\d[-_:.h]?\d\d(?:[-_:.m]?\d\d)?)(?:\.\d+)?(Z|\+\d\d[-_:]?\d\d|-\d\d[-_:]\d\d)?(?:\D|$)`)
	epochPattern = text.Pattern(`(?:^|\D)(1[4-9]\d{8})(?:\d{3})?(?:\D|$)`)
)

// dateIn finds the last time in a path that is not in the future. One in the folder that all of the files share tells nothing.
func dateIn(path, sharedFolder string, now time.Time) date {
	path, sharedFolder = filepath.Clean(path), filepath.Clean(sharedFolder)
	isPast := func(d date) bool { return text.Plausible(d.at) && d.at.Before(now.Add(crawl.Day)) }
	for _, match := range slices.Backward(dayPattern().FindAllStringIndex(path, -1)) {
		before, day, after := path[:match[0]], path[match[0]:match[1]], path[match[1]:]
		d := parseDate(day, after)
		inLongerNumber := strings.TrimRight(before, digits) != before || d.dayOnly && strings.TrimLeft(after, digits) != after
		if !inLongerNumber && isPast(d) && !strings.HasPrefix(sharedFolder, before+day) {
			return d
		}
	}
	epoch := epochPattern().FindStringSubmatch(filepath.Base(path))
	if epoch == nil {
		return date{}
	}
	at, err := text.ParseTime(epoch[1])
	if err != nil || !isPast(date{at: at}) {
		return date{}
	}
	return date{at: at}
}

// parseDate adds the time of day, if what follows the day begins with one. With no zone it is local.
func parseDate(day, rest string) date {
	const dayLayout, clockLayout = "20060102", "150405"
	midnight, _ := time.Parse(dayLayout, digitsOf(day)) // zero if there is no such day
	groups := clockPattern().FindStringSubmatch(rest)
	if groups == nil {
		return date{at: midnight, dayOnly: true}
	}
	clock, zone := digitsOf(groups[1]), groups[2]
	layout, written := dayLayout+clockLayout[:len(clock)], digitsOf(day)+clock
	if zone != "" {
		layout, written = layout+"Z0700", written+zone[:1]+digitsOf(zone)
	}
	at, err := time.ParseInLocation(layout, written, time.Local)
	if err != nil {
		return date{at: midnight, dayOnly: true}
	}
	return date{at: at}
}

const digits = "0123456789"

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !strings.ContainsRune(digits, r) }), "")
}
