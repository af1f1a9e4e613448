package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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
		links := regexp.MustCompile(`<(`+regexp.QuoteMeta(address)+`/(source|alerts)\?[^|>]*)`).FindStringSubmatch(s.pass()[0])
		contains(t, b.open(links[1]), "shop-01", "price")
		if links[2] == "source" {
			b.follow(".to-incident")
		}
		incident := b.eval("location.href")
		contains(t, b.text("#title, #summary"), "price", "Firing in 3 sources", "It began")
		contains(t, b.text("#members"), "shop-01", "shop-02", "shop-03", "fired: webhook sent")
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
		contains(t, b.text("#members"), "acknowledged: webhook")
		b.shoot("acknowledged")
		b.follow("#members .head b a")
		contains(t, b.text("#standing"), "by <i>ana", "by ben")

		s.recordCatalogues(2, "nothing", "shop-01", "shop-02")
		contains(t, b.open(incident), "Firing in 1 of 3 sources", "The next pass closes the alert")
		s.ok("crawl-checker accept shop-03")
		s.pass()
		contains(t, b.refresh(), "It is over in 3 sources", "recovered shop-01", "recovered shop-02", "accepted shop-03", "closed: webhook")
		equal(t, b.text("#actions"), "")
		b.shoot("over")
	})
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
