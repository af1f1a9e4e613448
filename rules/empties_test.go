package rules_test

import (
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// lastRunFails reports whether the volume rule fails the last run.
func lastRunFails(runs []crawl.Run) bool {
	last := runs[len(runs)-1]
	_, assessments := rules.BacktestFrom(&rules.Settings{}, nil, runs, rules.Scope{Until: last.At()})
	return assessments[last.ID].Items.Failed
}

func TestWhichEmptyRunsAreNormal(t *testing.T) {
	const varied = "800 1000 700 450 600 "
	hourly := func(i int, run *crawl.Run) {
		run.StartedAt, run.FinishedAt = monday.Add(time.Duration(i)*time.Hour), time.Time{}
	}
	times := strings.Repeat
	for name, c := range map[string]struct {
		runs   []crawl.Run
		alerts bool
	}{
		"a varied source after two outages":     {series(times(varied, 4) + "0 " + times(varied, 2) + "0 " + times(varied, 3) + "0"), true},
		"a grown source after two outages":      {series("300x9 0 300x8 0 300x4 1000x12 0"), true},
		"two failures while it was set up":      {series("1000 0 1000 0 1000x12 0"), true},
		"a catalogue that has long been flaky":  {series("1000x20 " + times("0 1000x3 0 1000x4 ", 20) + "1000x7 0"), true},
		"empty weekends, on a Sunday":           {series(times(varied+"0x2 ", 3)), false},
		"steady with empty weekends, on Sunday": {series(times("1000x5 0x2 ", 5)), false},
		"empty weekends, on a Wednesday":        {series(times(varied+"0x2 ", 10) + "800 1000 0"), true},
		"empty weekends, hourly":                {series(times("50x120 0x48 ", 4), hourly), false},
		"empty nights, at night":                {series(times("50x16 0x8 ", 6), hourly), false},
		"empty nights, at noon":                 {series(times("50x16 0x8 ", 6)+"50x6 0", hourly), true},
		"a count that doubles and halves":       {series(times("10 20 40 60 80 60 40 20 ", 3)+"10 0", hourly), false},
		"bursts":                                {series(times("90 4 60 200 70 35 0 120 8 55 80 0 ", 4), hourly), false},
		"empty every other run":                 {series(times("500 0 ", 10), hourly), true},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, lastRunFails(c.runs), c.alerts)
			if !c.alerts {
				alerts := alertsOf(rules.Settings{}, c.runs)
				late := len(alerts) > 0 && alerts[len(alerts)-1].FiredAt.After(c.runs[len(c.runs)*3/4].At())
				testkit.Equal(t, late, false)
			}
		})
	}
}
