package e2e

import "testing"

// hog fills this many MiB, as a scraper that piles up its pages does.
func (s *site) hog(times int, mebibytes string) {
	for range times {
		s.wrap("shop", "dd if=/dev/zero of=/dev/null count=1 bs="+mebibytes+"M; echo event=stats items=100").exits(0)
	}
}

func TestMemoryFromItsKeyToItsMetric(t *testing.T) {
	s := newSite(t)
	s.config("[sources.shop]\ndisable = ['stale']")
	s.hog(10, "1")
	s.quiet(1)
	contains(t, s.ok("crawl-checker suggest"), "max_memory", "it usually peaks at")
	s.hog(2, "400")
	s.tells("shop: memory use is too high", "peaked at 40")
	contains(t, s.ok("crawl-checker show shop"), "Learned: it usually peaks at")
	contains(t, s.ok("crawl-checker backtest"), "memory")
	_, address := s.serve("crawl-checker serve")
	contains(t, get(t, address+"/metrics", "").body, `crawlwatch_source_peak_memory_bytes{source="shop"} 4`)
}

func TestMemoryIsAcceptedOrSet(t *testing.T) {
	s := newSite(t)
	s.config("[sources.shop]\ndisable = ['stale']")
	s.hog(10, "1")
	s.hog(2, "400")
	s.tells("memory use is too high")
	s.ok("crawl-checker accept shop")
	s.tells("accepted")
	s.config("[sources.shop]\ndisable = ['stale']\nmax_memory = '0.25GiB'")
	s.tells("the limit is 256 MiB", "!Learned")
	s.config("[sources.shop]\nmax_memory = 'lots'")
	contains(t, s.fails(2, "crawl-checker validate"), "crawlwatch.toml:2", "max_memory")
}

func TestTheWrappersMemoryIsNotTheScrapers(t *testing.T) {
	s := newSite(t)
	s.config("[checker]\ntextfile = 'metrics.prom'\n[sources.shop]\nmax_memory = '5MiB'\nalert_after = 1")
	s.wrap("shop", "echo event=stats items=100").exits(0)
	equal(t, s.latest("shop").PeakMemory, 0)
	s.quiet(1)
	s.config("[checker]\ntextfile = 'metrics.prom'\n[sources.shop]\nmax_memory = '200MiB'\nalert_after = 1")
	s.quiet(1)
	contains(t, s.read("metrics.prom"), "!peak_memory_bytes{")
	s.hog(1, "400")
	s.tells("peaked at 40")
	s.hog(3, "1")
	s.tells("recovered", "stayed under")
}
