package dashboard

import (
	"iter"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/rules"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
)

// track is one figure through a history.
type track struct {
	Figure metric.Name
	Name   string
	Unit   check.Unit
	// measures has one for each run, which is nil if the run has none.
	measures []*rules.Measure
	// failed and moved say that it has in some run. Steady describes it if it has done neither.
	failed, moved bool
	steady        string
}

// tracksOf follows each figure of a field, or of the run as a whole if that is empty. Segments draws the categories.
func tracksOf(h *report.History, field string) (tracks []track) {
	for run := range h.Runs {
		measures := h.Assessments[h.Runs[run].ID].Measures
		for i := range measures {
			m := &measures[i]
			if m.Field != field || m.Figure == metric.Category || m.Private || m.AtMost {
				continue
			}
			own := slices.IndexFunc(tracks, func(t track) bool { return t.Figure == m.Figure })
			if own < 0 {
				own = len(tracks)
				tracks = append(tracks, track{Figure: m.Figure, Name: m.Name, Unit: m.Unit, measures: make([]*rules.Measure, len(h.Runs))})
			}
			tracks[own].add(run, m)
		}
	}
	return tracks
}

func (t *track) add(run int, m *rules.Measure) {
	t.measures[run], t.failed = m, t.failed || m.Failed
	if t.moved {
		return
	}
	steady := m.Words().Name + " (" + m.Unit.Format(m.Value) + ")"
	t.moved, t.steady = t.steady != "" && t.steady != steady, steady
}

// known yields the measures that there are, with the places of their runs.
func (t *track) known() iter.Seq2[int, *rules.Measure] {
	return func(yield func(int, *rules.Measure) bool) {
		for i, m := range t.measures {
			if m != nil && !yield(i, m) {
				return
			}
		}
	}
}
