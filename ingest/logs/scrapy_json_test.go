package logs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

const scrapySamples = "../../e2e/testdata/samples/scrapy-2.14/"

func summaryOf(log string) Summary {
	reader := NewReader(Options{})
	stream := reader.Stream()
	testkit.Must(stream.Write([]byte(log)))
	stream.Close()
	return reader.Summary()
}

func sample(name string) string { return string(testkit.Must(os.ReadFile(scrapySamples + name))) }

// jsonStyle names the keys of a JSON formatter. It leaves out those that are "".
type jsonStyle struct{ logger, level, message, traceback string }

func (style jsonStyle) rewrite(log string) string {
	header := regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \[(\S+)\] ([A-Z]+): `)
	bodies := header.Split(log, -1)
	var lines strings.Builder
	for i, match := range header.FindAllStringSubmatch(log, -1) {
		message, traceback, _ := strings.Cut(strings.TrimSuffix(bodies[i+1], "\n"), "\nTraceback ")
		fields := map[string]string{style.logger: match[1], style.level: strings.ToLower(match[2]), style.message: message}
		if traceback != "" {
			fields[style.traceback] = "Traceback " + traceback
		}
		delete(fields, "")
		lines.Write(testkit.Must(json.Marshal(fields)))
		lines.WriteByte('\n')
	}
	return lines.String()
}

func TestAJSONLogSaysWhatTheTextLogSays(t *testing.T) {
	const at = "2026-09-30 06:30:00 "
	const started = at + "[scrapy.utils.log] INFO: Scrapy 2.14.2 started (bot: shop)\n"
	texts := []string{
		started + at + "[twisted] CRITICAL: Unhandled error in Deferred:\n",
		started + at + "[scrapy.core.scraper] DEBUG: Scraped from <200 http://a>\n{'a': 'x event=stats items=1 '}\n",
		started + at + "[scrapy.extensions.feedexport] ERROR: Error storing jl feed (3 items) in: a.jl\n" +
			"Traceback (most recent call last):\n  File \"a.py\", line 1\nOSError: disk full\n",
	}
	for _, path := range testkit.Must(filepath.Glob(scrapySamples + "*.log")) {
		texts = append(texts, sample(filepath.Base(path)))
	}
	testkit.Equal(t, len(texts) > 15, true)
	for _, style := range []jsonStyle{
		{logger: "name", level: "levelname", message: "message", traceback: "exc_info"},
		{logger: "logger", level: "level", message: "event", traceback: "exception"},
		{logger: "logger", level: "severity", message: "msg", traceback: "exc_info"},
		{message: "message", traceback: "exc_info"},
	} {
		for _, log := range texts {
			want, got := summaryOf(log), summaryOf(style.rewrite(log))
			got.Tail = want.Tail
			if style.logger == "" && !processStart().MatchString(log) {
				want.FailingSite = "" // nothing in so quiet a log says that it is Scrapy's
			}
			testkit.Equal(t, got, want)
		}
	}
}

func TestALogInBothFormsIsCountedOnce(t *testing.T) {
	style := jsonStyle{logger: "name", level: "levelname", message: "message"}
	log := sample("mixed.log")
	records := strings.SplitAfter(strings.ReplaceAll(log, "\n2026-", "\n\x002026-"), "\x00")
	var twice, switched string
	for i, record := range records {
		record = strings.TrimSuffix(record, "\x00")
		twice += record + style.rewrite(record)
		if i >= 2 { // an extension has set the formatter
			record = style.rewrite(record)
		}
		switched += record
	}
	for _, mixed := range []string{twice, switched} {
		all := readPast(t, mixed)
		testkit.Equal(t, len(all), 1)
		got, want := all[0].Summary, summaryOf(log)
		got.Tail = want.Tail
		testkit.Equal(t, got, want)
	}
}

func TestAnotherProgramsJSONIsNotScrapys(t *testing.T) {
	summary := summaryOf(`{"level":"error","message":"Error storing the book Learning Scrapy"}` + "\n" +
		`{"name":"scrapy book","level":"info","message":"Spider opened"}`)
	testkit.Equal(t, []any{summary.Failure, summary.Unended, summary.Logged().Errors}, []any{"", "", 1})
}

func TestASpidersOwnEventsCountInAJSONLog(t *testing.T) {
	log := `{"message":"Scrapy 2.14.2 started (bot: shop)"}` + "\n" + `{"message":"event=stats items=4","spider":"shop"}`
	expectFigures(t, log, Options{}, "4 0 ? ?")
}
