package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

func loaded(t testing.TB, text string) *Config {
	t.Helper()
	config, err := Load(testkit.Write(t, t.TempDir(), "c.toml", text))
	testkit.Check(t, err)
	return config
}

func TestTablesAreLayered(t *testing.T) {
	c := loaded(t, `
[sources.shop-eu-own]
owner = "own"
paused = false
max_null_share = { name = "3%" }
[sources."shop-eu-*"]
owner = "eu"
paused = true
min_items = 5
[sources."shop-*"]
owner = "shops"
max_age = "2h"
private_fields = "email"
max_null_share = { price = "2%" }
[sources."*-a-b"]
owner = "first of a tie"
[sources."x-a-*"]
owner = "last of a tie"
[defaults]
owner = "default"
window = 9
max_null_share = { sku = "1%" }`)
	for name, owner := range map[string]string{
		"shop-eu-own": "own", "shop-eu-1": "eu", "shop-us": "shops", "shop-": "shops", "shop": "default",
		"x-a-b": "last of a tie", "y-a-b": "first of a tie",
	} {
		testkit.Equal(t, []string{name, c.Source(name).Owner}, []string{name, owner})
	}
	testkit.Equal(t, c.SourceNames(), []string{"shop-eu-own"})
	own, eu, us := c.Source("shop-eu-own").Rules, c.Source("shop-eu-1").Rules, c.Source("shop-us").Rules
	testkit.Equal(t, []any{own.Listed, own.Disable, own.MinItems, own.MaxNullShare},
		[]any{true, nil, 5, map[string]float64{"sku": 0.01, "price": 0.02, "name": 0.03}})
	testkit.Equal(t, []any{eu.Listed, eu.Disable, eu.Window, eu.MaxAge, eu.MaxNullShare},
		[]any{false, []string{"stale"}, 9, 2 * time.Hour, map[string]float64{"sku": 0.01, "price": 0.02}})
	testkit.Equal(t, [][]string{own.Own, us.Own, c.Defaults.Rules.Own},
		[][]string{{"max_age", "max_null_share", "min_items", "private_fields"}, {"max_age", "max_null_share", "private_fields"}, nil})
	testkit.Equal(t, []any{c.Privacy("shop-us").Private, c.Privacy("shop").Private}, []any{[]string{"email"}, nil})
}

func TestACommandRunsBesideTheFileThatGivesIt(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "more/a.toml", "[sources.shop-a]\n[sources.shop-b]\ncommand = './b'\n[sources.other]")
	c := testkit.Must(Load(testkit.Write(t, dir, "c.toml", "include = 'more/*.toml'\n[sources.'shop-*']\ncommand = './all'")))
	more := filepath.Join(dir, "more")
	for name, want := range map[string]string{"shop-a": dir, "shop-z": dir, "shop-b": more, "other": more} {
		testkit.Equal(t, []string{name, testkit.Must(c.Source(name).Workdir.Path())}, []string{name, want})
	}
}

