package series_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
	"crawlwatch/rules/series"
)

const day = 24 * time.Hour

var monday = time.Date(2026, 1, 5, 6, 0, 0, 0, time.UTC)

var (
	count = series.Model{Kind: series.Count, Falls: true, Times: 1 / 0.78, Mild: 1 / 0.75}
	share = series.Model{Kind: series.Share, Least: 0.15, Mild: 0.25, WarmUp: 3}
	size  = series.Model{Kind: series.Size, Times: 3, Least: 10, Mild: 6, WarmUp: 3}
)

// points reads one a step from words such as "1000x7 0.35/20 500!": repeats, what a share is of, and an accept.
func points(words string, step time.Duration) (all []series.Point) {
	for _, word := range strings.Fields(words) {
		word, accepted := strings.CutSuffix(word, "!")
		word, repeat, _ := strings.Cut(word, "x")
		value, of, _ := strings.Cut(word, "/")
		p, times := series.Point{Accepted: accepted}, 1
		_, _ = fmt.Sscan(value, &p.Value)
		_, _ = fmt.Sscan(of, &p.Of)
		_, _ = fmt.Sscan(repeat, &times)
		for range times {
			p.At = monday.Add(time.Duration(len(all)) * step)
			all = append(all, p)
		}
	}
	return all
}

