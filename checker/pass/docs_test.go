// The race detector would make these scenarios take minutes.
//go:build !race

package pass_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

var updateDocs = flag.Bool("update-docs", false, "rewrite the quoted messages with what their scenarios send")

const (
	repository = "../.."
	// The page of the rules quotes only how each of the whole messages begins.
	rulesPage, wholeMessages = "docs/rules.md", "checker/pass/testdata/messages.md"
)

func TestEveryQuoteInTheDocsIsWhatItsScenarioSends(t *testing.T) {
	t.Setenv("CHECKER_HEARTBEAT_URL", "")
	names := slices.AppendSeq([]string{"README.md"}, maps.Keys(docScenarios))
	for _, path := range testkit.Must(filepath.Glob(repository + "/docs/*.md")) {
		names = append(names, "docs/"+filepath.Base(path))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == rulesPage })
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			checkQuotes(t, name)
		})
	}
}

func TestEachRulesExampleIsHowItsMessageBegins(t *testing.T) {
	quotesOf := func(name string) []*docQuote {
		return parseDocPage(string(testkit.Must(os.ReadFile(filepath.Join(repository, name))))).quotes
	}
	examples, messages := quotesOf(rulesPage), quotesOf(wholeMessages)
	testkit.Equal(t, len(examples), len(messages))
	for i, example := range examples {
		if example.rule != messages[i].rule || !strings.HasPrefix(messages[i].text, example.text) {
			t.Errorf("%s:%d has\n%s\nbut the message of %s is\n%s", rulesPage, example.line, example.text, messages[i].rule, messages[i].text)
		}
	}
}

func checkQuotes(t *testing.T, name string) {
	path := filepath.Join(repository, name)
	content, err := os.ReadFile(path)
	testkit.Check(t, err)
	page := parseDocPage(string(content))
	scenarios := docScenarios[name]
	unpaired := page.pairWith(scenarios)
	if unpaired != nil {
		t.Errorf("%s: %v", name, unpaired)
	}
	if *updateDocs {
		t.Cleanup(func() {
			if !t.Failed() && page.String() != string(content) {
				testkit.Check(t, os.WriteFile(path, []byte(page.String()), 0o644))
			}
		})
	}
	for i, scenario := range scenarios {
		t.Run(scenario.about, func(t *testing.T) {
			t.Parallel()
			sent := scenario.message(t)
			switch {
			case unpaired != nil:
				t.Log("it sends:\n" + sent)
			case *updateDocs:
				page.quotes[i].text = sent
			case page.quotes[i].text != sent:
				t.Errorf("%s:%d has\n%s\nbut its scenario sends\n%s\nRun this test with -update-docs to rewrite it.",
					name, page.quotes[i].line, page.quotes[i].text, sent)
			}
		})
	}
}

// docPage is a Markdown page, cut at its quotes.
type docPage struct {
	quotes []*docQuote
	rest   string
}

type docQuote struct {
	before string // all since the previous quote
	line   int
	indent string
	text   string
	rule   string // that its heading names, if any
}

var (
	quotedLine  = regexp.MustCompile(`^( *)> ?(.*)`)
	ruleHeading = regexp.MustCompile("^#+ `(\\w+)`\n")
)

func parseDocPage(content string) *docPage {
	page := &docPage{}
	inCode, rule := false, ""
	for i, line := range slices.Collect(strings.Lines(content)) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		}
		if !inCode && strings.HasPrefix(line, "#") {
			rule = ""
			if heading := ruleHeading.FindStringSubmatch(line); heading != nil {
				rule = heading[1]
			}
		}
		quoted := quotedLine.FindStringSubmatch(line)
		switch {
		case inCode || quoted == nil:
			page.rest += line
		case page.rest == "" && len(page.quotes) > 0:
			page.quotes[len(page.quotes)-1].text += "\n" + quoted[2]
		default:
			page.quotes = append(page.quotes, &docQuote{before: page.rest, line: i + 1, indent: quoted[1], text: quoted[2], rule: rule})
			page.rest = ""
		}
	}
	return page
}

func (p *docPage) String() string {
	var out strings.Builder
	for _, quote := range p.quotes {
		out.WriteString(quote.before)
		for line := range strings.SplitSeq(quote.text, "\n") {
			out.WriteString(strings.TrimRight(quote.indent+"> "+line, " ") + "\n")
		}
	}
	return out.String() + p.rest
}

// pairWith says why the scenarios, in their order, cannot be those of the page's quotes.
func (p *docPage) pairWith(scenarios []docScenario) error {
	for i, quote := range p.quotes[:min(len(p.quotes), len(scenarios))] {
		about := scenarios[i].about
		ofRule := regexp.MustCompile(`(^|, )` + quote.rule + `\b`)
		if quote.rule != "" && !ofRule.MatchString(about) {
			return fmt.Errorf("the quote on line %d is under %s, and the scenario in its place is about %s", quote.line, quote.rule, about)
		}
	}
	if len(p.quotes) != len(scenarios) {
		return fmt.Errorf("each quote needs one row in docScenarios, in order (quotes: %d, rows: %d)", len(p.quotes), len(scenarios))
	}
	return nil
}

func TestQuotesArePairedByPositionAndRewrittenInPlace(t *testing.T) {
	const layout = "### `volume`\n\n```sh\n# a comment\n> no quote\n```\n\n%s\n## Other\n\n- A list\n%sThe end"
	page := parseDocPage(fmt.Sprintf(layout, "> one\n> two\n", "  >three\n"))
	volume, stale := docScenario{about: "volume"}, docScenario{about: "stale"}
	testkit.Check(t, page.pairWith([]docScenario{volume, stale}))
	testkit.Contains(t, page.pairWith([]docScenario{stale, volume}), "line 8 is under volume")
	testkit.Contains(t, page.pairWith([]docScenario{volume}), "quotes: 2, rows: 1")
	testkit.Contains(t, page.pairWith([]docScenario{volume, stale, stale}), "quotes: 2, rows: 3")

	testkit.Equal(t, []string{page.quotes[0].text, page.quotes[1].text}, []string{"one\ntwo", "three"})
	page.quotes[0].text, page.quotes[1].text = "a", "b\nc"
	testkit.Equal(t, page.String(), fmt.Sprintf(layout, "> a\n", "  > b\n  > c\n"))
}
