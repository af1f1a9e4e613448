package feed

import (
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

const inRows = " | CSV, an item in each row"

func TestRowsThatAreNoItems(t *testing.T) {
	const two = "2 name:0 price:0" + inRows
	checkExamples(t, Options{}, []example{
		{"a.csv", "name,price\na,1\nb,2\nTotal,3\n", two + " | its last row holds totals, and was left out"},
		{"a.csv", "name,price\nTotal,1\nb,2\n", two},
		{"a.csv", "name,price\n,EUR\na,1\nb,2\n", two + " | the row of units below its header was left out"},
		{"a.csv", "```csv\nname,price\na,1\nb,2\n```", two},
		{"a.csv", "# exported today, by us\nname,price\na,1\nb,2\n", two},
		{"a.csv", "\uFEFF\"name\",\"price\"\na,1\n\uFEFF\"name\",\"price\"\nb,2\n", two},
		{"a.csv", "name,price\n", "0" + inRows},
	})
}

func TestHeaders(t *testing.T) {
	const headless = "a,1,https://a.example/1\nb,,https://a.example/2\nc,3,https://a.example/3\n"
	checkExamples(t, Options{}, []example{
		{"a.csv", headless, "3 column_1:0 column_2:1 column_3:0" + inRows +
			" | it has no header, so every row was counted; name its columns in feed_columns"},
		{"a.csv", "# of units,name\n1,a\n2,b\n", "2 #_of_units:0 name:0" + inRows},
		{"a.csv", ",price\n0,1.5\n1,\n", "2 price:1" + inRows},
		{"a.csv", "land,2024,2025\nde,1,2\nfr,3,\n", "2 2024:0 2025:1 land:0" + inRows},
		{"a.txt", "Smith,Ann\nJones,Bo\nLee,Cy\n", "2 ann:0 smith:0" + inRows +
			" | its first row was taken for a header; if that is an item, name the columns in feed_columns"},
		{"a.xml", "name,price\na & b,1\nc,2\n", "2 name:0 price:0" + inRows},
		{"a.csv", "PAR1,PAR2\n1,\n", "1 par1:0 par2:1" + inRows},
	})
	checkExamples(t, Options{Columns: []string{"name", "price", "url"}}, []example{{"a.csv", headless, "3 name:0 price:1 url:0" + inRows}})
}

func TestAnOpenQuoteDoesNotSwallowRows(t *testing.T) {
	checkExamples(t, Options{}, []example{
		{"a.csv", "name,price\na,1\n\"12 inch,2\nc,3\n\"d\",4\n", "line 3: a cell begins with a quote that is not closed"},
		{"a.csv", "name,price\n\"Big\" mug,1\n\"two\nlines\" ,2\n", "2 name:0 price:0" + inRows},
	})
}

func TestSheets(t *testing.T) {
	sheets := testdata("sheets.xlsx")
	const ofSheet = " | xlsx, the rows of the sheet "
	checkExamples(t, Options{Key: "Jobs"}, []example{
		{"a.xlsx", sheets, "2 pay:1 posted:1 title:0 yearly:0" + ofSheet + "Jobs | its last row holds totals, and was left out"},
	})
	checkExamples(t, Options{Key: "Blank"}, []example{{"a.xlsx", sheets, "0" + ofSheet + "Blank"}})
	jobs := testkit.Must(read("a.xlsx", sheets, Options{Key: "Jobs"}))
	testkit.Contains(t, strings.Join(jobs.Samples, ""), `posted="2026-01-02T00:00:00Z"`, `yearly="=C2*12"`)
	prices := testkit.Must(read("a.xlsx", testdata("prices.xlsx"), Options{}))
	testkit.Equal(t, brief(prices, nil), "200 price:0 sku:0 stock:0 url:0"+ofSheet+"Prices")
	testkit.Equal(t, prices.Samples[0], `sku="A-0" price="1234.5" stock="0" url="=HYPERLINK(\"https://shop.example/0\")" `)
}

func TestQuotingHidesNoSecretInASample(t *testing.T) {
	result := testkit.Must(read("a.csv", "name,request\na,\"{\"\"password\"\": \"\"hunter2hunter2\"\"}\"\n", Options{}))
	testkit.Contains(t, result.Samples[0], "[redacted]", "!hunter2")
}
