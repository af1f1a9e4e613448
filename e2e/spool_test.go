package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

func TestASpoolFileOfAnotherUser(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	check(t, os.Chown(s.dir, owner, owner))
	s.command("crawl-ingest record --source a --items 5").asUser(owner).exits(0)
	path := s.write("state/spool/theirs.jsonl", "{}")
	check(t, os.Chmod(path, 0o600))
	s.checkCommand().asUser(owner).exits(0)
	contains(t, texts(s.slack), "a spooled run cannot be stored", "theirs.jsonl, which cannot be read: permission denied")
}

func TestARunThatWaitsTooLongInTheSpool(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 5")
	s.with("CRAWLWATCH_SERVER=http://"+testkit.Must(rig.FreeAddress())).record(1, "b --items 5")
	s.quiet(3)
	s.now = s.now.Add(time.Hour)
	s.tells("a spooled run cannot be stored", "has waited since")
}

func TestSpooledRunsFollowAMove(t *testing.T) {
	s := newSite(t).with("CRAWLWATCH_DB=")
	target := testkit.Postgres(t)
	spool := func(source string) {
		s.write("state/spool/"+source+".jsonl", strings.NewReplacer("/srv/crawlwatch/ops.db", s.db, `"spooled"`, `"`+source+`"`, `"run_id":"`, `"run_id":"`+source).Replace(released("spool-1.jsonl")))
	}
	s.config("database = 'ops.db'")
	s.record(1, "a --items 5")
	spool("before")
	s.ok("crawl-checker move", target)
	spool("after")
	s.config("database = %q\n[defaults]\nalert_after = 2", target)
	check(t, os.Rename(s.db, s.db+".old"))
	s.quiet(1)
	equal(t, sql(t, target, "SELECT source FROM crawl_runs ORDER BY 1"), []string{"a", "after", "before"})

	// With no word of a move, the run waits rather than go to a new file.
	s.db = filepath.Join(s.dir, "other.db")
	spool("lost")
	contains(t, s.fails(1, "crawl-ingest flush"), "other.db is gone")
	equal(t, testkit.Must(filepath.Glob(s.dir+"/*.db")), nil)
}
