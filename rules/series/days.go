package series

import "time"

const (
	daysInWeek = 7
	daysKept   = 9 * daysInWeek
	// A drift is a level that has got worse in each of this many weeks.
	driftWeeks = 3
)

// days has the mean good value of each day that had one. It shows what lasts, however often the values come.
type days struct {
	Means Values `json:"means,omitempty"`
	// The latest day began at Since, and has had Count values.
	Since int64 `json:"since,omitempty"`
	Count int   `json:"count,omitempty"`
}

func (d *days) note(at time.Time, value float64) {
	if at.Sub(time.Unix(d.Since, 0)) >= day-time.Hour { // a daily job may end a little early
		d.Means, d.Since, d.Count = Last(append(d.Means, 0), daysKept), at.Unix(), 0
	}
	d.Count++
	mean := &d.Means[len(d.Means)-1]
	*mean = short(*mean + (value-*mean)/float64(d.Count))
}

// lasting is the level that a swell of a few days does not move.
func (d *days) lasting() float64 { return Median(Last(d.Means, 2*daysInWeek)) }

// beforeDrift returns the level from before a drift. It is the worst of long ago, so coming down from a peak is none.
func (d *days) beforeDrift(m *Model) (level float64, drifts bool) {
	var weeks []float64 // the latest first
	for end := len(d.Means); end >= daysInWeek; end -= daysInWeek {
		weeks = append(weeks, Median(d.Means[end-daysInWeek:end]))
		if n := len(weeks); n > 1 && n <= driftWeeks+1 && !m.worse(weeks[n-2], weeks[n-1]) {
			return 0, false
		}
	}
	if len(weeks) <= driftWeeks {
		return 0, false
	}
	return m.worst(weeks[min(len(weeks)-1, driftWeeks+2):]), true
}
