package feed

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"crawlwatch/internal/testkit"
)

func summary(t *testing.T, name, content string, options Options, offset int) string {
	reading, err := Profile([]Part{{Path: testkit.Write(t, t.TempDir(), name, content), Offset: int64(offset)}}, options)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(*reading.Items, " ", reading.Nulls, remarks(reading))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "sku,unit_price\nA,1\nB,\n"
	for name, content := range map[string]string{
		"clean.csv":      clean,
		"bom.csv":        "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"mac.csv":        strings.ReplaceAll(clean, "\n", "\r"),
		"utf16.tsv":      testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("sku\tunit_price\nA\t1\nB\t\n")),
		"windows.csv":    "sku;unit_price\nCaf\xe9;1,5\nB;\xa0\n",
		"titled.csv":     "Products, exported today\n\nsku;unit_price\n;\nA;1\n\nB;\n;\n",
		"sep.csv":        "sep=;\n SKU ;Unit Price\nA;1\nB; \n",
		"quoted.csv":     "\"sku\",\"unit_price\"\n\"A,\n\"\"x\"\"\",0\n12\" mug,\"\"",
		"repeated.csv":   "sku,unit_price\nA,1\nsku,unit_price\nB,\n",
		"packed.csv.gz":  compressed(t, ".gz", clean),
		"lines.json":     "{\"sku\":0,\"unit_price\":false}\n\n{\"sku\":\"B\",\"unit_price\":NaN}",
		"twice.jl":       `{"sku":1,"sku":2,"unit\u005fprice":1}` + "\r\n" + `{"sku":"B","unit_price":" \t\u00a0"}`,
		"indented.json":  "{\n \"sku\": 1,\n \"unit_price\": [0]\n}\n{\n \"sku\": 2,\n \"unit_price\": {}\n}",
		"enveloped.json": `{"meta":{"tags":["x"]},"errors":[{"a":1}],"data":{"goods":[{"sku":1,"unit_price":1},{"sku":2}]}}`,
		"scrapy.xml.gz": compressed(t, ".gz", "<items><item><sku>é\x01</sku><unit_price><value>1</value></unit_price></item>"+
			"<item><sku>B</sku><unit_price>None</unit_price></item></items>"),
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, summary(t, name, content, Options{}, 0), "2 map[sku:0 unit_price:1] []")
		})
	}
}

func TestOptionsCutsAndErrors(t *testing.T) {
	long := compressed(t, ".gz", strings.Repeat(`{"a":1}`+"\n", 50_000))
	for _, c := range []struct {
		name, content string
		options       Options
		offset        int
		want          string
	}{
		{"a.jl", `{"id":1,"offers":[{"price":1}]}{"id":2,"offers":[{"price":null}]}{"id":3,"offers":[]}`, Options{}, 0, "3 map[id:0 offers:1 offers.price:2]"},
		{"a.jl", `{"a":"N/A"}{"a":" - "}{"a":-1}{"a":"n\/a"}{"a":"x"}`, Options{NullValues: []string{"N/A", "-", "-1", "n/a"}}, 0, "5 map[a:4]"},
		{"a.csv", "Unit Price,b\n,1\n", Options{Fields: []string{"Unit Price"}}, 0, "1 map[Unit Price:1 b:0]"},
		{"a.csv", "a,b\n1,2\nb,a\n,3\n", Options{}, 8, "1 map[a:0 b:1]"},
		{"a.csv", "a,b\n1,2\n3,\n", Options{}, 8, "1 map[a:0 b:1]"},
		{"a.json", `{"x":[{"a":1}],"y":[{"b":1}]}`, Options{}, 0, "set feed_key = 'x' (1 item) or feed_key = 'y' (1 item)"},
		{"a.json", `{"x":[{"a":1}],"y":[{"b":1}]}`, Options{Key: "y"}, 0, "1 map[b:0]"},
		{"a.json", `{"products":[]}`, Options{}, 0, "0 map[]"},
		{"000000001.json", `{"items":[{"a":1},{"a":2}]}`, Options{}, 0, "1 map[items:0 items.a:0]"},
		{"a.json", "[\n{\"a\":1},\n{\"a\":\"cu", Options{}, 0, "cut off at line 3"},
		{"a.csv", "a,b\n1,2\n3,\"cu", Options{}, 0, "cut off at line 3"},
		{"a.xml", "<items><item><a>1</a></item>\n<item><a>", Options{}, 0, "cut off at line 2"},
		{"a.jl.gz", long[:len(long)/2], Options{}, 0, "cut off"},
		{"a.jl", "{\"a\":1}\n{\"a\":1.2.3}\n", Options{}, 0, "1 damaged line left out; the first is line 2: not valid JSON"},
		{"a.jl", "{\"a\":1}\n[1]\n", Options{}, 0, `line 2: not valid JSON: a line begins with "["`},
		{"a.csv", "a,b\n1,2\n1,2,3\n", Options{}, 0, "line 3: the row has more cells"},
		{"a.jl", strings.Repeat(`{"a":`, 200), Options{}, 0, "nested deeper"},
	} {
		testkit.Contains(t, summary(t, c.name, c.content, c.options, c.offset), c.want)
	}
}
