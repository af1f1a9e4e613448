package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

func TestStreamsPassThrough(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		input := append(bytes.Repeat([]byte("x"), testkit.Size(100, 2)<<20), strings.Repeat("\nshort", testkit.Size(3_000_000, 30_000))+"\x00\xff\xfe end"...)
		sum := sha256.New()
		p := s.wrap("a --quiet", "cat; printf 'to stderr' >&2; exit 7")
		p.Stdin, p.Stdout = bytes.NewReader(input), sum
		equal(t, p.exits(7).err.String(), "to stderr")
		equal(t, fmt.Sprintf("%x", sum.Sum(nil)), fmt.Sprintf("%x", sha256.Sum256(input)))
		run := s.latest("a")
		equal(t, []any{run.Status, run.Reason, run.ExitCode, run.Items, run.PeakMemory+run.MemoryUnder > 0, len(run.Output) <= crawl.MaxOutputBytes}, []any{"failed", "exit", 7, nil, true, true})
		contains(t, run.Output, "\uFFFD end", "to stderr")
	})
}

func TestMergedStreamsKeepTheirOrder(t *testing.T) {
	s := newSite(t)
	got := s.ok("sh -c", `crawl-ingest run --quiet --source a -- sh -c 'for i in 1 2 3 4; do echo o$i; echo e$i >&2; done; echo kept >&3' 2>&1 3>third`)
	equal(t, strings.Fields(got), strings.Fields("o1 e1 o2 e2 o3 e3 o4 e4"))
	equal(t, s.read("third"), "kept\n")
}

func TestCommandThatCannotStart(t *testing.T) {
	s := newSite(t)
	for command, code := range map[string]int{"no-such-scraper": 127, "./no-such-scraper": 127, s.write("plain", "echo hi"): 126} {
		contains(t, s.fails(code, "crawl-ingest run --source a --", command), command)
		equal(t, s.latest("a").Reason, "not_started")
	}
	check(t, os.Chmod(s.dir+"/plain", 0o755))
	equal(t, s.ok("crawl-ingest run --source a -- ./plain"), "hi\n")
	s.fails(2, "crawl-ingest run --source a")
	s.fails(2, "crawl-ingest run --source a --timeout 5 -- true")
}

func alive(pid string) bool {
	state, _ := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
	number, _ := strconv.Atoi(strings.TrimSpace(pid))
	return syscall.Kill(number, 0) == nil && !strings.Contains(string(state), ") Z ")
}

func TestSignals(t *testing.T) {
	s := newSite(t)
	trapping := s.wrap("a", `trap 'echo bye; exit 3' TERM; echo ready; sleep 600 & wait`).start().awaitOutput("ready")
	equal(t, trapping.signal(syscall.SIGTERM).exits(3).out.String(), "ready\nbye\n")
	equal(t, s.latest("a").ExitCode, 3)

	s.wrap("a", `sleep 600 & echo $! >pid; echo ready; wait`).start().awaitOutput("ready").signal(syscall.SIGTERM).exits(143)
	equal(t, []any{s.latest("a").Reason, alive(s.read("pid"))}, []any{"signal", false})

	// USR1 follows the same path after TERM, so by then a second TERM would have been counted.
	const counting = `trap 'echo term' TERM; trap 'exit 0' USR1; echo ready; while :; do sleep 0.02; done 2>/dev/null`
	for _, wholeGroup := range []int{1, -1} {
		p := s.wrap("a", counting).start().awaitOutput("ready")
		check(t, syscall.Kill(wholeGroup*p.Process.Pid, syscall.SIGTERM))
		equal(t, p.awaitOutput("term").signal(syscall.SIGUSR1).exits(0).out.String(), "ready\nterm\n")
	}
	equal(t, s.ok("sh -c", `trap '' HUP; crawl-ingest run --source a -- sh -c 'kill -HUP $$; echo survived'`), "survived\n")
}

