package logs

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// readBothWays checks the fast path against the general one, and returns how many lines it took.
func readBothWays(t *testing.T, lines []string) (routineLines int) {
	t.Helper()
	fast, general := NewReader(Options{}).Stream(), NewReader(Options{}).Stream()
	for _, written := range lines {
		line := stripColours(nil, []byte(written))
		general.readInFull(line)
		fast.routine.misses = 0 // so that it learns from every line
		fast.readQuickly(line)
		if fast.routine.misses == 0 && !fast.underFramework() {
			routineLines++
		}
	}
	testkit.Equal(t, []any{lines, fast.Summary(), fast.progress.moved}, []any{lines, general.Summary(), general.progress.moved})
	return routineLines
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

func TestTheFastPathChangesNoResult(t *testing.T) {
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
	endings = append(endings, crawleeWords...)
	routineLines, allLines := 0, 0
	for range 1000 {
		layout, lines := pick(allLayouts), []string(nil)
		for range 20 {
			lines = append(lines, record(layout, pick(levels), pick(words)+" "+pick(words)))
		}
		if random.IntN(4) == 0 {
			lines = append(lines, record(layout, pick(levels), pick(endings)))
		}
		for i := range lines {
			lines[i] = strings.TrimSuffix(lines[i], "\n")
		}
		routineLines += readBothWays(t, lines)
		allLines += len(lines)
	}
	testkit.Equal(t, routineLines > allLines/10, true)
}

func TestAShortOpeningDoesNotHideALongerOne(t *testing.T) {
	const plain, fetch = "level=info msg=listing", "level=info event=fetch url=http://a/1"
	testkit.Equal(t, readBothWays(t, []string{plain, plain, plain, fetch, fetch, fetch}), 3)
}

func TestAnOpeningDoesNotSplitAWord(t *testing.T) {
	const start = "2026-09-30 06:30:11 crawler INFO: "
	for _, message := range append([]string{"event=item"}, frameworkMarks...) {
		firstWord, _, _ := strings.Cut(message, " ")
		for _, lesson := range []string{message[:1] + "x", firstWord + " x"} {
			readBothWays(t, []string{start + lesson, start + lesson, start + message})
		}
	}
}

func FuzzRoutine(f *testing.F) {
	for _, layout := range append(slices.Sorted(maps.Keys(layouts)), eventLayouts...) {
		start, end, _ := strings.Cut(strings.ReplaceAll(layout, "LEVEL", "INFO"), "MESSAGE")
		f.Add(start, "a"+end, "status=429 level=error"+end)
	}
	f.Fuzz(func(t *testing.T, start, first, second string) {
		readBothWays(t, []string{"INFO a", start + first, start + second})
	})
}

func TestTheSieveFindsEachWordAnywhere(t *testing.T) {
	sieve := tellingWords()
	for _, word := range sieve.words {
		for padding := range 4 {
			before := strings.Repeat("-", padding)
			testkit.Equal(t, []any{word, sieve.finds([]byte(before+word), padding)}, []any{word, true})
			testkit.Equal(t, []any{word, sieve.finds([]byte(before+word[1:]), padding)}, []any{word, false})
		}
	}
}
