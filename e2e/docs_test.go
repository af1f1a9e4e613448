package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func page(name string) string { return string(testkit.Must(os.ReadFile(filepath.Join("..", name)))) }

func manualPages() []string {
	pages := []string{"README.md"}
	for _, path := range testkit.Must(filepath.Glob("../docs/*.md")) {
		pages = append(pages, strings.TrimPrefix(path, "../"))
	}
	return pages
}

func examplesOf(name string) (examples []string) {
	for _, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(page(name), -1) {
		examples = append(examples, block[1])
	}
	return examples
}

func TestDocs(t *testing.T) {
	s := newSite(t)
	examples := 0
	for _, name := range manualPages() {
		for _, example := range examplesOf(name) {
			s.ok("crawl-checker validate --config", s.write(filepath.Base(name)+".toml", example))
			examples++
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(page(name), -1) {
			_, err := os.Stat(filepath.Join("..", filepath.Dir(name), link[1]))
			check(t, err)
		}
	}
	equal(t, examples > 10, true)
	for _, rule := range rules.Names() {
		contains(t, page("docs/runbook.md"), "| `"+rule+"` |")
		contains(t, page("docs/rules.md"), "| `"+rule+"` |")
	}
	for _, kind := range config.ChannelTypes {
		contains(t, page("docs/alerts.md"), "`"+kind+"`")
	}
	uncommented := regexp.MustCompile(`(?m)^# (\[|\w+ *=)`).ReplaceAllString(rules.ExampleConfig, "$1")
	contains(t, s.ok("crawl-checker validate --config", s.write("example.toml", uncommented)), "1 source, 1 channel")
}

// keysInExamples lists the keys that the manual's examples set, with their tables.
func keysInExamples() (keys []string) {
	for _, name := range manualPages() {
		for _, example := range examplesOf(name) {
			parsed := testkit.Must(toml.Decode(example, new(map[string]any)))
			for _, key := range parsed.Keys() {
				keys = append(keys, strings.Join(key, "\n"))
			}
		}
	}
	return keys
}

// documented needs the key in its own table of an example, or as code in the part of the manual that is about that table.
func documented(key string, inExamples []string) bool {
	path := regexp.MustCompile("^" + strings.NewReplacer(".", "\n", "NAME", ".+").Replace(key) + "(\n|$)")
	if slices.ContainsFunc(inExamples, path.MatchString) {
		return true
	}
	section := func(name, heading string) string {
		_, text, _ := strings.Cut(page("docs/"+name), heading)
		text, _, _ = strings.Cut(text, "\n## ")
		return text
	}
	text, name := section("configuration.md", "## Keys"), key
	for _, topic := range []struct{ prefix, text string }{
		{"channels.NAME.", section("alerts.md", "## Channels")},
		{"sources.NAME.", page("docs/rules.md") + page("docs/scrapers.md") + page("docs/scheduling.md") + section("alerts.md", "# Alerts") + section("alerts.md", "## Who hears")},
		{"sources.NAME.sinks.NAME.", section("scheduling.md", "## Parity")},
	} {
		if rest, within := strings.CutPrefix(key, topic.prefix); within {
			text, name = topic.text, rest
		}
	}
	return strings.Contains(text, "`"+name+"`") || strings.Contains(text, "`"+name+" = ")
}

func TestEveryKeyIsDocumented(t *testing.T) {
	t.Parallel()
	inExamples := keysInExamples()
	equal(t, slices.DeleteFunc(config.Keys(), func(key string) bool { return documented(key, inExamples) }), []string{})
	for _, invented := range []string{"url", "checker.url", "tokens.NAME.url", "sources.NAME.url", "sources.NAME.sinks.NAME.feed"} {
		equal(t, []any{invented, documented(invented, inExamples)}, []any{invented, false})
	}
}
