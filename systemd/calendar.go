package systemd

import (
	"fmt"
	"strings"
	"time"

	"crawlwatch/internal/cron"
)

func onCalendar(s *cron.Schedule) (expressions []string) {
	for _, line := range s.Lines {
		expressions = append(expressions, calendarOfLine(line, s.Zone)...)
	}
	return expressions
}

// calendarOfLine writes a line for systemd, which needs both the day and the weekday
// to match. Where cron takes either, that is two expressions.
func calendarOfLine(s cron.Line, zone *time.Location) []string {
	number := func(n int) string { return fmt.Sprintf("%02d", n) }
	weekdays := list(s.Weekdays, 0, 6, func(n int) string { return time.Weekday(n).String()[:len("Sun")] })
	months, days := list(s.Months, 1, 12, number), list(s.Days, 1, 31, number)
	hours, minutes := list(s.Hours, 0, 23, number), list(s.Minutes, 0, 59, number)
	expression := func(weekdays, days string) string {
		text := fmt.Sprintf("%s *-%s-%s %s:%s:00 %s", weekdays, months, days, hours, minutes, zone)
		return strings.TrimPrefix(text, "* ")
	}
	if s.EitherDay {
		return []string{expression("*", days), expression(weekdays, "*")}
	}
	return []string{expression(weekdays, days)}
}

func list(set uint64, first, last int, name func(int) string) string {
	var names []string
	for n := first; n <= last; n++ {
		if set>>n&1 == 1 {
			names = append(names, name(n))
		}
	}
	if len(names) == last-first+1 {
		return "*"
	}
	return strings.Join(names, ",")
}
