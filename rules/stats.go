package rules

import (
	"math"
	"slices"
	"time"
)

func median(values []float64) float64 {
	var room [32]float64 // spares an allocation for the usual short windows
	sorted := append(room[:0], values...)
	slices.Sort(sorted)
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func lastOf[T any](values []T, n int) []T {
	return values[max(0, len(values)-n):]
}

// rounded keeps stored baselines short.
func rounded(value float64) float64 {
	return math.Round(value*1e4) / 1e4
}

const (
	defaultWindow = 7
	// A baseline needs this many good runs.
	minBaseline = 3
	levelLength = 30
	// A mild, steady shift under a learned limit becomes the new normal after both of these.
	newNormalRuns = 14
	newNormalTime = 3 * 24 * time.Hour
)

// level is the recent history of one figure, such as a field's null share.
type level struct {
	Good []float64 `json:"good,omitempty"`
	// Starts holds the time of every tenth good value, enough to know which runs to keep.
	Starts []int64 `json:"starts,omitempty"`
	Count  int     `json:"count,omitempty"`
	// Off holds the latest values of a stretch that has not been let into Good.
	Off      []float64 `json:"off,omitempty"`
	OffSince int64     `json:"off_since,omitempty"`
}

func (l *level) addGood(at time.Time, values ...float64) {
	const stride = 10
	for _, value := range values {
		if l.Count%stride == 0 {
			l.Starts = lastOf(append(l.Starts, at.Unix()), levelLength/stride+1)
		}
		l.Count++
		l.Good = lastOf(append(l.Good, rounded(value)), levelLength)
	}
	l.Off, l.OffSince = nil, 0
}

func (l *level) addOff(at time.Time, value float64) {
	if len(l.Off) == 0 {
		l.OffSince = at.Unix()
	}
	l.Off = lastOf(append(l.Off, rounded(value)), newNormalRuns)
}

func (l *level) usual() float64 {
	return median(lastOf(l.Good, defaultWindow))
}

// shifted returns the level of a stretch that has lasted long enough to be a new normal.
func (l *level) shifted(at time.Time) (float64, bool) {
	if len(l.Off) < newNormalRuns || at.Sub(time.Unix(l.OffSince, 0)) < newNormalTime {
		return 0, false
	}
	return median(lastOf(l.Off, defaultWindow)), true
}

// restartAt forgets the old level in favour of these values.
func (l *level) restartAt(at time.Time, values ...float64) {
	*l = level{}
	for len(l.Good) < minBaseline {
		l.addGood(at, values...)
	}
}

func (l *level) oldest() time.Time {
	if len(l.Starts) == 0 {
		return time.Time{}
	}
	return time.Unix(l.Starts[0], 0).UTC()
}
