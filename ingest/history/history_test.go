package history

import (
	"fmt"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func readAll(t *testing.T, content string, options Options) (runs []crawl.Run, err error) {
	for page, err := range Runs(t.Context(), nil, testkit.Write(t, t.TempDir(), "runs", content), options) {
		if err != nil {
			return nil, err
		}
		runs = append(runs, page...)
	}
	return runs, nil
}

var spellings = []string{
	`{"source":"café","finished_at":"2026-03-14T18:30:00Z","items":1200}`,
	"\uFEFF[\n {\"source\":\"café\",\"finished_at\":1773513000,\"items\":\"1200\",\"status\":\"Success\"}\n]",
	"Source,Finished At,Items\r\ncaf\xe9,2026-03-14 19:30:00+01,\"1,200\"\r\n,,\r\n",
	"Report\n\nsource;finished_at;items\ncafé;14.03.2026 18:30;1.200\n",
	"source\tfinished_at\titems\rcafé\t3/14/2026 6:30 PM\t1 200,0\r",
	"source,finished_at,items,errors\ncafé,\"Mar 14, 2026 18:30\",1200.0,N/A",
}

func TestSpellingsGiveTheSameRun(t *testing.T) {
	want := testkit.Must(readAll(t, spellings[0], Options{}))
	for _, content := range spellings[1:] {
		got, err := readAll(t, content, Options{})
		testkit.Equal(t, []any{content, fmt.Sprint(err), got}, []any{content, "<nil>", want})
	}
}

// A file that the first release imported must not count twice when it is imported again.
func TestIDsAreThoseOfTheFirstRelease(t *testing.T) {
	const timed = `{"finished_at":"2026-03-14T18:30:00Z","items":12,"nulls":{"price":1}}`
	runs := testkit.Must(readAll(t, timed+"\n"+`{"items":5}`, Options{Source: "shop"}))
	testkit.Equal(t, []string{runs[0].ID, runs[1].ID}, []string{"6a0de59993b1b760e52d", "daa7c3835908234a562f"})
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"source,finished_at\na,03/04/2026":     "line 2: finished_at: \"03/04/2026\" could have the day or the month first",
		"title\nsource;items\na;1\na;1.000":    "line 4: items: \"1.000\" could have a decimal mark",
		"source,finished_at,items\nTotal,,900": "line 2: the row has no time and no id",
		"source,started_at\na,2026-03-04\n```": "line 3: the row has no time and no id",
		"name,price\nx,1":                      "none of the columns",
		`{"items":1}`:                          "pass --source",
		"{\"source\":\"a\"}\n{\"source\":":     "line 2",
		`[{"source":"a"}`:                      "not closed",
		`{"source":"a","status":"maybe"}`:      "not one of",
		`{"source":"a","items":1,"nulls":[1]}`: "nulls cannot be a JSON array",
	} {
		_, err := readAll(t, content, Options{})
		testkit.Contains(t, err, want)
	}
	runs := testkit.Must(readAll(t, "source,finished_at\na,03/04/2026", Options{DateOrder: "dmy"}))
	testkit.Equal(t, runs[0].FinishedAt, "2026-04-03T00:00:00Z")
}

func FuzzRuns(f *testing.F) {
	for _, content := range spellings {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		runs, _ := readAll(t, content, Options{Source: "a"})
		for _, run := range runs {
			var again crawl.Run
			testkit.Check(t, again.UnmarshalJSON(testkit.Must(run.MarshalJSON())))
			testkit.Equal(t, again, run)
		}
	})
}
