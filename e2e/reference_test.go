package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
	rulecheck "crawlwatch/rules/check"
)

var updateReference = flag.Bool("update-reference", false, "rewrite the tables of docs/reference.md from the code")

const referencePath = "../docs/reference.md"

func TestReferenceIsCurrent(t *testing.T) {
	s := newSite(t)
	code := readDeclarations(t)
	written := string(testkit.Must(os.ReadFile(referencePath)))
	for name, tables := range map[string]string{
		"keys": keyTables(t, code), "commands": commandTables(s), "rules": ruleTable(t, code), "metrics": metricTable(s),
	} {
		opening, closing := "<!--generated:"+name+"-->\n", "\n<!--/generated-->"
		before, rest, opens := strings.Cut(written, opening)
		old, after, closes := strings.Cut(rest, closing)
		if !opens || !closes {
			t.Fatalf("docs/reference.md has no markers for the %s", name)
		}
		if old != tables && !*updateReference {
			t.Errorf("the %s in docs/reference.md are not those of the code; run this test with -update-reference\nadd: %q\nremove: %q",
				name, linesOnlyIn(tables, old), linesOnlyIn(old, tables))
		}
		written = before + opening + tables + closing + after
	}
	if *updateReference && !t.Failed() {
		check(t, os.WriteFile(referencePath, []byte(written), 0o644))
	}
}

func linesOnlyIn(text, other string) []string {
	others := strings.Split(other, "\n")
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return slices.Contains(others, line) })
}

func TestReferenceNamesEveryVariable(t *testing.T) {
	t.Parallel()
	_, section, _ := strings.Cut(string(testkit.Must(os.ReadFile(referencePath))), "\n## Environment\n")
	section, _, _ = strings.Cut(section, "\n## ")
	variables := readSource(t).variablesRead()
	for _, match := range regexp.MustCompile(`(?m)^env \w+ (\w+)$`).FindAllStringSubmatch(released("names.txt"), -1) {
		variables = append(variables, match[1])
	}
	ofTheSystem := []string{"HOME", "PATH", "INVOCATION_ID"}
	equal(t, slices.DeleteFunc(variables, func(name string) bool {
		return slices.Contains(ofTheSystem, name) || regexp.MustCompile("[`$]"+name+`\b`).MatchString(section)
	}), []string{})
}

// referenceTable is a Markdown table.
type referenceTable struct{ strings.Builder }

// begin starts a table, which may follow another.
func (r *referenceTable) begin(headings ...string) {
	r.WriteString("\n")
	r.row(headings...)
	r.WriteString(strings.Repeat("---|", len(headings)-1) + "---\n")
}

func (r *referenceTable) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSuffix(cell, "."), "|", `\|`)
	}
	r.WriteString(strings.TrimSpace(strings.ReplaceAll(strings.Join(cells, " | "), "|  |", "||")) + "\n")
}

// keySections gives each table of keys its heading, its place in the file, and the declarations in internal/config that fill it.
var keySections = []struct{ heading, prefix, declarations string }{
	{"Top level", "", "mainKeys includedKeys"},
	{"`[checker]`", "checker.", "checkerKeys"},
	{"`[scheduler]`", "scheduler.", "schedulerKeys"},
	{"`[server]`", "server.", "serverKeys"},
	{"`[tokens.NAME]`", "tokens.NAME.", "tokenKeys"},
	{"`[channels.NAME]`", "channels.NAME.", "channelKeys"},
	{"`[maintenance.NAME]`", "maintenance.NAME.", "windowKeys"},
	{"`[sources.NAME]`: alerts", "sources.NAME.", "noticeKeys"},
	{"`[sources.NAME]`: rules", "sources.NAME.", "ruleKeys declaredKeys profilingKeys"},
	{"`[sources.NAME]`: job", "sources.NAME.", "jobKeys"},
	{"`[sources.NAME]`: output", "sources.NAME.", "outputKeys"},
	{"`[sources.NAME]`: tables and probes", "sources.NAME.", "tableKeys dataKeys probeKeys"},
	{"`[sources.NAME.sinks.NAME]`, with `database` to `table_timezone`", "sources.NAME.sinks.NAME.", "sinkKeys"},
	{"`[sources.NAME.expect.FIELD]`", "sources.NAME.expect.NAME.", "expectationKeys"},
}

