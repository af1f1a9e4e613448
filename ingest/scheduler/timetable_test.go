package scheduler

import (
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

func TestOnceAndOnlyOnce(t *testing.T) {
	cfg := testkit.Must(config.Load(testkit.Write(t, t.TempDir(), "c.toml", "[sources.a]\ncommand = 'x'\nschedule = '30 2 * * *'\ntimezone = 'Europe/Berlin'\njitter = '10m'")))
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	var table timetable
	table.set(cfg.Sources, func(string) time.Time { return now })
	perDay := map[int]int{}
	for range 365 * 24 * 60 {
		now = now.Add(time.Minute)
		for _, next := range table.due(now) {
			perDay[now.YearDay()]++
			testkit.Equal(t, now.Sub(next.slot) <= 10*time.Minute, true)
		}
	}
	for day := 1; day <= 365; day++ {
		testkit.Equal(t, []int{day, perDay[day]}, []int{day, 1})
	}

	now = now.AddDate(0, 0, 9).Add(-10 * time.Hour)
	afterDowntime, again, clockSetBack := table.due(now), table.due(now), table.due(now.Add(-time.Hour))
	testkit.Equal(t, []int{len(afterDowntime), len(again), len(clockSetBack), len(table.due(now))}, []int{1, 0, 0, 0})
}
