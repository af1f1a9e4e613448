package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// catalogue is a feed whose items have no such key as the one left out.
func catalogue(day int, leftOut string) string {
	return regexp.MustCompile(`"`+leftOut+`":[^,]*,`).ReplaceAllString(goods(day, "#.5"), "")
}

func (s *site) recordCatalogues(days int, leftOut string, sources ...string) {
	for range days {
		s.write("goods.jsonl", catalogue(len(s.runs("")), leftOut))
		for _, source := range sources {
			s.record(1, source+" --feed goods.jsonl")
		}
	}
}

func TestFromAMessageThroughItsIncidentToTheRecovery(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		b, sources := newTab(t), shops(3)
		s.recordCatalogues(4, "nothing", sources...)
		address := s.dashboard()
		s.config("checker.dashboard_url = %q", address)
		s.recordCatalogues(2, "price", sources...)
		incident := regexp.MustCompile(regexp.QuoteMeta(address) + `/[^|>]*`).FindString(s.pass()[0])
		b.open(incident)
		contains(t, b.text("#title, #summary"), "price", "Firing in 3 sources", "It began")
		contains(t, b.text("#members"), "shop-01", "shop-02", "shop-03")
		b.shoot("incident")

		b.follow("#members .field")
		contains(t, b.text("#offenders"), "/p/", "price (missing)")
		contains(t, b.text("#items"), "Item Before After /p/", ".5 missing")
		b.shoot("field")
		b.follow("#items .items")
		contains(t, b.text("#items"), "Fields that are gone: price", "Field Before After price", ".5 missing")
		b.shoot("run")
		b.follow("h1 a")
		b.shoot("source")
		b.follow(".brand")
		contains(t, b.text(".together .group"), "3 sources", "price")
		b.enter("[name=q]", "shop-*")
		b.shoot("fleet")
		b.follow(".together .group a")
		equal(t, b.eval("location.href"), incident)
		contains(t, b.follow("#accept"), "null_share (price) in 3 sources")
		b.shoot("confirm")

		b.open(incident)
		b.typeIn("[name=by]", "<i>ana")
		contains(t, b.enter("[name=note]", "the <b>selector"), "Acknowledged 3 alerts of 3 sources")
		s.pass()
		b.enter("[name=by]", "ben")
		s.pass()
		b.open(incident)
		contains(t, b.text("#standing"), "by <i>ana", "the <b>selector", "by ben")
		b.click("#members summary")
		contains(t, b.text("#members"), "acknowledged by ben", "fired: webhook sent", "acknowledged: webhook sent")
		b.shoot("acknowledged")
		b.follow("#members .head b a")
		contains(t, b.text("#standing"), "by <i>ana", "by ben")
		b.follow(".to-incident")
		equal(t, b.eval("location.href"), incident)

		s.recordCatalogues(2, "nothing", "shop-01", "shop-02")
		contains(t, b.open(incident), "Firing in 1 of 3 sources", "The next pass closes the alert")
		s.ok("crawl-checker accept shop-03")
		s.pass()
		contains(t, b.refresh(), "It is over in 3 sources", "recovered shop-01", "recovered shop-02", "accepted shop-03")
		equal(t, b.text("#actions"), "")
		b.shoot("over")
	})
}

func TestAnIncidentShowsThoseThatOnlyBrokeWithIt(t *testing.T) {
	s := newSite(t)
	s.scrapeEach(6, `"items":100,"statuses":{"200":10}`, "north", "south")
	s.scrapeEach(6, `"items":100`, "mute")
	s.pass()
	s.scrapeEach(1, `"items":0,"statuses":{"407":10}`, "north", "south")
	s.scrapeEach(1, emptyRun, "mute")
	address := s.dashboard()
	contains(t, readPage(t, address+"/?q=proxy"), "One incident in 3 sources: a failing proxy", "mute", "!In trouble")
	page := readPage(t, address+"/alerts?incident="+s.incidentOf("mute"))
	contains(t, page, "Incident: a failing proxy", "Firing in 3 sources cause: proxy")
	equal(t, strings.Count(page, "broke at the same time"), 1)
	equal(t, get(t, address+"/alerts?incident=%25", "").status, 404)
}

// shoot checks that the page fits a phone. With CRAWLWATCH_SHOTS, it also leaves pictures of it in that folder.
func (b *tab) shoot(name string) {
	b.t.Helper()
	for _, width := range []int64{360, 1200} {
		b.resize(width, 800)
		equal(b.t, []string{name, b.eval("document.documentElement.scrollWidth <= innerWidth")}, []string{name, "true"})
		if dir := os.Getenv("CRAWLWATCH_SHOTS"); dir != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			check(b.t, err)
			check(b.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", name, width)), picture, 0o600))
		}
	}
}
