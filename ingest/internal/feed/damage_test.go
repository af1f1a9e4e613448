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
	if err == nil && *result.Items != want && len(result.Notes) == 0 {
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
