package report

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
	const month = "2006-01"
	first, _ := time.Parse(month, c.Window.From[:len(month)]) // the window was written from times
	for at := first; at.Format(month) <= c.Window.To[:len(month)]; at = at.AddDate(0, 0, 1) {
		day := CalendarDay{Date: at.Format(time.DateOnly), State: DayCovered}
		within := func(days crawl.Days) bool { return days.From <= day.Date && day.Date <= days.To }
		if !within(c.Window) {
			day.State = DayOutside
		} else if slices.ContainsFunc(c.Gaps, within) {
			day.State = DayMissing
		}
		if at.Day() == 1 {
			months = append(months, Month{Name: at.Format(month)})
		}
		months[len(months)-1].Days = append(months[len(months)-1].Days, day)
	}
	return months
}

// Coverage is nil for a source that neither reports ranges nor has a window.
// A window of 0 means the source's coverage_window, or else 90 days.
func (f *Fleet) Coverage(ctx context.Context, report *SourceReport, window time.Duration) (*Coverage, error) {
	const defaultWindow = 90 * crawl.Day
	source, covered := f.Setup.Config.Source(report.Name), report.State.Covered
	if source.CoverageTable != "" {
		ctx, cancel := context.WithTimeout(ctx, f.Setup.Config.Checker.ProbeTimeout)
		defer cancel()
		fromTable, err := userdb.Coverage(ctx, source, f.Setup.Database)
		if err != nil {
			return nil, fmt.Errorf("%s: coverage_table: %w", report.Name, err)
		}
		covered = append(fromTable, covered...)
	}
	if len(covered) == 0 && source.Rules.CoverageWindow == 0 && source.CoverageTable == "" {
		return nil, nil
	}
	days := rules.CoverageDays(&source.Rules, cmp.Or(window, source.Rules.CoverageWindow, defaultWindow), f.Clock())
	return &Coverage{Source: report.Name, Window: days, Gaps: append([]crawl.Days{}, days.Gaps(covered)...)}, nil
}
