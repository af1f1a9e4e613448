package counts

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/baseline"
)

const (
	week = 7 * crawl.Day
	// sampleLength holds two weeks of hourly runs, which a weekly cycle needs.
	sampleLength = 350
	// spreadLength is how many of the latest samples show the noise.
	spreadLength = 100
	// A dip that ended by itself within this time may be part of a cycle.
	longestDip = 10 * crawl.Day
	// Of a longer dip only this many runs are kept, which show how suddenly it began.
	onsetRuns = 3
	// The same time of a cycle means within this part of its period: half a day of a week.
	sameTimeOneIn = 14
)

// sample is one run's count as a share of what was expected of it.
type sample struct {
	At         int64   `json:"t"`
	OfMedian   float64 `json:"m"`
	OfExpected float64 `json:"e"`
	// DipHours is the length of the dip that the run was part of, rounded up.
	DipHours int `json:"d,omitempty"`
	// InSwell marks a run that says nothing of the source's ordinary noise.
	InSwell bool `json:"s,omitempty"`
}

func (s *sample) inDip() bool        { return s.DipHours > 0 }
func (s *sample) atQuietTime() bool  { return s.OfExpected > s.OfMedian }
func (s *sample) dip() time.Duration { return time.Duration(s.DipHours) * time.Hour }

func (s *sample) strays() bool {
	const strayShare = 0.1
	return math.Abs(s.OfExpected-1) > strayShare
}

// anySample copies no sample, since it runs for each run of a replay.
func anySample(samples []sample, holds func(*sample) bool) bool {
	for i := range samples {
		if holds(&samples[i]) {
			return true
		}
	}
	return false
}

func wholePercent(share float64) float64 { return math.Round(share*100) / 100 }

func sampleOf(j *Judgement) sample {
	e := j.Expected
	if e.Median == 0 {
		return sample{At: j.At.Unix(), OfMedian: 1, OfExpected: 1}
	}
	return sample{
		At:         j.At.Unix(),
		OfMedian:   wholePercent(j.Value / e.Median),
		OfExpected: wholePercent(j.Value / cmp.Or(e.inSeason, e.Median)),
		InSwell:    e.inSwell,
	}
}

// ordinarySamples are the latest that show the noise.
func (h *History) ordinarySamples() []sample {
	latest := baseline.Last(h.Samples, spreadLength)
	if !anySample(latest, func(s *sample) bool { return s.InSwell }) {
		return latest
	}
	inSwell := func(s sample) bool { return s.InSwell }
	return baseline.Last(slices.DeleteFunc(slices.Clone(h.Samples), inSwell), spreadLength)
}

func (h *History) addToDip(j *Judgement) {
	collapsed := j.Value == 0 || j.Value < CollapseShare*j.Expected.Median
	if !collapsed && len(h.Dip) < sampleLength {
		h.Dip = append(h.Dip, sampleOf(j))
	}
}

func (h *History) endDip(at time.Time) {
	lasted := at.Sub(time.Unix(h.OffSince, 0))
	if lasted > longestDip {
		h.Dip = h.Dip[:min(len(h.Dip), onsetRuns)]
	}
	for _, s := range h.Dip {
		s.DipHours = int(lasted.Hours()) + 1
		h.Samples = append(h.Samples, s)
	}
	h.Dip, h.DipDays = nil, nil
}

// dipsAreAHabit is false for an otherwise steady source, in which a dip or two, or a step, are incidents.
func dipsAreAHabit(samples []sample) bool {
	const (
		incidentDips = 2
		// A steady source strays in at most one run of this many.
		strayOneIn = 20
	)
	dips, strays := 0, 0
	for i := range samples {
		s := &samples[i]
		if s.inDip() {
			continue
		}
		if i > 1 && samples[i-1].inDip() && samples[i-2].inDip() {
			dips++
		}
		if s.strays() {
			strays++
		}
	}
	return dips > incidentDips || strays*strayOneIn > len(samples)
}

