package feed

import (
	"math/rand/v2"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

func TestTornLines(t *testing.T) {
	half := numbered(`{"id":#,"tags":["a"]}`, "\n", 35) + "\n"
	for _, torn := range []string{`{"id":0,"ta` + "\n", `{"id":0,"tags":[` + "\n", `{"id":` + "\n", `{"id":0,"ta`, `gs":["a"]}` + "\n"} {
		for _, content := range []string{half + torn + half, torn + half + half} {
			got := brief(read("a.jsonl", content, Options{}))
			testkit.Contains(t, torn+got, torn+"70 id:0 tags:0 | JSON Lines, an item on each line | feed a.jsonl: 1 damaged line left out")
		}
	}
	testkit.Contains(t, brief(read("a.jsonl", half+strings.Repeat("{oops}\n", 10), Options{})), "line 36: not valid JSON", "!left out")
}

// checkNotShort fails if damage changes the count in silence.
func checkNotShort(t *testing.T, name, content string, want int64, damage string, at int) {
	t.Helper()
	result, err := read(name, content, Options{})
	if err == nil && *result.Items != want && len(remarks(result)) == 0 {
		t.Fatalf("%s, %s at byte %d: %d items and not %d, in silence", name, damage, at, *result.Items, want)
	}
}

// guardedFiles are those whose format can tell that they are not whole.
func guardedFiles(t *testing.T) map[string]string {
	files := nestedParquetFiles(t)
	for name, content := range flatFiles(t) {
		if name != "lines.jsonl" && name != "a.csv" {
			files[name] = content
		}
	}
	for _, extension := range compressionExtensions {
		files["a.jsonl"+extension] = compressed(t, extension, numbered(`{"id":#,"name":"mug"}`, "\n", 200))
		files["a.csv"+extension] = compressed(t, extension, "id,name\n"+numbered("#,mug", "\n", 500))
		files["a.txt"+extension] = compressed(t, extension, numbered("mug-#", "\n", 500))
	}
	files["a.parquet.gz"] = compressed(t, ".gz", files["a.parquet"])
	return files
}

func TestNoCutIsSilent(t *testing.T) {
	cuts := testkit.Size(600, 40)
	for name, content := range guardedFiles(t) {
		want := *testkit.Must(read(name, content, Options{})).Items
		for end := 1; end < len(content); end += 1 + len(content)/cuts {
			checkNotShort(t, name, content[:end], want, "cut", end)
		}
	}
}

func TestNoChangedByteIsSilent(t *testing.T) {
	for name, content := range guardedFiles(t) {
		if content[0] == '<' || content[0] == '[' || content[0] == '{' {
			continue // plain text with a changed byte may be another valid text
		}
		if strings.Contains(name, ".parquet") {
			continue // it may take any amount of memory, so it is tried in a capped process
		}
		random := rand.New(rand.NewPCG(1, 1))
		want := *testkit.Must(read(name, content, Options{})).Items
		for i := range testkit.Size(300, 30) {
			changed := []byte(content)
			at := random.IntN(min(len(changed), 1+i*i))
			changed[at] ^= byte(1 + random.IntN(255))
			checkNotShort(t, name, string(changed), want, "changed", at)
		}
	}
}

func TestWhatAStandardParserRefusesIsDamage(t *testing.T) {
	large := numbered(`{"id":#,"name":"a long enough name"}`, ",\n", 40_000)
	for _, e := range []example{
		{"a.json", "[\n{\"a\":1}\n][\n{\"a\":2}\n]", "line 3: not valid JSON: a second document follows"},
		{"a.json", "[\n{\"a\":1}\n]\n[\n{\"a\":2}\n]\n", "line 4: not valid JSON: a second document follows"},
		{"a.json", `{"items":[{"a":1}]}{"items":[{"a":2}]}`, "a second document follows"},
		{"a.json", "[{\"a\":1},\n{\"a\":2},]", "line 2: not valid JSON: a comma has no entry"},
		{"a.json", `[{"a":1} {"a":2}]`, "no comma between them"},
		{"a.jsonl", "{\"a\":1},\n{\"a\":2},\n", "a comma stands outside any list"},
		{"a.json", "```json\n[{\"a\":1}]\n```\n", "Markdown fence"},
		{"a.xml", `<items><item><a>1</a></item></items><items><item><a>2</a></item></items>`, "a second document follows"},
		{"a.json", "[" + large + ",\n]", "line 40001: not valid JSON: a comma has no entry"},
		{"a.json", "[" + large + "\n" + large + "]", "line 40001: not valid JSON: two entries"},
		{"a.jsonl", strings.ReplaceAll(large, ",\n", "\n") + `{"id":0}`, "line 40000: not valid JSON: a second document"},
	} {
		result := testkit.Must(read(e.name, e.content, Options{}))
		testkit.Contains(t, result.Damage, e.want)
	}
	for _, sound := range []string{"[1,2]\n[3,4]\n", "{\n \"a\": 1\n}\n{\n \"a\": 2\n}\n", `[{"a":NaN,"b":"\ud83d"}]`, "{\"a\":1}\r\n\uFEFF{\"a\":2}"} {
		testkit.Check(t, testkit.Must(read("a.json", sound, Options{})).Damage)
	}
}

func TestAnErrorOrNothingIsNoItem(t *testing.T) {
	const problem = `{"type":"about:blank","title":"Forbidden","status":403}`
	for content, want := range map[string]int{
		problem: 0, problem + "\n" + problem + "\n": 0, "[" + problem + "]": 0, `[null,null]`: 0, `[{},{ }]`: 0, "{}\n{}\n": 0,
		`{"items":[null,{}]}`: 0, `<items><item/><item></item></items>`: 0,
		`{"timestamp":"2026-01-05","status":500,"error":"Internal Server Error","path":"/api"}`: 0,
		`{"name":"NotFound","message":"gone","code":404}`:                                       0,
		`{"success":false,"title":"Too many requests","retry_after":30}`:                        0,

		`[null,{"a":null}]`: 1, `{"url":"/p/1","title":"Gone","status":404}`: 1, `{"title":"Mug","code":404,"price":3}`: 1,
		`[{"code":403,"title":"Forbidden"},{"code":404,"title":"Not Found"}]`: 2,
	} {
		testkit.Equal(t, []any{content, testkit.Must(read("a.json", content, Options{})).Items}, []any{content, want})
	}
}
