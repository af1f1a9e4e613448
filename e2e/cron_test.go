package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

// Debian's own daemon gets the generated crontab, in a mount namespace of its own, and a clock that is about to reach a minute.
func TestRealCronStartsTheSameJobs(t *testing.T) {
	t.Parallel()
	cron := testkit.Need(t, "/usr/sbin/cron", "the package cron")
	testkit.Need(t, "pgrep", "the package procps")
	faketime := testkit.Must(filepath.Glob("/usr/lib/*/faketime/libfaketime.so.1"))
	if len(faketime) == 0 || os.Geteuid() != 0 {
		testkit.Missing(t, "root and the package libfaketime")
	}
	schedules := map[string]string{
		"night": `"* 14-2 * * *"`, "weekend": `"* * * * fri-sun"`, "offset": `"5/10 * * * *"`, "midnight": `"0 */24 * * *"`,
		"hourly": `"*/60 * * * *"`, "twice": `["0 12 * * *", "30 17 * * *"]`, "either": `"0 12 13 * 2"`, "both": `"0 12 */2 * 2"`,
		"winter": `"*/30,5 * * nov-feb *"`, "50% 'odd'": `"daily"`,
	}
	for moment, want := range map[string]string{
		"2026-10-04 00:00": "50% 'odd',hourly,midnight,night,weekend", // a Sunday
		"2026-10-05 02:15": "night,offset",
		"2026-10-06 12:00": "either,hourly,twice", // a Tuesday
		"2026-10-13 12:00": "both,either,hourly,twice",
		"2026-10-09 17:30": "night,twice,weekend",
		"2027-01-07 03:05": "offset,winter",
	} {
		t.Run(moment, func(t *testing.T) {
			s := newSite(t).with("TZ=UTC")
			// Cron starts jobs in the order of the file or in reverse, so these two come before and after the rest.
			settings := "[sources.'0']\nschedule = '* * * * *'\ncommand = 'true'\n[sources.zz]\nschedule = '* * * * *'\ncommand = 'true'\n"
			for name, schedule := range schedules {
				settings += fmt.Sprintf("[sources.%q]\nschedule = %s\ncommand = 'true'\n", name, schedule)
			}
			s.config("%s", settings)
			s.write("tabs/root", `MAILTO=""`+"\n"+s.ok("crawl-ingest units --crontab"))
			check(t, os.Chmod(s.dir+"/tabs/root", 0o600))
			s.ok("crontab -n tabs/root")

			start := testkit.Must(time.Parse("2006-01-02 15:04", moment)).Add(-3 * time.Second)
			daemon := s.command("unshare --mount sh -c", `mount --bind tabs /var/spool/cron/crontabs && mount -t tmpfs none /run && mount -t tmpfs none /etc/cron.d &&
				mount --bind /dev/null /etc/crontab && exec env LD_PRELOAD="$1" FAKETIME="$2" "$3" -f`, "sh", faketime[0], start.Format("@2006-01-02 15:04:05"), cron).start()
			await(t, "the jobs", func() bool {
				if len(s.runs("0")) == 0 || len(s.runs("zz")) == 0 {
					return false
				}
				children, _ := exec.Command("pgrep", "-P", fmt.Sprint(daemon.Process.Pid)).Output() // it exits 1 for none
				return !slices.ContainsFunc(strings.Fields(string(children)), alive)
			})
			equal(t, strings.Join(sql(t, s.db, "SELECT source FROM crawl_runs WHERE source NOT IN ('0', 'zz') ORDER BY 1"), ","), want)
		})
	}
}