func keyTables(t *testing.T, code declarations) string {
	var tables referenceTable
	missing := map[string]bool{}
	for _, key := range config.Keys() {
		missing[key] = true
	}
	for _, key := range code.keysIn("config.tableKeys") { // the heading of the sinks refers to them
		delete(missing, "sources.NAME.sinks.NAME."+key.name)
	}
	for _, section := range keySections {
		tables.begin(section.heading, "Default", "Meaning")
		for name := range strings.FieldsSeq(section.declarations) {
			for _, key := range code.keysIn("config." + name) {
				path := section.prefix + key.name
				if !missing[path] && name != "expectationKeys" {
					t.Errorf("%s describes %s, which is no key or is described already", name, path)
				}
				delete(missing, path)
				if hasKeySection(path) {
					continue
				}
				meaning, initial, _ := strings.Cut(code.expand(key.comment), " Default: ")
				if meaning == "" {
					t.Errorf("the key %s needs a comment above it in %s", path, name)
				}
				tables.row(asCode(key.name), cmp.Or(initial, limitWhenUnset(key.name)), meaning)
			}
		}
	}
	if len(missing) > 0 {
		t.Errorf("no comment in internal/config describes the keys %v", slices.Sorted(maps.Keys(missing)))
	}
	return tables.String()
}

func hasKeySection(path string) bool {
	for _, section := range keySections {
		if strings.HasPrefix(section.prefix, path+".") {
			return true
		}
	}
	return false
}

// limitWhenUnset is empty for a key that sets no check's limit, or the only limit that its check has.
func limitWhenUnset(key string) string {
	for _, c := range rulecheck.Table {
		switch {
		case c.Key.Name != key || c.OnlySet:
		case c.Default != nil:
			return asCode(c.Key.Unit.Literal(*c.Default))
		default:
			return "learned"
		}
	}
	return ""
}