func TestTimeoutEndsDescendants(t *testing.T) {
	s := newSite(t)
	testkit.Need(t, "setsid", "the package util-linux")
	s.wrap("a --timeout 1s", `(setsid sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600' &); sleep 600`).exits(124)
	equal(t, []any{s.latest("a").Reason, alive(s.read("pid"))}, []any{"timeout", false})
}

func (p *process) onTerminal() *os.File {
	p.Stdout, p.Stderr, p.SysProcAttr = nil, nil, nil
	terminal := testkit.Must(pty.Start(p.Cmd))
	p.t.Cleanup(func() { _ = terminal.Close() })
	go func() { _, _ = io.Copy(&p.out, terminal) }()
	return terminal
}

func TestTerminal(t *testing.T) {
	s := newSite(t)
	p := s.wrap("a", `trap 'echo caught; exit 5' INT; read name; echo "hello $name"; while :; do sleep 0.02; done`)
	terminal := p.onTerminal()
	testkit.Must(terminal.WriteString("world\n"))
	p.awaitOutput("hello world")
	testkit.Must(terminal.WriteString("\x03"))
	equal(t, strings.Count(p.exits(5).awaitOutput("run finished").out.String(), "caught"), 1)
}

func TestClosedPipeAndLingeringDescendant(t *testing.T) {
	s := newSite(t)
	equal(t, s.ok("sh -c", `{ crawl-ingest run --source a -- yes; echo $? >code; } | head -1`), "y\n")
	equal(t, s.read("code"), "141\n")

	// The wrapper ends though the daemon holds its pipes, and the daemon can go on writing.
	s.ok("sh -c", `crawl-ingest run --source a -- sh -c '(until [ -e go ]; do sleep 0.02; done; echo late) &' >log 2>errors`)
	s.wrap("a", "true").exits(0)
	equal(t, s.latest("a").Status, "ok")
	s.write("go", "")
	await(t, "the daemon's line", func() bool { return s.read("log") == "late\n" })
}

func TestLockOutlivesAKilledWrapperOnlyWhileTheScraperDoes(t *testing.T) {
	s := newSite(t)
	holder := s.wrap("a --lock skip", `echo ready; until [ -e go ]; do sleep 0.02; done; echo still writing; echo $$ >pid`).start().awaitOutput("ready")
	loser := s.wrap("a", "echo second").exits(0)
	equal(t, loser.out.String(), "")
	contains(t, &loser.err, "status=skipped", "pid "+strconv.Itoa(holder.Process.Pid))
	equal(t, s.wrap("a --lock off", "echo second").exits(0).out.String(), "second\n")
	equal(t, s.with("SCRAPER_LOCK=0").wrap("a", "echo second").exits(0).out.String(), "second\n")

	holder.signal(syscall.SIGKILL).exits(-1)
	equal(t, s.wrap("a", "echo second").exits(0).out.String(), "")
	waiter := s.wrap("a --lock wait", "cat pid").start()
	s.write("go", "")
	equal(t, waiter.exits(0).out.String(), s.read("pid"))
	contains(t, s.ok("crawl-checker runs"), "failed (killed)")
}

func TestUnusableDatabaseOrConfig(t *testing.T) {
	t.Parallel()
	for name, sabotage := range map[string]func(s *site) (broken *site, mend func()){
		"missing folder": func(s *site) (*site, func()) {
			s.db = s.dir + "/later/ops.db"
			s.env = append(s.env, "CRAWLWATCH_DB="+s.db)
			return s, func() { s.write("later/x", "") }
		},
		"corrupt": func(s *site) (*site, func()) {
			s.write("ops.db", strings.Repeat("not a database", 500))
			return s, func() { check(s.t, os.Remove(s.db)) }
		},
		"broken config": func(s *site) (*site, func()) {
			s.config("databse = 'ops.db'")
			return s.with("CRAWLWATCH_DB="), func() {
				_, err := os.Stat(s.dir + "/state/ops.db")
				equal(s.t, os.IsNotExist(err), true)
				s.config("database = 'ops.db'")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			broken, mend := sabotage(s)
			p := broken.wrap("a", "echo hi; exit 7").exits(7)
			equal(t, []any{p.out.String(), strings.Count(p.err.String(), "level=WARN")}, []any{"hi\n", 1})
			equal(t, broken.command("crawl-ingest flush").Run() != nil, true)
			mend()
			s.wrap("b", "true").exits(0)
			s.quiet(1)
			equal(t, []any{len(s.runs("a")), s.latest("a").ExitCode, s.ok("crawl-ingest flush")}, []any{1, 7, "Stored 0 runs; 0 still waiting.\n"})
		})
	}
}

