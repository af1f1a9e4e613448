package feed

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// onAllCores reports whether a file was read side by side.
func onAllCores(t *testing.T, name, content string) bool {
	d := document{Part: partOf(name, content), options: &Options{}}
	d.profiler = d.newProfiler()
	testkit.Check(t, d.read())
	return len(d.workers) > 0
}

func TestLargeJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var want tally
	var items []string
	for size := 0; size < 2*headBytes; size += len(items[len(items)-1]) {
		text := fmt.Sprintf(`{"id":%d,"x":%s}`, len(items), randomJSON(random, 2))
		var item map[string]any
		testkit.Check(t, json.Unmarshal([]byte(text), &item))
		want.add(item)
		items = append(items, text)
	}
	list := "[" + strings.Join(items, ",") + "]"
	inOrder := want.check(t, "a.json", `{"items":`+list+`}`, Options{})
	for name, content := range map[string]string{
		"a.jsonl": strings.Join(items, "\n"), "list.json": list, "spaced.json": "[\n" + strings.Join(items, ",\n  ") + "\n]\n",
	} {
		got := want.check(t, name, content, Options{})
		testkit.Equal(t, []any{onAllCores(t, name, content), got.Examples, got.Profile}, []any{true, inOrder.Examples, inOrder.Profile})
	}
}

func TestLargeJSONThatCannotBeCutWhereItSeems(t *testing.T) {
	const count = 40_000
	nested := numbered(`{"id":#,"parts":[{"id":1},{"id":2}]}`, ",", count)
	lines := numbered(`{"id":#,"name":"a long enough name"}`, "\n", count) + "\n"
	checkExamples(t, Options{}, []example{
		{"a.json", "[" + nested + "]", "40000 id:0 parts:0 parts.id:0 | JSON, the list at the top"},
		{"a.json", "[" + nested + `,{"id`, "40000 id:0 parts:0 parts.id:0 | JSON, the list at the top" +
			" | it is cut off at line 1; the whole items before that were counted"},
		{"a.jsonl", lines + `{"id":"` + "\n" + lines, "80000 id:0 name:0 | JSON Lines, an item on each line" +
			" | 1 damaged line left out; the first is line 40001: not valid JSON: a string is not closed on its line"},
	})
}

func TestLargeCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", " ", "plain", "two\nlines", `a "quote", a comma`, `back\slash`, strings.Repeat("long ", 60), "é"}
	var table strings.Builder
	var want tally
	var examples []string
	rows := csv.NewWriter(&table)
	testkit.Check(t, rows.Write([]string{"id", "a", "b"}))
	for table.Len() < 2*headBytes {
		id, a, b := fmt.Sprint(want.items), texts[random.IntN(len(texts))], texts[random.IntN(len(texts))]
		testkit.Check(t, rows.Write([]string{id, a, b}))
		want.add(map[string]any{"id": id, "a": a, "b": b})
		if strings.TrimSpace(a) == "" {
			examples = append(examples, id)
		}
	}
	rows.Flush()
	testkit.Equal(t, onAllCores(t, "a.csv", table.String()), true)
	for _, content := range []string{table.String(), strings.Replace(table.String(), ",plain,", `,12" mug,`, 1)} {
		testkit.Equal(t, want.check(t, "a.csv", content, Options{}).Examples["a"], examples[:3])
	}
}

func TestLargeCSVWhoseRowsDependOnOthers(t *testing.T) {
	rows := numbered("#,a name that is long enough,", "\n", 40_000) + "\n"
	checkExamples(t, Options{}, []example{
		{"a.csv", "id,a,b\n" + rows + "id,b,a\n" + rows, "80000 a:40000 b:40000 id:0" + inRows},
		{"a.csv", "id,a,b\n" + rows + "Total,,3\n" + strings.Repeat("\n", 2*blockBytes),
			"40000 a:0 b:40000 id:0" + inRows + " | its last row holds totals, and was left out"},
	})
}