// lowPoint is the 2nd percentile of the better of each two consecutive runs, as a share of
// what was expected: it takes two in a row to alert, so single blips do not loosen the limit.
func lowPoint(samples []sample) float64 {
	const (
		// Dips under 17.5% of the expected count are ignored, since no limit would allow them.
		deepestDip = loosestShare / 2
		// A short history of a noisy source may not have shown its low point yet, but its jumpiness has.
		// So the low point is at least stepFactor mean steps down, each counted as at most largestStep.
		stepFactor  = 1.25
		largestStep = 0.5
	)
	habit := dipsAreAHabit(samples)
	counts := func(s *sample) bool {
		if habit {
			return !s.inDip() || s.OfExpected >= deepestDip
		}
		return !s.inDip() && !s.strays()
	}
	lowest, second := math.Inf(1), math.Inf(1)
	pairs, steps := 0, 0.0
	for i := 1; i < len(samples); i++ {
		a, b := &samples[i-1], &samples[i]
		if !counts(a) || !counts(b) {
			continue
		}
		better := max(a.OfExpected, b.OfExpected)
		if better < second {
			second = max(lowest, better)
			lowest = min(lowest, better)
		}
		pairs++
		steps += min(math.Abs(a.OfExpected-b.OfExpected), largestStep)
	}
	if pairs > spreadLength/2 {
		lowest = second
	}
	return min(lowest, 1-stepFactor*steps/float64(max(pairs, 1)))
}

type cycle struct {
	name       string
	period     time.Duration
	repeats    int // how many periods in a row must have been low
	longestDip time.Duration
}

var cycles = []cycle{
	{name: "the week", period: week, repeats: 2, longestDip: longestDip},
	{name: "day", period: crawl.Day, repeats: 3, longestDip: 20 * time.Hour},
}

// season returns the share of the median that is usual at this time, and the cycle that makes it less than 1.
func (h *History) season(at time.Time) (factor float64, name string) {
	factor = 1
	for _, c := range cycles {
		low := h.lowOf(c, at)
		if low < factor {
			factor, name = low, c.name
		}
	}
	return factor, name
}

// lowOf is the mean share of the median at this time of the last periods if each was low, and else 1.
func (h *History) lowOf(c cycle, at time.Time) float64 {
	const lowShare = 0.75
	sum, separate := 0.0, false
	for back := 1; back <= c.repeats; back++ {
		s, found := h.nearest(at.Add(-time.Duration(back)*c.period), c.period/sameTimeOneIn)
		if !found || s.OfMedian >= lowShare || s.dip() > c.longestDip {
			return 1
		}
		sum += s.OfMedian
		separate = separate || s.dip() < c.period
	}
	if !separate {
		return 1 // one long dip is no cycle
	}
	return sum / float64(c.repeats)
}

func (h *History) nearest(at time.Time, within time.Duration) (best sample, found bool) {
	wanted := at.Unix()
	next := sort.Search(len(h.Samples), func(i int) bool { return h.Samples[i].At >= wanted })
	for _, s := range h.Samples[max(0, next-1):min(len(h.Samples), next+1)] {
		distance := at.Sub(time.Unix(s.At, 0)).Abs()
		if distance <= within {
			best, found, within = s, true, distance
		}
	}
	return best, found
}

// HasCycle reports whether less was expected of some of the latest runs, for their time of day or week.
func (h *History) HasCycle() bool { return anySample(h.Samples, (*sample).atQuietTime) }

func (h *History) justAfterQuietTime() bool {
	return anySample(baseline.Last(h.Samples, 2), (*sample).atQuietTime)
}

// HasDipped reports whether some of the latest runs, or the present ones, fell under the limit without collapsing.
func (h *History) HasDipped() bool {
	return len(h.Dip) > 0 || anySample(h.ordinarySamples(), (*sample).inDip)
}
