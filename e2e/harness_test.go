// Package e2e tests the built programs as a user runs them.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

var bin string

var (
	check    = testkit.Check
	equal    = testkit.Equal
	contains = testkit.Contains
)

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		fmt.Println("-short leaves out the tests of the built programs")
		return
	}
	overlapWaits()
	bin = testkit.Must(os.MkdirTemp("", "crawlwatch-bin-"))
	linkPython()
	http.DefaultTransport = withMadeToken{}
	var flags []string
	if testkit.Racing() {
		flags = []string{"-race"}
	}
	code := 1
	if err := rig.Build(bin, flags...); err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		install("crawl-ingest", "crawl-checker")
		code = testkit.Main(m)
	}
	_ = os.RemoveAll(bin)
	os.Exit(code)
}

// install writes programs anew in one piece. Linux then caches them in large pages, and each of 10,000 starts is a tenth quicker.
func install(programs ...string) {
	for _, program := range programs {
		path := filepath.Join(bin, program)
		content := testkit.Must(os.ReadFile(path))
		testkit.Must(0, errors.Join(os.Remove(path), os.WriteFile(path, content, 0o755)))
	}
}

// overlapWaits runs more tests at once than there are cores, unless -parallel is given, since many of them wait for a timer.
func overlapWaits() {
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == "test.parallel" })
	if !given {
		testkit.Must(0, flag.Set("test.parallel", fmt.Sprint(runtime.GOMAXPROCS(0)+4)))
	}
}

// site is one installation, with doubles for Slack and the dead-man service.
type site struct {
	t              *testing.T
	dir, db        string
	env            []string
	slack, deadMan *rig.Receiver
	now            time.Time
}

const webhookSecret = "/services/T000/B000/SuperSecretPath"

func receiver(t *testing.T, service func(rig.Request) rig.Reply) *rig.Receiver {
	r := rig.NewReceiver(service)
	t.Cleanup(func() {
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

func slackWebhook(r rig.Request) rig.Reply {
	if text := r.Text(); text == "" || len(text) > 4000 {
		return rig.Reply{Status: 400, Body: "invalid_payload"}
	}
	return rig.Reply{Status: 200, Body: "ok"}
}

func siteOn(t *testing.T, db string) *site {
	s := &site{t: t, dir: t.TempDir(), db: db, slack: receiver(t, slackWebhook), deadMan: receiver(t, nil), now: time.Now()}
	if db == "" {
		s.db = filepath.Join(s.dir, "ops.db")
	}
	s.env = append(rig.Environment(bin, s.dir), "CRAWLWATCH_DB="+s.db, "ALERT_WEBHOOK_URL="+s.slack.URL+webhookSecret, "CHECKER_HEARTBEAT_URL="+s.deadMan.URL+"/ping?a=1")
	s.config("")
	return s
}

func newSite(t *testing.T) *site {
	t.Parallel()
	return siteOn(t, "")
}

func onBoth(t *testing.T, test func(t *testing.T, s *site)) {
	t.Parallel()
	testkit.OnBothDatabases(t, func(t *testing.T, db string) { test(t, siteOn(t, db)) })
}

// with returns the same site under more environment variables.
func (s *site) with(env ...string) *site {
	other := *s
	other.env = slices.Concat(s.env, env)
	return &other
}

// otherHost shares only the database and the config.
func (s *site) otherHost() *site { return s.with("CRAWLWATCH_STATE_DIR=" + s.t.TempDir()) }

func (s *site) write(name, content string) string { return testkit.Write(s.t, s.dir, name, content) }

func (s *site) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.dir, name))
	return string(content)
}

func (s *site) config(format string, args ...any) {
	s.write("crawlwatch.toml", fmt.Sprintf(format, args...))
}

type buffer struct {
	mutex sync.Mutex
	data  bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.Write(p)
}

func (b *buffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.String()
}

type process struct {
	leftNothing bool
	*exec.Cmd
	t        *testing.T
	out, err buffer
}

// command splits its first argument into words, and takes the rest as they are.
func (s *site) command(line string, more ...string) *process {
	words := append(strings.Fields(line), more...)
	if strings.HasPrefix(words[0], "crawl-") {
		words[0] = filepath.Join(bin, words[0])
	}
	p := &process{Cmd: exec.Command(words[0], words[1:]...), t: s.t}
	p.Dir, p.Env, p.Stdout, p.Stderr, p.SysProcAttr = s.dir, s.env, &p.out, &p.err, &syscall.SysProcAttr{Setpgid: true}
	return p
}

func (p *process) start() *process {
	p.t.Helper()
	check(p.t, p.Start())
	p.t.Cleanup(func() {
		if !p.leftNothing {
			_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL)
		}
		if p.ProcessState == nil {
			_ = p.Wait()
		}
	})
	return p
}

func (p *process) exits(code int) *process {
	p.t.Helper()
	if p.Process == nil {
		p.start()
	}
	_ = p.Wait()
	p.leftNothing = syscall.Kill(-p.Process.Pid, 0) != nil // its number may then go to another test's group
	if got := p.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v exited %d, not %d\n%s\n%s", p.Args, got, code, bothEnds(p.out.String()), bothEnds(p.err.String()))
	}
	return p
}

// bothEnds shortens output. Why a program failed is mostly at its end.
func bothEnds(output string) string {
	const head, tail = 600, 3000
	if len(output) <= head+tail {
		return output
	}
	return output[:head] + "\n…\n" + output[len(output)-tail:]
}

