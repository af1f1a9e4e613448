package cron

import "time"

// next returns the first slot after a time, or the zero time if there is none.
// A fixed-time slot inside the spring gap falls at the gap's end, and is not repeated in autumn.
func (l *Line) next(after time.Time, zone *time.Location) time.Time {
	const horizonYears = 41 // the longest wait for a 29 February on a given weekday
	end := after.AddDate(horizonYears, 0, 0)
	for at := after.Truncate(time.Minute).Add(time.Minute).In(zone); at.Before(end); {
		periodStart, periodEnd := at.ZoneBounds()
		wall := wallClock(at)
		if l.fixedTime && !periodStart.IsZero() {
			// Where the clock would stand had it not been changed.
			unchanged := wallClock(periodStart.Add(-time.Minute)).Add(time.Minute)
			if at.Equal(periodStart) && l.nextWall(unchanged, wall).Before(wall) {
				return at.UTC()
			}
			if wall.Before(unchanged) {
				at, wall = at.Add(unchanged.Sub(wall)), unchanged
			}
		}
		if periodEnd.IsZero() || !periodEnd.After(at) {
			periodEnd = at.AddDate(1, 0, 0)
		}
		slot := at.Add(l.nextWall(wall, wall.Add(periodEnd.Sub(at))).Sub(wall))
		if slot.Before(periodEnd) {
			return slot.UTC()
		}
		at = periodEnd
	}
	return time.Time{}
}

// wallClock is the time that a clock in at's zone shows, as a time in UTC.
func wallClock(at time.Time) time.Time {
	_, offset := at.Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}

// nextWall returns the first matching clock reading from one on, or limit if that comes first.
func (l *Line) nextWall(wall, limit time.Time) time.Time {
	has := func(set uint64, value int) bool { return set>>value&1 == 1 }
	for wall.Before(limit) {
		day, weekday := has(l.Days, wall.Day()), has(l.Weekdays, int(wall.Weekday()))
		dayMatches := day && weekday || l.EitherDay && (day || weekday)
		switch {
		case !dayMatches || !has(l.Months, int(wall.Month())):
			wall = wall.Truncate(24 * time.Hour).Add(24 * time.Hour)
		case !has(l.Hours, wall.Hour()):
			wall = wall.Truncate(time.Hour).Add(time.Hour)
		case !has(l.Minutes, wall.Minute()):
			wall = wall.Add(time.Minute)
		default:
			return wall
		}
	}
	return limit
}
