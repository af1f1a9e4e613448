package checker

import (
	"time"

	"crawlwatch/checker/doctor"
	"crawlwatch/checker/fleet"
	"crawlwatch/checker/parity"
	"crawlwatch/checker/pass"
	"crawlwatch/internal/httpserve"
)

// PassOptions vary one pass.
type PassOptions struct {
	Now    time.Time // for drills; zero means the clock
	DryRun bool      // judge, but store and send nothing
	// AllFindings also loads the healthy findings of sources with no new run.
	AllFindings bool
	// Interval is the time to the next pass, if this process will make it.
	Interval time.Duration
}

// ServeOptions say where to listen and how often to make a pass.
type ServeOptions struct {
	httpserve.Options
	Interval time.Duration
}

type (
	// Pruned is what a pruning removed.
	Pruned = pass.Pruned
	// Report is how the sources stand.
	Report = fleet.Report
	// SourceReport is how one source stands.
	SourceReport = fleet.SourceReport
	// Progress is how far a run has come, beside what is usual.
	Progress = fleet.Progress
	// Running is a run in progress, as stop lists it.
	Running = fleet.Running
	// Plan is what an action would do now.
	Plan = fleet.Plan
	// GateResult says whether a source's latest run may be used.
	GateResult = fleet.GateResult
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
const (
	DayCovered = fleet.DayCovered
	DayMissing = fleet.DayMissing
	DayOutside = fleet.DayOutside
)

// DefaultInterval is the time between passes that the shipped timer keeps.
const DefaultInterval = fleet.DefaultInterval