func (p *process) signal(sig syscall.Signal) *process {
	check(p.t, p.Process.Signal(sig))
	return p
}

func (p *process) awaitOutput(text string) *process {
	p.t.Helper()
	await(p.t, text, func() bool { return strings.Contains(p.out.String()+p.err.String(), text) })
	p.noteLogin()
	return p
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	check(t, rig.Await(what, done))
}

func (s *site) ok(line string, more ...string) string {
	s.t.Helper()
	return s.command(line, more...).exits(0).out.String()
}

func (s *site) fails(code int, line string, more ...string) string {
	s.t.Helper()
	return s.command(line, more...).exits(code).err.String()
}

// untilGo holds a script until the test writes the file "go".
const untilGo = "until [ -e go ]; do sleep 0.1; done"

func (s *site) wrap(flags, script string) *process {
	return s.command("crawl-ingest run --source "+flags+" -- sh -c", script)
}

func (s *site) record(times int, flags string) (id string) {
	s.t.Helper()
	for range times {
		id = strings.TrimSpace(s.ok("crawl-ingest record --source " + flags))
	}
	return id
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func (s *site) runs(source string) []crawl.Run {
	s.t.Helper()
	return decode[[]crawl.Run](s.t, s.ok("crawl-checker runs --json --source", source))
}

func (s *site) latest(source string) crawl.Run {
	s.t.Helper()
	return decode[crawl.Run](s.t, s.ok("crawl-checker show --json", s.runs(source)[0].ID))
}

func (s *site) awaitRun(source string, status crawl.Status) {
	s.t.Helper()
	await(s.t, source+" to be "+string(status), func() bool {
		runs := s.runs(source)
		return len(runs) > 0 && runs[0].Status == status
	})
}

func (s *site) checkCommand() *process {
	s.now = s.now.Add(15 * time.Minute)
	return s.command("crawl-checker check --now", s.now.Format(time.RFC3339))
}

func texts(r *rig.Receiver) (all []string) {
	for _, request := range r.Take() {
		all = append(all, request.Text())
	}
	return all
}

// pass makes a pass 15 minutes after the last, which must ping, and returns its messages.
func (s *site) pass() []string {
	s.t.Helper()
	s.checkCommand().exits(0)
	if pings := s.deadMan.Take(); len(pings) != 1 || pings[0].URI != "/ping?a=1" {
		s.t.Fatalf("pings: %v", pings)
	}
	return texts(s.slack)
}

func (s *site) quiet(passes int) {
	s.t.Helper()
	for range passes {
		equal(s.t, s.pass(), nil)
	}
}

// tells makes a pass that must send one message with these parts.
func (s *site) tells(parts ...string) {
	s.t.Helper()
	messages := s.pass()
	if len(messages) != 1 {
		s.t.Fatalf("expected one message with %q, got %q", parts, messages)
	}
	contains(s.t, messages[0], parts...)
}

func (s *site) failedPass(code int) string {
	s.t.Helper()
	log := s.checkCommand().exits(code).err.String()
	equal(s.t, len(s.deadMan.Take()), 0)
	contains(s.t, log, "!SuperSecretPath")
	return log
}

// sql runs statements as another program would, and returns the last one's first column.
func sql(t *testing.T, database string, statements ...string) (column []string) {
	t.Helper()
	db := testkit.Must(sqldb.Open(database, false))
	defer db.Close()
	for _, statement := range statements {
		rows, err := db.Query(statement)
		check(t, err)
		for column = nil; rows.Next(); {
			column = append(column, sqldb.Text(testkit.Must(sqldb.ScanAll(rows, 1))[0]))
		}
		check(t, rows.Err())
	}
	return column
}

// asUser runs the process as another user, whose only other group is sharedGroup.
func (p *process) asUser(uid uint32) *process {
	p.SysProcAttr.Credential = &syscall.Credential{Uid: uid, Gid: uid, Groups: []uint32{sharedGroup}}
	return p
}

// Ids that need no account.
const sharedGroup, owner, member = 61000, 61001, 61002

// openToOthers lets other users reach the site and the programs.
func (s *site) openToOthers() {
	if os.Geteuid() != 0 {
		testkit.Missing(s.t, "root, to act as other users")
	}
	for _, dir := range []string{bin, filepath.Dir(s.dir), s.dir} {
		check(s.t, os.Chmod(dir, 0o755))
	}
	if !sqldb.IsPostgres(s.db) {
		check(s.t, os.Chmod(filepath.Dir(s.db), 0o755))
	}
}

func (s *site) state(source string) string {
	s.t.Helper()
	type report struct{ Sources []struct{ State string } }
	return decode[report](s.t, s.ok("crawl-checker status --json", source)).Sources[0].State
}

func testdata(name string) string { return testkit.Must(filepath.Abs(filepath.Join("testdata", name))) }

func needNodeModule(t *testing.T, name string) {
	t.Helper()
	testkit.Need(t, "node", "the package nodejs")
	if _, err := os.Stat(testdata("node/node_modules/" + name)); err != nil {
		testkit.Missing(t, "the npm package "+name+" (npm install in e2e/testdata/node)")
	}
}

func counts(run crawl.Run) []*int64 {
	return []*int64{run.Items, run.Errors, run.HTTP429, run.Requests}
}
