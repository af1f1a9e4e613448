package text_test

import (
	"testing"
	"time"

	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

var times = []string{"2026-09-30T06:31:02+00:00", "2026-09-30T06:31:02.000Z", "2026-09-30 08:31:02+02", "2026-09-30 06:31:02", "2026-09-30t01:01:02-0530",
	"2026-09-30 06:31:02 UTC", "1790749862", "1790749862000\n"}

func TestTimesAndWords(t *testing.T) {
	for _, written := range times {
		testkit.Equal(t, testkit.Must(text.ParseTime(written)), "2026-09-30T06:31:02Z")
	}
	testkit.Equal(t, []string{text.Number(-1234567), text.Percent(0.00004), text.Percent(0.4), text.Span(26 * time.Hour), text.Span(80 * time.Hour), text.Clip("ééé", 5), text.Tail("one\ntwo\n", 6)},
		[]string{"-1,234,567", "0.004%", "40%", "26h", "3d 8h", "é…", "two\n"})
}

func TestSizes(t *testing.T) {
	for written, want := range map[string]int64{
		"1.5GiB": 1536 << 20, text.Bytes(1536 << 20): 1536 << 20, "500 mb": 500e6, "1,5 GiB": 0, "2048": 0, "-1GiB": 0,
	} {
		got, err := text.ParseBytes(written)
		testkit.Equal(t, []any{written, got, err != nil}, []any{written, want, want == 0})
	}
}

func FuzzTimesAndDurations(f *testing.F) {
	for _, written := range append(times, "7290000000", "1d 12h", "1.5w", "90s") {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if at, err := text.ParseTime(written); err == nil {
			testkit.Equal(t, testkit.Must(text.ParseTime(at.Format(time.RFC3339Nano))), at)
		}
		if span, err := text.ParseDuration(written); err == nil {
			testkit.Equal(t, (testkit.Must(text.ParseDuration(text.Span(span)))-span).Abs() <= span/50+time.Second, true)
		}
	})
}
