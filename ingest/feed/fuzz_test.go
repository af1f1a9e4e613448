package feed

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"crawlwatch/ingest/tabular"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// tally is the reference: the items, and how many of them have a value in each field.
type tally struct {
	items  int64
	filled map[string]int64
}

func (t *tally) add(item map[string]any) {
	if len(item) == 0 {
		return
	}
	has := map[string]bool{}
	for key, value := range item {
		noteValue(has, key, value)
	}
	if t.filled == nil {
		t.filled = map[string]int64{}
	}
	t.items++
	for path, isFilled := range has {
		count := t.filled[path]
		if isFilled {
			count++
		}
		t.filled[path] = count
	}
}

func noteValue(has map[string]bool, path string, value any) {
	isFilled := value != nil
	switch value := value.(type) {
	case string:
		isFilled = strings.TrimSpace(value) != ""
	case []any:
		isFilled = len(value) > 0
		for _, entry := range value {
			noteValue(has, path, entry)
		}
	case map[string]any:
		isFilled = len(value) > 0
		for key, member := range value {
			noteValue(has, path+"."+key, member)
		}
	}
	has[path] = has[path] || isFilled
}

func (t *tally) check(test *testing.T, name, content string, options Options) Result {
	test.Helper()
	nulls := map[string]int64{}
	for path, filled := range t.filled {
		nulls[path] = t.items - filled
	}
	result, err := read(name, content, options)
	testkit.Check(test, err)
	testkit.Equal(test, []any{name, result.Items, result.Nulls, remarks(result)}, []any{name, t.items, nulls, nil})
	return result
}

var plainKey = regexp.MustCompile(`^\w{1,15}$`)

// hasPlainKeys is false where the two differ on purpose: names are tidied and clipped, and a repeated key counts with any value.
func hasPlainKeys(decoder *json.Decoder, depth int) bool {
	const deepest = 10
	token, _ := decoder.Token() // the text is valid
	opening, isNested := token.(json.Delim)
	if !isNested {
		return true
	}
	seen := map[string]bool{}
	for decoder.More() {
		if opening == '{' {
			token, _ = decoder.Token()
			key := fmt.Sprint(token)
			if seen[key] || !plainKey.MatchString(key) {
				return false
			}
			seen[key] = true
		}
		if depth == deepest || !hasPlainKeys(decoder, depth+1) {
			return false
		}
	}
	_, _ = decoder.Token()
	return true
}

func decoderOf(text string) *json.Decoder {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder
}

// Run one of these as in: go test ./ingest/feed -run - -fuzz JSONAgainst.
func FuzzJSONAgainstEncodingJSON(f *testing.F) {
	f.Add(`{"a":[{"b":null},1e5,"\u00e9\\"],"c":{}}`, `{ "c" : -0.5, "\u0061": "\u00a0\t" }`)
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		f.Add(randomJSON(random, 0), randomJSON(random, 0))
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		var want tally
		for _, text := range []string{first, second, first} {
			var item map[string]any
			isValid := utf8.ValidString(text) && json.Valid([]byte(text)) && decoderOf(text).Decode(&item) == nil && item != nil
			if !isValid || !hasPlainKeys(decoderOf(text), 0) {
				t.Skip()
			}
			want.add(item)
		}
		list := "[" + first + "," + second + "," + first + "]"
		want.check(t, "a.json", list, Options{Key: "."})
		want.check(t, "a.json", `{"before":`+second+`,"x":`+list+`}`, Options{Key: "x"})
		want.check(t, "a.jsonl", first+"\n"+second+"\n"+first, Options{Key: "."})
	})
}

// Python's NaN and Infinity are the one thing that is let pass and is no damage.
func FuzzDamageAgainstEncodingJSON(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		list := []byte(`[{"id":1,"x":` + randomJSON(random, 2) + `},{"id":20}]`)
		list[1+random.IntN(len(list)-1)] = ",\\ 0\t]}\":x"[random.IntN(10)]
		f.Add(string(list))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !strings.HasPrefix(text, `[{"`) || !utf8.ValidString(text) || strings.ContainsAny(text, "NI\n\r\x00") {
			t.Skip()
		}
		result, err := read("a.json", text, Options{Key: "."})
		if err == nil && (result.Damage == nil) != json.Valid([]byte(text)) {
			t.Fatalf("%s: the damage is %v", text, result.Damage)
		}
	})
}

// isLeftOut recognises the rows that are no items on purpose: fences, totals and repeated headers.
func isLeftOut(cells []string) bool {
	isTotals := tabular.IsTotals([][]byte{[]byte(cells[0]), []byte(cells[1]), []byte(cells[2])})
	return isTotals || isFence([]byte(cells[0])) || strings.Contains(cells[0], "sku")
}

func FuzzCSVAgainstEncodingCSV(f *testing.F) {
	f.Add("a,\"b\"\"\n,\",\r\n\n ,x,\"\"\n,,\n1,2,3")
	columns := []string{"sku", "name", "price"}
	// Enough plain rows that the fuzzed ones have no say in the delimiter or the header.
	opening := "sku,name,price\n" + strings.Repeat("a,b,1\n", tabular.SampleRows)
	f.Fuzz(func(t *testing.T, body string) {
		rows, err := csv.NewReader(strings.NewReader(opening + body)).ReadAll()
		if err != nil || !utf8.ValidString(body) || slices.ContainsFunc(rows[1:], isLeftOut) {
			t.Skip()
		}
		var want tally
		for _, cells := range rows[1:] {
			if strings.TrimSpace(strings.Join(cells, "")) != "" {
				want.add(map[string]any{columns[0]: cells[0], columns[1]: cells[1], columns[2]: cells[2]})
			}
		}
		want.check(t, "a.csv", opening+body, Options{})
	})
}

func FuzzAnyFile(f *testing.F) {
	for _, files := range []map[string]string{flatFiles(f), nestedParquetFiles(f)} {
		for name, content := range files {
			f.Add(name, []byte(content))
		}
	}
	f.Add("a.parquet", []byte(testdata("types.parquet")))
	f.Add("a.json", []byte(`{"name":{"0":"a","1":[{}]},"price":{"0":1,"1":null}}[["a"],[1]]`))
	f.Add("a.txt.xz", []byte(compressed(f, ".xz", "a\nb\n")))
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		result, _ := read(name, string(content), Options{})
		for field, missing := range result.Nulls {
			if missing < 0 || missing > *result.Items || crawl.CheckName("field", field) != nil {
				t.Fatalf("%q is missing in %d of %d", field, missing, *result.Items)
			}
		}
	})
}
