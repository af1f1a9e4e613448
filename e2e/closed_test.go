package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// The database and the dashboard are closed to other local users.

func (s *site) underUmask022(line string) *process {
	return s.command("sh -c", "umask 022; exec "+line)
}

// modesOf gives the mode of each file that a pattern finds, by name.
func modesOf(pattern string) map[string]string {
	modes := map[string]string{}
	for _, path := range testkit.Must(filepath.Glob(pattern)) {
		modes[filepath.Base(path)] = fmt.Sprintf("%o", testkit.Must(os.Stat(path)).Mode().Perm())
	}
	return modes
}

func TestANewDatabaseIsClosedToOthers(t *testing.T) {
	s := newSite(t)
	s.underUmask022("crawl-ingest record --source a --items 5").exits(0)
	equal(t, modesOf(s.db)["ops.db"], "640")
	s.underUmask022("crawl-checker move moved.db").exits(0)
	equal(t, modesOf(s.dir + "/moved.db")["moved.db"], "640")
	s.underUmask022("crawl-checker rename a b").exits(0)
	s.underUmask022("crawl-checker serve --listen 127.0.0.1:0").start().awaitOutput("pass finished")
	s.underUmask022("crawl-ingest run --source a -- sh -c '" + untilGo + "'").start()
	s.awaitRun("a", crawl.Running)
	db := s.openStore() // which keeps the sidecars there
	check(t, db.Ping(t.Context()))
	modes := modesOf(s.db + "*")
	for _, suffix := range []string{"", "-wal", "-shm", "-checker.lock", "-pruning.lock", "-import.lock"} {
		equal(t, []string{suffix, modes["ops.db"+suffix]}, []string{suffix, "640"})
	}
	for _, folder := range []string{"state", "state/spool"} {
		equal(t, testkit.Must(os.Stat(filepath.Join(s.dir, folder))).Mode()&0o007, fs.FileMode(0))
	}

	// Even the umask of a group that shares everything gives others nothing.
	s.command("sh -c", "umask 0; exec crawl-checker status --db wide.db").exits(0)
	equal(t, modesOf(s.dir + "/wide.db")["wide.db"], "640")
}

func TestAReleasedDatabaseIsClosedByItsOwner(t *testing.T) {
	t.Parallel()
	for before, after := range map[os.FileMode]string{0o644: "640", 0o664: "660", 0o600: "600", 0o666: "666"} {
		t.Run(after, func(t *testing.T) {
			s := newSite(t)
			s.restoreVersion(2)
			check(t, os.Chmod(s.write("ops.db-checker.lock", ""), 0o644))
			check(t, os.Chmod(s.db, before))
			s.serve("crawl-ingest serve")
			contains(t, s.ok("crawl-checker status"), "partly")
			for name, mode := range modesOf(s.db + "*") {
				equal(t, []string{name, mode}, []string{name, after})
			}
		})
	}
}

func TestAScrapersOwnDatabaseKeepsItsMode(t *testing.T) {
	t.Parallel()
	for name, table := range map[string]string{
		"with its items": "goods (id TEXT)",
		"with its runs":  "crawl_runs (run_id PRIMARY KEY, source, started_at, finished_at, status, items, errors, http_429)",
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			sql(t, s.db, "CREATE TABLE "+table)
			check(t, os.Chmod(s.db, 0o644))
			s.record(1, "a --items 5")
			s.quiet(1)
			modes := modesOf(s.db + "*")
			equal(t, []string{modes["ops.db"], modes["ops.db-checker.lock"]}, []string{"644", "640"})
			contains(t, &s.command("crawl-checker doctor").exits(1).out, "Every local user can read the database")
		})
	}
}

func TestRootLeavesTheLocksToTheOwner(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	check(t, os.Chown(s.dir, owner, owner))
	s.command("crawl-ingest record --source a --items 5").asUser(owner).exits(0)
	s.with("CRAWLWATCH_STATE_DIR=" + t.TempDir()).ok("crawl-checker check")
	s.checkCommand().asUser(owner).exits(0)
	for _, file := range []string{s.db, s.db + "-checker.lock"} {
		contains(t, &s.command("cat", file).asUser(member).exits(1).err, "Permission denied")
	}
}

