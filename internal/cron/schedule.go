// Package cron reads schedules and steps through them as Debian's cron does.
package cron

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // containers often have no zone files
)

// Schedule is one or more cron expressions in a time zone. A slot of any of them is a slot of the schedule.
type Schedule struct {
	Lines []Line
	Zone  *time.Location
}

// Parse reads expressions as one schedule. Each is in cron syntax, or a word such as "daily".
func Parse(texts []string, zone *time.Location) (*Schedule, error) {
	if len(texts) == 0 {
		return nil, errors.New("the list has no schedule")
	}
	s := &Schedule{Zone: zone}
	for _, text := range texts {
		line, err := parseLine(text)
		if err != nil {
			return nil, err
		}
		s.Lines = append(s.Lines, line)
	}
	return s, nil
}

func (s *Schedule) String() string {
	expressions := make([]string, len(s.Lines))
	for i, line := range s.Lines {
		expressions[i] = strings.Join(line.fields, " ")
	}
	return strings.Join(expressions, "; ") + " " + s.Zone.String()
}

// Next returns the first slot after a time, or the zero time if there is none.
func (s *Schedule) Next(after time.Time) (first time.Time) {
	for i := range s.Lines {
		slot := s.Lines[i].next(after, s.Zone)
		if first.IsZero() || !slot.IsZero() && slot.Before(first) {
			first = slot
		}
	}
	return first
}

// Latest returns the last slot at or before a time, or the zero time if there was none.
func (s *Schedule) Latest(at time.Time) time.Time {
	const century = 100 * 365 * 24 * time.Hour
	for back := time.Minute; back < century; back *= 2 {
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

// MayOverlap reports whether two of the lines could name the same minute.
func (s *Schedule) MayOverlap() bool {
	for i, a := range s.Lines {
		for _, b := range s.Lines[:i] {
			weekdaysApart := !a.EitherDay && !b.EitherDay && a.Weekdays&b.Weekdays == 0
			if a.Minutes&b.Minutes != 0 && a.Hours&b.Hours != 0 && a.Months&b.Months != 0 && !weekdaysApart {
				return true
			}
		}
	}
	return false
}
