package logs

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"crawlwatch/internal/testkit"
)

func readPast(t *testing.T, log string) []Past {
	return testkit.Must(ReadPast(t.Context(), strings.NewReader(log), Options{}))
}

func TestAPastRunForEachScrapyProcess(t *testing.T) {
	const crashed = "2026-12-25 08:25:30 [scrapy.utils.log] INFO: Scrapy 2.8.0 started (bot: shop)\nKeyError: 'shop'\n"
	const script = "2026-12-24 23:00:00 INFO starting the crawl\n"
	log := script + sample("logfile_twice.log") + script + sample("sigkill.log") + script + sample("two_spiders.log") + crashed
	var got [][]any
	for _, past := range readPast(t, log) {
		began, ended := past.Began.Format(time.TimeOnly), past.Ended.Format(time.TimeOnly)
		got = append(got, []any{past.Logged().Items, began, ended, past.Finished, past.Unended})
	}
	testkit.Equal(t, got, [][]any{
		{60, "08:25:14", "08:25:16", true, ""},
		{55, "08:25:19", "08:25:20", true, ""},
		{nil, "08:24:36", "08:24:51", false, "Scrapy"},
		{115, "08:25:25", "08:25:26", true, ""},
		{nil, "08:25:30", "08:25:30", false, "Scrapy"},
	})
}

func TestAnyOtherLogIsOnePastRun(t *testing.T) {
	const final = `INFO  HttpCrawler: Final request statistics: {"requestsFailed":2}`
	long := strings.Repeat("x", 3*maxLineBytes)
	for _, log := range []string{"", "\n", "ERROR:root:a\n" + long + "\nERROR:root:b", final} {
		all := readPast(t, log)
		testkit.Equal(t, len(all), 1)
		live := summaryOf(log)
		testkit.Equal(t, []any{all[0].Logged(), all[0].Tail}, []any{live.Logged(), live.Tail})
		testkit.Equal(t, []bool{all[0].Began.IsZero(), all[0].Finished}, []bool{true, log == final})
	}
}

func TestTheTimeOfARecord(t *testing.T) {
	utc := time.Date(2026, 9, 30, 6, 30, 11, 0, time.UTC)
	local := time.Date(2026, 9, 30, 6, 30, 11, 0, time.Local).UTC()
	for line, want := range map[string]time.Time{
		"2026-09-30 06:30:11,250 - shop - INFO - a":                local.Add(250 * time.Millisecond),
		"2026/09/30 06:30:11 fetched":                              local,
		"[2026-09-30T08:30:11+02:00] fetched":                      utc,
		"INFO 2026-09-30 06:30:11 +0000 fetched":                   utc,
		"\x1b[2m2026-09-30T06:30:11Z\x1b[0m level=info event=item": utc,
		`level=info time="2026-09-30T06:30:11Z" msg=a`:             utc,
		`{"asctime": "2026-09-30 06:30:11,000", "message": "a"}`:   local,
		`{"level":30,"time":1790749811000}`:                        utc,
		`{"level":"info","ts":1790749811.5}`:                       utc.Add(time.Second / 2),
		`{"level":"info","time":1790749811000000000}`:              utc,
		"INFO:root:the article is of 2026-09-30 06:30:11":          {},
		`{"title":"an item","time":"2026-09-30T06:30:11Z"}`:        {},
		" 'published': '2026-09-30 06:30:11',":                     {},
		"2026-19-39 06:30:11 is no time":                           {},
	} {
		past := readPast(t, "no time\n"+line+"\nnone here either\n")[0]
		testkit.Equal(t, []any{line, past.Began, past.Ended}, []any{line, want, want})
	}
}

func TestADumpShowsTheLogsZone(t *testing.T) {
	// The clocks went back from +02:00 to +01:00 during the run.
	past := readPast(t, `2026-10-25 01:29:58 [scrapy.utils.log] INFO: Scrapy 2.8.0 started (bot: shop)
2026-10-25 01:30:00 [scrapy.core.engine] INFO: Spider opened
2026-10-25 04:00:00 [scrapy.statscollectors] INFO: Dumping Scrapy stats:
{'finish_time': datetime.datetime(2026, 10, 25, 3, 0, tzinfo=datetime.timezone.utc),
 'start_time': datetime.datetime(2026, 10, 24, 23, 30, 0, 94927)}
2026-10-25 04:00:01 [scrapy.core.engine] INFO: Spider closed (finished)
`)[0]
	testkit.Equal(t, []time.Time{past.Began, past.Ended}, []string{"2026-10-24T23:29:58Z", "2026-10-25T03:00:01Z"})
}

func TestReadPastReportsWhyItStopped(t *testing.T) {
	broken := io.MultiReader(strings.NewReader("INFO a\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	_, err := ReadPast(t.Context(), broken, Options{})
	testkit.Equal(t, errors.Is(err, io.ErrUnexpectedEOF), true)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = ReadPast(cancelled, strings.NewReader("INFO a\n"), Options{})
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
}
