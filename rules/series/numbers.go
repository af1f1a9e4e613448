package series

import (
	"math"
	"slices"
)

// Median is 0 for no values.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	var room [Length]float64 // spares an allocation
	sorted := append(room[:0], values...)
	slices.Sort(sorted)
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// mean needs a value.
func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// Last returns the last n values, or all if there are fewer.
func Last[T any](values []T, n int) []T {
	return values[max(0, len(values)-n):]
}

// short keeps a whole number, and a few digits of any other. That keeps what is stored small, and 0.7 × 1,000 at 700.
func short(value float64) float64 {
	const digits = 5
	if value == math.Trunc(value) {
		return value
	}
	scale := math.Pow10(max(2, digits-int(math.Ceil(math.Log10(math.Abs(value))))))
	return math.Round(value*scale) / scale
}
