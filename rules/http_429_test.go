package rules_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

// refused makes runs whose counts are their 429s. With 0 requests, those are unknown.
func refused(words string, requests int64) []crawl.Run {
	return series(words, func(_ int, run *crawl.Run) {
		run.HTTP429, run.Items = run.Items, nil
		if requests > 0 {
			run.Requests = &requests
		}
	})
}

func TestATrickleOf429sIsAnnouncedOnce(t *testing.T) {
	const trickleRuns, riseRuns, longestAlert = 200, 40, 8
	for name, trickle := range map[string]noise{
		"even":   func(random *rand.Rand, _ float64) float64 { return float64(random.IntN(4)) },
		"always": func(random *rand.Rand, _ float64) float64 { return float64(1 + random.IntN(3)) },
		"seldom": func(random *rand.Rand, _ float64) float64 { return float64(max(0, random.IntN(12)-8)) },
	} {
		for _, requests := range []int64{5200, 500, 0} {
			noises := map[string]noise{fmt.Sprint(name, " in ", requests): trickle}
			forSources(t, []time.Duration{time.Hour, crawl.Day}, noises, func(t *testing.T, s source) {
				random := rand.New(rand.NewPCG(s.seed, 1))
				words := counts(trickleRuns, func(int) float64 { return s.noise(random, 0) })
				runs := refused(fmt.Sprint(words, " 100x", riseRuns), requests)
				for i := range runs {
					runs[i].StartedAt, runs[i].FinishedAt = monday.Add(time.Duration(i)*s.every), time.Time{}
				}
				alerts := alertsOf(rules.Settings{}, runs)
				testkit.Equal(t, len(alerts), 2)
				first, rise := alerts[0], alerts[1]
				testkit.Equal(t, first.ClosedAt.Sub(first.FiredAt) <= longestAlert*s.every, true)
				testkit.Equal(t, []any{rise.FiredAt, rise.ClosedAt}, []any{runs[trickleRuns+1].At(), nil})
			})
		}
	}
}

func Test429s(t *testing.T) {
	for name, c := range map[string]struct {
		limit *rules.Limit429
		runs  []crawl.Run
		want  string
	}{
		"the first few alert":      {nil, refused("0x30 1x2 0", 5200), "http_429 fired 31, http_429 closed recovered 32"},
		"and become normal":        {nil, refused("0x30 2x30", 5200), "http_429 fired 31, http_429 closed new_normal 37"},
		"many never do":            {nil, refused("200x60", 5200), "http_429 fired 1"},
		"nor a few of few":         {nil, refused("3x60", 20), "http_429 fired 1"},
		"a rise ends at the usual": {nil, refused("2x20 60x20 2", 5200), "http_429 fired 1, http_429 closed new_normal 7, http_429 fired 21, http_429 closed recovered 40"},
		"a creep is told of":       {nil, refused("2x20 6x5 18x5 52x5 53x2", 5200), "http_429 fired 1, http_429 closed new_normal 7, http_429 fired 31"},
		"an old trickle is forgotten": {nil, refused("1x2 0x100 1x2", 5200),
			"http_429 fired 1, http_429 closed recovered 2, http_429 fired 103"},
		"a set 0 stays 0": {&rules.Limit429{}, refused("1x60", 5200), "http_429 fired 1"},
		"a set 2 is 2":    {&rules.Limit429{Value: 2}, refused("2x30 3x30", 5200), "http_429 fired 31"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, rules.Settings{Max429: c.limit}, c.runs), c.want) })
	}
}
