package rules_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/rules"
)

const (
	quarterHour = 15 * time.Minute
	seeds       = 8
)

// shape gives a source's level, so many days after its first run.
type shape func(day float64) float64

// noise turns a level into one run's count.
type noise func(random *rand.Rand, level float64) float64

func exact(_ *rand.Rand, level float64) float64 { return level }

func within(share float64) noise {
	return func(random *rand.Rand, level float64) float64 { return level * (1 + share*(2*random.Float64()-1)) }
}

// source is a made-up scraper. The seed picks its noise and the hour of its first run.
type source struct {
	every time.Duration
	noise noise
	seed  uint64
	exact bool
}

func (s source) start() time.Time { return monday.Add(time.Duration(s.seed*5%24) * time.Hour) }

func (s source) dayOf(at time.Time) float64 { return at.Sub(s.start()).Hours() / 24 }

func (s source) runs(days float64, level shape) (runs []crawl.Run) {
	random := rand.New(rand.NewPCG(s.seed, 1))
	for at := s.start(); s.dayOf(at) < days; at = at.Add(s.every) {
		items := int64(math.Round(s.noise(random, level(s.dayOf(at)))))
		run := crawl.Run{ID: fmt.Sprint(len(runs)), Status: crawl.OK, StartedAt: at, FinishedAt: at}
		run.Items = &items
		runs = append(runs, run)
	}
	return runs
}

// forSources runs a test for each cadence and noise, with several seeds.
func forSources(t *testing.T, cadences []time.Duration, noises map[string]noise, test func(*testing.T, source)) {
	for _, every := range cadences {
		for name, n := range noises {
			for seed := range uint64(testkit.Size(seeds, 2)) {
				s := source{every: every, noise: n, seed: seed, exact: name == "exact"}
				t.Run(fmt.Sprint(every, "/", name, "/", seed), func(t *testing.T) { test(t, s) })
			}
		}
	}
}

func alertsOf(settings rules.Settings, runs []crawl.Run) []rules.Episode {
	settings.Disable = append(settings.Disable, "stale")
	return rules.Backtest(&settings, runs, runs[len(runs)-1].At())
}

// wantOneOpen checks that the only alert fired between two days, and is still open.
func (s source) wantOneOpen(t *testing.T, runs []crawl.Run, title string, first, last float64) {
	t.Helper()
	alerts := alertsOf(rules.Settings{}, runs)
	if len(alerts) != 1 || alerts[0].ClosedAt != nil || alerts[0].Title != title {
		t.Fatalf("want %q alone and open, got %+v", title, alerts)
	}
	day := s.dayOf(alerts[0].FiredAt)
	if day < first || day > last {
		t.Fatalf("fired on day %.2f, want %.2f to %.2f", day, first, last)
	}
}

// wantQuietUntilEmpty checks that a shape raises no alert, and that an empty run after it fires at once.
func (s source) wantQuietUntilEmpty(t *testing.T, days float64, level shape) {
	t.Helper()
	runs := s.runs(days, level)
	last := &runs[len(runs)-1]
	last.Items = new(int64(0))
	s.wantOneOpen(t, runs, "volume collapsed", s.dayOf(last.At()), days)
}

func steady(level float64) shape { return func(float64) float64 { return level } }

// until is one shape before a day, and another from then on.
func until(change float64, before, after shape) shape {
	return func(day float64) float64 {
		if day < change {
			return before(day)
		}
		return after(day)
	}
}

// swell takes ramp days to reach five times the level, stays for two, and takes as long to return.
func swell(level, first, ramp float64) shape {
	return func(day float64) float64 {
		inside := min(day-first, first+2*ramp+2-day)
		if inside <= 0 {
			return level
		}
		return level * (1 + 4*min(inside/ramp, 1))
	}
}

func TestADailySwingIsLearned(t *testing.T) {
	t.Parallel()
	sine := func(day float64) float64 { return (1 + math.Cos(2*math.Pi*day)) / 2 }
	for name, c := range map[string]struct {
		height shape
		// A steep fall is told of until the calendar has seen it three times.
		mostAlerts int
	}{
		"sine":       {height: sine},
		"triangle":   {height: func(day float64) float64 { return math.Abs(2*math.Mod(day, 1) - 1) }},
		"short peak": {height: func(day float64) float64 { return sine(day) * sine(day) }},
		"plateau":    {height: func(day float64) float64 { return min(max(2*sine(day)-0.5, 0), 1) }, mostAlerts: 3},
	} {
		t.Run(name, func(t *testing.T) {
			noises := map[string]noise{"exact": exact, "10%": within(0.1)}
			if c.mostAlerts > 0 {
				delete(noises, "10%")
			}
			forSources(t, []time.Duration{quarterHour}, noises, func(t *testing.T, s source) {
				phase := float64(s.seed) / seeds
				runs := s.runs(10, func(day float64) float64 { return 10 + 70*c.height(day+phase) })
				last := &runs[len(runs)-1]
				last.Items = new(int64(0))
				alerts := slices.DeleteFunc(alertsOf(rules.Settings{}, runs), func(e rules.Episode) bool { return e.Worsened })
				testkit.Equal(t, []any{len(alerts) <= c.mostAlerts+1, alerts[len(alerts)-1].FiredAt}, []any{true, last.At()})
			})
		})
	}
}

