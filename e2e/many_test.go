package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

// What is done to many sources at once: to those that match a pattern, or to an incident.

const (
	usualRun   = `"items":1000,"nulls":{"price":0,"name":0}`
	noPriceRun = `"items":1000,"nulls":{"price":1000,"name":0}`
	emptyRun   = `"items":0`
)

// scrapeEach gives each source some runs with these figures, which end now.
func (s *site) scrapeEach(times int, figures string, sources ...string) {
	s.t.Helper()
	var lines strings.Builder
	for range times {
		for _, source := range sources {
			fmt.Fprintf(&lines, `{"source":%q,"finished_at":%q,%s}`+"\n", source, time.Now().Format(time.RFC3339Nano), figures)
		}
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", lines.String()))
}

func shops(count int) (names []string) {
	for n := range count {
		names = append(names, fmt.Sprintf("shop-%02d", n+1))
	}
	return names
}

func (s *site) acceptedSources() []string {
	return sql(s.t, s.db, `SELECT DISTINCT source FROM crawl_runs r JOIN crawl_run_details d ON d.run_id = r.run_id
		WHERE is_accepted = 1 OR accepted_findings <> '' ORDER BY source`)
}

// incidentOf is that of a source's latest open alert.
func (s *site) incidentOf(source string) string {
	s.t.Helper()
	open := testkit.Must(s.openStore().OpenAlertsOf(s.t.Context(), source))
	id := open[len(open)-1].Incident.ID
	equal(s.t, id != "", true)
	return id
}

func TestOneCommandAcceptsAChangeInManySources(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		changed := shops(12)
		s.config("[sources.'shop-*']\nowner = 'ana'") // which is no source of that name
		s.scrapeEach(6, usualRun, append(shops(12), "shop-fine", "shop-down", "blog")...)
		s.scrapeEach(2, noPriceRun, append(shops(12), "blog")...)
		s.scrapeEach(2, `"status":"failed"`, "shop-down")
		s.pass()

		contains(t, s.fails(1, "crawl-checker accept shop-* --rule volume"), "no source of shop-* has a finding")
		contains(t, s.fails(1, "crawl-checker accept store-*"), "no watched source matches store-*")
		contains(t, s.fails(2, "crawl-checker accept shop-* --run 1"), "--run")
		equal(t, s.acceptedSources(), nil)

		lines := strings.Split(strings.TrimSpace(s.ok("crawl-checker accept shop-*")), "\n")
		equal(t, len(lines), 2)
		contains(t, lines[0], "Accepted null_share (price) in 12 sources", "shop-01", "shop-12")
		contains(t, lines[1], "Still firing", "shop-down")
		equal(t, s.acceptedSources(), changed)
		equal(t, []string{s.state("shop-07"), s.state("blog")}, []string{"ok", "firing"})

		contains(t, s.fails(1, "crawl-checker accept shop-* --undo --field name"), "to undo")
		contains(t, s.ok("crawl-checker accept shop-* --undo --field price"), "Taken back: null_share (price) in 12 sources")
		equal(t, []any{s.acceptedSources(), s.state("shop-07")}, []any{[]string(nil), "firing"})
	})
}

func TestNoCollapseIsAcceptedInBulkUnasked(t *testing.T) {
	s := newSite(t)
	s.scrapeEach(6, usualRun, shops(3)...)
	s.scrapeEach(2, noPriceRun, "shop-01")
	s.scrapeEach(1, emptyRun, "shop-02", "shop-03")

	script := s.command("crawl-checker accept shop-*").exits(1)
	contains(t, &script.out, "Accepted null_share (price)", "collapse", "shop-02 and shop-03")
	contains(t, &script.err, "--yes")
	equal(t, s.acceptedSources(), []string{"shop-01"})

	for _, answer := range []struct {
		typed          string
		code, accepted int
	}{{"n\n", 1, 1}, {"y\n", 0, 3}} {
		p := s.command("crawl-checker accept shop-*")
		terminal := p.onTerminal()
		contains(t, &p.awaitOutput("[y/N]").out, "shop-02", "shop-03", "0 items")
		testkit.Must(terminal.WriteString(answer.typed))
		p.exits(answer.code)
		equal(t, len(s.acceptedSources()), answer.accepted)
	}
	s.ok("crawl-checker accept shop-* --undo --rule volume")
	equal(t, s.acceptedSources(), []string{"shop-01"})
	s.ok("crawl-checker accept shop-* --yes")
	equal(t, s.acceptedSources(), shops(3))
}

