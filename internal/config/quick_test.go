package config

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// soundTexts have every form that a config may use, so none may be left to the slower decoder.
var soundTexts = []string{
	"", rules.ExampleConfig,
	"[a.b.c]\nx = 1\n[a]\ny = 2\n[a.b]\n[a.'d.e']\n\"\" = true # note",
	"a.b.c = 1\na.b.d = false\n[a.b.e]\nf = { g.h = 1, g.i = [{ j = 2 }, [], {}], }",
	"a = [0, -1, +2, 1_000, 0xfF, 0o17, 0b11, 0.5, -1e-3, 1_0.0_1, inf, -inf, nan]",
	"a = ['x\\y', \"\\u00e9\\t\\\"\", '''\nx\n''', \"\"\"a \\\n  b\"\"\"\"]",
	"a = [2026-01-05, 06:00:00, 2026-01-05 06:00:00.5, 2026-01-05T06:00:00+02:00, 2026-01-05T06:00Z]",
	"a = " + strings.Repeat("[", maxNesting) + strings.Repeat("]", maxNesting),
}

// decodesAlike fails if the quick decoder takes a text that the other refuses or reads differently.
func decodesAlike(t *testing.T, text string) (quickly bool) {
	t.Helper()
	got, quickly := decodeQuickly(text)
	if !quickly {
		return false
	}
	want, err := decode("c.toml", text)
	if err != nil || fmt.Sprintf("%#v", typed(got)) != fmt.Sprintf("%#v", typed(want)) {
		t.Fatalf("%q\ngot  %#v\nwant %#v, %v", text, got, want, err)
	}
	return true
}

// typed spells out each value's type, so that 1 and 1.0 differ.
func typed(value any) any {
	switch value := value.(type) {
	case map[string]any:
		table := map[string]any{}
		for key, entry := range value {
			table[key] = typed(entry)
		}
		return table
	case []any:
		list := []any{}
		for _, entry := range value {
			list = append(list, typed(entry))
		}
		return list
	}
	return fmt.Sprintf("%T %[1]v", value)
}

func TestSoundTextsAreDecodedQuickly(t *testing.T) {
	for _, text := range soundTexts {
		testkit.Equal(t, []any{text, decodesAlike(t, text)}, []any{text, true})
	}
}

func TestNoTableOrKeyIsDefinedTwice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	key := func() string {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = []string{"a", "b"}[random.IntN(2)]
		}
		return strings.Join(parts, ".")
	}
	forms := []string{"[K]", "[K]", "K = 1", "K = {}", "K = { K = 1, K = 2 }", "K = [{ K = 1 }]"}
	taken := map[bool]int{}
	for range 5000 {
		text := ""
		for range 2 + random.IntN(4) {
			text += forms[random.IntN(len(forms))] + "\n"
		}
		for strings.Contains(text, "K") {
			text = strings.Replace(text, "K", key(), 1)
		}
		taken[decodesAlike(t, text)]++
	}
	testkit.Equal(t, min(taken[true], taken[false]) > 1000, true)
}

func FuzzDecodeQuickly(f *testing.F) {
	for _, text := range soundTexts {
		f.Add(text)
	}
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !strings.Contains(text, "\r") { // reading the file has turned them into line ends
			decodesAlike(t, text)
		}
	})
}
