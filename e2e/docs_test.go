package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func page(name string) string { return string(testkit.Must(os.ReadFile(filepath.Join("..", name)))) }

func manualPages() []string {
	pages := []string{"README.md", "CHANGELOG.md"}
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

// sectionOf returns the text of a page under docs/ from a heading up to next.
func sectionOf(name, heading, next string) string {
	_, text, _ := strings.Cut(page("docs/"+name), heading)
	text, _, _ = strings.Cut(text, next)
	return text
}

// anchorsOf lists a page's headings as GitHub spells them in links.
func anchorsOf(text string) (anchors []string) {
	prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "")
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(prose, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, name := range manualPages() {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page(name), -1) {
			target, anchor := name, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(name), link[1])
			}
			_, err := os.Stat(filepath.Join("..", target))
			if err != nil {
				t.Errorf("%s links to %s, which does not exist", name, target)
			} else if anchor != "" && !slices.Contains(anchorsOf(page(target)), anchor) {
				t.Errorf("%s links to %s, which has no heading for #%s", name, target, anchor)
			}
		}
	}
}

func TestDocs(t *testing.T) {
	s := newSite(t)
	examples := 0
	for _, name := range manualPages() {
		for _, example := range examplesOf(name) {
			s.ok("crawl-checker validate --config", s.write(filepath.Base(name)+".toml", example))
			examples++
		}
	}
	equal(t, examples > 10, true)
	for _, rule := range rules.Names() {
		const example, remedy = "\n> **", "\n**Fix:** "
		heading := "\n### `" + rule + "`\n"
		contains(t, page("docs/rules.md"), heading)
		contains(t, sectionOf("rules.md", heading, "\n#"), example, remedy)
	}
	for _, kind := range config.ChannelTypes {
		contains(t, page("docs/alerts.md"), "`"+kind+"`")
	}
	uncommented := regexp.MustCompile(`(?m)^# (\[|\w+ *=)`).ReplaceAllString(rules.ExampleConfig, "$1")
	contains(t, s.ok("crawl-checker validate --config", s.write("example.toml", uncommented)), "1 source, 1 channel")
}
