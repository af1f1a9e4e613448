package e2e

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

var addNames = flag.Bool("add-names", false, "add today's public names to testdata/released/names.txt")

func released(name string) string {
	return string(testkit.Must(os.ReadFile(testdata("released/" + name))))
}

func (s *site) restoreReleased() {
	if sqldb.IsPostgres(s.db) {
		s.ok(testkit.Need(s.t, "psql", "the package postgresql")+" --quiet --set ON_ERROR_STOP=1 --file", testdata("released/postgres-1.sql"), s.db)
	} else {
		check(s.t, os.WriteFile(s.db, []byte(released("sqlite-1.db")), 0o644))
	}
	s.config("retention = 'forever'")
}

// The samples hold an open alert of each of two sources, of which one is still queued.
func TestReleasedDataOpensWhole(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.restoreReleased()
		want := decode[[]crawl.Run](t, released("runs-1.json"))
		equal(t, len(s.runs("")), len(want))
		for _, run := range want {
			equal(t, decode[crawl.Run](t, s.ok("crawl-checker show --json", run.ID)), run)
		}
		contains(t, s.ok("crawl-checker show", s.runs("wrapped")[0].ID), "phase", "listing")
		contains(t, s.ok("crawl-checker silence --list"), "quiet-*")
		contains(t, s.pass(), "queued: volume collapsed", "!shop:")
		s.record(2, "shop --items 40")
		s.quiet(1)
		s.record(1, "shop --items 100")
		s.tells("shop: volume recovered", "median 100")

		s.write("state/spool/released.jsonl", strings.ReplaceAll(released("spool-1.jsonl"), "/srv/crawlwatch/ops.db", sqldb.Identity(s.db)))
		s.ok("crawl-ingest flush")
		equal(t, []any{s.latest("spooled").Items, s.latest("spooled").ExitCode}, []int{7, 3})
		equal(t, s.command("crawl-checker validate --config", testdata("released/every-key.toml")).exits(0).err.String(), "")
	})
}

func jsonNames(prefix string, value any) (names []string) {
	switch value := value.(type) {
	case []any:
		for _, entry := range value {
			names = append(names, jsonNames(prefix, entry)...)
		}
	case map[string]any:
		for key, entry := range value {
			if names = append(names, prefix+"."+key); !slices.Contains([]string{"nulls", "examples", "common"}, key) {
				names = append(names, jsonNames(prefix+"."+key, entry)...)
			}
		}
	}
	return names
}

func (s *site) publicNames(wanted []string) (names []string) {
	add := func(kind string, values ...string) {
		for _, value := range values {
			names = append(names, kind+" "+value)
		}
	}
	add("key", config.Keys()...)
	add("rule", rules.Names()...)
	add("channel", config.ChannelTypes...)
	for _, program := range []string{"crawl-ingest", "crawl-checker"} {
		command := program
		for _, match := range regexp.MustCompile(`(?m)^\.SS \\&\S+ (\S+)|^\\fB\\&(\S+)\\fR`).FindAllStringSubmatch(strings.ReplaceAll(s.ok(program+" manual"), `\-`, "-"), -1) {
			if match[1] != "" {
				command = program + " " + match[1]
			}
			add("command", strings.TrimSpace(command+" "+match[2]))
		}
	}

	s.restoreReleased()
	hook := receiver(s.t, nil)
	s.write("goods.jl", `{"a":1}`)
	sql(s.t, s.db, "CREATE TABLE goods (id TEXT)", "CREATE TABLE others (id TEXT)", "INSERT INTO goods VALUES ('a')")
	s.config("retention = 'forever'\n[channels.hook]\ntype = 'webhook'\nurl = %q\n[sources.wrapped]\ncoverage_window = '9d'\nsinks = { a = { table = 'goods' }, b = { table = 'others' } }", hook.URL)
	for _, line := range []string{
		"checker doctor", "checker check", "checker status", "checker runs", "checker show " + s.runs("wrapped")[0].ID, "checker backtest",
		"checker coverage", "checker parity --verify", "checker silence --list", "ingest profile goods.jl",
	} {
		p := s.command("crawl-" + line + " --json").start()
		_ = p.Wait() // doctor and parity exit 1 with their findings
		add("json", jsonNames(strings.Fields(line)[1], decode[any](s.t, p.out.String()))...)
	}
	add("json", jsonNames("webhook", decode[any](s.t, hook.Take()[0].Body))...)

	servers := map[string]string{}
	for _, program := range []string{"crawl-ingest", "crawl-checker"} {
		_, servers[program] = s.serve(program + " serve")
	}
	add("json", jsonNames("alerts", decode[any](s.t, get(s.t, servers["crawl-checker"]+"/api/v1/alerts", "").body))...)
	for _, name := range wanted {
		if words := strings.Fields(name); words[0] == "route" {
			if status := send(s.t, words[2], servers[words[1]]+words[3], "", "{}").status; status != 404 && status != 405 {
				names = append(names, name)
			}
		}
	}
	for _, address := range servers {
		for _, match := range regexp.MustCompile(`# TYPE (\S+)`).FindAllStringSubmatch(get(s.t, address+"/metrics", "").body, -1) {
			add("metric", match[1])
		}
	}
	return names
}

func TestNoPublicNameDisappears(t *testing.T) {
	wanted := strings.Split(strings.TrimSpace(released("names.txt")), "\n")
	names := newSite(t).publicNames(wanted)
	equal(t, slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(names, name) }), []string{})
	if *addNames {
		slices.Sort(names)
		testkit.Write(t, testdata("released"), "names.txt", strings.Join(slices.Compact(names), "\n")+"\n")
	}
}
