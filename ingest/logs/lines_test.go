package logs

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// expectNoHintIsMissed checks that hints, sieves and chunks change nothing, beside a stream that shows each line to every reader.
func expectNoHintIsMissed(t *testing.T, log string) {
	t.Helper()
	outcome := func(write func(*Stream)) []any {
		stream := NewReader(Options{}).Stream()
		write(stream)
		stream.Close()
		summary := stream.Summary()
		summary.Tail = ""
		return []any{log, summary}
	}
	want := outcome(func(s *Stream) {
		for line := range strings.Lines(log) {
			s.line([]byte(strings.TrimSuffix(line, "\n")), true)
		}
	})
	random := rand.New(rand.NewPCG(uint64(len(log)), 1))
	for _, size := range []int{200, 1 << 20} {
		testkit.Equal(t, outcome(func(s *Stream) {
			for rest := []byte(log); len(rest) > 0; {
				chunk := rest[:min(len(rest), 1+random.IntN(size))]
				rest = rest[testkit.Must(s.Write(chunk)):]
			}
		}), want)
	}
}

var eventLayouts = []string{
	"2026-09-30T06:30:01Z level=LEVEL event=fetch MESSAGE",
	"event=fetch MESSAGE",
	"2026-09-30 06:30:11 crawler LEVEL: MESSAGE",
	"2026-09-30 06:30:11,403 - crawler - LEVEL - event=fetch MESSAGE",
	"status=429 event=fetch MESSAGE",
	"event=item severity=LEVEL MESSAGE",
	"2026-09-30 06:30:11,403 LEVEL shop: event=item MESSAGE",
	`level=LEVEL msg="event=fetch MESSAGE"`,
	`{"level":"LEVEL","event":"fetch","status":200,"a":"MESSAGE"}`,
	`{"level":"LEVEL","event":"fetch","status":429,"a":"MESSAGE"}`,
	`{"level":LEVEL,"pid":1,"event":"item","a":"MESSAGE"}`,
	`{"event": "fetch", "levelname": "LEVEL", "a": "MESSAGE"}`,
}

func TestHintsChangeNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	allLayouts := append(slices.Sorted(maps.Keys(layouts)), eventLayouts...)
	levels := strings.Fields("INFO INFO INFO info info info 30 30 50 40 WARNING ERROR error")
	words := []string{
		"a", "ending", "url=http://a/1", "status=200", "ms=84", "status=429", `status="\x3429"`, "HTTP 429", "level=error", "error=ECONNRESET",
		"severity=fatal", "event=stats items=3", "] ERROR ", "- ERROR -", `"`, "{", `{"level":"error"}`, "",
	}
	endings := []string{
		"[scrapy.core.engine] INFO: Spider opened", "Dumping Scrapy stats:", "Crawler: Starting the crawler",
		"Current request statistics:", "Pausing... Press CTRL+C again", "[twisted] CRITICAL: " + unhandledRecord,
	}
	for _, m := range crawleeWords {
		endings = append(endings, m.word)
	}
	for _, layout := range allLayouts {
		for _, ending := range endings {
			var log strings.Builder
			for range 3 {
				log.WriteString(record(layout, pick(levels), pick(words)+" "+pick(words)))
			}
			expectNoHintIsMissed(t, log.String()+record(layout, pick(levels), ending))
		}
	}
}

func FuzzHints(f *testing.F) {
	for _, layout := range append(slices.Sorted(maps.Keys(layouts)), eventLayouts...) {
		f.Add(record(layout, "INFO", "a") + record(layout, "INFO", "status=429 level=error"))
	}
	f.Fuzz(func(t *testing.T, log string) { expectNoHintIsMissed(t, log[:min(len(log), maxLineBytes)]) })
}

func TestALineIsReadWhateverCameBefore(t *testing.T) {
	const start = "2026-09-30 06:30:11 crawler INFO: "
	before := strings.Repeat("level=info msg=listing\n"+start+"ex\n", 3)
	for line, want := range map[string]string{
		start + "event=item":                                    "1 0 ? ?",
		"level=info event=fetch url=http://a/1":                 "? 0 0 1",
		"url=http://a/1 status=429 event=fetch level=error":     "? 1 1 1",
		`level=info msg="no event=item here" event=fetch`:       "? 0 0 1",
		`{"event":"item","a":null,"b":{},"level":"error","c":"`: "1 1 ? ?",
		`{"a":null} event=item`:                                 "1 0 ? ?",
		"event=item {":                                          "1 0 ? ?",
		"an event {":                                            "? 0 ? ?",
		"level=error msg=gone":                                  "? 1 ? ?",
		"[scr\x1b[1mapy.core.engine] INFO: Spider opened":       "? ? ? ?",
	} {
		expectFigures(t, before+line+"\n", Options{}, want)
	}
}

func TestEachMarkIsFoundAnywhere(t *testing.T) {
	for _, m := range slices.Concat(scrapyMarks, crawleeMarks, crawleeWords, levelMarks) {
		for padding := range 4 {
			before := strings.Repeat(m.word[m.rare:][:1], padding)
			for _, text := range []string{before + m.word, before + m.word[1:], before + m.word[:len(m.word)-1]} {
				testkit.Equal(t, []any{text, marks{m}.index([]byte(text))}, []any{text, strings.Index(text, m.word)})
			}
		}
	}
}

func TestARoutineLineAllocatesNothing(t *testing.T) {
	for _, line := range []string{
		`2026-09-30T06:30:01Z level=info msg="a page" event=fetch url=https://a/1 status=200`,
		`{"time":"2026-09-30T06:30:01Z","level":"info","event":"fetch","url":"https://a/1","status":200}`,
		`level=info msg="event=item sku=1"`,
		"2026-09-30 06:30:01,120 - shop - INFO - fetched https://a/1",
	} {
		stream, chunk := NewReader(Options{}).Stream(), bytes.Repeat([]byte(line+"\n"), 1000)
		allocations := testing.AllocsPerRun(20, func() { testkit.Must(stream.Write(chunk)) })
		testkit.Equal(t, []any{line, allocations}, []any{line, 0})
	}
}
