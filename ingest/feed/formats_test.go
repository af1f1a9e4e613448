package feed

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"path/filepath"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// flatFiles are the items of flat.jsonl in every format.
func flatFiles(t testing.TB) map[string]string {
	columns := []string{"sku", "name", "price", "sold"}
	var table, elements strings.Builder
	rows := csv.NewWriter(&table)
	testkit.Check(t, rows.Write(columns))
	lines := testdata("flat.jsonl")
	for line := range strings.Lines(lines) {
		var item map[string]any
		testkit.Check(t, json.Unmarshal([]byte(line), &item))
		cells := make([]string, len(columns))
		elements.WriteString("<item>")
		for i, column := range columns {
			if item[column] != nil {
				cells[i] = fmt.Sprint(item[column])
			}
			fmt.Fprintf(&elements, "<%s>%s</%[1]s>", column, html.EscapeString(cells[i]))
		}
		elements.WriteString("</item>\n")
		testkit.Check(t, rows.Write(cells))
	}
	rows.Flush()
	list := "[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",\n") + "]"
	return map[string]string{
		"lines.jsonl": lines, "list.json": list, "envelope.json": `{"meta":{"page":1},"data":{"goods":` + list + `}}`,
		"a.csv": table.String(), "a.xml": "<items>" + elements.String() + "</items>", "a.parquet": testdata("flat-pandas.parquet"),
		"shared.xlsx": testdata("flat-pandas.xlsx"), "inline.xlsx": testdata("flat-inline.xlsx"),
	}
}

func checkSameProfile(t *testing.T, name, content string, want Result, hasKinds bool) {
	t.Helper()
	got, err := read(name, content, Options{})
	testkit.Check(t, err)
	testkit.Equal(t, []any{name, got.Items, got.Nulls, got.Examples, got.Notes}, []any{name, want.Items, want.Nulls, want.Examples, nil})
	if hasKinds {
		testkit.Equal(t, []any{name, kindsOf(got)}, []any{name, kindsOf(want)})
	}
}

func TestEveryFormatGivesTheProfileOfJSONLines(t *testing.T) {
	want := testkit.Must(read("a.jsonl", testdata("flat.jsonl"), Options{}))
	testkit.Equal(t, []any{want.Items, len(want.Examples)}, []any{12, 3})
	for name, content := range flatFiles(t) {
		hasKinds := name != "a.csv" && name != "a.xml"
		checkSameProfile(t, name, content, want, hasKinds)
		checkSameProfile(t, "no-extension", content, want, hasKinds)
		for _, extension := range compressionExtensions {
			checkSameProfile(t, name+extension, compressed(t, extension, content), want, hasKinds)
		}
	}
}

func TestCompressedAppends(t *testing.T) {
	for _, extension := range compressionExtensions {
		appended := compressed(t, extension, "a\nb\n") + compressed(t, extension, "c\n")
		checkExamples(t, Options{}, []example{{"a.txt" + extension, appended, "3 value:0 | plain text, an item on each line"}})
	}
}

func nestedParquetFiles(t testing.TB) map[string]string {
	files := map[string]string{}
	for _, path := range testkit.Must(filepath.Glob("testdata/nested-*.parquet")) {
		files[filepath.Base(path)] = testdata(filepath.Base(path))
	}
	testkit.Equal(t, len(files), 6)
	return files
}

func TestNestedParquetInEveryCodecAndEncoding(t *testing.T) {
	want := testkit.Must(read("a.jsonl", testdata("nested.jsonl"), Options{}))
	for name, content := range nestedParquetFiles(t) {
		checkSameProfile(t, name, content, want, true)
	}
}

func TestParquetTypes(t *testing.T) {
	const nanos = `nanos="2026-01-02T03:04:05.006Z" `
	types := testkit.Must(read("a.parquet", testdata("types.parquet"), Options{}))
	testkit.Equal(t, types.Samples, []string{`decimal="-12.34" day="2026-01-02" ` + nanos + `millis="1960-01-02T03:04:05.006Z" ` +
		`unsigned="18446744073709551615" single="0.1" uuid="30313233-3435-3637-3839-616263646566" `})
	testkit.Equal(t, types.Nulls["nan"], 1)
	testkit.Equal(t, testkit.Must(read("a.parquet", testdata("spark-time.parquet"), Options{})).Samples, []string{nanos})
}

func TestFilesThatAreNoFeeds(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
	const lfs = "it is a Git LFS pointer, and not the file itself; fetch that with 'git lfs pull'"
	page := "<!DOCTYPE html>\n<html><head><title>Access &amp; denied</title></head>\n" + strings.Repeat("<p>a, b</p>\n", 60)
	checkExamples(t, Options{}, []example{
		{"a.csv", pointer, lfs}, {"a.parquet", pointer, lfs}, {"a.jsonl.gz", pointer, lfs}, {"a.txt", pointer, lfs},
		{"out.csv", page, `it is an HTML web page titled "Access & denied", with no items`},
		{"a.parquet", "Forbidden", "it is not the .parquet file that its name says"},
		{"a.txt", "\x89PNG\r\n\x1a\n\x00", "it is neither text, nor Parquet, nor an xlsx workbook"},
		{"a.md", "just some words\n", "it is not JSON, XML or CSV; a plain list of lines needs a name that ends in .txt"},
	})
	result, _ := read("out.csv", page, Options{})
	testkit.Equal(t, result.Items, 0)
}
