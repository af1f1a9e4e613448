package checker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/userdb"
	"crawlwatch/rules"
)

// Coverage is which days of a source's window have come back.
type Coverage struct {
	Source string       `json:"source"`
	Window crawl.Days   `json:"window"`
	Gaps   []crawl.Days `json:"gaps"`
}

// DayState is how one day of the calendar stands.
type DayState string

// The states of a day.
const (
	DayCovered DayState = "came back"
	DayMissing DayState = "missing"
	DayOutside DayState = "outside"
)

// CalendarDay is one day, written YYYY-MM-DD.
type CalendarDay struct {
	Date  string
	State DayState
}

// Month is one row of the calendar.
type Month struct {
	Name string
	Days []CalendarDay
}

// Months lays the window out as whole months.
func (c *Coverage) Months() (months []Month) {
	first, _ := time.Parse("2006-01", c.Window.From[:7]) // the window was written from times
	for at := first; at.Format("2006-01") <= c.Window.To[:7]; at = at.AddDate(0, 0, 1) {
		day := CalendarDay{at.Format(time.DateOnly), DayCovered}
		within := func(days crawl.Days) bool { return days.From <= day.Date && day.Date <= days.To }
		if !within(c.Window) {
			day.State = DayOutside
		} else if slices.ContainsFunc(c.Gaps, within) {
			day.State = DayMissing
		}
		if at.Day() == 1 {
			months = append(months, Month{Name: day.Date[:7]})
		}
		months[len(months)-1].Days = append(months[len(months)-1].Days, day)
	}
	return months
}

// Coverage is nil for a source that neither reports ranges nor has a window.
// A window of 0 means the source's coverage_window, or else 90 days.
func (c *Checker) Coverage(ctx context.Context, report *SourceReport, window time.Duration) (*Coverage, error) {
	source, covered := c.Setup.Config.Source(report.Name), report.State.Covered
	if source.CoverageTable != "" {
		ctx, cancel := context.WithTimeout(ctx, c.Setup.Config.Checker.ProbeTimeout)
		defer cancel()
		fromTable, err := userdb.Coverage(ctx, source, c.Setup.Database)
		if err != nil {
			return nil, fmt.Errorf("%s: coverage_table: %w", report.Name, err)
		}
		covered = append(fromTable, covered...)
	}
	if len(covered) == 0 && source.Rules.CoverageWindow == 0 && source.CoverageTable == "" {
		return nil, nil
	}
	days := rules.CoverageDays(&source.Rules, cmp.Or(window, source.Rules.CoverageWindow, 90*crawl.Day), c.now())
	return &Coverage{report.Name, days, append([]crawl.Days{}, days.Gaps(covered)...)}, nil
}
