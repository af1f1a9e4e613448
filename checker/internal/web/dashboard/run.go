package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// Comparison is one figure of a run beside the last good run's.
type Comparison struct {
	Name, Value, Before, Change, Origin string
	// Notable marks a change that is large enough to be the cause.
	Notable  bool
	Examples []string
}

// Stage is one phase on a run's time line, placed in hundredths of the run.
type Stage struct {
	Name     string
	Took     time.Duration
	X, Width float64
}

// RunView is the run page.
type RunView struct {
	*crawl.Run
	Good            *crawl.Run // the last good run before it, or nil
	Figures, Fields []Comparison
	Stages          []Stage
}

// NewRunView compares a run with the last good one.
func NewRunView(run, good *crawl.Run, phases []crawl.Phase, now time.Time) RunView {
	view, before := RunView{Run: run, Good: good}, cmp.Or(good, &crawl.Run{})
	for _, name := range crawl.CountNames {
		value, earlier := *run.Count(name), *before.Count(name)
		if name == crawl.FigureDropped && value == nil && earlier == nil {
			continue // few scrapers have such a figure
		}
		row := Comparison{Name: name, Value: text.Known(value, "unknown"), Before: text.Known(earlier, "unknown"), Origin: run.Origins[name]}
		if value != nil && earlier != nil && *value != *earlier {
			difference := *value - *earlier
			row.Change, row.Notable = text.Number(difference), max(difference, -difference) > max(*earlier/5, 2)
			if difference > 0 {
				row.Change = "+" + row.Change
			}
		}
		view.Figures = append(view.Figures, row)
	}
	view.Figures = append(view.Figures, Comparison{Name: "duration", Value: run.Took(), Before: before.Took()})
	view.compareFields(before)

	end := cmp.Or(run.FinishedAt, now)
	total := max(end.Sub(run.StartedAt), 1)
	for i, phase := range phases {
		until := end
		if i+1 < len(phases) {
			until = phases[i+1].Since
		}
		share := func(d time.Duration) float64 { return min(max(100*float64(d)/float64(total), 0), 99.5) }
		view.Stages = append(view.Stages, Stage{phase.Name, until.Sub(phase.Since), share(phase.Since.Sub(run.StartedAt)), share(until.Sub(phase.Since)) + 0.5})
	}
	return view
}

func missingShare(run *crawl.Run, field string) (float64, string) {
	missing, listed := run.Nulls[field]
	switch {
	case run.Items == nil || *run.Items == 0 || !listed && !run.Profiled:
		return -1, "–"
	case !listed:
		return 1, "in no item"
	}
	share := float64(missing) / float64(*run.Items)
	return share, text.Percent(share) + " (" + text.Number(missing) + ")"
}

func (v *RunView) compareFields(before *crawl.Run) {
	const shown = 200
	if v.Items != nil && *v.Items == 0 {
		return
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(v.Nulls)), maps.Keys(before.Nulls))
	slices.Sort(names)
	var quiet []Comparison
	for _, name := range slices.Compact(names) {
		row := Comparison{Name: name, Examples: v.Examples[name]}
		var now, earlier float64
		now, row.Value = missingShare(v.Run, name)
		earlier, row.Before = missingShare(before, name)
		if points := 100 * (now - earlier); now >= 0 && earlier >= 0 && max(points, -points) >= 1 {
			row.Change, row.Notable = fmt.Sprintf("%+.0f points", points), points >= 10
		}
		if row.Notable {
			v.Fields = append(v.Fields, row)
		} else {
			quiet = append(quiet, row)
		}
	}
	v.Fields = append(v.Fields, quiet...)
	v.Fields = v.Fields[:min(len(v.Fields), shown)]
}
