package crawl_test

import (
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

var times = []string{"2026-09-30T06:31:02+00:00", "2026-09-30T06:31:02.000Z", "2026-09-30 08:31:02+02", "2026-09-30 06:31:02", "2026-09-30t01:01:02-0530",
	"2026-09-30 06:31:02 UTC", "1790749862", "1790749862000\n"}

func TestTimesAndWords(t *testing.T) {
	for _, text := range times {
		testkit.Equal(t, testkit.Must(crawl.ParseTime(text)), "2026-09-30T06:31:02Z")
	}
	testkit.Equal(t, []string{crawl.Number(-1234567), crawl.Percent(0.00004), crawl.Percent(0.4), crawl.Span(26 * time.Hour), crawl.Span(80 * time.Hour), crawl.Clip("ééé", 5), crawl.Tail("one\ntwo\n", 6)},
		[]string{"-1,234,567", "0.004%", "40%", "26h", "3d 8h", "é…", "two\n"})
}

func TestGaps(t *testing.T) {
	covered := []crawl.Days{{From: "2026-03-02", To: "2026-03-03"}, {From: "2026-01-01", To: "2026-02-27"}, {From: "2026-03-04", To: "2026-03-04"}}
	testkit.Equal(t, crawl.Days{From: "2026-02-20", To: "2026-03-05"}.Gaps(covered), []crawl.Days{{From: "2026-02-28", To: "2026-03-01"}, {From: "2026-03-05", To: "2026-03-05"}})
}

func FuzzTimesAndDurations(f *testing.F) {
	for _, text := range append(times, "7290000000", "1d 12h", "1.5w", "90s") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := crawl.ParseTime(text); err == nil {
			testkit.Equal(t, testkit.Must(crawl.ParseTime(at.Format(time.RFC3339Nano))), at)
		}
		if span, err := crawl.ParseDuration(text); err == nil {
			testkit.Equal(t, (testkit.Must(crawl.ParseDuration(crawl.Span(span)))-span).Abs() <= span/50+time.Second, true)
		}
	})
}

func TestAReportWithNoStatusFollowsItsExitCode(t *testing.T) {
	for text, want := range map[string]crawl.Status{`"exit_code":0`: crawl.OK, `"exit_code":3`: crawl.Failed, `"reason":"timeout"`: crawl.Failed} {
		var run crawl.Run
		testkit.Check(t, run.UnmarshalJSON([]byte(`{"source":"a",`+text+`}`)))
		testkit.Check(t, run.Prepare(crawl.Now()))
		testkit.Equal(t, []any{text, run.Status}, []any{text, want})
	}
}
