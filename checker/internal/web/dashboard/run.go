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
		row := compareCounts(value, earlier)
		row.Name, row.Origin = name, run.Origins[name]
		view.Figures = append(view.Figures, row)
	}
	view.Figures = append(view.Figures, Comparison{Name: "duration", Value: run.Took(), Before: before.Took()})
	view.compareFields(before)
	view.Stages = stagesOf(phases, run.StartedAt, cmp.Or(run.FinishedAt, now))
	return view
}

func compareCounts(value, earlier *int64) Comparison {
	const notablePart, notableCount = 5, 2 // a change is notable above a fifth, and above 2
	row := Comparison{Value: text.Known(value, "unknown"), Before: text.Known(earlier, "unknown")}
	if value == nil || earlier == nil || *value == *earlier {
		return row
	}
	difference := *value - *earlier
	row.Notable = max(difference, -difference) > max(*earlier/notablePart, notableCount)
	row.Change = text.Number(difference)
	if difference > 0 {
		row.Change = "+" + row.Change
	}
	return row
}

func stagesOf(phases []crawl.Phase, start, end time.Time) (stages []Stage) {
	const thinnest = 0.5
	total := max(end.Sub(start), 1)
	hundredths := func(d time.Duration) float64 { return min(max(100*float64(d)/float64(total), 0), 100-thinnest) }
	for i, phase := range phases {
		until := end
		if i+1 < len(phases) {
			until = phases[i+1].Since
		}
		took := until.Sub(phase.Since)
		stages = append(stages, Stage{
			Name: phase.Name, Took: took, X: hundredths(phase.Since.Sub(start)), Width: hundredths(took) + thinnest,
		})
	}
	return stages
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
	const shown, notablePoints = 200, 10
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
		points := 100 * (now - earlier)
		if now >= 0 && earlier >= 0 && max(points, -points) >= 1 {
			row.Change, row.Notable = fmt.Sprintf("%+.0f points", points), points >= notablePoints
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
