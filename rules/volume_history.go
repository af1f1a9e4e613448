package rules

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"crawlwatch/internal/crawl"
)

const (
	week = 7 * crawl.Day
	// sampleLength holds two weeks of hourly runs, which a weekly pattern needs.
	sampleLength = 350
	spreadLength = 100
	// A dip that ended by itself within this time may be part of the source's pattern.
	longestDip = 10 * crawl.Day
)

// sample is one run's count as a share of what was expected of it.
type sample struct {
	At         int64   `json:"t"`
	OfMedian   float64 `json:"m"`
	OfExpected float64 `json:"e"`
	// DipHours is the length of the dip that the run was part of, rounded up.
	DipHours int `json:"d,omitempty"`
}

type dayLevel struct {
	Day    int64   `json:"d"`
	Median float64 `json:"m"`
}

// volumeHistory is a source's item counts. Only good runs make the median. Short dips that
// ended by themselves are remembered apart, as evidence of noise or of a weekly pattern.
type volumeHistory struct {
	Good    []float64  `json:"good,omitempty"`
	Samples []sample   `json:"samples,omitempty"`
	Days    []dayLevel `json:"days,omitempty"`
	Times   level      `json:"times,omitzero"`

	Off     level    `json:"off,omitzero"` // the counts of the present dip
	Dip     []sample `json:"dip,omitempty"`
	Empties empties  `json:"empties,omitzero"`
}

func (h *volumeHistory) usual(settings *Settings) float64 {
	return median(lastOf(h.Good, cmp.Or(settings.Window, defaultWindow)))
}

func (h *volumeHistory) oldest() time.Time {
	return h.Times.oldest()
}

func sampleOf(at time.Time, items float64, limit volumeLimit) sample {
	if limit.median == 0 {
		return sample{At: at.Unix(), OfMedian: 1, OfExpected: 1}
	}
	share := func(of float64) float64 { return math.Round(items/of*100) / 100 }
	return sample{At: at.Unix(), OfMedian: share(limit.median), OfExpected: share(cmp.Or(limit.expected, limit.median))}
}

func (h *volumeHistory) addGood(at time.Time, items float64, limit volumeLimit, window int) {
	h.Empties.endStretch(at, len(h.Off.Off) > 0 && h.Off.Off[len(h.Off.Off)-1] == 0)
	h.endDip(at)
	h.Samples = lastOf(append(h.Samples, sampleOf(at, items, limit)), sampleLength)
	h.Good = lastOf(append(h.Good, items), max(window, levelLength))
	h.Times.addGood(at, 0)
	h.Times.Good = nil

	today := dayLevel{at.Unix() / int64(crawl.Day.Seconds()), median(lastOf(h.Good, window))}
	if last := len(h.Days) - 1; last >= 0 && h.Days[last].Day == today.Day {
		h.Days = h.Days[:last]
	}
	h.Days = lastOf(append(h.Days, today), 29)
}

// endDip remembers a short dip whole, and of a long one only how suddenly it began.
func (h *volumeHistory) endDip(at time.Time) {
	lasted := at.Sub(time.Unix(h.Off.OffSince, 0))
	if lasted > longestDip {
		h.Dip = h.Dip[:min(len(h.Dip), 3)]
	}
	for _, dip := range h.Dip {
		dip.DipHours = int(lasted.Hours()) + 1
		h.Samples = append(h.Samples, dip)
	}
	h.Off, h.Dip = level{}, nil
}

func (h *volumeHistory) addOff(at time.Time, items float64, limit volumeLimit) {
	h.Off.addOff(at, items)
	if items >= collapseShare*limit.median && items > 0 && len(h.Dip) < sampleLength {
		h.Dip = append(h.Dip, sampleOf(at, items, limit))
	}
}

// restartAt makes these counts the baseline and keeps what is known of the source's noise.
func (h *volumeHistory) restartAt(counts ...float64) {
	h.Good, h.Days, h.Off, h.Dip = nil, nil, level{}, nil
	for len(h.Good) < minBaseline {
		h.Good = append(h.Good, counts...)
	}
}

func (h *volumeHistory) accept(at time.Time, items float64) {
	if items == 0 {
		h.Off, h.Dip, h.Empties.Accepted, h.Empties.LastFound = level{}, nil, true, at.Unix()
		return
	}
	h.restartAt(items)
}

