package baseline

import (
	"slices"
	"time"
)

const (
	day = 24 * time.Hour
	// A spell over the limit that follows another within this time is taken for a habit.
	habitTime = 30 * day
)

// Peaks is a baseline that keeps only each day's highest good value, so that it spans weeks however often the source runs.
type Peaks struct {
	Baseline
	// Points counts the good values, of which Good has fewer.
	Points int   `json:"points,omitempty"`
	Day    int64 `json:"day,omitempty"`
	// SpellEnd is when a spell over the limit last ended by itself.
	SpellEnd int64 `json:"spell_end,omitempty"`
}

// Learn lets a judged point in. So that nights or weekends do not alert for ever, the second spell in a month counts as good.
func (p *Peaks) Learn(m *Model, j *Judgement) {
	if j.Standing != Good || j.Moved {
		p.Baseline.Learn(m, j)
		return
	}
	value := rounded(j.Value)
	if len(p.Off) > 0 {
		if j.At.Sub(time.Unix(p.SpellEnd, 0)) < habitTime {
			value = max(value, slices.Max(p.Off))
		}
		p.Off, p.OffSince, p.SpellEnd = nil, 0, j.At.Unix()
	}
	p.Points++
	today := j.At.Unix() / int64(day.Seconds())
	last := len(p.Good) - 1
	if last >= 0 && today == p.Day {
		p.Good[last] = max(p.Good[last], value)
		return
	}
	p.Day = today
	p.Add(m, j.At, value)
}
