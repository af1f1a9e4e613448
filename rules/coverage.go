package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules/tracker"
)

const defaultCoverageLag = crawl.Day

var coverage = rule{
	name: "coverage", severity: finding.Warning, onPass: judgeCoverage,
	set:    func(s *Settings) bool { return s.CoverageWindow > 0 },
	advice: "Run the scraper again for those dates; crawl-checker coverage lists them all.",
}

// CoverageDays is the range that should have come back by now: the window, ending
// with the last day that had been over for coverage_lag.
func CoverageDays(settings *Settings, window time.Duration, now time.Time) crawl.Days {
	last := now.Add(-cmp.Or(settings.CoverageLag, defaultCoverageLag) - crawl.Day)
	return crawl.DaysBetween(last.Add(crawl.Day-max(window, crawl.Day)), last)
}

func judgeCoverage(v passView) []tracker.Verdict {
	const listed = 5
	if v.CoverageWindow == 0 {
		return nil
	}
	if v.ProbesCoverage && (v.Glance || len(v.ProbeFailures) > 0) {
		return v.unprobed()
	}
	covered := append(slices.Clone(v.state.Covered), v.Covered...)
	if len(covered) == 0 && (!v.owns("coverage_window") || v.state.LastOK.ID == "" && !v.ProbesCoverage) {
		return []tracker.Verdict{{Message: "No date range has been reported yet"}}
	}
	if len(covered) == 0 {
		return []tracker.Verdict{{Outcome: tracker.Fail, Advice: noDataAdvice, Title: "coverage_window has no data",
			Message: "coverage_window is set, but no run has reported a date range"}}
	}
	window := CoverageDays(v.Settings, v.CoverageWindow, v.now)
	missing, ranges := 0, []string{}
	for _, gap := range window.Gaps(covered) {
		missing += gap.Len()
		ranges = append(ranges, gap.String())
	}
	if len(ranges) > listed {
		ranges = append(ranges[:listed], "and "+text.Plural(len(ranges)-listed, "more range"))
	}
	result := tracker.Verdict{Outcome: tracker.Pass, Value: new(float64(missing)), Threshold: new(0.0), Message: fmt.Sprintf("Every day of %s came back", window)}
	if missing > 0 {
		result.Outcome, result.Title = tracker.Fail, "days are missing"
		result.Message = fmt.Sprintf("%d of the %s in the window never came back: %s",
			missing, text.Plural(window.Len(), "day"), strings.Join(ranges, ", "))
	}
	return []tracker.Verdict{result}
}
