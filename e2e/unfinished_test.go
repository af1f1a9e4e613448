package e2e

import (
	"fmt"
	"testing"
	"time"
)

func (s *site) startAt(id string, at time.Time) {
	sql(s.t, s.db, fmt.Sprintf("INSERT INTO crawl_runs (run_id, source, started_at, status) VALUES ('%s', 'a', '%s', 'running')", id, at.UTC().Format(time.RFC3339)))
}

func TestAJobThatStartsAndNeverFinishes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings    string
		withinHours int
		says        string
	}{
		"max_age":              {"[sources.a]\nmax_age = '3h'", 3, "started and not finished"},
		"max_age and schedule": {"[sources.a]\nmax_age = '3h'\nschedule = 'hourly'", 3, "started and not finished"},
		"schedule":             {"[sources.a]\nschedule = 'hourly'", 3, "started and not finished"},
		"no config":            {"", 9, "runs start and never finish"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.config("%s", c.settings)
			s.now = s.now.Truncate(time.Hour).Add(-20*time.Hour + time.Minute)
			s.record(1, "a --items 5 --finished-at "+s.now.Format(time.RFC3339))
			var messages []string
			for hour := range 12 {
				if hour > 0 {
					s.startAt(fmt.Sprint("r", hour), s.now)
				}
				for range 4 {
					messages = append(messages, s.pass()...)
				}
				if hour == c.withinHours {
					equal(t, len(messages), 1)
				}
			}
			equal(t, len(messages), 1)
			contains(t, messages[0], c.says, "!timer")
			contains(t, s.ok("crawl-checker runs"), "failed (unfinished)")
			s.record(1, "a --items 5 --finished-at "+s.now.Format(time.RFC3339))
			s.tells("recovered")
		})
	}
}

func TestOverlappingRunsAndALateFinish(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[defaults]\nmax_silence = '1h'\ndisable = ['hung']")
		s.record(1, "a --items 5 --finished-at 2026-01-01")
		for n := range 3 {
			s.startAt(fmt.Sprint("r", n), s.now.Add(time.Duration(n-3)*time.Second))
		}
		s.quiet(3)
		s.now = s.now.Add(time.Hour)
		s.tells("runs start and never finish", "2 runs in a row", "started and never reported its end")
		s.quiet(1)
		equal(t, sql(t, s.db, "SELECT DISTINCT status FROM crawl_runs WHERE run_id LIKE 'r%'"), []string{"running"})

		sql(t, s.db, "UPDATE crawl_runs SET status = 'ok', items = 5, finished_at = '"+time.Now().UTC().Format(time.RFC3339)+"' WHERE run_id = 'r0' AND status = 'running'")
		s.record(1, "a --run-id r1 --items 5")
		s.tells("runs that it rested on have changed", "!recovered")
		contains(t, s.ok("crawl-checker runs"), "!unfinished")
	})
}
