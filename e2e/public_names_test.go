package e2e

import (
	"flag"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// go test ./e2e -run PublicName -add-names adds all but the routes, which have to be written in.
var addNames = flag.Bool("add-names", false, "add today's public names to testdata/released/names.txt")

// nameSet holds lines of names.txt: a kind, and then a name.
type nameSet map[string]bool

func (n nameSet) add(kind string, names ...string) {
	for _, name := range names {
		n[kind+" "+name] = true
	}
}

func TestNoPublicNameDisappears(t *testing.T) {
	wanted := strings.Split(strings.TrimSpace(released("names.txt")), "\n")
	names := nameSet{}
	names.add("key", config.Keys()...)
	names.add("rule", rules.Names()...)
	names.add("channel", config.ChannelTypes...)
	for _, rule := range rules.Names() { // a metric is served only while some source has a value for it
		if rules.GaugeOf(rule).Name != "" {
			names.add("metric", "crawlwatch_"+rules.GaugeOf(rule).Name)
		}
	}
	names.addOptionalFields()
	source := readSource(t)
	names.add("env read", source.variablesRead()...)
	for kind, typeName := range publicValues {
		names.add("value "+kind, source.values[typeName]...)
	}

	s := newSite(t)
	names.addCommands(s)
	names.addVariablesSet(siteOn(t, ""))
	names.addFromVersion1(s, wanted)
	names.addFromVersion2(siteOn(t, ""), wanted)

	equal(t, slices.DeleteFunc(wanted, func(name string) bool { return names[name] }), []string{})
	if *addNames {
		testkit.Write(t, testdata("released"), "names.txt", strings.Join(slices.Sorted(maps.Keys(names)), "\n")+"\n")
	}
}

// publicValues gives the type whose constants are the values of each field.
var publicValues = map[string]string{
	"state": "finding.Condition", "severity": "finding.Severity", "basis": "finding.Basis",
	"cause": "finding.Cause", "closed_by": "finding.ClosedBy", "event": "notice.Kind", "outcome": "report.outcome",
	"status": "crawl.Status", "reason": "crawl.Reason", "error.kind": "crawl.ErrorKind",
}

func (n nameSet) addCommands(s *site) {
	commandOrFlag := regexp.MustCompile(`(?m)^\.SS \\&\S+ (\S+)|^\\fB\\&(\S+)\\fR`)
	for _, program := range []string{"crawl-ingest", "crawl-checker"} {
		command, manual := program, strings.ReplaceAll(s.ok(program+" manual"), `\-`, "-")
		for _, match := range commandOrFlag.FindAllStringSubmatch(manual, -1) {
			if match[1] != "" {
				command = program + " " + match[1]
			}
			n.add("command", strings.TrimSpace(command+" "+match[2]))
		}
	}
}

// addVariablesSet asks a scraper and a feed_command what they were given. The wrapper itself is given none.
func (n nameSet) addVariablesSet(s *site) {
	ours := regexp.MustCompile(`(?m)^(CRAWLWATCH_\w+)=`)
	_, server := s.serve("crawl-ingest serve")
	s.env = slices.DeleteFunc(slices.Clone(s.env), ours.MatchString)
	s.config("[sources.a]\nheartbeat_file = 'beat'\nfeed_command = ['sh', '-c', 'env >feed_command']")
	for _, destination := range []string{"--db " + s.db, "--server " + server} {
		s.wrap("a --config crawlwatch.toml "+destination, "env >>scraper").exits(0)
	}
	for _, child := range []string{"scraper", "feed_command"} {
		for _, match := range ours.FindAllStringSubmatch(s.read(child), -1) {
			n.add("env "+child, match[1])
		}
	}
}

// keyedByData are the objects whose keys are not ours.
var keyedByData = []string{"nulls", "examples", "common", "statuses", "network_errors", "shapes", "begins", "ends", "counts", "equal", "columns"}

func (n nameSet) addJSON(prefix string, value any) {
	switch value := value.(type) {
	case []any:
		for _, entry := range value {
			n.addJSON(prefix, entry)
		}
	case map[string]any:
		for key, entry := range value {
			n.add("json", prefix+"."+key)
			if !slices.Contains(keyedByData, key) {
				n.addJSON(prefix+"."+key, entry)
			}
		}
	}
}

// addOptionalFields reads the types, since no sample has every field that is left out when it is empty.
func (n nameSet) addOptionalFields() {
	n.addFields("show", reflect.TypeFor[crawl.Figures]())
	n.addFields("show", reflect.TypeFor[crawl.Details]())
	n.addFields("check.findings", reflect.TypeFor[finding.Finding]())
	n.addFields("diff", reflect.TypeFor[report.Diff]())
	n.addFields("heartbeat", reflect.TypeFor[crawl.Heartbeat]())
}

func (n nameSet) addFields(prefix string, of reflect.Type) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			n.add("json", prefix+"."+name)
			n.addFields(prefix+"."+name, field.Type)
		}
	}
}

