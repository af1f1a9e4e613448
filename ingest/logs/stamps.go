package logs

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/text"
)

// stamp is the time of a record. One without a zone is held as if it were UTC.
type stamp struct {
	at    time.Time
	zoned bool
}

var (
	writtenTime = text.Pattern(`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(Z| UTC| ?[+-]\d\d:?\d\d\b)?`)
	pythonTime  = text.Pattern(`^datetime\.datetime\(([\d, ]+)`)
)

func (s stamp) isZero() bool { return s.at.IsZero() }

// findStamp returns the time at which a line was logged, and not one that its message or an item mentions.
func (s *Stream) findStamp(line []byte) stamp {
	if bytes.IndexByte(line, escape) >= 0 {
		line = stripColours(nil, line)
	}
	line = unwrapLoguru(line)
	head := readHeader(line)
	if head.hasFields && !head.timed {
		fields := s.fields.of(line)
		if fields.get(levelKeys...) == nil && fields.get(messageKeys...) == nil {
			return stamp{}
		}
		return parseTimeField(fields.get(timeKeys...))
	}
	if head.level != noLevel && head.timed {
		found, _ := firstStamp(line[:head.end])
		return found
	}
	if head.level != noLevel {
		line = bytes.TrimLeft(line[head.end:], " \t:|-]")
	}
	line = bytes.TrimPrefix(line, []byte("["))
	if len(line) == 0 || !isDigit(line[0]) {
		return stamp{}
	}
	found, place := firstStamp(line[:min(len(line), maxHeaderBytes)])
	if place > 0 {
		return stamp{}
	}
	return found
}

func firstStamp(line []byte) (found stamp, place int) {
	match := writtenTime().FindSubmatchIndex(line)
	if match == nil {
		return stamp{}, 0
	}
	start, end, zoneStart := match[0], match[1], match[2]
	at, err := text.ParseTime(strings.ReplaceAll(string(line[start:end]), "/", "-"))
	if err != nil {
		return stamp{}, 0
	}
	return stamp{at: at, zoned: zoneStart >= 0}, start
}

func parseTimeField(value []byte) stamp {
	const secondDigits, millisecondDigits = 10, 13
	if contains(value, ":") {
		found, _ := firstStamp(value)
		return found
	}
	if len(value) < secondDigits {
		return stamp{}
	}
	// Finer epochs are cut to milliseconds.
	if !contains(value, ".") {
		value = value[:min(len(value), millisecondDigits)]
	}
	at, err := text.ParseTime(string(value))
	if err != nil {
		return stamp{}
	}
	return stamp{at: at, zoned: true}
}

// parsePythonTime reads datetime.datetime(2026, 12, 25, 8, 24, 13, 886408) as UTC, or returns zero.
func parsePythonTime(written string) time.Time {
	var parts [7]int // Python leaves out the last two when they are 0
	for i, number := range strings.Fields(strings.ReplaceAll(firstGroup(pythonTime(), written), ",", " ")) {
		if i < len(parts) {
			parts[i], _ = strconv.Atoi(number) // it is all digits
		}
	}
	at := time.Date(parts[0], time.Month(parts[1]), parts[2], parts[3], parts[4], parts[5], 0, time.UTC)
	if !text.Plausible(at) {
		return time.Time{}
	}
	return at.Add(time.Duration(parts[6]) * time.Microsecond)
}

// in returns the moment, in UTC, for a log written in a zone.
func (s stamp) in(zone *time.Location) time.Time {
	if s.zoned {
		return s.at
	}
	year, month, day := s.at.Date()
	hour, minute, second := s.at.Clock()
	return time.Date(year, month, day, hour, minute, second, s.at.Nanosecond(), zone).UTC()
}

// zoneShownBy returns the zone in which the stamp is the given moment. That is the assumed one unless they disagree.
func (s stamp) zoneShownBy(moment time.Time, assumed *time.Location) *time.Location {
	const (
		zoneStep  = 15 * time.Minute // every offset is a multiple
		maxOffset = 14 * time.Hour
		maxDelay  = 5 * time.Minute // between an event and its record
	)
	if s.isZero() || s.zoned || moment.IsZero() || s.in(assumed).Sub(moment).Abs() <= maxDelay {
		return assumed
	}
	difference := s.at.Sub(moment)
	offset := difference.Round(zoneStep)
	if offset.Abs() > maxOffset || (difference-offset).Abs() > maxDelay {
		return assumed
	}
	return time.FixedZone("", int(offset.Seconds()))
}
