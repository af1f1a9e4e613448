package systemd

import (
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

// installationOf has one scheduled source, with some further settings.
func installationOf(t *testing.T, database, settings string) *Installation {
	t.Helper()
	path := testkit.Write(t, t.TempDir(), "crawlwatch.toml", "[sources.shop]\ncommand = 'true'\nschedule = 'daily'\n"+settings)
	setup := config.At(path, database)
	testkit.Check(t, setup.Err)
	return &Installation{Setup: setup, Program: "/usr/bin/crawl-ingest"}
}

func TestTheDatabaseIsLeftOutOnlyIfItHasAPassword(t *testing.T) {
	for database, leftOut := range map[string]bool{
		"/srv/ops.db":           false,
		"postgres://ops@db/ops": false,
		"postgres://ops@db/ops?options=-c%20jit%3Doff":                             false,
		"postgres://ops:hunter22@db/ops":                                           true,
		"postgres://ops:hunter22@db/ops?sslrootcert=/etc/ssl/certs/private/ca.pem": true,
		"postgres://ops@db/ops?password=hunter22":                                  true,
		"postgres://ops@db/ops?sslpassword=hunter22":                               true,
		"postgres://ops:5%x@db/ops":                                                true,
	} {
		in := installationOf(t, database, "")
		service, crontab := testkit.Must(in.Units())[0], testkit.Must(in.Crontab(time.UTC, time.Now()))
		for _, file := range []File{service, crontab} {
			if strings.Contains(file.Content, config.EnvDatabase) == leftOut {
				t.Errorf("%s, given %s:\n%s", file.Name, database, file.Content)
			}
		}
	}
}

func TestTheStartLimitOutlastsAFeedCommand(t *testing.T) {
	in := installationOf(t, "/srv/ops.db", "timeout = '1h'\nfeed_command = 'true'\nfeed_timeout = '30m'\n")
	testkit.Contains(t, testkit.Must(in.Units())[0].Content, "TimeoutStartSec=6300\n")
}
