package systemd

import (
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"

	"crawlwatch/internal/cron"
	"crawlwatch/internal/testkit"
)

func TestSystemdGivesTheSameTimes(t *testing.T) {
	analyze := testkit.Need(t, "systemd-analyze", "the package systemd")
	elapse := regexp.MustCompile(`(?:Next elapse|Iter\S* #\d+): \w+ (\S+ \S+) UTC`)
	for _, expression := range []string{"daily", "*/15 * * * *", "30 6 * * 1-5", "0 */2 * * *", "0 0 13 * 5", "0 0 */2 * 5", "5,35 9-17/4 1,15 jan-mar,11 *", "0 4 * * 7", "0 0 29 2 *"} {
		for _, zone := range []string{"UTC", "Asia/Hong_Kong", "America/New_York"} {
			schedule := testkit.Must(cron.Parse([]string{expression}, testkit.Must(time.LoadLocation(zone))))
			command := exec.Command(analyze, append([]string{"calendar", "--iterations=20", "--base-time=2026-10-20 00:00:01 UTC"}, onCalendar(schedule)...)...)
			command.Env = []string{"TZ=UTC"}
			var theirs, ours []string
			for _, match := range elapse.FindAllStringSubmatch(string(testkit.Must(command.Output())), -1) {
				theirs = append(theirs, match[1])
			}
			slices.Sort(theirs)
			for at := time.Date(2026, 10, 20, 0, 0, 1, 0, time.UTC); len(ours) < 20; {
				at = schedule.Next(at)
				ours = append(ours, at.Format(time.DateTime))
			}
			testkit.Equal(t, []any{schedule.String(), slices.Compact(theirs)[:20]}, []any{schedule.String(), ours})
		}
	}
}
