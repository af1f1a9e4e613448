package feed

import (
	"encoding/json"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestIgnoredFieldsAreNotRead(t *testing.T) {
	keysAreData := numbered(`{"id":#,"debug":{"k#":{"id":1}},"tmp_a":#,"more":{"id":#}}`, "\n", 2*crawl.MaxFields)
	checkExamples(t, Options{Profiling: crawl.Profiling{Ignore: []string{"debug.*", "tmp_*", "E-Mail"}}}, []example{
		{"a.jsonl", keysAreData, "20000 id:0 more:0 more.id:0 | JSON Lines, an item on each line"},
		{"a.csv", "id,E-Mail\n1,a\n2,\n", "2 id:0" + inRows},
	})
}

func TestPrivateFieldsLeaveNoValueInAnyFormat(t *testing.T) {
	files := flatFiles(t)
	files["nested.jsonl"] = `{"sku":"a","name":{"first":"Zebedee","all":["Zebedee"]}}`
	files["columns.json"] = `{"sku":["a","b","c"],"name":["Zebedee","Zebedee",null]}`
	for name, content := range files {
		open := testkit.Must(read(name, content, Options{}))
		field := open.Profile.Field("name.first")
		if field == nil {
			field = open.Profile.Field("name")
		}
		value := field.Examples[crawl.TraitNoNumber].Value
		private := testkit.Must(read(name, content, Options{Profiling: crawl.Profiling{Private: []string{"name"}}}))
		testkit.Contains(t, string(testkit.Must(json.Marshal(private))), "!"+value)
		testkit.Contains(t, private.Samples[0], "sku=", "!name")
		testkit.Equal(t, private.Nulls, open.Nulls)
	}
}

func TestListsAndEscapesInAProfile(t *testing.T) {
	lines := `{"a":"x\u00e9","b":"y\n","tags":["p","q"],"price":1}` + "\n" + `{"a":"z\t","b":"y\n","tags":["q","p","p"],"price":{"amount":2}}` + "\n" + `{"tags":["r"],"price":[3`
	p := testkit.Must(read("a.jsonl", lines, Options{Profiling: crawl.Profiling{
		SegmentBy: []string{"a", "tags"}, Expect: map[string]crawl.Expectation{"price": {Type: "number"}, "tags": {OneOf: []string{"p"}}},
	}})).Profile
	testkit.Equal(t, p.Field("tags").Common, map[string]int{"p": 2, "q": 2})
	testkit.Equal(t, []any{p.Field("tags").Broken, p.Field("price").Broken, p.Field("price").Numbers, p.Field("a").Common["xé"]}, []int{2, 1, 1, 1})
	testkit.Equal(t, strings.HasPrefix(p.Field("b").Commonest()[0], "y "), true)
}

func TestSpacesAfterADelimiterAreNoPartOfAValue(t *testing.T) {
	options := Options{Profiling: crawl.Profiling{Expect: map[string]crawl.Expectation{"currency": {OneOf: []string{"EUR"}}}}}
	clean := testkit.Must(read("a.csv", "id,currency,shop\n1,EUR,a\n2,EUR\n", options))
	testkit.Equal(t, testkit.Must(read("a.csv", "id, currency, shop\n1, EUR, a\n2,  EUR\n", options)).Profile, clean.Profile)
	testkit.Equal(t, clean.Profile.Field("currency").Broken, 0)
}
