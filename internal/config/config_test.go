package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"crawlwatch/internal/testkit"
)

var mistakes = map[string]string{
	"[sources.a]\nmax_agee = '1h'":                         `c.toml:2: sources.a.max_agee: unknown key; did you mean "max_age"?`,
	"\n\n[source.a]\nmax_age = '1h'":                       `c.toml:3: source: unknown key; did you mean "sources"?`,
	"[defaults]\n\nmax_error_rate = 5":                     `c.toml:3: defaults.max_error_rate: 5 is not a share; write "5%" or 0.05`,
	"[sources.a]\nmax_age = 26":                            `c.toml:2: sources.a.max_age: 26 needs a unit`,
	"[sources.a]\nmax_age = 26h":                           `c.toml:2:`,
	"[sources.a]\nmax_age = '1h'\n[sources.b]\nwindow = 0": `c.toml:4: sources.b.window`,
	"[sources.a]\nmin_volume = nan":                        `is not a share`,
	"[sources.a]\ndisable = ['http429']":                   `did you mean "http_429"?`,
	"[sources.a]\n\nmax_null_share = { price = '120%' }":   `c.toml:3: sources.a.max_null_share.price`,
	"[sources.shop.com]\nmax_age = '1h'":                   `[sources."shop.com"]`,
	"[sources.a]\nschedule = '0 0 30 2 *'":                 `never comes`,
	"[sources.a]\ntimezone = 'Mars/Base'":                  `not a time zone`,
	"[sources.a]\ntable = 't'\nquery = 'q'":                `c.toml:3: sources.a.query: cannot be used together`,
	"[[sources]]\nname = 'a'":                              `single brackets`,
	"[channels.a]\ntype = 'slack'":                         `c.toml:1: channels.a: needs the key url`,
	"[sources.a]\nschedule = []":                           `has no schedule`,
	"a = '''x''''\nb = " + strings.Repeat("[", 101):        `c.toml:2: brackets are nested more than 100 deep`,
	"include = ['missing.toml']":                           `does not exist`,
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistakes {
		_, err := Load(testkit.Write(t, t.TempDir(), "c.toml", text))
		testkit.Contains(t, err, want)
	}
}

func TestIncludesDefaultsAndPaths(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(EnvStateDir, dir)
	t.Setenv("DATA", "data")
	main := "database = '${DATA}/ops.db'\r\ninclude = ['more/*.toml']\r\n[defaults]\r\nmax_age = '1d 2h'\r\nmax_null_share = { sku = 0 }\r\n"
	path := testkit.Write(t, dir, "c.toml", testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(main)))
	testkit.Write(t, dir, "more/a.toml", "[sources.a]\nowner = 'Ren\xe9e'\nfeed = 'a.jl'\nmax_429 = '1%'\nmax_null_share.offers.price = '7 %'\nheartbeat_url = '${UNSET}'")
	setup := At(path, "")
	testkit.Check(t, setup.Err)
	a := setup.Config.Source("a")
	testkit.Equal(t, []any{setup.Database, testkit.Must(a.Feed.Path()), a.Owner, a.Rules.MaxAge, a.Rules.Max429.Value, a.Rules.MaxNullShare, a.Rules.Own},
		[]any{filepath.Join(dir, "data/ops.db"), filepath.Join(dir, "more/a.jl"), "Renée", 26 * time.Hour, 0.01, map[string]float64{"sku": 0, "offers.price": 0.07}, []string{"max_429", "max_null_share"}})
	testkit.Equal(t, setup.Config.Source("unlisted").Rules.MaxNullShare, map[string]int{"sku": 0})
	_, err := a.HeartbeatURL.Secret()
	testkit.Contains(t, err, "a.toml:6:", "UNSET is not set")

	testkit.Write(t, dir, "more/b.toml", "[sources.a]")
	broken := At(path, "")
	testkit.Contains(t, broken.Err, "b.toml:1:", "already defined in")
	testkit.Equal(t, []string{broken.Database, broken.Config.Source("a").Owner}, []string{"", "Renée"})
}

func TestPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{"shop-eu/a": true, "shop": false, "shop-*": true, "*/a": true, "s*eu*a": true, "*a*a": false, "*": true, "shop-eu/a*a": false} {
		testkit.Equal(t, []any{pattern, Patterns{pattern}.Match("shop-eu/a")}, []any{pattern, want})
	}
}

func FuzzLoad(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Load(testkit.Write(t, t.TempDir(), "c.toml", text)); err != nil && !strings.Contains(text, "include") {
			testkit.Contains(t, err, "c.toml")
		}
	})
}

func TestBracketsInTextAreNotNesting(t *testing.T) {
	var text strings.Builder
	for n := range 101 {
		fmt.Fprintf(&text, "[sources.s%d] # [\nskip_pattern = '\\[skip'\nowner = \"a \\\" [\"\ncommand = \"\"\"\n{ \"x\"\"\"\"\n", n)
	}
	config, err := Load(testkit.Write(t, t.TempDir(), "c.toml", text.String()))
	testkit.Check(t, err)
	testkit.Equal(t, len(config.Sources), 101)
}

// fleetConfig lists 5,000 sources: with one key each, or with five and under 30 patterns.
func fleetConfig(rich bool) string {
	var text strings.Builder
	for n := 0; rich && n < 30; n++ {
		fmt.Fprintf(&text, "[sources.'source-*%02d']\nmin_volume = '50%%'\nmax_null_share = { price = '5%%' }\n", n)
	}
	for n := range 5000 {
		fmt.Fprintf(&text, "[sources.source-%d]\nmax_age = '26h'\n", 100000+n)
		if rich {
			fmt.Fprintf(&text, "command = 'scrapy crawl s%d'\nschedule = '%d %d * * *'\n", n, n%60, n%24)
			fmt.Fprintf(&text, "timezone = 'Europe/Berlin'\nmin_items = %d\n", n)
		}
	}
	return text.String()
}

func BenchmarkLoad5000Sources(b *testing.B) {
	for _, rich := range []bool{false, true} {
		b.Run(fmt.Sprint("rich=", rich), func(b *testing.B) {
			path := testkit.Write(b, b.TempDir(), "c.toml", fleetConfig(rich))
			b.ReportAllocs()
			for b.Loop() {
				testkit.Must(Load(path)).Source("source-100000")
			}
		})
	}
}
