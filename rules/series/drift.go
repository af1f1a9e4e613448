package series

import "time"

const (
	weeksKept = 9
	// A drift is a level that has got worse in each of this many weeks.
	driftWeeks = 3
)

// drift is the usual value week by week. A change that is too slow for any limit shows in it.
type drift struct {
	Weeks []float64 `json:"weeks,omitempty"`
	At    int64     `json:"at,omitempty"`
}

func (d *drift) note(at time.Time, usual float64) {
	if at.Sub(time.Unix(d.At, 0)) >= week-day/2 {
		d.Weeks, d.At = Last(append(d.Weeks, short(usual)), weeksKept), at.Unix()
	}
}

// before returns the level from before a drift. It is the worst of long ago, so coming down from a peak is none.
func (d *drift) before(m *Model) (level float64, drifts bool) {
	if len(d.Weeks) <= driftWeeks {
		return 0, false
	}
	for i := len(d.Weeks) - driftWeeks; i < len(d.Weeks); i++ {
		if !m.worse(d.Weeks[i], d.Weeks[i-1]) {
			return 0, false
		}
	}
	return m.worst(d.Weeks[:max(1, len(d.Weeks)-driftWeeks-2)]), true
}
