package rules_test

import (
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

func TestSuggestedLimitsSeeAWeekdayDrop(t *testing.T) {
	forSources(t, []time.Duration{6 * time.Hour, crawl.Day}, map[string]noise{"exact": exact, "10%": within(0.1)}, func(t *testing.T, s source) {
		weeks := float64(1 + s.seed)
		s.seed *= 24 // starts on Monday morning
		weekly := func(day float64) float64 {
			if int(day)%7 >= 5 {
				return 75
			}
			return 450
		}
		dropped := 7*weeks + 2
		runs := s.runs(dropped+2, until(dropped, weekly, steady(99)))
		perDay := int(crawl.Day / s.every)
		for days := 7*int(weeks) - 2; days <= int(dropped); days++ {
			_, settings := rules.Suggest(runs[:days*perDay])
			alerts := alertsOf(*settings, runs)
			last := alerts[len(alerts)-1]
			testkit.Equal(t, []any{last.Rule, last.ClosedAt}, []any{"volume", nil})
			if days >= 7*int(weeks) {
				testkit.Equal(t, settings.MinVolume, nil)
			}
		}
	})
}

func TestASuggestionSaysWhatItMisses(t *testing.T) {
	var weekdays []crawl.Run
	for i, run := range series("1000x40") {
		if i%7 < 5 {
			weekdays = append(weekdays, run)
		}
	}
	erring := func(count int64) []crawl.Run {
		return series("1000x20", from(0, func(run *crawl.Run) { run.Errors = &count }))
	}
	for name, c := range map[string]struct {
		runs               []crawl.Run
		key, value, misses string
	}{
		"a steady count":    {series("1000x20"), "min_volume", `"78%"`, "a slow decline"},
		"a young source":    {series("1000x6"), "min_volume", "", ""},
		"often empty":       {series("3 0 1 0 5 2 0 1"), "min_items", "0", "an empty run, even once the source has stopped having them"},
		"every day":         {series("1000x20"), "max_age", `"36h 15m"`, ""},
		"a burst of trials": {series("1000x20", every(time.Second)), "max_age", "", ""},
		"not at weekends":   {weekdays, "max_age", `"3d 13h"`, "a stop of up to 3d 13h outside its usual pauses"},
		"few errors":        {erring(10), "max_error_rate", `"2%"`, ""},
		"many errors":       {erring(100), "max_error_rate", `"20%"`, "values from 5% to 20%"},
		"no 429s":           {refused("0x20", 500), "max_429", "0", ""},
		"a trickle of 429s": {refused("2x20", 500), "max_429", "10", ""},
		"many 429s":         {refused("40x20", 500), "max_429", "65", "values from 0 to 65"},
	} {
		t.Run(name, func(t *testing.T) {
			suggestions, _ := rules.Suggest(c.runs)
			got := map[string][]string{c.key: {"", ""}}
			for _, s := range suggestions {
				got[s.Key] = []string{s.Value, s.Misses}
			}
			testkit.Equal(t, got[c.key], []string{c.value, c.misses})
		})
	}
}
