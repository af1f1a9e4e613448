package feed

import (
	"testing"

	"golang.org/x/text/encoding/unicode"

	"crawlwatch/internal/testkit"
)

func TestOnlyWhatARunAppendedIsCounted(t *testing.T) {
	options := Options{NullValues: []string{"N/A"}}
	for name, runs := range map[string][2]string{
		"a.jsonl": {`{"old":1}` + "\n", `{"a":1}` + "\n" + `{"a":null}` + "\n"},
		"a.json":  {`[{"old":1}]`, `[{"a":1},{"a":null}]`},
		"a.csv":   {"a\n0\n", "1\nN/A\n"},
		"a.xml":   {`<items><item><old>1</old></item></items>`, `<?xml version="1.0"?><items><item><a>1</a></item><item><a/></item></items>`},
	} {
		for _, extension := range append([]string{""}, compressionExtensions...) {
			before, added := runs[0], runs[1]
			if extension != "" {
				before, added = compressed(t, extension, before), compressed(t, extension, added)
			}
			byOffset, byCount := partOf(name+extension, before+added), partOf(name+extension, before+added)
			byOffset.Offset, byCount.LastItems = int64(len(before)), 2
			for _, part := range []Part{byOffset, byCount} {
				testkit.Contains(t, part.Path+" "+brief(Profile([]Part{part}, options)), part.Path+" 2 a:1 | ")
			}
		}
	}
}

func TestItemsAmongOtherOutput(t *testing.T) {
	for content, want := range map[string]string{
		"[INFO] starting\n" + `{"a":1}` + "\nnull pointer, retrying\n" + `{"a":null}` + "\ndone\n": "2 a:1 | JSON Lines, an item on each line" +
			" | feed stdout: 3 lines of other output left out",
		"starting\n[\n" + `{"a":1},{"a":null}` + "\n]\n": "2 a:1 | JSON, the list at the top | feed stdout: 1 line of other output left out",
		"https://shop.example/p/1\n/p/2\nA-17\n":         "3 value:0 | plain text, an item on each line",
		"name,url\nmug,here\n":                           "1 name:0 url:0 | CSV, an item in each row",
	} {
		part := partOf("stdout", content)
		part.Printed = true
		testkit.Equal(t, brief(Profile([]Part{part}, Options{})), want)
	}
}

func TestMessagesAreNoItems(t *testing.T) {
	for _, content := range []string{
		"Starting up\nFetching the list\nAll done\n", "Starting...\nFetching...\nDone.\n", "ok\n",
		"Starting, please wait\nLogged in, fetching\nDone, bye\n",
		numbered("2026-01-05 06:00:0#,123 INFO fetched page #", "\n", 3),
		numbered(`{"level":30,"time":#,"msg":"fetched"}`, "\n", 3),
	} {
		part := partOf("stdout", content)
		part.Printed = true
		result, err := Profile([]Part{part}, Options{})
		testkit.Equal(t, []any{content, result.Items, err != nil}, []any{content, nil, true})
	}
	titles := partOf("stdout", "first title\nsecond title\n")
	titles.Printed = true
	testkit.Contains(t, brief(Profile([]Part{titles}, Options{Key: "*"})), "2 value:0")
	testkit.Contains(t, brief(Profile([]Part{titles}, Options{Columns: []string{"title"}})), "2 title:0")
}

func TestOneUnreadablePartLeavesNoCount(t *testing.T) {
	good := partOf("a.json", twoRecords)
	result, err := Profile([]Part{good, partOf("b.json", `[{"a":tru}]`)}, Options{})
	testkit.Equal(t, result.Items, nil)
	testkit.Contains(t, err, "feed b.json: line 1: not valid JSON")
	result, err = Profile([]Part{good, partOf("b.json", "<html><h1>Blocked</h1>")}, Options{})
	testkit.Equal(t, result.Items, 2)
	testkit.Contains(t, err, `feed b.json: it is an HTML web page titled "Blocked"`)
}

func TestWhatIsAppendedHasTheEncodingOfTheFilesStart(t *testing.T) {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	part := partOf("a.csv", testkit.Must(encoder.String("a,b\n1,2\n3,\n")))
	part.Offset = int64(len(testkit.Must(encoder.String("a,b\n1,2\n"))))
	testkit.Contains(t, brief(Profile([]Part{part}, Options{})), "1 a:0 b:1 |")
}