// asStranger makes a request with no token and no login.
func asStranger(t *testing.T, method, address, form string) answer {
	t.Helper()
	request := testkit.Must(http.NewRequest(method, address, strings.NewReader(form)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := strangers.RoundTrip(request)
	check(t, err)
	defer response.Body.Close()
	return answer{response.StatusCode, string(testkit.Must(io.ReadAll(response.Body))), response.Header}
}

func TestTheDashboardMakesItsOwnToken(t *testing.T) {
	s := newSite(t)
	id := s.record(1, "shop --items 5")
	server, address := s.serve("crawl-checker serve --every 1h")
	server.awaitOutput("pass finished")
	made := madeTokenOf(address)
	equal(t, []string{s.read("state/dashboard-token"), modesOf(s.dir + "/state/dash*")["dashboard-token"]}, []string{made + "\n", "600"})

	for _, path := range []string{"/", "/source?name=shop", "/run?id=" + id, "/api/v1/runs", "/api/v1/sources", "/login?token=", "/login?token=x"} {
		refusal := asStranger(t, "GET", address+path, "")
		equal(t, []any{path, refusal.status}, []any{path, 401})
		contains(t, refusal.body, "!5 items", "!"+made)
	}
	equal(t, asStranger(t, "POST", address+"/action", "action=forget&source=shop&sure=on").status, 401)
	equal(t, asStranger(t, "POST", address+"/login", "token=").status, 401)
	for _, path := range []string{"/health", "/health/live", "/health/ready", "/metrics"} {
		equal(t, []any{path, asStranger(t, "GET", address+path, "").status}, []any{path, 200})
	}
	contains(t, get(t, address+"/api/v1/runs", made).body, id)
	contains(t, &server.signal(syscall.SIGTERM).exits(0).err, "!"+made)

	tokenAfterRestart := func() string {
		server, address := s.serve("crawl-checker serve --every 1h")
		server.signal(syscall.SIGTERM).exits(0)
		return madeTokenOf(address)
	}
	equal(t, tokenAfterRestart(), made)
	check(t, os.Chmod(s.dir+"/state/dashboard-token", 0o644))
	equal(t, []bool{tokenAfterRestart() == made, s.read("state/dashboard-token") == made+"\n"}, []bool{false, false})
	check(t, os.Truncate(s.dir+"/state/dashboard-token", 0))
	equal(t, len(tokenAfterRestart()), len(made))
}

func TestAGivenTokenIsNeitherPrintedNorTakenInALink(t *testing.T) {
	s := newSite(t).with("CRAWLWATCH_TOKEN=" + token)
	server, address := s.serve("crawl-checker serve")
	equal(t, asStranger(t, "GET", address+"/metrics", "").status, 401)
	equal(t, asStranger(t, "GET", address+"/login?token="+token, "").header.Get("Set-Cookie"), "")
	equal(t, []string{server.signal(syscall.SIGTERM).exits(0).out.String(), s.read("state/dashboard-token")}, []string{"", ""})
}

func TestServeGoesOnWithoutAStateFolder(t *testing.T) {
	s := newSite(t)
	s.record(1, "shop --items 5")
	server, address := s.with("CRAWLWATCH_STATE_DIR=" + s.write("file", "")).serve("crawl-checker serve")
	contains(t, &server.err, "token cannot be kept")
	equal(t, []int{get(t, address, "").status, asStranger(t, "GET", address, "").status}, []int{200, 401})
}

func TestTheLinkReachesNoSharedLog(t *testing.T) {
	s := newSite(t)
	serveInto := func(name, script string) string {
		s.underUmask022("sh -c '" + script + "exec crawl-checker serve --listen 127.0.0.1:0' >" + name).start().awaitOutput("msg=listening")
		return s.read(name)
	}
	contains(t, serveInto("serve.log", ""), "/login?token=")
	equal(t, modesOf(s.dir + "/serve.log")["serve.log"], "640")
	contains(t, serveInto("journal", "export JOURNAL_STREAM=$(stat -c %d:%i journal); "),
		"the token in "+s.dir+"/state/dashboard-token", "!"+strings.TrimSpace(s.read("state/dashboard-token")))
}

// A browser sends the cookie to every port of the host, so another user's server may come by it.
func TestALoginIsOfNoUseToAnotherLocalUser(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	curl := testkit.Need(t, "curl", "the package curl") + " -s --noproxy * -o /dev/null -w %{http_code} -b"
	s.record(1, "shop --items 5")
	address := s.dashboard()
	cookie, _, _ := strings.Cut(asStranger(t, "GET", loginLinkOf(address), "").header.Get("Set-Cookie"), ";")
	equal(t, s.ok(curl, cookie, address), "200")
	equal(t, s.command(curl, cookie, address).asUser(member).exits(0).out.String(), "401")
}

func TestOneClickLogsIn(t *testing.T) {
	s, other := newSite(t), siteOn(t, "")
	b := newTab(t)
	s.record(1, "shop --items 5")
	other.record(1, "news --items 5")
	address, otherAddress := s.dashboard(), other.dashboard()
	goTo := func(address string) string { return b.visit(chromedp.Navigate(address)) }

	contains(t, goTo(loginLinkOf(address)), "shop", "Log out")
	equal(t, b.eval("location.href"), address+"/")

	// An alert's link to the other dashboard leads through its login, and that ends no login here.
	contains(t, goTo(otherAddress+"/runs?source=news"), "Open the link that", other.dir+"/state/dashboard-token")
	contains(t, b.enter("#token", loginLinkOf(address)), "That is not the token")
	contains(t, b.enter("#token", loginLinkOf(otherAddress)), "news")
	equal(t, b.eval("location.href"), otherAddress+"/runs?source=news")
	contains(t, goTo(address), "shop")
}
