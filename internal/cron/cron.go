// Package cron reads schedules and steps through them as Debian's cron does.
package cron

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // containers often have no zone files

	parser "github.com/netresearch/go-cron"
)

var shorthands = map[string]string{
	"hourly": "0 * * * *", "daily": "0 0 * * *", "midnight": "0 0 * * *", "weekly": "0 0 * * 0",
	"monthly": "0 0 1 * *", "yearly": "0 0 1 1 *", "annually": "0 0 1 1 *",
}

// Schedule is a five-field cron expression in a time zone.
// The library parses it; stepping is done here because none treats daylight saving as cron does.
type Schedule struct {
	Expression string
	Zone       *time.Location
	// One bit per allowed value; Sunday is bit 0 of Weekdays.
	Minutes, Hours, Days, Months, Weekdays uint64
	// EitherDay says that a match of the day or of the weekday is enough.
	EitherDay bool
	// fixedTime jobs run once a day across a clock change; the others follow elapsed time.
	fixedTime bool
}

// Parse reads cron syntax or a word such as "daily".
func Parse(text string, zone *time.Location) (*Schedule, error) {
	if long, ok := shorthands[strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "@")]; ok {
		text = long
	}
	fields := strings.Fields(text)
	if len(fields) != 5 || strings.ContainsAny(text, "=?#") {
		return nil, fmt.Errorf("%q is not a schedule; write five cron fields, such as \"30 6 * * 1-5\", or \"daily\"", text)
	}
	reader, err := parser.TryNewParser(parser.Minute | parser.Hour | parser.Dom | parser.Month | parser.Dow)
	if err != nil {
		return nil, err
	}
	expression := strings.Join(fields, " ")
	parsed, err := reader.Parse(expression)
	if err != nil {
		return nil, fmt.Errorf("%q is not a schedule: %w", text, err)
	}
	spec, ok := parsed.(*parser.SpecSchedule)
	if !ok {
		return nil, errors.New("only five-field cron schedules are supported")
	}
	starred := func(field int) bool { return fields[field][0] == '*' }
	s := &Schedule{
		Expression: expression, Zone: zone,
		Minutes: spec.Minute & (1<<60 - 1), Hours: spec.Hour & (1<<24 - 1), Days: spec.Dom & (1<<32 - 2),
		Months: spec.Month & (1<<13 - 2), Weekdays: spec.Dow&(1<<7-1) | spec.Dow>>7&1,
		EitherDay: !starred(2) && !starred(4), fixedTime: !starred(0) && !starred(1),
	}
	if s.Next(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, fmt.Errorf("%q names a date that never comes", text)
	}
	return s, nil
}

func (s *Schedule) String() string {
	return s.Expression + " " + s.Zone.String()
}

// Next returns the first slot after a time, or the zero time if there is none.
// A fixed-time slot inside the spring gap falls at the gap's end, and is not repeated in autumn.
func (s *Schedule) Next(after time.Time) time.Time {
	const horizonYears = 41 // the longest wait for a 29 February on a given weekday
	end := after.AddDate(horizonYears, 0, 0)
	for at := after.Truncate(time.Minute).Add(time.Minute).In(s.Zone); at.Before(end); {
		periodStart, periodEnd := at.ZoneBounds()
		wall := wallClock(at)
		if s.fixedTime && !periodStart.IsZero() {
			// Where the clock would stand had it not been changed.
			unchanged := wallClock(periodStart.Add(-time.Minute)).Add(time.Minute)
			if at.Equal(periodStart) && s.nextWall(unchanged, wall).Before(wall) {
				return at.UTC()
			}
			if wall.Before(unchanged) {
				at, wall = at.Add(unchanged.Sub(wall)), unchanged
			}
		}
		if periodEnd.IsZero() || !periodEnd.After(at) {
			periodEnd = at.AddDate(1, 0, 0)
		}
		slot := at.Add(s.nextWall(wall, wall.Add(periodEnd.Sub(at))).Sub(wall))
		if slot.Before(periodEnd) {
			return slot.UTC()
		}
		at = periodEnd
	}
	return time.Time{}
}

// Latest returns the last slot at or before a time, or the zero time if there was none.
func (s *Schedule) Latest(at time.Time) time.Time {
	for back := time.Minute; back < 100*365*24*time.Hour; back *= 2 {
		var last time.Time
		for slot := s.Next(at.Add(-back)); !slot.IsZero() && !slot.After(at); slot = s.Next(slot) {
			last = slot
		}
		if !last.IsZero() {
			return last
		}
	}
	return time.Time{}
}

// wallClock is the time that a clock in at's zone shows, as a time in UTC.
func wallClock(at time.Time) time.Time {
	_, offset := at.Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}

// nextWall returns the first matching clock reading from one on, or limit if that comes first.
func (s *Schedule) nextWall(wall, limit time.Time) time.Time {
	has := func(set uint64, value int) bool { return set>>value&1 == 1 }
	for wall.Before(limit) {
		day, weekday := has(s.Days, wall.Day()), has(s.Weekdays, int(wall.Weekday()))
		dayMatches := day && weekday || s.EitherDay && (day || weekday)
		switch {
		case !dayMatches || !has(s.Months, int(wall.Month())):
			wall = wall.Truncate(24 * time.Hour).Add(24 * time.Hour)
		case !has(s.Hours, wall.Hour()):
			wall = wall.Truncate(time.Hour).Add(time.Hour)
		case !has(s.Minutes, wall.Minute()):
			wall = wall.Add(time.Minute)
		default:
			return wall
		}
	}
	return limit
}
