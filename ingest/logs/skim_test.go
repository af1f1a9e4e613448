package logs

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

var (
	mixedLevels = strings.Fields(`TRACE DEBUG VERBOSE INFO NOTICE TRC DBG INF TRAC DEBU WARNING WARN WRN ERROR CRITICAL FATAL
		PANIC DPANIC ERR FTL PNC ERRO FATA PANI 10 20 30 40 50 60 \u0045RROR`)
	mixedMessages = []string{
		"a", "a", "a", "HTTP 429", "Too Many Requests", "status=200", "status=404 url=http://a/1", "event=item", "error=ECONNRESET",
	}
	mixedLayouts = []string{
		`url=http://a/1?event=item status=200 event=fetch level=LEVEL`,
		`level=LEVEL msg="MESSAGE" a="b=" event=fetch status="301"`,
		`level=LEVEL msg='MESSAGE event=item ' event=fetch`,
		`a="{" b=":1," event=item level=LEVEL`,
		`a=b="c event=item d" level="LEVEL" msg=MESSAGE`,
		`{"at":1.5,"n":0,"a":"a text of some length","event":"item","level":" LEVEL","msg":"MESSAGE"}`,
		`{"a": {"event": "item"}, "n": 10, "status": 200, "event": "fetch", "level": LEVEL, "pid": 1}`,
		`{"level":"LEVEL","msg":"MESSAGE","event":"fetch","status":200}`,
	}
	damage = []string{
		"", "", " ", "\t", "\r", "\n", `"`, "'", `\`, "=", ":", ",", "{", "}", "?", "0", ".", "-", "é", "\x1b[1m", "event=item ", `"event":"item",`,
	}
)

// mixedLog has a few lines of any layouts, half of them damaged.
func mixedLog(random *rand.Rand, layouts []string) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var log strings.Builder
	for range 1 + random.IntN(5) {
		level := pick(mixedLevels)
		level = pick([]string{level, strings.ToLower(level), "INFO", "none"})
		line := record(pick(layouts), level, pick(mixedMessages))
		for random.IntN(2) == 0 {
			at := random.IntN(len(line))
			line = line[:at] + pick(damage) + line[min(at+random.IntN(2), len(line)-1):]
		}
		log.WriteString(line)
	}
	return log.String() + "the last line is never skimmed\n"
}

func TestSkimmingChangesNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	withEvents := slices.Concat(eventLayouts, mixedLayouts)
	all := slices.Concat(slices.Sorted(maps.Keys(layouts)), withEvents)
	for range 1000 {
		expectNoHintIsMissed(t, mixedLog(random, all))
		expectNoHintIsMissed(t, mixedLog(random, withEvents))
	}
}

func TestASieveStopsAtTheLineOfAWordWhereverItStands(t *testing.T) {
	words := map[*sieve][]string{levelSieve(): mixedLevels, troubleSieve(): {"429", "Many", "50", "60"}}
	for _, level := range mixedLevels {
		if levelNamed([]byte(level)) == levelError {
			words[troubleSieve()] = append(words[troubleSieve()], level, strings.ToLower(level))
		}
	}
	for _, m := range slices.Concat(scrapyMarks, crawleeMarks) {
		words[hintSieve()] = append(words[hintSieve()], m.word)
	}
	for s, list := range words {
		for _, word := range list {
			for padding := range 3 * stride {
				before := strings.Repeat("\n", padding)
				passed := s.pass([]byte(before + word + " \nthe last line\n"))
				testkit.Equal(t, []any{word, passed}, []any{word, padding})
			}
		}
	}
}

func TestAnEventPastTheLimitOfALineIsNotRead(t *testing.T) {
	padding := strings.Repeat("a", maxLineBytes)
	expectFigures(t, "event=item "+padding+"\n"+padding+" event=item\nthe last line\n", Options{}, "1 0 ? ?")
}
