package e2e

import (
	"testing"

	"crawlwatch/internal/testkit"
)

func TestPythonLoggingIsJudgedAndRecoversInSilence(t *testing.T) {
	s := newSite(t)
	python := testkit.Need(t, "python3", "the package python3")
	s.write("scraper.py", `import logging, sys
logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
for page in range(int(sys.argv[1])):
    logging.getLogger("shop").error("page %d: 429 Too Many Requests", page)
print("\n".join("/p/%d" % n for n in range(50)))
`)
	scrape := func(refusals string) {
		s.ok("crawl-ingest run --source a --feed - --", python, "scraper.py", refusals)
	}
	scrape("0")
	s.quiet(1)
	scrape("200")
	equal(t, counts(s.latest("a")), []any{50, 200, 200, nil})
	scrape("200")
	s.tells("200 responses with status 429", "200 errors for 50 items")
	scrape("0")
	equal(t, counts(s.latest("a")), []any{50, nil, nil, nil})
	s.tells("recovered", "logged no 429")
	s.quiet(1)
}

func TestEachSpiderOfOneProcessIsJudged(t *testing.T) {
	s := newSite(t)
	freshScrapy(t)
	s.write("both.py", `import json, logging, scrapy
from scrapy.crawler import CrawlerProcess

class AsJSON(logging.Formatter):
    def format(self, record):
        spider = getattr(getattr(record, "spider", None), "name", None)
        return json.dumps({"time": self.formatTime(record), "level": record.levelname, "logger": record.name,
                           "message": record.getMessage(), "spider": spider})

class Books(scrapy.Spider):
    name, start_urls, found = "books", ["data:,page"], 9
    def parse(self, response):
        yield from ({"n": n} for n in range(self.found))

class Films(Books):
    name, found = "films", 0

handler = logging.StreamHandler()
handler.setFormatter(AsJSON())
logging.basicConfig(handlers=[handler], level=logging.INFO)
process = CrawlerProcess({"TELNETCONSOLE_ENABLED": False}, install_root_handler=False)
process.crawl(Books)
process.crawl(Films)
process.start()
`)
	s.ok("crawl-ingest run --source shop -- /usr/bin/python3 both.py")
	equal(t, []any{s.latest("shop").Items, s.latest("shop/books").Items, s.latest("shop/films").Items}, []int{9, 9, 0})
	s.tells("shop/films: volume collapsed")
}