func TestAPatternsMistakeIsNamedOnce(t *testing.T) {
	for text, want := range map[string]string{
		"[sources.'s*']\nmax_agee = '1h'":                                 `c.toml:2: sources."s*".max_agee: unknown key`,
		"[sources.'s*']\ntable = 't'\nquery = 'q'":                        `c.toml:3: sources."s*".query: cannot be used together`,
		"[sources.'s*']\nkey = 'a'\nignore_fields = 'a'":                  `c.toml:1: sources."s*": ignore_fields leaves out "a"`,
		"[sources.'s*']\nignore_fields = 'a'\n[sources.'s-*']\nkey = 'a'": `c.toml:3: sources."s-*": ignore_fields leaves out "a"`,
		"[sources.'none-*']\n\nwindow = 0":                                `c.toml:3: sources."none-*".window`,
		"[sources.'s*']\nignore_fields = 'a'\n[sources.'*1']\nkey = 'a'":  `c.toml:5: sources.s-1: ignore_fields leaves out "a"`,
		"[sources.a]\nslice = '0.5s'":                                     `c.toml:2: sources.a.slice: must be at least "1s"`,
		"[sources.a]\n\naccepted = [2026-01-05, 'soon']":                  `c.toml:3: sources.a.accepted: "soon" is not a time`,
		"[sources.a]\naccepted = 06:00:00":                                `c.toml:2: sources.a.accepted: must be a date`,
		"[sources.a]\naccepted = true":                                    `c.toml:2: sources.a.accepted: must be a date`,
		"[sources.a]\naccepted = 0026-01-05":                              `c.toml:2: sources.a.accepted: "0026-01-05T00:00:00" is not a time`,
	} {
		_, err := Load(testkit.Write(t, t.TempDir(), "c.toml", text+"\n[sources.s-1]\n[sources.s-2]\n[sources.'s-long-*']"))
		testkit.Contains(t, err, want)
		testkit.Equal(t, []any{text, strings.Count(err.Error(), "c.toml")}, []any{text, 1})
	}
}

func TestAcceptedTimesAndSlices(t *testing.T) {
	c := loaded(t, `
[sources."a*"]
slice = "1s"
accepted = [2026-03-01T08:00:00+02:00, "2026-03-01 06:00", 2026-02-01, 2026-01-05T06:00:00, 2026-01-04T06:00:00Z]
[sources.a-one]
accepted = 2026-01-05T06:00:00Z
[sources.a-none]
accepted = []
slice = "0s"`)
	testkit.Equal(t, c.Source("a").Rules.Accepted,
		[]string{"2026-01-04T06:00:00Z", "2026-01-05T06:00:00Z", "2026-02-01T00:00:00Z", "2026-03-01T06:00:00Z"})
	testkit.Equal(t, c.Source("a-one").Rules.Accepted, []string{"2026-01-05T06:00:00Z"})
	testkit.Equal(t, []any{c.Source("a-none").Rules.Accepted, c.Source("a-none").Slice, c.Source("a").Slice}, []any{nil, 0, time.Second})

	// This is what the library gives on a host in Tokyo.
	inTokyo := node{raw: time.Date(2026, 1, 5, 6, 0, 0, 0, time.FixedZone("datetime-local", 9*60*60))}
	testkit.Equal(t, testkit.Must(inTokyo.moment()), "2026-01-05T06:00:00Z")
}

func TestSourcesOfTheSamePatternsShareTheirSettings(t *testing.T) {
	c := loaded(t, "[sources.'shop-*']\nmax_null_share = { a = 0 }\n[sources.'*7']\nmax_null_share = { b = 0 }")
	var seen sync.Map
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for n := range 10_000 {
				seen.Store(c.Source(fmt.Sprint("shop-", n)), true)
			}
		})
	}
	callers.Wait()
	distinct := 0
	for range seen.Range {
		distinct++
	}
	testkit.Equal(t, distinct, 2)
}

func TestNamesCannotFillTheMemory(t *testing.T) {
	const letters = "abcdefghijklmn"
	var text strings.Builder
	for _, letter := range letters {
		fmt.Fprintf(&text, "[sources.'*%[1]c*']\nowner = '%[1]c'\n", letter)
	}
	c := loaded(t, text.String())
	for set := 1; set < 1<<len(letters); set++ {
		name := ""
		for i := range len(letters) {
			if set>>i&1 == 1 {
				name += letters[i : i+1]
			}
		}
		testkit.Equal(t, c.Source(name).Owner, name[len(name)-1:])
	}
	testkit.Equal(t, len(c.patterns.blends), maxBlends)
}

func BenchmarkSourceAmong100Patterns(b *testing.B) {
	var text strings.Builder
	for n := range 100 {
		fmt.Fprintf(&text, "[sources.'shop%d-*']\nmin_items = 1\n", n)
	}
	c := loaded(b, text.String())
	for b.Loop() {
		c.Source("shop50-berlin")
	}
}
