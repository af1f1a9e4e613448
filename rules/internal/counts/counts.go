// Package counts is the model of item counts. Beside the baseline it knows a source's noise,
// its daily and weekly cycles, a slow decline, and whether empty runs are normal.
package counts

import (
	"cmp"
	"slices"

	"crawlwatch/rules/internal/baseline"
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
	Samples []sample   `json:"samples,omitempty"`
	Days    []dayLevel `json:"days,omitempty"`
	Dip     []sample   `json:"dip,omitempty"` // the present one
	Empties empties    `json:"empties,omitzero"`
}

// Median is that of the latest good runs. There must be one.
func (h *History) Median(s Settings) float64 { return s.median(&h.Baseline) }

// Judgement is the baseline's, with what the model adds.
type Judgement struct {
	baseline.Judgement
	Expected *Expectation
	model    *baseline.Model
}

// Judge holds a count against the history, and changes nothing. An empty run always fails here; see Quiet.
func (h *History) Judge(s Settings, p baseline.Point) *Judgement {
	j := &Judgement{}
	j.model = &baseline.Model{
		Length: s.Window,
		Limit: func(b *baseline.Baseline, p baseline.Point) baseline.Limit {
			j.Expected = h.expect(b, s, p)
			return j.Expected.Limit
		},
		Accepts: func(_ *baseline.Baseline, p baseline.Point) bool { return p.Value > 0 },
		Settles: func(_ baseline.Limit, level float64, stretch []float64) bool {
			return s.MinShare == nil && p.Value > 0 && !s.UnderFloor(p.Value) && j.Expected.settles(level, stretch)
		},
	}
	j.Judgement = h.Baseline.Judge(j.model, p)
	return j
}

// settles takes a steady dip to no less than half as the new level.
func (e *Expectation) settles(level float64, stretch []float64) bool {
	const declineShare = 0.9 // of the stretch's first half; under it, the count is still falling
	mild := level >= e.Median/2
	steady := slices.Min(baseline.Last(stretch, baseline.Window)) >= max(e.Share, fallbackShare)*level
	falling := level < declineShare*baseline.Median(stretch[:baseline.Window])
	return mild && steady && !falling
}

// Learn lets a judged count into the history.
func (h *History) Learn(s Settings, j *Judgement) {
	if j.Moved {
		h.Days, h.Dip = nil, nil
	} else if j.Accepted {
		h.acceptEmpty(j.At)
	}
	switch j.Standing {
	case baseline.Good:
		afterEmpty := !j.Moved && len(h.Off) > 0 && h.Off[len(h.Off)-1] == 0
		h.Empties.noteFind(j.At, afterEmpty)
		h.endDip(j.At)
		h.Samples = baseline.Last(append(h.Samples, sampleOf(j)), sampleLength)
	case baseline.NewNormal:
		h.addToDip(j)
		h.Dip = h.Dip[:min(len(h.Dip), onsetRuns)]
		h.endDip(j.At)
		h.Days = nil
	default:
		h.addToDip(j)
	}
	h.Baseline.Learn(j.model, &j.Judgement)
	if j.Standing == baseline.Good {
		h.noteDay(j.At, h.Median(s))
	}
}
