package crawl_test

import (
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestGaps(t *testing.T) {
	covered := []crawl.Days{{From: "2026-03-02", To: "2026-03-03"}, {From: "2026-01-01", To: "2026-02-27"}, {From: "2026-03-04", To: "2026-03-04"}}
	testkit.Equal(t, crawl.Days{From: "2026-02-20", To: "2026-03-05"}.Gaps(covered), []crawl.Days{{From: "2026-02-28", To: "2026-03-01"}, {From: "2026-03-05", To: "2026-03-05"}})
}

func TestAReportWithNoStatusFollowsItsExitCode(t *testing.T) {
	for text, want := range map[string]crawl.Status{`"exit_code":0`: crawl.OK, `"exit_code":3`: crawl.Failed, `"reason":"timeout"`: crawl.Failed} {
		var run crawl.Run
		testkit.Check(t, run.UnmarshalJSON([]byte(`{"source":"a",`+text+`}`)))
		testkit.Check(t, run.Prepare(crawl.Now()))
		testkit.Equal(t, []any{text, run.Status}, []any{text, want})
	}
}

func TestAClientCannotPostOurMarks(t *testing.T) {
	stored := crawl.Run{ID: "r", Source: "a", Marks: crawl.Marks{Imported: true, PingID: "p", PingDigest: "d"}}
	stored.Accepted, stored.AcceptedFindings = true, []crawl.Subject{{Rule: "volume"}}
	encoded := testkit.Must(stored.MarshalJSON())
	var spooled crawl.Run
	testkit.Check(t, spooled.UnmarshalJSON(encoded))
	posted := testkit.Must(crawl.ParsePosted(encoded))
	testkit.Equal(t, []any{spooled.Marks, posted.Marks, posted.ID}, []any{stored.Marks, crawl.Marks{}, "r"})
}
