package series

import (
	"math"
	"time"
)

// stepTimes has the times of the latest changes that were no faults, since they were allowed or accepted.
type stepTimes []int64

func (s stepTimes) with(at time.Time) stepTimes {
	const kept = 4
	return Last(append(s, at.Unix()), kept)
}

// recur reports whether another may well come: it has not been twice as long since the last as between any two.
func (s stepTimes) recur(at time.Time) bool {
	var longest int64
	for i := 1; i < len(s); i++ {
		longest = max(longest, s[i]-s[i-1])
	}
	return longest > 0 && at.Unix()-s[len(s)-1] < 2*longest
}

// isUnsteady reports whether a share has stepped too lately, or too often, for another step to be a fault.
// What has begun as a fault stays one.
func (s *Series) isUnsteady(m *Model, p Point, l *Limit) bool {
	if s.OutOfLine() {
		return false
	}
	return s.Steps.recur(p.At) || m.isStep(l.Usual, l.Worst, p)
}

// gathered is the share that the usual change from run to run adds up to over a point's spans.
func (s *Series) gathered(p Point) float64 {
	// Nearly everything changes in the end, and that must not end an alert.
	const mostUnderAlert = 0.5
	var sum float64
	for _, value := range s.Good {
		sum += value
	}
	share := 1 - math.Pow(1-sum/float64(len(s.Good)), p.Spans)
	switch {
	case !s.OutOfLine():
		return share
	case p.Firing:
		return min(share, mostUnderAlert)
	}
	return s.Usual(nil)
}
