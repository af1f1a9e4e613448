package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

const gateTokens = `[sources."shop-*"]
min_items = 10
[tokens.shops]
token = "shop-token-123"
sources = ["shop-*"]
[tokens.deploys]
token = "deploy-token-123"
allow = "trigger"
`

// job is a container that has only a token, and this state folder.
func (s *site) job(stateDir string) *site {
	other := *s
	other.dir = s.t.TempDir()
	other.env = append(rig.Environment(bin, other.dir), "CRAWLWATCH_TOKEN=shop-token-123", "CRAWLWATCH_STATE_DIR="+stateDir)
	return &other
}

func TestGateThroughAServer(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config(gateTokens)
		ingestServer, ingest := s.serve("crawl-ingest serve")
		_, checker := s.serve("crawl-checker serve")
		diskless, withDisk := s.job(s.write("a-file", "")+"/state"), s.job(t.TempDir())
		there := " --server " + checker
		scrape := func(job *site, source, items string) {
			job.wrap(source+" --server "+ingest, "echo event=stats items="+items).exits(0)
		}

		scrape(diskless, "shop-a", "100")
		diskless.gate("shop-a"+there, "good", "100 items")
		scrape(diskless, "shop-b", "3")
		for _, arguments := range []string{"shop-b", "shop-b --json", "shop-*", "shop-* --json --within 90s"} {
			here := s.command("crawl-checker gate " + arguments).exits(heldBack).out.String()
			contains(t, here, "3 items")
			equal(t, diskless.command("crawl-checker gate "+arguments+there).exits(heldBack).out.String(), here)
		}
		equal(t, len(testkit.Must(os.ReadDir(diskless.dir))), 0)

		// A spool shows that nothing went unsent, so the run need not be recent.
		s.record(1, "shop-old --items 100 --finished-at "+ago(time.Hour))
		scrape(withDisk, "shop-b", "100")
		withDisk.gate("shop-*"+there, "good", "3 good")
		diskless.gate("shop-old --within 2h"+there, "good")

		ingestServer.signal(syscall.SIGTERM).exits(0)
		scrape(withDisk, "shop-b", "100")
		scrape(withDisk, "shop-new", "100")
		withDisk.gate("shop-a"+there, "good")
		withDisk.gate("shop-b"+there, "spooled", "still in the spool")
		withDisk.gate("shop-*"+there, "spooled", "shop-b: held back", "shop-new: held back", "2 good and 2 held back")
		s.record(1, "shop-b --items 100")
		withDisk.gate("shop-b"+there, "good")
	})
}

func TestWhoMayGateThroughAServer(t *testing.T) {
	s := newSite(t)
	s.config(gateTokens)
	_, ingest := s.serve("crawl-ingest serve")
	s.config(gateTokens + "[tokens.unset]\ntoken = '${NOT_SET}'\n[tokens.blank]\ntoken = ' '")
	s.record(1, "shop-a --items 100")
	s.record(1, "shopping --items 100")
	server, checker := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-checker serve")
	job := s.job(t.TempDir())
	job.with("CRAWLWATCH_TOKEN="+token).gate("shop* --server "+checker+"/", "good", "2 good")

	for _, c := range []struct{ token, source, server, says string }{
		{"shop-token-123", "shopping", checker, `does not cover "shopping"`},
		{"shop-token-123", "shop*", checker, `does not cover "shop*"`},
		{"deploy-token-123", "shop-a", checker, "may not gate"},
		{"wrong-token-123", "shop-a", checker, "under [tokens]"},
		{"", "shop-a", checker, "set CRAWLWATCH_TOKEN"},
		{"shop-token-123", "shop-a", ingest, "not that of crawl-ingest serve"},
		{"shop-token-123", "shop-a", "http://" + testkit.Must(rig.FreeAddress()), "connection refused"},
	} {
		contains(t, job.with("CRAWLWATCH_TOKEN="+c.token).fails(1, "crawl-checker gate", c.source, "--server", c.server), c.says, "!token-123")
	}
	contains(t, s.fails(2, "crawl-checker gate shop-a --server", ""), "must begin with https://")
	s.with("CRAWLWATCH_SERVER="+ingest).gate("shop-a", "good") // that is the wrapper's, so the database is read

	asJob := func(path string) answer { return get(t, checker+path, "shop-token-123") }
	for path, status := range map[string]int{
		"/api/v1/sources/shop-a": 401, "/api/v1/runs": 401, "/metrics": 401,
		"/api/v1/gate": 400, "/api/v1/gate?source=shop-a&within=0s": 400, "/api/v1/gate?source=shop-a&within=1h": 200,
	} {
		equal(t, []any{path, asJob(path).status}, []any{path, status})
	}
	contains(t, asJob("/api/v1/gate?source=shop-ping").body, "no_run", "!shopping")
	contains(t, asJob("/api/v1/gate?source=shop-a&within=0.001s").body, "too_old")
	contains(t, &server.err, "!token-123")
	equal(t, strings.Count(server.err.String(), "NOT_SET is not set"), 1)
}
