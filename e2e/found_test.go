package e2e

import "testing"

func TestAlertsAndShowSayWhatWasFoundInAFeed(t *testing.T) {
	s := newSite(t)
	s.config("[defaults]\nfeed = 'out.json'\nalert_after = 1\n")
	write := func(source, content string) {
		s.write("answer", content)
		s.wrap(source, "cp answer out.json").exits(0)
	}
	write("a", `{"total":2,"data":{"jobs":[{"id":1},{"id":2}]}}`)
	contains(t, s.ok("crawl-checker show", s.latest("a").ID), "JSON, the items at data.jobs")

	write("a", "<!DOCTYPE html><title>Access denied</title>")
	equal(t, s.latest("a").Items, 0)
	s.tells("a: volume collapsed; blind", `web page titled "Access denied"`)

	write("b", `{"jobs":[{"id":1},{"id":2}],"firms":[{"id":3}]}`)
	equal(t, s.latest("b").Items, nil)
	s.tells("b: blind", "feed_key to 'jobs' (2 items) or 'firms' (1 item)")
}