// judged learns the points in turn. An alert is open from the second bad one in a row.
func judged(m series.Model, all []series.Point) (verdicts []series.Verdict) {
	var s series.Series
	bad := 0
	for _, p := range all {
		p.Firing = bad >= 2
		v := s.Judge(&m, p)
		s.Learn(&m, &v, true)
		if v.Standing == series.Bad {
			bad++
		} else if v.Standing != series.Marginal {
			bad = 0
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// standings lists the points that were not good, as "bad 7-9, settled 10".
func standings(verdicts []series.Verdict) string {
	names := map[series.Standing]string{series.Marginal: "marginal", series.Bad: "bad", series.Settled: "settled", series.Accepted: "accepted"}
	var told []string
	previous, first := "", 0
	for i, v := range verdicts {
		name := names[v.Standing]
		if v.Worse {
			name = "worse"
		}
		if name != "" && name == previous {
			told[len(told)-1] = fmt.Sprintf("%s %d-%d", name, first, i)
		} else if name != "" {
			told, first = append(told, fmt.Sprint(name, " ", i)), i
		}
		previous = name
	}
	return strings.Join(told, ", ")
}

func TestStandings(t *testing.T) {
	fixed := share
	fixed.Fixed = new(0.05)
	times := strings.Repeat
	for name, c := range map[string]struct {
		model series.Model
		words string
		want  string
	}{
		"nothing is judged in the warm-up":     {size, "10 10 900", ""},
		"a count has a limit from the first":   {count, "1200 2x4", "bad 1-4"},
		"and nothing at all always fails":      {count, "0", "bad 0"},
		"a set limit applies exactly":          {fixed, "0.05 0.051 0.051! 0.05", "bad 1-2"},
		"a small change is not worth telling":  {share, "0x9 0.15", ""},
		"nor is a small size's":                {size, "2x9 12", ""},
		"what stays bad is never learned":      {share, "0x9 0.5x90", "bad 9-98"},
		"a noisy figure gets room":             {share, times("0.1 0.2 0.1 0.24 ", 3) + "0.34", ""},
		"near the limit ends no alert":         {share, "0x9 0.5x2 0.1 0.07", "bad 9-10, marginal 11"},
		"7 of 20 is chance":                    {share, "0.05/20x9 0.35/20", ""},
		"70 of 200 is not":                     {share, "0.05/200x9 0.35/200", "bad 9"},
		"too few cannot end an alert":          {share, "0/200x9 0.4/200x2 0.25/4 0/4", "bad 9-10, marginal 11"},
		"none after 1, 4 and 2 is chance":      {count, "1 4 2 0", ""},
		"none after a steady 3 is not":         {count, "3x5 0", "bad 5"},
		"a mild loss settles":                  {count, "1000x20 760x20", "bad 20-32, settled 33"},
		"a large one never does":               {count, "1000x20 740x200", "bad 20-219"},
		"for a share too":                      {share, "0x9 0.24x15 0.5x30", "bad 9-21, settled 22, bad 24-53"},
		"and a size":                           {size, "100x9 500x15 4000x30", "bad 9-21, settled 22, bad 24-53"},
		"a further fall is news":               {count, "1000x20 520x9 200x9", "bad 20-29, worse 30, bad 31-37"},
		"and nothing at all at once":           {count, "1000x20 520x9 0x2", "bad 20-28, worse 29, bad 30"},
		"an accept moves the level":            {count, "1000x20 500x2 500! 500x9 300", "bad 20-21, accepted 22, bad 32"},
		"and lapses when the old one is back":  {count, "1000x20 0! 1000x12 0", "accepted 20, bad 33"},
		"for any figure":                       {share, "0x9 0.6! 0.6x3 0x3 0.6", "accepted 9, bad 16"},
		"and moves none that was in line":      {share, "0.4x9 0.1! 0.5", ""},
		"a weekend is expected the third time": {count, times("1000x5 300x2 ", 4), "bad 5-6, bad 12-13"},
		"of a share as well":                   {share, times("0.3x5 1x2 ", 10), "bad 5-6, bad 12-13"},
		"but not on a Wednesday":               {count, times("1000x5 300x2 ", 3) + "1000x2 300", "bad 5-6, bad 12-13, bad 23"},
		"nor any deeper":                       {count, times("1000x5 300x2 ", 2) + "1000x5 30", "bad 5-6, bad 12-13, bad 19"},
		"the first of the month is expected":   {count, "30x27 0 30x27 0 30x30 0 30x29 0 30x14 0", "bad 27, bad 55, bad 131"},
		"every third day is a fault":           {count, times("1000x2 100 ", 5), "bad 2, bad 5, bad 8, bad 11, bad 14"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, standings(judged(c.model, points(c.words, day))), c.want) })
	}
}

func TestHourlyStandings(t *testing.T) {
	for words, want := range map[string]string{
		"1000x72 760x80":                     "bad 72-143, settled 144",
		"1000x72 520x500":                    "bad 72-571",
		"100x240 500x48 100x48":              "",
		strings.Repeat("1000x21 300x3 ", 10): "bad 21-23, bad 45-47, bad 69-71",
	} {
		testkit.Equal(t, []string{words, standings(judged(count, points(words, time.Hour)))}, []string{words, want})
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		model       series.Model
		words       string
		line, clear float64
		basis       series.Basis
	}{
		{count, "1000 1000", 200, 600, series.Provisional},
		{count, "1000x3 1000", 500, 750, series.Provisional},
		{count, "1000x10 1000", 780, 890, series.Learned},
		{count, "3 0 1 0 5 2", 0, 1, series.OftenZero},
		{share, "0.02x5 0.04 0.02 0", 0.17, 0.095, series.Learned},
		{size, "100x5 0", 300, 200, series.Learned},
		{size, "100x5 250 100 0", 375, 237.5, series.Learned},
	} {
		verdicts := judged(c.model, points(c.words, day))
		v := verdicts[len(verdicts)-1]
		testkit.Equal(t, []any{c.words, v.Line, v.Clear, v.Basis}, []any{c.words, c.line, c.clear, c.basis})
	}
}

func TestAWaitDoesNotCarryItsLimitAlong(t *testing.T) {
	wait := series.Model{Kind: series.Size, Wait: 3, WarmUp: 3}
	all := points("0x5 10 20 30 31 40", day)
	for i := range all {
		all[i].Growing, all[i].Ended = i >= 5, map[bool]float64{true: 10}[i < 5]
	}
	testkit.Equal(t, standings(judged(wait, all)), "bad 8-9")
}

func TestAStoredSeriesCarriesOnAsOneThatWasKept(t *testing.T) {
	for seed, m := range []series.Model{count, share, size} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		var kept, stored series.Series
		level, seen := 0.5, map[series.Standing]bool{}
		for i := range 500 {
			if random.IntN(20) == 0 {
				level = random.Float64() * random.Float64()
			}
			p := series.Point{At: monday.Add(time.Duration(i) * day / 2), Value: level, Accepted: random.IntN(30) == 0, Firing: kept.OutOfLine()}
			if m.Kind != series.Share {
				p.Value = float64(int(level * 1000))
			}
			v, storedV := kept.Judge(&m, p), stored.Judge(&m, p)
			if v != storedV {
				t.Fatalf("point %d: %+v, but %+v once stored", i, v, storedV)
			}
			kept.Learn(&m, &v, true)
			stored.Learn(&m, &v, true)
			encoded := testkit.Must(json.Marshal(stored))
			stored, seen[v.Standing] = series.Series{}, true
			testkit.Check(t, json.Unmarshal(encoded, &stored))
		}
		testkit.Equal(t, seen[series.Bad] && seen[series.Accepted], true)
	}
}

func TestRhythm(t *testing.T) {
	for _, c := range []struct {
		gapsInHours string
		limit       time.Duration
		provisional bool
	}{
		{"1x5", 0, false},
		{"24x4", 3 * day, true},
		{"24x14", 36*time.Hour + 15*time.Minute, false},
		{"24x6 96 24x6", 36*time.Hour + 15*time.Minute, false},
		{strings.Repeat("24x4 72 ", 3) + "24", 36*time.Hour + 15*time.Minute, false},
		{strings.Repeat("24x4 72 ", 3) + "24x4", 84*time.Hour + 15*time.Minute, false},
	} {
		var gaps series.Gaps
		at := monday
		gaps.Note(at)
		for _, gap := range points(c.gapsInHours, 0) {
			at = at.Add(time.Duration(gap.Value) * time.Hour)
			gaps.Note(at)
		}
		r := gaps.After(at)
		testkit.Equal(t, []any{c.gapsInHours, r.Limit.String(), r.Provisional}, []any{c.gapsInHours, c.limit.String(), c.provisional})
	}
}
