package e2e

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

func TestARestoredBackupIsInWALModeAgain(t *testing.T) {
	s := newSite(t)
	s.record(1, "a")
	backup := s.dir + "/backup.db"
	sql(t, s.db, "VACUUM INTO '"+backup+"'")
	equal(t, sql(t, backup, "PRAGMA journal_mode"), []string{"delete"})
	s.with("CRAWLWATCH_DB="+backup).record(1, "a")
	equal(t, sql(t, backup, "PRAGMA journal_mode"), []string{"wal"})
}

func TestAnotherMemberOfTheGroupDoesNoHarm(t *testing.T) {
	t.Parallel()
	for name, mode := range map[string]os.FileMode{"who may read": 0o640, "who may write": 0o660} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.openToOthers()
			check(t, os.Chown(s.dir, owner, sharedGroup))
			check(t, os.Chmod(s.dir, 0o770))
			s.command("crawl-ingest record --source first --items 5").asUser(owner).exits(0)
			check(t, os.Chown(s.db, owner, sharedGroup))
			check(t, os.Chmod(s.db, mode))
			theirs := s.with("CRAWLWATCH_STATE_DIR=" + s.dir + "/theirs")
			contains(t, &theirs.command("crawl-checker status").asUser(member).exits(0).out, "first")
			s.checkCommand().asUser(owner).exits(0)

			// Nor while each has the database open.
			server := theirs.command("crawl-checker serve --every 1h --listen 127.0.0.1:0").asUser(member).start().awaitOutput("msg=listening")
			_, address, _ := strings.Cut(server.err.String(), "msg=listening address=")
			page := "http://" + strings.Fields(address)[0]
			contains(t, get(t, page, "").body, "first")
			s.wrap("second", "echo ready; "+untilGo).asUser(owner).start()
			await(t, "the second source", func() bool { return strings.Contains(get(t, page, "").body, "second") })
			s.checkCommand().asUser(owner).exits(0)
		})
	}
}

func TestReadingAScrapersDatabaseLeavesNothingBesideIt(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	check(t, os.Chmod(s.dir, 0o777))
	sql(t, s.dir+"/goods.db", "PRAGMA journal_mode = WAL", "CREATE TABLE goods (id TEXT)", "INSERT INTO goods VALUES ('a')")
	s.config("[sources.a]\ndatabase = 'goods.db'\ntable = 'goods'")
	contains(t, &s.wrap("a", "true").asUser(member).exits(0).err, "items=1")
	equal(t, testkit.Must(filepath.Glob(s.dir+"/goods.db?*")), nil)
}

func TestATableBehindPgBouncer(t *testing.T) {
	s := newSite(t)
	pgbouncer, err := exec.LookPath("pgbouncer")
	if err != nil {
		pgbouncer = testkit.Need(t, "/usr/sbin/pgbouncer", "the package pgbouncer")
	}
	direct := testkit.Must(url.Parse(testkit.Postgres(t)))
	address := testkit.Must(rig.FreeAddress())
	_, port, _ := net.SplitHostPort(address)
	settings := s.write("pgbouncer.ini", fmt.Sprintf("[databases]\nshop = host=127.0.0.1 port=%s dbname=%s user=postgres\n[pgbouncer]\n"+
		"listen_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n", direct.Port(), direct.Path[1:], port))
	bouncer := s.command(pgbouncer, settings)
	if os.Geteuid() == 0 { // it refuses to run as root
		s.openToOthers()
		bouncer.asUser(owner)
	}
	bouncer.start()
	check(t, rig.AwaitListener(address))

	sql(t, direct.String(), "CREATE TABLE goods (id INTEGER, price NUMERIC, run TEXT, seen timestamp)", "INSERT INTO goods VALUES (1, NULL, 'r0', now() - interval '1 day')",
		"CREATE TABLE beats (run_id TEXT, phase TEXT, detail TEXT, updated_at timestamptz)", "INSERT INTO beats VALUES ('r', 'complete', '', now())")
	s.config(`[sources.a]
database = %[1]q
query = "SELECT * FROM goods WHERE run <> :run_id AND seen < :started_at"
heartbeat_table = "beats"
sinks.one = { database = %[1]q, table = "goods" }
sinks.two = { database = %[1]q, table = "goods" }
[sources.b]
database = %[1]q
table = "goods"
time_column = "seen"
table_timezone = "Europe/Berlin"`, "postgres://postgres@"+address+"/shop?sslmode=disable")
	for range 3 {
		contains(t, &s.wrap("a", "true").exits(0).err, "items=1", "!WARN")
		s.quiet(1)
		contains(t, s.ok("crawl-checker parity --verify"), "0 differences")
	}
}
