package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestLostOutputIsNeverASuccess(t *testing.T) {
	s := newSite(t)
	own := receiver(t, nil)
	s = s.with("HEARTBEAT_URL=" + own.URL)
	for _, c := range []struct {
		script string
		code   int
	}{
		{`crawl-ingest run --source a -- head -c 99999 /dev/zero >/dev/full`, 1},
		{`crawl-ingest run --source a -- sh -c 'echo lost >&2' 2>/dev/full`, 1},
		// The reader leaves once the scraper has ended, with more on its way than one pipe holds.
		{`{ crawl-ingest run --source a -- sh -c 'head -c 99999 /dev/zero; exec >&-; : >go'; echo $? >code; } | { ` + untilGo + `; }; exit $(cat code)`, 141},
		{`{ crawl-ingest run --source a -- sh -c 'trap "" PIPE; while echo more; do :; done 2>&-'; echo $? >code; } | head -c 1; exit $(cat code)`, 0},
	} {
		s.command("sh -c", c.script).exits(c.code)
		run := s.latest("a")
		checked := run.Status == crawl.OK && len(run.Blind) == 0
		equal(t, []any{c.script, checked}, []any{c.script, false})
		if c.code != 0 {
			equal(t, []any{c.script, run.Reason, len(own.Take())}, []any{c.script, "output_lost", 0})
		}
	}
}

func TestStoppedWhileTheReaderIsStuck(t *testing.T) {
	s := newSite(t)
	theirs, ours := openPipe(s)
	defer ours.Close()
	p := s.wrap("a", "head -c 99999 /dev/zero; echo $$ >pid")
	p.Stdout = theirs
	p.start()
	await(t, "the scraper's end", func() bool {
		_, err := os.Stat("/proc/" + strings.TrimSpace(s.read("pid")))
		return s.read("pid") != "" && err != nil
	})
	p.signal(syscall.SIGTERM).exits(143)
	equal(t, s.latest("a").Reason, "output_lost")
}

func TestScraperMakesItsTerminalNonBlocking(t *testing.T) {
	s := newSite(t)
	const script = "import os\nos.set_blocking(0, False)\nfor n in range(50000): print(n)"
	p := s.command("crawl-ingest run --quiet --source a --", testkit.Need(t, "python3", "the package python3"), "-c", script)
	p.Stdout, p.Stderr, p.SysProcAttr = nil, nil, nil
	terminal := testkit.Must(pty.Start(p.Cmd))
	defer terminal.Close()
	_, _ = io.CopyBuffer(struct{ io.Writer }{&p.out}, struct{ io.Reader }{terminal}, make([]byte, 8)) // a terminal ends with an error
	equal(t, strings.Count(p.exits(0).out.String(), "\n"), 50000)
}

func TestCtrlCStopsTheCallingScript(t *testing.T) {
	t.Parallel()
	for name, job := range map[string]string{
		"while it runs":             `-- sh -c 'echo ready; exec sleep 600'`,
		"between two attempts":      `--retries 1 -- false`,
		"while it waits for a lock": `--lock wait -- true`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.config("[defaults]\nretry_backoff = '1h'")
			if strings.Contains(job, "--lock") {
				s.wrap("a", "echo holding; sleep 600").start().awaitOutput("holding")
			}
			p := s.command("bash -c", "for s in a b c; do crawl-ingest run --source $s "+job+"; done; echo PUBLISH")
			terminal := p.onTerminal()
			await(t, "the wrapper", func() bool {
				text := p.out.String()
				return strings.Contains(text, "ready") || strings.Contains(text, "attempt failed") || strings.Contains(text, "waiting for the lock")
			})
			testkit.Must(terminal.WriteString("\x03"))
			equal(t, p.exits(-1).ProcessState.String(), "signal: interrupt")
			equal(t, []any{s.runs("a")[0].Status, len(s.runs("b"))}, []any{"failed", 0})
		})
	}
}

func TestAnIgnoredSignalStillReachesAScraperThatWantsIt(t *testing.T) {
	s := newSite(t)
	const script = "import os, signal, sys, time\nsignal.signal(signal.SIGHUP, lambda *_: sys.exit(5))\nos.kill(os.getppid(), signal.SIGHUP)\ntime.sleep(600)"
	s.command("sh -c", `trap '' HUP; exec crawl-ingest run --source a -- "$@"`, "sh", testkit.Need(t, "python3", "the package python3"), "-c", script).exits(5)
	s.ok("sh -c", `trap '' TERM; exec crawl-ingest run --source a -- sh -c 'kill $PPID'`)
	equal(t, s.latest("a").Status, "ok")
}

func TestAHelperDoesNotKeepTheLock(t *testing.T) {
	s := newSite(t)
	holder := s.wrap("a --lock skip", `sleep 600 & echo $$ >pid; echo ready; `+untilGo).start().awaitOutput("ready")
	await(t, "the scraper to be noted", func() bool { return strings.Contains(s.read("state/locks/a.lock"), `"scraper"`) })
	holder.signal(syscall.SIGKILL).exits(-1)
	contains(t, &s.wrap("a", "true").exits(0).err, "status=skipped", "lives on as pid "+strings.TrimSpace(s.read("pid")))
	s.write("go", "")
	await(t, "the scraper's end", func() bool { return !alive(s.read("pid")) })
	equal(t, s.wrap("a", "echo next").exits(0).out.String(), "next\n")
}

func TestARunWaitsForABackfill(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		nightlyHost := s
		if strings.HasPrefix(s.db, "postgres") {
			nightlyHost = s.otherHost()
		}
		backfill := s.wrap("a --adhoc --lock skip", "echo ready; "+untilGo).start().awaitOutput("ready")
		contains(t, &s.wrap("a --adhoc", "true").exits(0).err, "status=skipped")
		nightly := nightlyHost.wrap("a", "echo event=stats items=5").start().awaitOutput("waiting for the lock")
		s.write("go", "")
		backfill.exits(0)
		nightly.exits(0)
		equal(t, []any{s.latest("a").Status, s.latest("a").Items}, []any{"ok", 5})
	})
}

func TestAConfigThatNeverAnswers(t *testing.T) {
	t.Parallel()
	for name, fifo := range map[string]string{"the file": "crawlwatch.toml", "an include": "more.toml"} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t).with("CRAWLWATCH_DB=")
			settings := fmt.Sprintf("database = %q", s.db)
			s.config("%s\ninclude = ['more.toml']", settings)
			_ = os.Remove(s.dir + "/" + fifo)
			check(t, syscall.Mkfifo(s.dir+"/"+fifo, 0o600))
			p := s.wrap("a", "echo hi; exit 7").exits(7)
			equal(t, p.out.String(), "hi\n")
			contains(t, &p.err, "no answer within 5s", "waits in the spool")
			check(t, os.Remove(s.dir+"/"+fifo))
			s.config("%s", settings)
			s.quiet(1)
			equal(t, s.latest("a").ExitCode, 7)
		})
	}
}