func TestAPatternIsAcknowledgedAsOne(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.scrapeEach(6, usualRun, append(shops(4), "blog")...)
		s.scrapeEach(1, emptyRun, "shop-01", "shop-02", "blog")
		s.pass()
		s.scrapeEach(1, emptyRun, "shop-03") // which no pass has seen
		contains(t, s.ok("crawl-checker ack shop-* --by ana"), "3 alerts of 3 sources: shop-01, shop-02 and shop-03")
		s.pass()
		equal(t, sql(t, s.db, "SELECT source FROM crawl_alerts WHERE acked_by = 'ana' ORDER BY source"), shops(3))
		equal(t, len(sql(t, s.db, "SELECT DISTINCT acked_at FROM crawl_alerts WHERE acked_at > 0")), 1)

		contains(t, s.fails(1, "crawl-checker ack *-04"), "no source of *-04 is firing")
		contains(t, s.fails(1, "crawl-checker ack --incident none"), `incident "none"`)
		contains(t, s.fails(2, "crawl-checker ack blog --incident x"), "not both")
		contains(t, s.fails(2, "crawl-checker ack --incident", ""), "--incident is empty")
	})
}

func TestASourceWinsOverThePatternOfItsName(t *testing.T) {
	s := newSite(t)
	s.scrapeEach(6, usualRun, "shop-*", "shop-01")
	s.scrapeEach(2, noPriceRun, "shop-*", "shop-01")
	s.ok("crawl-checker ack shop-*")
	equal(t, []bool{s.ackOf("shop-*") != nil, s.ackOf("shop-01") != nil}, []bool{true, false})
	s.ok("crawl-checker accept shop-*")
	equal(t, s.acceptedSources(), []string{"shop-*"})
}

func TestAnIncidentLeavesOutItsSourcesOtherAlerts(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const (
			fine    = `"items":1000,"statuses":{"200":100},"nulls":{"name":%d}`
			refused = `"items":400,"statuses":{"200":40,"407":60},"nulls":{"name":%d}`
		)
		s.scrapeEach(6, fmt.Sprintf(fine, 0), shops(4)...)
		s.scrapeEach(2, fmt.Sprintf(fine, 1000), "shop-01")
		s.pass()
		s.scrapeEach(2, fmt.Sprintf(refused, 400), "shop-01")
		s.scrapeEach(2, fmt.Sprintf(refused, 0), "shop-02", "shop-03")
		s.pass()
		id := s.incidentOf("shop-02")

		contains(t, s.ok("crawl-checker ack --incident", id), "3 alerts of 3 sources")
		equal(t, []any{len(s.ackedRules()), slices.Contains(s.ackedRules(), "null_share"), s.ackOf("shop-01")}, []any{3, false, nil})

		contains(t, s.ok("crawl-checker accept --incident", id), "in 3 sources", "!Accepted null_share", "Still firing: null_share (name)")
		equal(t, []string{s.state("shop-01"), s.state("shop-02")}, []string{"firing", "ok"})
		s.pass()
		contains(t, s.fails(1, "crawl-checker accept --incident", id), "no source of incident")

		s.ok("crawl-checker accept shop-01 --field name")
		contains(t, s.ok("crawl-checker accept --undo --incident", id), "in 3 sources", "!null_share")
		equal(t, []any{s.acceptedSources(), s.state("shop-02")}, []any{[]string{"shop-01"}, "firing"})
	})
}

func TestThePatternsButtonsActOnWhatTheyShowed(t *testing.T) {
	s := newSite(t)
	const search, question = "/?q=shop-*", "/confirm?action=accept&pattern=shop-*"
	s.scrapeEach(6, usualRun, append(shops(4), "blog")...)
	s.scrapeEach(2, noPriceRun, "shop-01", "shop-02", "blog")
	s.scrapeEach(1, emptyRun, "shop-03")
	address := s.dashboard()
	contains(t, readPage(t, address+search), "Acknowledge all 3", "Accept all", "shop-04", "!blog")
	contains(t, readPage(t, address+search+"&state=ok"), "!Acknowledge")
	contains(t, readPage(t, address+question), "null_share (price) in 2 sources", "Collapsed, in 1 source: - shop-03")

	ack, accept := formOn(t, address, search, "ack", "by", "ana"), formOn(t, address, question, "accept")
	shown := s.latest("shop-01").ID
	s.scrapeEach(2, noPriceRun, "shop-04", "shop-01")
	ack.says("3 alerts of 3 sources", "does not cover 1 alert")
	equal(t, []any{s.ackOf("shop-01").By, s.ackOf("shop-04"), s.ackOf("blog")}, []any{"ana", nil, nil})
	accept.says("Accepted null_share (price) in 2 sources", "Not accepted", "shop-03")
	equal(t, s.acceptedSources(), shops(2))
	equal(t, []any{s.runs("shop-01")[2].ID, s.runs("shop-01")[2].Accepted}, []any{shown, true})

	formOn(t, address, question, "accept", "sure", "on").says("Accepted volume", "!Not accepted")
	equal(t, s.acceptedSources(), shops(4))
}
