package checker

import (
	"crawlwatch/checker/internal/doctor"
	"crawlwatch/checker/internal/fleet"
	"crawlwatch/checker/internal/parity"
	"crawlwatch/checker/internal/pass"
	"crawlwatch/checker/internal/web"
)

type (
	// PassOptions vary one pass.
	PassOptions = pass.Options
	// Pruned is what a pruning removed.
	Pruned = pass.Pruned
	// ServeOptions say where to listen and how often to make a pass.
	ServeOptions = web.Options
	// Report is how the sources stand.
	Report = fleet.Report
	// SourceReport is how one source stands.
	SourceReport = fleet.SourceReport
	// Replay is what the rules would have said about one source's runs.
	Replay = fleet.Replay
	// Coverage is which days of a source's window have come back.
	Coverage = fleet.Coverage
	// Month is one row of a coverage calendar.
	Month = fleet.Month
	// CalendarDay is one day of a month.
	CalendarDay = fleet.CalendarDay
	// DayState is how one day stands.
	DayState = fleet.DayState
	// Parity is how far a source's sinks agree.
	Parity = parity.Parity
	// Difference is one id on which the sinks disagree.
	Difference = parity.Difference
	// Mistake is something in the set-up that leaves the monitor blind.
	Mistake = doctor.Mistake
)

// The states of a day.
const DayCovered, DayMissing, DayOutside = fleet.DayCovered, fleet.DayMissing, fleet.DayOutside

// DefaultInterval is the time between passes that the shipped timer keeps.
const DefaultInterval = fleet.DefaultInterval
