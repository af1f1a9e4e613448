// Package counts is the model of item counts. Beside the baseline it knows a source's noise,
// its daily and weekly cycles, how its level moves, and whether empty runs are normal.
package counts

import (
	"cmp"
	"slices"

	"crawlwatch/rules/baseline"
)

// CollapseShare of the expected count is where a drop becomes a collapse.
const CollapseShare = 0.05

// Settings are the user's. A zero value is unset.
type Settings struct {
	MinShare *float64
	MinItems *int64
	Window   int
	// MayBeQuiet says that there is a limit on how long the source may find nothing.
	MayBeQuiet bool
}

// UnderFloor reports whether a count breaks min_items.
func (s Settings) UnderFloor(items float64) bool {
	return s.MinItems != nil && items < float64(*s.MinItems)
}

func (s Settings) median(b *baseline.Baseline) float64 {
	return baseline.Median(baseline.Last(b.Good, cmp.Or(s.Window, baseline.Window)))
}

// History is a source's item counts. Only good runs make the median. Short dips that
// ended by themselves are remembered apart, as evidence of noise or of a cycle.
type History struct {
	baseline.Baseline
	Samples []sample `json:"samples,omitempty"`
	Days    levels   `json:"days,omitempty"`
	Dip     []sample `json:"dip,omitempty"`      // the present one
	DipDays levels   `json:"dip_days,omitempty"` // its last week, which tells whether it is still falling
	Empties empties  `json:"empties,omitzero"`
}

// Median is that of the latest good runs. There must be one.
func (h *History) Median(s Settings) float64 { return s.median(&h.Baseline) }

// Judgement is the baseline's, with what the model adds.
type Judgement struct {
	baseline.Judgement
	Expected *Expectation
	model    *baseline.Model
	wandered bool // the new normal is one more move of a level that wanders
}

// Judge holds a count against the history, and changes nothing. An empty run always fails here; see Quiet.
func (h *History) Judge(s Settings, p baseline.Point) *Judgement {
	j := &Judgement{}
	maySettle := s.MinShare == nil && p.Value > 0 && !s.UnderFloor(p.Value)
	j.model = &baseline.Model{
		Length: s.Window,
		Limit: func(b *baseline.Baseline, p baseline.Point) baseline.Limit {
			j.Expected = h.expect(b, s, p)
			return j.Expected.Limit
		},
		Accepts: func(_ *baseline.Baseline, p baseline.Point) bool { return p.Value > 0 },
		Settles: func(_ baseline.Limit, level float64, dip []float64) bool {
			return maySettle && h.settles(j.Expected, level, dip)
		},
	}
	j.Judgement = h.Baseline.Judge(j.model, p)
	if maySettle && p.Firing && j.Standing != baseline.Good {
		h.settleWanderer(j)
	}
	return j
}

// mildShare of the median is the least that can become the new normal by itself.
const mildShare = 0.5

// settles takes a mild and steady dip as the new level.
func (h *History) settles(e *Expectation, level float64, dip []float64) bool {
	const declineShare = 0.9 // of the dip's first half; under it, the count is still falling
	mild := level >= mildShare*e.Median
	steady := slices.Min(baseline.Last(dip, baseline.Window)) >= max(e.Share, fallbackShare)*level
	falling := level < declineShare*baseline.Median(dip[:baseline.Window])
	bleeding := e.Bleeding && !h.DipDays.heldForAWeek()
	return mild && steady && !falling && !bleeding
}

// settleWanderer takes a dip as the new level of a noisy, wandering source if it is mild, or the source
// has been as low in good runs. Such a source is never steady, and its peak may not come back.
func (h *History) settleWanderer(j *Judgement) {
	e := j.Expected
	if !e.wanders || e.Bleeding || len(h.Off)+1 < baseline.NewNormalRuns {
		return
	}
	latest := slices.Concat(baseline.Last(h.Off, baseline.Window-1), []float64{j.Value})
	level := baseline.Median(latest)
	familiar := min(level, j.Value) >= min(mildShare*e.Count, h.Days.quietest())
	if familiar && !slices.Contains(latest, 0) {
		j.Standing, j.Level, j.wandered = baseline.NewNormal, level, true
	}
}

// Learn lets a judged count into the history.
func (h *History) Learn(s Settings, j *Judgement) {
	if j.Moved {
		h.Days, h.Dip, h.DipDays = nil, nil, nil
		h.Empties.Open = stretch{}
	} else if j.Accepted {
		h.acceptEmpty(j.At)
	}
	if j.Value == 0 {
		h.Empties.noteEmpty(j.At)
	}
	switch j.Standing {
	case baseline.Good:
		h.Empties.noteFind(j.At)
		h.endDip(j.At)
		h.Samples = baseline.Last(append(h.Samples, sampleOf(j)), sampleLength)
	case baseline.NewNormal:
		h.addToDip(j)
		h.Dip = h.Dip[:min(len(h.Dip), onsetRuns)]
		h.endDip(j.At)
		h.Empties.Open = stretch{}
		if !j.wandered {
			h.Days = nil
		}
	default:
		h.addToDip(j)
	}
	h.Baseline.Learn(j.model, &j.Judgement)
	if j.Standing == baseline.Good {
		h.Days = h.Days.with(j.At, h.Median(s), daysKept)
	} else if j.Expected.Bleeding && len(h.Off) >= baseline.Window {
		h.DipDays = h.DipDays.with(j.At, baseline.Median(baseline.Last(h.Off, baseline.Window)), dipDaysKept)
	}
}