// adoptNewNormal takes a long, steady dip to no less than half as the new level.
func (h *volumeHistory) adoptNewNormal(at time.Time, limit volumeLimit) (float64, bool) {
	const steadyShare = 0.9 // so that a continuing decline is not steady
	level, lasted := h.Off.shifted(at)
	latest := lastOf(h.Off.Off, defaultWindow)
	if !lasted || level < limit.median/2 || slices.Min(latest) < max(limit.share, fallbackShare)*level ||
		level < steadyShare*median(h.Off.Off[:defaultWindow]) {
		return 0, false
	}
	h.Dip = h.Dip[:min(len(h.Dip), 3)]
	h.endDip(at)
	h.restartAt(latest...)
	return level, true
}

// lowPoint is the 2nd percentile of the better of each two consecutive runs, as a share of
// what was expected: it takes two in a row to alert, so single blips do not loosen the limit.
func (h *volumeHistory) lowPoint() (low float64, runs int) {
	samples := lastOf(h.Samples, spreadLength)
	dips, astray := 0, 0
	for i, s := range samples {
		if s.DipHours == 0 && i > 1 && samples[i-1].DipHours > 0 && samples[i-2].DipHours > 0 {
			dips++
		}
		if s.DipHours == 0 && math.Abs(s.OfExpected-1) > 0.1 {
			astray++
		}
	}
	// In an otherwise steady source a dip or two are incidents, not a habit. No limit would allow a very deep one.
	habit := dips > 2 || astray*20 > len(samples)
	counts := func(s sample) bool { return s.DipHours == 0 || habit && s.OfExpected >= loosestShare/2 }
	lowest, second, pairs, steps := math.Inf(1), math.Inf(1), 0, 0.0
	for i := 1; i < len(samples); i++ {
		if a, b := samples[i-1], samples[i]; counts(a) && counts(b) {
			better := max(a.OfExpected, b.OfExpected)
			lowest, second = min(lowest, better), min(second, max(lowest, better))
			pairs, steps = pairs+1, steps+min(math.Abs(a.OfExpected-b.OfExpected), 0.5)
		}
	}
	if pairs > spreadLength/2 {
		lowest = second
	}
	// A short history of a noisy source may not have shown its low point yet, but its jumpiness has.
	return min(lowest, 1-1.25*steps/float64(max(pairs, 1))), len(samples)
}

// season returns the share of the median that is usual at this time, if the source was low at
// this time in each of the last two weeks or three days.
func (h *volumeHistory) season(at time.Time) (factor float64, cycle string) {
	const low = 0.75
	factor = 1
	for _, c := range []struct {
		name    string
		period  time.Duration
		repeats int
		longest time.Duration
	}{{"the week", week, 2, longestDip}, {"day", crawl.Day, 3, 20 * time.Hour}} {
		sum, found, separate := 0.0, 0, false
		for back := 1; back == found+1 && back <= c.repeats; back++ {
			s, ok := h.nearest(at.Add(-time.Duration(back)*c.period), c.period/14)
			if ok && s.OfMedian < low && time.Duration(s.DipHours)*time.Hour <= c.longest {
				sum, found = sum+s.OfMedian, found+1
				separate = separate || time.Duration(s.DipHours)*time.Hour < c.period // one long dip is no pattern
			}
		}
		if mean := sum / float64(c.repeats); found == c.repeats && separate && mean < factor {
			factor, cycle = mean, c.name
		}
	}
	return factor, cycle
}

func (h *volumeHistory) nearest(at time.Time, within time.Duration) (best sample, found bool) {
	next := sort.Search(len(h.Samples), func(i int) bool { return h.Samples[i].At >= at.Unix() })
	for _, s := range h.Samples[max(0, next-1):min(len(h.Samples), next+1)] {
		if off := at.Sub(time.Unix(s.At, 0)).Abs(); off <= within {
			best, found, within = s, true, off
		}
	}
	return best, found
}

// decline returns the level before a fall that has gone on for two weeks or more, or 0.
func (h *volumeHistory) decline() (before float64, days int) {
	const weeklyFall = 0.93
	if len(h.Days) == 0 {
		return 0, 0
	}
	latest := h.Days[len(h.Days)-1]
	later := latest
	for _, earlier := range slices.Backward(h.Days) {
		if later.Day-earlier.Day < 7 {
			continue
		}
		if later.Median > weeklyFall*earlier.Median {
			break
		}
		if later != latest {
			before, days = earlier.Median, int(latest.Day-earlier.Day)
		}
		later = earlier
	}
	return before, days
}