func (n nameSet) addPrinted(s *site, lines ...string) {
	for _, line := range lines {
		p := s.command("crawl-" + line + " --json").start()
		_ = p.Wait() // doctor, gate and parity exit with their findings
		n.addJSON(strings.Fields(line)[1], decode[any](s.t, p.out.String()))
	}
}

// addServed tries only the routes that are wanted, so a new one has to be written into names.txt.
func (n nameSet) addServed(s *site, wanted []string) (ingest string) {
	servers := map[string]string{}
	for _, program := range []string{"crawl-ingest", "crawl-checker"} {
		_, servers[program] = s.serve(program + " serve")
	}
	n.addJSON("alerts", decode[any](s.t, get(s.t, servers["crawl-checker"]+"/api/v1/alerts", "").body))
	for _, name := range wanted {
		parts := strings.Fields(name)
		if parts[0] != "route" {
			continue
		}
		status := send(s.t, parts[2], servers[parts[1]]+parts[3], "", "{}").status
		if status != 404 && status != 405 {
			n[name] = true
		}
	}
	metric := regexp.MustCompile(`# TYPE (\S+)`)
	for _, address := range servers {
		for _, match := range metric.FindAllStringSubmatch(get(s.t, address+"/metrics", "").body, -1) {
			n.add("metric", match[1])
		}
	}
	return servers["crawl-ingest"]
}

func (n nameSet) addFromVersion1(s *site, wanted []string) {
	s.restoreVersion(1)
	hook := receiver(s.t, nil)
	s.write("goods.jl", `{"a":1}`)
	sql(s.t, s.db, "CREATE TABLE goods (id TEXT)", "CREATE TABLE others (id TEXT)", "INSERT INTO goods VALUES ('a')")
	s.config(`retention = 'forever'
		channels.hook = { type = 'webhook', url = %q }
		[sources.wrapped]
		coverage_window = '9d'
		sinks = { a = { table = 'goods' }, b = { table = 'others' } }`, hook.URL)
	n.addPrinted(s, "checker doctor", "checker check", "checker status", "checker runs",
		"checker show "+s.runs("wrapped")[0].ID, "checker backtest", "checker coverage", "checker parity --verify",
		"checker silence --list", "ingest profile goods.jl")
	n.addJSON("webhook", decode[any](s.t, hook.Take()[0].Body))
	n.addServed(s, wanted)
}

// addFromVersion2 finds the fields of progress, acknowledgements, accepts, causes and incidents.
func (n nameSet) addFromVersion2(s *site, wanted []string) {
	r := s.resume(2)
	hook := receiver(s.t, nil)
	s.config(sampleConfig+`checker.dashboard_url = 'https://watch.example'
		defaults.owner = 'data team'
		defaults.runbook_url = 'https://wiki.example/a'
		channels.webhook = { type = 'webhook', url = %q }`, "forever", hook.URL)
	s.ok("crawl-checker ack crawlwatch --by ana --note seen")
	n.addPrinted(s, "checker status", "checker runs --profile --limit 1000", "checker gate partly",
		"checker gate proxy-b", "checker show "+s.runs("partly")[0].ID, "checker show "+s.runs("whole")[0].ID)
	r.add(1, "live --run-id live-1 --items 500")
	r.add(1, "proxy-b --items 100")
	s.pass()
	for _, request := range hook.Take() {
		n.addJSON("webhook", decode[any](s.t, request.Body))
	}
	ingest := n.addServed(s, wanted)
	for _, route := range []string{"runs", "heartbeats"} {
		answer := send(s.t, "POST", ingest+"/api/v1/"+route, "", `{"source":"a"}`)
		equal(s.t, answer.status, 200)
		n.addJSON("post_"+route, decode[any](s.t, answer.body))
	}
}