func TestASwingingSourceThatBreaksStaysFiring(t *testing.T) {
	t.Parallel()
	swing := func(day float64) float64 { return 45 + 35*math.Cos(2*math.Pi*day) }
	forSources(t, []time.Duration{quarterHour, time.Hour}, map[string]noise{"exact": exact}, func(t *testing.T, s source) {
		alerts := alertsOf(rules.Settings{}, s.runs(12, until(5, swing, steady(12))))
		last := alerts[len(alerts)-1]
		testkit.Equal(t, []any{int(s.dayOf(last.FiredAt)), last.ClosedAt}, []any{5, nil})
	})
}

func TestASwellThatReturnsIsQuiet(t *testing.T) {
	cadences := []time.Duration{quarterHour, time.Hour, 6 * time.Hour, crawl.Day}
	for _, ramp := range []float64{0, 0.25, 1, 2} {
		t.Run(fmt.Sprint("ramp ", ramp), func(t *testing.T) {
			forSources(t, cadences, map[string]noise{"exact": exact, "15%": within(0.15)}, func(t *testing.T, s source) {
				first := 7 + float64(s.seed)
				level := []float64{40, 1000}[s.seed%2]
				s.wantQuietUntilEmpty(t, first+12, swell(level, first, ramp))
			})
		})
	}
}

func TestASuddenDropStaysFiring(t *testing.T) {
	cadences := []time.Duration{quarterHour, time.Hour, crawl.Day}
	for name, before := range map[string]shape{
		"steady":              steady(1000),
		"after a swell":       swell(1000, 10, 0),
		"in a swell":          swell(1000, 19, 0),
		"back to an old size": until(5, steady(300), steady(1000)),
	} {
		t.Run(name, func(t *testing.T) {
			forSources(t, cadences, map[string]noise{"3%": within(0.03)}, func(t *testing.T, s source) {
				s.wantOneOpen(t, s.runs(40, until(20, before, steady(300))), "volume dropped", 20, 21)
			})
		})
	}
}

func TestASlowDeclineAlerts(t *testing.T) {
	noises := map[string]noise{"exact": exact, "2%": within(0.02), "5%": within(0.05)}
	forSources(t, []time.Duration{time.Hour, 6 * time.Hour, crawl.Day}, noises, func(t *testing.T, s source) {
		first := 3 + 9*float64(s.seed)
		losing := func(day float64) float64 { return 1000 - 8*max(day-first, 0) }
		s.wantOneOpen(t, s.runs(first+50, losing), "volume is bleeding away", first+14, first+40)
	})
}

func TestHowALevelMoves(t *testing.T) {
	slope := func(n int, first, step float64) string {
		return counts(n, func(i int) float64 { return first + step*float64(i) }) + " "
	}
	hourly := func(i int, run *crawl.Run) {
		run.StartedAt, run.FinishedAt = monday.Add(time.Duration(i)*time.Hour), time.Time{}
	}
	wandered := "100x72 " + slope(40, 100, 10) + slope(40, 500, -5) + "300x400 "
	for name, c := range map[string]struct {
		runs []crawl.Run
		want string
	}{
		"a slow rise and return":            {series("1000x30 " + slope(21, 1000, 30) + slope(21, 1630, -30) + "1000x20"), ""},
		"a decline that stops":              {series("1000x30 " + slope(35, 1000, -8) + "720x30"), "volume fired 63"},
		"a fifth is shed":                   {series("1000x40 800x40"), ""},
		"a quarter is lost":                 {series("1000x40 750x2"), "volume fired 41"},
		"a step does not loosen the limit":  {series("1000x60 800x20 600x2"), "volume fired 81"},
		"a steady source slides":            {series("1000x40 "+slope(9, 900, -100), hourly), "volume fired 43, volume worsened 48"},
		"a wanderer is back at an old low":  {series(wandered+"110x40", hourly), "volume fired 553"},
		"a wanderer is empty now and then":  {series(wandered+"110x2 "+strings.Repeat("0 110x3 ", 20), hourly), "volume fired 553, volume worsened 554"},
		"a wanderer is lower than ever":     {series(wandered+"60x200", hourly), "volume fired 553"},
		"a trial that became real, and cut": {series("15x4 1000x5 300x2"), "volume fired 10"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, story(t, rules.Settings{}, c.runs), c.want) })
	}
}

func TestAMovingLevelIsExplained(t *testing.T) {
	s := source{every: time.Hour, noise: exact}
	explain := func(runs []crawl.Run) string {
		settings := &rules.Settings{Disable: []string{"stale"}}
		result := rules.Judge(settings, rules.State{}, &rules.Observation{Runs: runs, Replay: true}, runs[len(runs)-1].At())
		return fmt.Sprint(result.Findings)
	}
	testkit.Contains(t, explain(s.runs(11, swell(100, 10, 0))), "500 items; expected at least 75 (74% of its earlier 100)", "only lately risen")
	testkit.Contains(t, explain(s.runs(40, func(day float64) float64 { return 1000 - 8*day })), "worse week after week")
}
