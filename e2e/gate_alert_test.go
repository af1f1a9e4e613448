package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func TestARunThatTheGateHoldsBackIsAnAlert(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.config("defaults.alert_after = 3")
		s.record(12, "a --items 100")
		s.quiet(1)
		s.record(1, "a --items 40")
		s.gate("a --dry-run", "bad")
		s.quiet(1)
		s.gate("a", "bad")
		s.tells("*a: volume dropped.* 40 items", "The gate held the run back.")
		s.record(1, "a --items 40")
		s.gate("a", "bad")
		s.quiet(1)
		s.record(1, "a --items 100")
		s.gate("a", "good")
		s.tells("recovered")

		s.wrap("a", "exit 4").exits(4)
		s.gate("a*", "failed")
		s.record(1, "a --items 100")
		s.tells("runs are failing, and has since recovered", "The gate held the run back.")
	})
}

func TestARunThatIsHeldBackByNoRuleIsAnAlert(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.record(1, "uncounted")
		s.record(1, "old --items 100 --finished-at "+ago(time.Hour))
		s.quiet(1)
		s.gate("uncounted", "unchecked")
		s.tells("*uncounted: the gate held a run back.* It has no item count.")
		s.gate("uncounted", "unchecked")
		s.record(1, "uncounted")
		s.quiet(1)
		s.record(1, "uncounted --items 5")
		s.tells("uncounted: recovered")

		s.gate("old --within 10m", "too_old")
		s.gate("old", "good")
		s.tells("*old: the gate held a run back.* The latest run was too old")
		s.record(1, "old --items 100")
		s.tells("old: recovered")
	})
}

func TestAGateThroughAServerRaisesTheAlertToo(t *testing.T) {
	s := newSite(t)
	s.config("[tokens.shops]\ntoken = 'shop-token-123'")
	s.record(12, "shop --items 100")
	s.record(1, "shop --items 40")
	server, checker := s.serve("crawl-checker serve")
	server.awaitOutput("pass finished")
	s.deadMan.Take()
	job := s.job(t.TempDir())
	job.gate("shop --dry-run --server "+checker, "bad")
	s.quiet(1)
	job.gate("shop --server "+checker, "bad")
	s.tells("volume dropped", "The gate held the run back.")
}

func TestAUserWhoCannotWriteMayGate(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.openToOthers()
		s.record(12, "good --items 100")
		s.record(12, "bad --items 100")
		s.record(1, "bad --items 40")
		reader := s
		if sqldb.IsPostgres(s.db) {
			address := testkit.Must(url.Parse(s.db))
			role := "reader_" + strings.TrimPrefix(address.Path, "/")
			sql(t, s.db, "CREATE ROLE "+role+" LOGIN PASSWORD 'only-reads'", "GRANT SELECT ON ALL TABLES IN SCHEMA public TO "+role)
			address.User = url.UserPassword(role, "only-reads")
			reader = s.with("CRAWLWATCH_DB=" + address.String())
		} else {
			check(t, os.Chown(s.db, 0, sharedGroup))
		}
		gate := func(arguments string, code int) string {
			return reader.command("crawl-checker gate " + arguments).asUser(member).exits(code).err.String()
		}
		equal(t, gate("good", 0), "")
		equal(t, gate("bad --dry-run", heldBack), "")
		contains(t, gate("bad", heldBack), "could not be stored, so it raises no alert by itself")
		contains(t, gate("*", heldBack), "could not be stored")
		s.record(1, "good --items 100") // the reader has left nothing in the owner's way
	})
}

// As on a volume that is mounted read-only.
func TestTheOwnerOfAReadOnlyDatabaseMayGate(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	s.record(1, "a --items 100")
	check(t, os.Chown(s.db, owner, owner))
	for _, mode := range []os.FileMode{0o600, 0o400} {
		check(t, os.Chmod(s.db, mode))
		contains(t, &s.command("crawl-checker gate a").asUser(owner).exits(0).out, "a: good.")
	}
}

// While a program has the database open, the newest run is only in the log, which lies beside the link's target.
func TestAReaderGatesTheNewestRunThroughALink(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	s.record(4, "a --items 100")
	check(t, os.Chown(s.db, 0, sharedGroup))
	other := testkit.Must(sqldb.Open(s.db, false))
	defer other.Close()
	testkit.Must(other.Exec("SELECT count(*) FROM crawl_runs"))
	s.record(1, "a --items 0")
	link := filepath.Join(s.dir, "link.db")
	check(t, os.Symlink(s.db, link))
	gate := s.with("CRAWLWATCH_DB=" + link).command("crawl-checker gate a --dry-run")
	contains(t, &gate.asUser(member).exits(heldBack).out, "volume collapsed")
}
