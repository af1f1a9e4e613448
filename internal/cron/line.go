package cron

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"time"

	parser "github.com/netresearch/go-cron"
)

var shorthands = map[string]string{
	"hourly": "0 * * * *", "daily": "0 0 * * *", "midnight": "0 0 * * *", "weekly": "0 0 * * 0",
	"monthly": "0 0 1 * *", "yearly": "0 0 1 1 *", "annually": "0 0 1 1 *",
}

// The fields of an expression, in order.
const (
	minuteField = iota
	hourField
	dayField
	monthField
	weekdayField
)

var bounds = [...]struct{ first, last int }{{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 6}}

// Line is a five-field cron expression.
// The library parses it; stepping is done here because none treats daylight saving as cron does.
type Line struct {
	// One bit per allowed value; Sunday is bit 0 of Weekdays.
	Minutes, Hours, Days, Months, Weekdays uint64
	// EitherDay says that a match of the day or of the weekday is enough.
	EitherDay bool
	// fixedTime jobs run once a day across a clock change; the others follow elapsed time.
	fixedTime bool
	fields    []string // as written
}

func parseLine(text string) (Line, error) {
	word := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "@")
	text = cmp.Or(shorthands[word], text)
	line := Line{fields: strings.Fields(text)}
	if len(line.fields) != len(bounds) || strings.ContainsAny(text, "=?#") {
		return line, fmt.Errorf("%q is not a schedule; write five cron fields, such as \"30 6 * * 1-5\", or \"daily\"", text)
	}
	reader, err := parser.TryNewParser(parser.Minute | parser.Hour | parser.Dom | parser.Month | parser.Dow)
	if err != nil {
		return line, err
	}
	parsed, err := reader.Parse(withoutLongSteps(line.fields))
	if err != nil {
		return line, fmt.Errorf("%q is not a schedule: %w", text, err)
	}
	spec, ok := parsed.(*parser.SpecSchedule)
	if !ok {
		return line, errors.New("only five-field cron schedules are supported")
	}
	line.Minutes, line.Hours = spec.Minute&every(minuteField), spec.Hour&every(hourField)
	line.Days, line.Months = spec.Dom&every(dayField), spec.Month&every(monthField)
	line.Weekdays = spec.Dow&every(weekdayField) | spec.Dow>>7&1 // 7 is Sunday too
	line.EitherDay = !line.starred(dayField) && !line.starred(weekdayField)
	line.fixedTime = !line.starred(minuteField) && !line.starred(hourField)
	if line.next(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), time.UTC).IsZero() {
		return line, fmt.Errorf("%q names a date that never comes", text)
	}
	return line, nil
}

func (l *Line) starred(field int) bool { return l.fields[field][0] == '*' }

// every has the bit of each value that a field can take.
func every(field int) uint64 { return 1<<(bounds[field].last+1) - 1<<bounds[field].first }

// withoutLongSteps replaces a range whose step passes its end, such as */24 for hours, by its
// first value. That is how cron reads it; the library refuses it.
func withoutLongSteps(fields []string) string {
	rewritten := make([]string, len(fields))
	for field, text := range fields {
		items := strings.Split(text, ",")
		for i, item := range items {
			var first, last, step int
			item = strings.Replace(item, "*", fmt.Sprintf("%d-%d", bounds[field].first, bounds[field].last), 1)
			_, err := fmt.Sscanf(item+"\n", "%d-%d/%d\n", &first, &last, &step)
			if err == nil && first <= last && step > last-first {
				items[i] = strconv.Itoa(first)
			}
		}
		rewritten[field] = strings.Join(items, ",")
	}
	return strings.Join(rewritten, " ")
}

// ForCron writes the line with only what Debian's cron reads as we do: no range that wraps round,
// and no step without a range. A leading star stays, since cron gives it a meaning of its own.
func (l *Line) ForCron() string {
	fields := make([]string, len(l.fields))
	for field, set := range []uint64{l.Minutes, l.Hours, l.Days, l.Months, l.Weekdays} {
		first, _, more := strings.Cut(l.fields[field], ",")
		switch {
		case !l.starred(field):
			fields[field] = ranges(set)
		case more:
			fields[field] = first + "," + ranges(set)
		default:
			fields[field] = first
		}
	}
	return strings.Join(fields, " ")
}

// ranges writes a set of values as "0-2,14-23".
func ranges(set uint64) string {
	var parts []string
	for set != 0 {
		first := bits.TrailingZeros64(set)
		last := first + bits.TrailingZeros64(^(set >> first)) - 1
		part := strconv.Itoa(first)
		if last > first {
			part += "-" + strconv.Itoa(last)
		}
		parts = append(parts, part)
		set &^= 1<<(last+1) - 1
	}
	return strings.Join(parts, ",")
}
