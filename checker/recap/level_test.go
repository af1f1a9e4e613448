package recap

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
)

// shape gives the items of a run on a day, which is not whole for a source that runs more often.
type shape func(day float64, random *rand.Rand) float64

// shareWithLevel is the share of some simulated sources that get a level in the last week of their 35 days.
func shareWithLevel(runsADay int, newShape func() shape) float64 {
	const sources, days = 200, 35
	start, found := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC), 0
	for seed := range uint64(sources) {
		random, items := rand.New(rand.NewPCG(seed, 1)), newShape()
		var c counts
		for i := range days * runsADay {
			day := float64(i) / float64(runsADay)
			c = c.with(i, start.Add(time.Duration(day*float64(crawl.Day))), math.Round(items(day, random)))
		}
		levels := c.levels()
		if len(levels) > 0 && levels[len(levels)-1].first+2 >= (days-7)*runsADay {
			found++
		}
	}
	return float64(found) / sources
}

func noisy(spread float64, level func(day float64) float64) func() shape {
	return func() shape {
		return func(day float64, random *rand.Rand) float64 {
			return level(day) * math.Exp(spread*random.NormFloat64())
		}
	}
}

func walk(step float64) func() shape {
	return func() shape {
		level := 1000.0
		return func(_ float64, random *rand.Rand) float64 {
			level *= math.Exp(step * random.NormFloat64())
			return level
		}
	}
}

func flat(float64) float64 { return 1000 }

func weekly(day float64) float64 {
	if int(day)%7 >= 5 {
		return 600
	}
	return 1000
}

func times(factor, from, until float64, level func(float64) float64) func(float64) float64 {
	return func(day float64) float64 {
		if day >= from && day < until {
			return factor * level(day)
		}
		return level(day)
	}
}

func TestALevelIsToldFromNoise(t *testing.T) {
	fallen := func(from float64, level func(float64) float64) func(float64) float64 {
		return times(0.83, from, 99, level)
	}
	for _, c := range []struct {
		name        string
		shape       func() shape
		least, most float64
	}{
		{"a fall", noisy(0.01, fallen(30, flat)), 1, 1},
		{"a fall in 3% noise", noisy(0.03, fallen(30, flat)), 0.85, 1},
		{"a fall under a weekly rhythm", noisy(0.01, fallen(30, weekly)), 1, 1},
		{"a second fall", noisy(0.01, fallen(30, fallen(22, flat))), 1, 1},
		{"a fall over three days", noisy(0.01, func(day float64) float64 { return 1000 - 170*min(max(day-29, 0)/3, 1) }), 0.9, 1},
		{"last week's fall", noisy(0.01, fallen(22, flat)), 0, 0},
		{"a dip that is over", noisy(0.01, times(0.83, 29, 32, flat)), 0, 0},
		{"last week's dip", noisy(0.01, times(0.83, 24, 28, flat)), 0, 0},
		{"a weekly rhythm", noisy(0.03, weekly), 0, 0.01},
		{"10% noise", noisy(0.1, flat), 0, 0.02},
		{"30% noise", noisy(0.3, flat), 0, 0.02},
		{"a walk of 1%", walk(0.01), 0, 0.03},
		{"a walk of 5%", walk(0.05), 0, 0.03},
	} {
		for _, runsADay := range []int{1, 24} {
			share := shareWithLevel(runsADay, c.shape)
			t.Logf("%s, %d a day: %.1f%%", c.name, runsADay, 100*share)
			if share < c.least || share > c.most {
				t.Errorf("%s, %d a day: a level in %.1f%% of the sources", c.name, runsADay, 100*share)
			}
		}
	}
}
