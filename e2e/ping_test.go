package e2e

import (
	"strings"
	"testing"
)

func TestARidOnlyPairsAStartWithItsEnd(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		_, url := s.serve("crawl-ingest serve")
		const rid, other = "0b7a9f6e-3c1d-4e5f-8a9b-1c2d3e4f5a6b", "11111111-3c1d-4e5f-8a9b-1c2d3e4f5a6b"
		for _, c := range []struct{ source, pings, want string }{
			{"fails-later", "/start?rid=R ?rid=R /fail?rid=R", "failed ok"},
			{"shares-it", "/start?rid=R ?rid=R", "ok"},
			{"reuses-it", "/start?rid=R ?rid=R /start?rid=R ?rid=R /start?rid=R /3?rid=R /start?rid=R", "running failed ok ok"},
			{"retries", "/start?rid=R /start?rid=R /fail?rid=R /fail?rid=R", "failed"},
			{"overlaps", "/start?rid=R /start?rid=O ?rid=R", "ok running"},
			{"ends-without", "/start?rid=R /", "ok"},
		} {
			for _, path := range strings.Fields(strings.NewReplacer("=R", "="+rid, "=O", "="+other).Replace(c.pings)) {
				got := get(t, url+"/ping/t/"+c.source+path, "")
				equal(t, []any{c.source, path, got.status}, []any{c.source, path, 200})
				contains(t, got.header.Get("Cache-Control"), "no-store")
			}
			var statuses []string
			for _, run := range s.runs(c.source) {
				statuses = append(statuses, string(run.Status))
			}
			equal(t, []any{c.source, strings.Join(statuses, " ")}, []any{c.source, c.want})
		}
		equal(t, s.runs("fails-later")[1].ID, rid)
	})
}

func TestAPingAddressWithNoSource(t *testing.T) {
	s := newSite(t)
	_, url := s.serve("crawl-ingest serve")
	const check = "/ping/0b7a9f6e-3c1d-4e5f-8a9b-1c2d3e4f5a6b"
	for _, path := range []string{check, check + "/start", check + "/fail", check + "/log", check + "/3", "/ping/t/ping-key/products/start"} {
		got := get(t, url+path, "")
		equal(t, []any{path, got.status}, []any{path, 404})
		contains(t, got.body, "/ping/TOKEN/SOURCE", "-ping-key TOKEN -slug SOURCE")
	}
	equal(t, len(s.runs("")), 0)
}