func ruleTable(t *testing.T, code declarations) string {
	failsWhen := map[string]string{}
	for _, rule := range code.listIn("rules") {
		failsWhen[rule.name] = rule.comment
	}
	equal(t, slices.Sorted(maps.Keys(failsWhen)), slices.Sorted(slices.Values(rules.Names())))
	for _, c := range rulecheck.Table {
		for _, key := range []string{c.Key.Name, c.Also} {
			if key != "" && !strings.Contains(failsWhen[c.Rule], asCode(key)) {
				t.Errorf("the comment on the package rules does not name the key %s for the rule %s", key, c.Rule)
			}
		}
	}
	having := map[string][]string{"critical": code.criticalRules(), "live": rules.LiveRules(), "accept": rules.Accepting()}
	var table referenceTable
	table.begin("Rule", "Traits", "Fails when")
	for _, name := range rules.Names() {
		traits := slices.DeleteFunc(slices.Sorted(maps.Keys(having)), func(trait string) bool { return !slices.Contains(having[trait], name) })
		table.row(fmt.Sprintf("[`%s`](rules.md#%[1]s)", name), strings.Join(traits, ", "), failsWhen[name])
	}
	return table.String()
}

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z-]+) +(\S.*)$`)
	usageInHelp   = regexp.MustCompile(`Usage:\n  \S+ (.+)`)
	flagInHelp    = regexp.MustCompile(`(?m)^  (?:-\w,|   ) (--[\w-]+)(?: (\S+))?  +.*?(?:\(default "?(\d[\w.:]*)"?\))?$`)
)

// commandTables reads the help of the built programs.
func commandTables(s *site) string {
	var tables referenceTable
	for _, program := range []string{"crawl-ingest", "crawl-checker"} {
		tables.begin(asCode(program), "Does", "Flags")
		help := s.ok(program + " --help")
		tables.row("Any command", "", flagsIn(help))
		_, commands, _ := strings.Cut(help, "[command]\n")
		commands, _, _ = strings.Cut(commands, "\nFlags:")
		for _, command := range commandInHelp.FindAllStringSubmatch(commands, -1) {
			name, does := command[1], command[2]
			if name == "help" || name == "completion" {
				continue
			}
			own, _, _ := strings.Cut(s.ok(program, name, "--help"), "\nGlobal Flags:")
			usage := strings.Replace(usageInHelp.FindStringSubmatch(own)[1], " [flags]", "", 1)
			tables.row(asCode(usage), does, flagsIn(own))
		}
	}
	return tables.String()
}

// flagsIn spells each flag with its default, or else with the kind of its value. It leaves out those of the usage line.
func flagsIn(help string) string {
	usage := strings.Fields(usageInHelp.FindStringSubmatch(help)[1])
	_, list, _ := strings.Cut(help, "\nFlags:")
	var flags []string
	for _, match := range flagInHelp.FindAllStringSubmatch(list, -1) {
		name, value := match[1], cmp.Or(match[3], strings.ToUpper(match[2]))
		if name != "--help" && name != "--version" && !slices.Contains(usage, name) {
			flags = append(flags, asCode(strings.TrimSuffix(name+"="+value, "=")))
		}
	}
	return strings.Join(flags, " ")
}

// metricTable reads what both servers serve of a source that has every figure.
func metricTable(s *site) string {
	s.config("[sources.a]\nkey = 'id'\nsegment_by = 'kind'\nmax_null_share = { kind = '5%%' }")
	var feed strings.Builder
	for n := range 200 {
		fmt.Fprintf(&feed, `{"id":"item-%d","kind":"kind-%d"}`+"\n", n, n%2)
	}
	run := decode[map[string]any](s.t, s.ok("crawl-ingest profile --json --source a", s.write("feed.jsonl", feed.String())))
	maps.Copy(run, map[string]any{
		"source": "a", "errors": 0, "http_429": 0, "requests": 50, "statuses": map[string]int{"200": 50},
		"duration_sec": 60, "peak_memory_bytes": 1 << 20,
	})
	_, ingest := s.serve("crawl-ingest serve")
	for hours := 14; hours > 0; hours-- {
		run["finished_at"] = s.now.Add(-time.Duration(hours) * time.Hour).Format(time.RFC3339)
		equal(s.t, send(s.t, "POST", ingest+"/api/v1/runs", "", string(testkit.Must(json.Marshal(run)))).status, 200)
	}
	s.ok("crawl-checker check")
	_, checker := s.serve("crawl-checker serve")
	served := get(s.t, checker+"/metrics", "").body + get(s.t, ingest+"/metrics", "").body

	var table referenceTable
	table.begin("After `crawlwatch_`", "Labels", "Meaning")
	metric := regexp.MustCompile(`(?m)^# HELP crawlwatch_(\w+) (.+)\n# TYPE .+\n\w+(.*)`)
	for _, match := range metric.FindAllStringSubmatch(served, -1) {
		var labels []string
		for _, label := range regexp.MustCompile(`(\w+)="`).FindAllStringSubmatch(match[3], -1) {
			labels = append(labels, label[1])
		}
		table.row(asCode(match[1]), asCode(labels...), match[2])
	}
	for _, name := range declaredMetrics() {
		if !strings.Contains(table.String(), asCode(name)) {
			s.t.Errorf("the metric %s is declared, but metricTable's source does not bring it out", name)
		}
	}
	return table.String()
}

// declaredMetrics has also those that are served only while something has a value for them.
func declaredMetrics() (names []string) {
	for _, rule := range rules.Names() {
		if name := rules.GaugeOf(rule).Name; name != "" {
			names = append(names, name)
		}
	}
	quoted := regexp.MustCompile(`"(?:crawlwatch_)?((?:source|finding|checker|ingest)_\w+)"`)
	for _, dir := range []string{"checker/metrics", "ingest/server"} {
		for _, path := range testkit.Must(filepath.Glob("../" + dir + "/*.go")) {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			for _, match := range quoted.FindAllSubmatch(testkit.Must(os.ReadFile(path)), -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	return names
}
