package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func TestAWrongIngestTokenIsAnAlert(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		_, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
		scraper := s.otherHost().with("CRAWLWATCH_SERVER="+url, "CRAWLWATCH_TOKEN=mistyped-token")
		scraper.wrap("never-seen", "echo event=stats items=5").exits(0)
		contains(t, s.failedPass(1), "nothing to watch")
		messages := texts(s.slack)
		equal(t, len(messages), 1)
		contains(t, messages[0], "crawlwatch: reports are refused for a wrong or missing token", "1 source that crawlwatch has never seen")
		contains(t, sql(t, s.db, "SELECT value FROM crawl_meta"), "!never-seen", "!mistyped")

		s.record(1, "other --items 5")
		scraper.wrap("never-seen", "echo event=stats items=5").exits(0)
		s.quiet(2)
		contains(t, s.ok("crawl-checker status"), "reports are refused")

		scraper.with("CRAWLWATCH_TOKEN=" + token).ok("crawl-ingest flush")
		s.tells(`token" is over`, "Reports are stored again from: never-seen.")
		s.quiet(1)
	})
}

func TestEveryRefusalThatLosesARunIsAnAlert(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ method, path, token, body, title, from string }{
		"no token":            {"POST", "/api/v1/runs", "", `{"items":1,"source":"a"}`, "wrong or missing token", "a."},
		"a beat":              {"POST", "/api/v1/heartbeats", "wrong", `{"source":"a"}`, "wrong or missing token", "a."},
		"a ping":              {"GET", "/ping/wrong/a", "", "", "wrong or missing token", "a."},
		"a new source's ping": {"GET", "/ping/wrong/new/0", "", "", "wrong or missing token", "1 source that"},
		"another's token":     {"POST", "/api/v1/runs", "shop-token-123", `[{"source":"shop-1"},{"source":"b"}]`, "may not report them", "b."},
		"a trigger's token":   {"POST", "/api/v1/runs", "ops-token-123", `{"source":"b"}`, "may not report them", "b."},
		"no room":             {"POST", "/api/v1/runs", token, `[{"source":"b"},{"source":"c"}]`, "max_sources is reached", "c."},
		"a bad figure":        {"POST", "/api/v1/runs", token, `{"source":"a","items":"many"}`, "invalid or too large", "a."},
		"cut off":             {"POST", "/api/v1/runs", token, `{"source":"a","ite`, "invalid or too large", "a."},
		"no source":           {"GET", "/ping/" + token, "", "", "invalid or too large", "a client whose source"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.config("defaults.disable = ['stale']\nserver.max_sources = 2\n[tokens.shop]\ntoken = 'shop-token-123'\nsources = ['shop-*']\n" +
				"[tokens.ops]\ntoken = 'ops-token-123'\nallow = 'trigger'")
			s.record(1, "a --items 5")
			_, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
			equal(t, send(t, c.method, url+c.path, c.token, c.body).status/100, 4)
			s.tells(c.title, "refused 1 report", "From: "+c.from)
			s.quiet(1)
			s.now = s.now.Add(8 * 24 * time.Hour)
			s.tells(`" is over`, "none has been stored either from: "+c.from)
		})
	}
}

func TestARefusedRunIsToldOfEvenIfALaterOneIsStored(t *testing.T) {
	s := newSite(t)
	_, url := s.serve("crawl-ingest serve")
	equal(t, send(t, "POST", url+"/api/v1/runs", "", `{"source":"a","items":-1}`).status, 422)
	equal(t, send(t, "POST", url+"/api/v1/runs", "", `{"source":"a","items":5}`).status, 200)
	s.tells("invalid or too large")
	s.tells("Reports are stored again from: a.")
}

func TestAPortScanIsNoRefusedReport(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 5")
	_, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
	for _, path := range []string{"/", "/.env", "/api/v1/runs", "/api/v1/heartbeats", "/api/v1/sources/a/profiling", "/api/v1/sources/a/trigger", "/ping/", "/ping/x", "/ping/a/b/c.php"} {
		for _, body := range []string{"", "user=admin", "{}", `{"jsonrpc":"2.0"}`} {
			get(t, url+path, "")
			send(t, "POST", url+path, "guess", body)
		}
	}
	equal(t, sql(t, s.db, "SELECT value FROM crawl_meta WHERE name = 'refusals'"), nil)
	get(t, url+"/ping/admin/login.php", "")
	s.quiet(1)
}

func TestAFloodOfRefusalsTakesLittleRoomAndFewWrites(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 5")
	sql(t, s.db, "CREATE TABLE writes (value TEXT)",
		"CREATE TRIGGER noted AFTER UPDATE ON crawl_meta WHEN new.value <> old.value BEGIN INSERT INTO writes VALUES (new.value); END")
	_, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
	began := time.Now()
	for n := range 1000 {
		send(t, "POST", url+"/api/v1/runs", fmt.Sprint("MARKER", n), fmt.Sprintf(`{"source":"MARKER%d","output":"MARKER"}`, n))
	}
	writes := sql(t, s.db, "SELECT value FROM writes")
	allowed := 11 + 2*int(time.Since(began)/(10*time.Second))
	equal(t, []bool{len(writes) > 0, len(writes) <= allowed}, []bool{true, true})
	contains(t, strings.Join(writes, ""), "!MARKER")
	s.tells("wrong or missing token")
}

func TestARunWaitsUntilTheServerHasRoom(t *testing.T) {
	s := newSite(t)
	s.config("server.max_sources = 1")
	s.record(1, "a --items 5")
	server, url := s.serve("crawl-ingest serve")
	var away atomic.Bool
	scraper := s.otherHost().with("CRAWLWATCH_SERVER=" + unreliable(t, url, &away))
	contains(t, &scraper.wrap("b", "true").exits(0).err, "waits in the spool", "max_sources")
	away.Store(true)
	scraper.wrap("a", "true").exits(0)
	away.Store(false)
	contains(t, scraper.fails(1, "crawl-ingest flush"), "max_sources")
	equal(t, []int{len(s.runs("a")), len(s.runs("b"))}, []int{2, 0})

	server.signal(syscall.SIGTERM).exits(0)
	s.config("server.max_sources = 2")
	s.command("crawl-ingest serve --listen", strings.TrimPrefix(url, "http://")).start().awaitOutput("msg=listening")
	scraper.ok("crawl-ingest flush")
	equal(t, len(s.runs("b")), 1)
}
