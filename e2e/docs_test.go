package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func TestDocs(t *testing.T) {
	s := newSite(t)
	var manual string
	examples := 0
	for _, path := range append(testkit.Must(filepath.Glob("../docs/*.md")), "../README.md") {
		page := string(testkit.Must(os.ReadFile(path)))
		manual += page
		for _, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(page, -1) {
			s.ok("crawl-checker validate --config", s.write(filepath.Base(path)+".toml", block[1]))
			examples++
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(page, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), link[1]))
			check(t, err)
		}
	}
	equal(t, examples > 10, true)
	for _, key := range config.Keys() {
		contains(t, manual, key[strings.LastIndexByte(key, '.')+1:])
	}
	for _, rule := range rules.Names() {
		contains(t, string(testkit.Must(os.ReadFile("../docs/runbook.md"))), "| `"+rule+"` |")
	}
	uncommented := regexp.MustCompile(`(?m)^# (\[|\w+ *=)`).ReplaceAllString(rules.ExampleConfig, "$1")
	contains(t, s.ok("crawl-checker validate --config", s.write("example.toml", uncommented)), "1 source, 1 channel")
}