func TestSilentDatabaseAndPingServer(t *testing.T) {
	s := newSite(t)
	silent := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	p := s.with("CRAWLWATCH_DB=postgres://u:hunter2secret@"+silent.Addr().String()+"/x", "HEARTBEAT_URL=http://"+silent.Addr().String()+"/secret-ping-path").
		wrap("a", "echo hi").exits(0)
	equal(t, p.out.String(), "hi\n")
	contains(t, &p.err, "waits in the spool", "local lock only", "heartbeat URL", "!hunter2secret", "!secret-ping-path")
	contains(t, s.ok("sh -c", "cat state/spool/*"), `"source":"a"`, "!hunter2secret")
}

func TestHeartbeats(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		own := receiver(t, nil)
		s = s.with("HEARTBEAT_URL="+own.URL, "API_TOKEN=tok-12345678")
		p := s.wrap("a --heartbeat-file beat", `echo event=phase phase=list; `+untilGo+`; cd /; crawl-ingest beat --phase details --detail "3 of 9"; echo "key $API_TOKEN at https://u:pw123@x/"`).start()
		s.awaitRun("a", crawl.Running)
		await(t, "the first phase", func() bool { return len(sql(t, s.db, "SELECT phase FROM crawl_phases")) == 1 })
		s.write("go", "")
		p.exits(0)
		equal(t, len(own.Take()), 1)
		equal(t, sql(t, s.db, "SELECT phase FROM crawl_phases ORDER BY phase"), []string{"details", "list"})
		equal(t, sql(t, s.db, "SELECT phase || ' ' || detail FROM crawl_heartbeats"), []string{"details 3 of 9"})
		testkit.Must(text.ParseTime(s.read("beat")))
		contains(t, s.latest("a").Output, "key [redacted] at https://u:[redacted]@x/")

		s.wrap("a", "exit 1").exits(1)
		s.wrap("a", "echo event=skip").exits(0)
		equal(t, s.latest("a").Status, "skipped")
		s.quiet(1)
		equal(t, len(own.Take()), 0)
		own.Outage(&rig.Reply{Status: 404})
		contains(t, &s.wrap("a", "true").exits(0).err, "HTTP 404")
	})
}

func TestRetriesAreOneRun(t *testing.T) {
	s := newSite(t)
	s.config("[defaults]\nretry_backoff = '0s'")
	s.wrap("a --retries 2", "exit 4").exits(4)
	s.quiet(2)
	p := s.wrap("a --retries 5", "[ -e tried ] && echo event=stats items=9; [ -e tried ] || { touch tried; exit 1; }").exits(0)
	contains(t, &p.err, `msg="run finished" source=a run_id=`, "status=ok duration=", "items=9 errors=0")
	runs := s.runs("a")
	equal(t, []int{len(runs), len(runs[0].Attempts), len(runs[1].Attempts)}, []int{2, 2, 3})
}

func TestWrapperAsProcessOne(t *testing.T) {
	s := newSite(t)
	testkit.Need(t, "unshare", "the package util-linux")
	namespace := "unshare --user --map-root-user --pid --fork --mount-proc "
	if s.command(namespace+"true").Run() != nil {
		testkit.Missing(t, "a kernel that allows user namespaces")
	}
	const script = `(sleep 0 &); while ls -d /proc/[0-9]* | xargs -I{} cat {}/stat 2>/dev/null | grep -q '(sleep)'; do :; done; trap 'exit 3' TERM; kill $PPID; echo $PPID; while :; do :; done`
	equal(t, s.command(namespace+"crawl-ingest run --source a --timeout 30s -- sh -c", script).exits(3).out.String(), "1\n")
}
