package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/rig"
)

func (b *bench) faults() {
	for _, database := range databases {
		b.killStorm(database)
	}
	b.crowd()
	b.badSurroundings()
	b.lockedUnderLoad()
	b.limits()
}

const pythonWriter = `
import sqlite3, sys
db = sqlite3.connect("ops.db", timeout=60, isolation_level=None)
db.execute("CREATE TABLE IF NOT EXISTS crawl_runs (run_id TEXT PRIMARY KEY, source TEXT, started_at, finished_at, "
           "status TEXT, items INTEGER, errors INTEGER, http_429 INTEGER)")
for n in range(int(sys.argv[1])):
    db.execute("INSERT INTO crawl_runs (run_id, source, started_at, status) VALUES (?, 'python', datetime('now'), 'running')", (f"py-{n}",))
    db.execute("UPDATE crawl_runs SET status = 'ok', items = 5, finished_at = datetime('now') WHERE run_id = ?", (f"py-{n}",))
`

// crowd starts many wrappers at once on a file that does not exist yet.
func (b *bench) crowd() {
	s, wrappers := b.site("SQLite"), b.size(200, 40)
	checker := s.command("crawl-checker", "check", "--every", "100ms")
	writers := []*exec.Cmd{s.command("python3", "-c", pythonWriter, fmt.Sprint(wrappers))}
	for n := range wrappers {
		writers = append(writers, s.command("crawl-ingest", "run", "--source", fmt.Sprint("s", n), "--",
			"sh", "-c", "sleep 0.2; echo event=stats items=5"))
	}
	began := time.Now()
	check(checker.Start())
	for _, command := range writers {
		check(command.Start())
	}
	for _, command := range writers {
		check(command.Wait())
	}
	took := time.Since(began)
	server{Cmd: checker}.stop()
	spooled := len(must(os.ReadDir(s.dir + "/state/spool")))
	s.output("crawl-checker", "check")
	judged := s.value("SELECT count(*) FROM crawl_runs JOIN crawl_judged USING (run_id) WHERE status = 'ok' AND items = 5")
	expect(judged == fmt.Sprint(2*wrappers) && s.value("PRAGMA integrity_check") == "ok",
		"%s of %d runs were judged", judged, 2*wrappers)
	report("%d wrappers at once beside a checker and a Python writer: all %s runs stored and judged in %v; "+
		"%d were still spooled at the end", wrappers, judged, took.Round(100*time.Millisecond), spooled)
}

// badSurroundings wraps a scraper and makes a pass under each fault.
func (b *bench) badSurroundings() {
	silent := must(new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0"))
	defer silent.Close()
	const onSmallDisk = `mkdir disk; mount -t tmpfs -o size=1m tmpfs disk; ` +
		`export CRAWLWATCH_DB=$PWD/disk/ops.db CRAWLWATCH_STATE_DIR=$PWD/disk; ` +
		`crawl-ingest record --source a >/dev/null;`
	const corrupted = "crawl-ingest record --source a >/dev/null; " +
		"yes | dd of=ops.db bs=4096 seek=1 count=40 iflag=fullblock conv=notrunc;"
	silentDatabase := "export CRAWLWATCH_DB=postgres://" + silent.Addr().String() + "/x?connect_timeout=2;"
	silentServer := "export CRAWLWATCH_SERVER=http://" + silent.Addr().String() + ";"
	stepped := func(hours time.Duration) string {
		at := time.Now().Add(hours * time.Hour).Format(time.RFC3339)
		return "crawl-ingest record --source a --items 5 --finished-at " + at + " >/dev/null; crawl-checker check --now " + at + ";"
	}
	// cause is what the checker must name as it withholds its ping. With none, it must alert and ping.
	for _, fault := range []struct{ name, database, setup, cause string }{
		{"no fault", "SQLite", "", ""},
		{"a full disk", "SQLite", onSmallDisk + "cat /dev/zero >disk/filler;", "disk I/O error"},
		{"a read-only folder", "SQLite", onSmallDisk + "mount -o remount,ro disk;", "read-only file system"},
		{"a corrupt database", "SQLite", corrupted, "malformed"},
		{"a corrupt spool file", "SQLite", "mkdir -p state/spool; yes | head -c 999 >state/spool/a.jsonl;", ""},
		{"a corrupt spool file", "PostgreSQL", "mkdir -p state/spool; yes | head -c 999 >state/spool/a.jsonl;", ""},
		{"a database that never answers", "PostgreSQL", silentDatabase, "timeout"},
		{"an ingest server that never answers", "SQLite", silentServer, "nothing to watch"},
		{"runs and a pass stamped an hour ahead", "SQLite", stepped(1), ""},
		{"runs and a pass stamped an hour behind", "SQLite", stepped(-1), ""},
		{"runs and a pass stamped an hour ahead", "PostgreSQL", stepped(1), ""},
		{"runs and a pass stamped an hour behind", "PostgreSQL", stepped(-1), ""},
	} {
		s, slack, deadMan := b.site(fault.database), rig.NewReceiver(nil), rig.NewReceiver(nil)
		script := []string{"sh", "-c", fault.setup + `crawl-ingest run --source a -- sh -c 'echo hi; echo event=stats items=0 >&2'; echo $?
			crawl-ingest run --source b -- sh -c 'echo ho; exit 7'; echo $?
			ALERT_WEBHOOK_URL=` + slack.URL + ` CHECKER_HEARTBEAT_URL=` + deadMan.URL + ` crawl-checker check`}
		if strings.Contains(fault.setup, "mount") {
			script = append([]string{"unshare", "--user", "--map-root-user", "--mount"}, script...)
		}
		stdout, stderr, code := s.try(script...)
		alerted := slices.ContainsFunc(slack.Take(), func(r rig.Request) bool {
			return strings.Contains(r.Text(), "a: volume collapsed")
		})
		pinged := len(deadMan.Take()) > 0
		slack.Close()
		deadMan.Close()
		expect(stdout == "hi\n0\nho\n7\n", "%s harmed the scraper: %q\n%s", fault.name, stdout, stderr)
		copes := fault.cause == ""
		expect(alerted == copes && pinged == copes && (code == 0) == copes,
			"%s: alerted %t, pinged %t, exit %d\n%s", fault.name, alerted, pinged, code, stderr)
		_, complaint, _ := strings.Cut(stderr, "crawl-checker: ")
		expect(strings.Contains(complaint, fault.cause), "%s: the checker did not name %q: %s", fault.name, fault.cause, complaint)
		outcome := "withheld its ping"
		if pinged {
			outcome = "alerted and pinged"
		}
		report("%s (%s): the scraper was unharmed; the checker %s", fault.name, fault.database, outcome)
	}
}
