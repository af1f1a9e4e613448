package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

const holding = `echo begun; cd "$HOME"; ` + untilGo

func TestTheDefaultLockCoversOnlyItsCommand(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(1, "a --items 1")
		elsewhere := s.wrap("a", holding)
		elsewhere.Dir = t.TempDir()
		shards := []*process{s.wrap("a", holding), s.wrap("a", holding+" # 2"), s.with("SHARD=3").wrap("a", holding), elsewhere}
		for _, shard := range shards {
			shard.start().awaitOutput("begun")
		}
		hosts := []*site{s, s.with("INVOCATION_ID=7", "SSH_TTY=/dev/pts/3")}
		if sqldb.IsPostgres(s.db) {
			hosts = append(hosts, s.otherHost())
		}
		for _, host := range hosts {
			contains(t, host.wrap("a", holding).exits(0).err.String(), "status=skipped", "the lock is held by run ")
			contains(t, host.wrap("a --lock skip", "echo other").exits(0).err.String(), "status=skipped", "the lock is held by run ")
		}
		s.write("go", "")
		for _, shard := range shards {
			contains(t, shard.exits(0).err.String(), "status=ok")
		}
		equal(t, testkit.Must(filepath.Glob(s.dir+"/state/locks/*")), []string{s.dir + "/state/locks/a.lock"})
	})
}

func TestALockThatWasAskedForCoversTheSource(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(1, "other --items 1")
		s.config("[sources.job]\ncommand = %q\n[sources.keyed]\nlock = 'skip'", holding)
		other := s
		if sqldb.IsPostgres(s.db) {
			other = s.otherHost()
		}
		for source, holder := range map[string]*process{
			"job": s.command("crawl-ingest run --source job"), "keyed": s.wrap("keyed", holding), "flag": s.wrap("flag --lock skip", holding),
		} {
			holder.start().awaitOutput("begun")
			equal(t, other.wrap(source, "echo ran").exits(0).out.String(), "")
			contains(t, fmt.Sprint(s.runs(source)[0].Status), string(crawl.Skipped))
		}
	})
}

func TestRunsThatKeepBeingSkippedAreOneAlert(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		const job = "echo ready; echo event=stats items=5; " + untilGo
		s.record(1, "a --items 5")
		holder := s.wrap("a", job).start().awaitOutput("ready")
		for range 2 {
			s.wrap("a", job).exits(0)
			s.quiet(1)
		}
		s.wrap("a", job).exits(0)
		s.tells("a: runs keep being skipped", "3 among the last 10")
		s.write("go", "")
		holder.exits(0)
		s.quiet(1)
		s.gate("a", "good")
		s.record(2, "a --items 5")
		s.tells(`recovered from "runs keep being skipped"`)
	})
}
