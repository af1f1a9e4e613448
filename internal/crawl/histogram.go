package crawl

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Histogram counts values by their steps on a scale. A bucket is 1<<Shift steps wide,
// so any two histograms can be brought to one width, and then add and subtract.
type Histogram struct {
	Shift  int           `json:"shift,omitempty"`
	Counts map[int]int64 `json:"counts"`
}

// MaxBuckets is the most that a histogram has.
const MaxBuckets = 24

// The scales. Sizes and lengths have stepsToDouble, and dates a step for each day since 1970.
const (
	stepsToDouble = 8
	maxShift      = 20
)

// StepOf places a size or a length, which is over 0, on its scale.
func StepOf(size float64) int { return int(math.Floor(stepsToDouble * math.Log2(size))) }

// SizeAt is where a step begins.
func SizeAt(step int) float64 { return math.Exp2(float64(step) / stepsToDouble) }

// DayOf places a time on its scale.
func DayOf(at time.Time) int { return int(math.Floor(float64(at.Unix()) / Day.Seconds())) }

// DateAt is when a step begins.
func DateAt(day int) time.Time { return time.Unix(int64(day)*int64(Day.Seconds()), 0).UTC() }

// NewHistogram takes counts by step, and widens the buckets until there are few enough. It is nil for no counts.
func NewHistogram(counts map[int]int64, buckets int) *Histogram {
	if len(counts) == 0 {
		return nil
	}
	h := &Histogram{Counts: counts}
	for len(h.Counts) > buckets {
		h = h.Widened(h.Shift + 1)
	}
	return h
}

// Widened has at least this shift. The histogram may be nil.
func (h *Histogram) Widened(shift int) *Histogram {
	if h == nil || shift <= h.Shift {
		return h
	}
	wide := &Histogram{Shift: shift, Counts: map[int]int64{}}
	for bucket, count := range h.Counts {
		wide.Counts[bucket>>(shift-h.Shift)] += count
	}
	return wide
}

// Total is 0 for nil.
func (h *Histogram) Total() int64 {
	if h == nil {
		return 0
	}
	return Total(h.Counts)
}

// Span is some steps, with both ends.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (h *Histogram) spanOf(bucket int) Span {
	return Span{From: bucket << h.Shift, To: (bucket+1)<<h.Shift - 1}
}

// Middle holds the values, apart from at most this share at each end. The histogram needs a value.
func (h *Histogram) Middle(tail float64) Span {
	buckets, leftOut := slices.AppendSeq(make([]int, 0, MaxBuckets), maps.Keys(h.Counts)), tail*float64(h.Total())
	slices.Sort(buckets)
	first := func() Span {
		var passed int64
		for _, bucket := range buckets[:len(buckets)-1] {
			passed += h.Counts[bucket]
			if float64(passed) > leftOut {
				return h.spanOf(bucket)
			}
		}
		return h.spanOf(buckets[len(buckets)-1])
	}
	from := first().From
	slices.Reverse(buckets)
	return Span{From: from, To: first().To}
}

// Beyond counts the values that surely lie outside a span. The histogram may be nil.
func (h *Histogram) Beyond(span Span) (outside int64) {
	if h == nil {
		return 0
	}
	for bucket, count := range h.Counts {
		if own := h.spanOf(bucket); own.To < span.From || own.From > span.To {
			outside += count
		}
	}
	return outside
}

func (h *Histogram) addsUp() bool {
	const farthest, largest = 1 << 24, 1 << 50 // leave room to calculate
	if h == nil {
		return true
	}
	for bucket, count := range h.Counts {
		if bucket < -farthest || bucket > farthest || !within(largest, count) {
			return false
		}
	}
	return within(maxShift, int64(h.Shift)) && len(h.Counts) > 0 && len(h.Counts) <= MaxBuckets
}
