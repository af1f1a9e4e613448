package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// Every chart is one unit wide for each run and 100 high, and is stretched by the page. So they all line up.
const height = 100

// path builds SVG path data.
type path struct{ strings.Builder }

func (p *path) box(x, width, top, bottom float64) {
	fmt.Fprintf(p, "M%.4g %.3gh%.4gV%.3gh-%.4gz", x, top, width, bottom, width)
}

func heightOf(value, top float64) float64 { return height - height*min(value/max(top, 1e-9), 1) }

// sparkline draws the latest count at the right.
func sparkline(counts []int64) string {
	const slots, barWidth, lowestTop = 14, 0.72, 94 // even a count of 0 shows
	var p path
	for i, count := range counts {
		top := heightOf(float64(count), float64(slices.Max(counts)))
		p.box(float64(slots-len(counts)+i), barWidth, min(top, lowestTop), height)
	}
	return p.String()
}

// Span is a stretch of runs.
type Span struct {
	X, Width int
	Label    string
	Level    int
}

// Column is one run in the items chart.
type Column struct {
	X            int
	RunID, Label string
}

// Series is a small bar chart of one figure.
type Series struct{ Name, Top, Latest, Bars string }

// FieldRow is one field's row of the heat map.
type FieldRow struct {
	Name, Latest string
	Cells        []Span
	spread       float64
}

// Charts are the pictures of a source's latest runs.
type Charts struct {
	Runs                     int
	First, Middle, Last      *crawl.Run
	Top, Half                string
	Line, Band, Limit, Usual string
	Dots, Low, Failed        string
	Incidents                []Span
	Columns                  []Column
	Series                   []Series
	Fields                   []FieldRow
	MoreFields               int
}

// NewCharts draws runs, oldest first, against what was expected of them. It is nil if there are none.
func NewCharts(runs []crawl.Run, bands map[string]rules.Band, episodes []rules.Episode) *Charts {
	if len(runs) == 0 {
		return nil
	}
	c := &Charts{Runs: len(runs), First: &runs[0], Middle: &runs[len(runs)/2], Last: &runs[len(runs)-1]}
	c.drawItems(runs, bands)
	for _, e := range episodes {
		from := slices.IndexFunc(runs, func(run crawl.Run) bool { return !run.At().Before(e.FiredAt) })
		to := slices.IndexFunc(runs, func(run crawl.Run) bool { return e.ClosedAt != nil && !run.At().Before(*e.ClosedAt) })
		if to < 0 {
			to = len(runs)
		}
		if from >= 0 && to > from {
			c.Incidents = append(c.Incidents, Span{X: from, Width: to - from, Label: e.Title})
		}
	}
	counted := func(count *int64) (float64, bool) { return orZero(count), count != nil }
	c.addSeries("Errors", runs, text.Number[float64], func(run *crawl.Run) (float64, bool) { return counted(run.Errors) })
	c.addSeries("429s", runs, text.Number[float64], func(run *crawl.Run) (float64, bool) { return counted(run.HTTP429) })
	span := func(nanoseconds float64) string { return text.Span(time.Duration(nanoseconds)) }
	c.addSeries("Duration", runs, span, func(run *crawl.Run) (float64, bool) {
		took, known := run.Duration()
		return float64(took), known
	})
	c.drawFields(runs)
	return c
}

func orZero[N int64 | float64](number *N) float64 {
	if number == nil {
		return 0
	}
	return float64(*number)
}

// roundUp gives an axis an even end, so that its half is a round number too.
func roundUp(value float64) float64 {
	step := 2 * math.Pow(10, max(0, math.Floor(math.Log10(max(value, 1)))-1))
	return max(math.Ceil(value*1.05/step)*step, 2)
}

func (c *Charts) drawItems(runs []crawl.Run, bands map[string]rules.Band) {
	const mostDots = 40 // with more runs, only the low ones get a dot
	top := 0.0
	for _, run := range runs {
		band := bands[run.ID]
		top = max(top, orZero(run.Items), orZero(band.Least), orZero(band.Usual))
	}
	top = roundUp(top)
	var line, band, limit, usual, dots, low, failed path
	pen := 'M'
	for i, run := range runs {
		x, expected := float64(i), bands[run.ID]
		label := text.Moment(run.At()) + ": " + text.Known(run.Items, "unknown") + " items"
		if expected.Least != nil && *expected.Least > 0 {
			least := heightOf(*expected.Least, top)
			band.box(x, 1, 0, least)
			fmt.Fprintf(&limit, "M%d %.3gh1", i, least)
			label += ", at least " + text.Number(math.Ceil(*expected.Least)) + " expected"
		}
		if expected.Usual != nil {
			fmt.Fprintf(&usual, "M%d %.3gh1", i, heightOf(*expected.Usual, top))
		}
		if run.Status == crawl.Failed {
			fmt.Fprintf(&failed, "M%d.5 %dv-12", i, height)
			label = text.Moment(run.At()) + ": " + run.Outcome()
		} else if run.Items != nil {
			y, marks := heightOf(float64(*run.Items), top), &dots
			fmt.Fprintf(&line, "%c%d.5 %.3g", pen, i, y)
			pen = 'L'
			if expected.Least != nil && float64(*run.Items) < *expected.Least {
				marks = &low
			}
			if marks == &low || len(runs) <= mostDots {
				fmt.Fprintf(marks, "M%d.5 %.3gh0", i, y)
			}
		}
		c.Columns = append(c.Columns, Column{X: i, RunID: run.ID, Label: label})
	}
	c.Top, c.Half = text.Number(top), text.Number(top/2)
	c.Line, c.Band, c.Limit, c.Usual = line.String(), band.String(), limit.String(), usual.String()
	c.Dots, c.Low, c.Failed = dots.String(), low.String(), failed.String()
}

func (c *Charts) addSeries(name string, runs []crawl.Run, write func(float64) string, figure func(*crawl.Run) (float64, bool)) {
	series, top := Series{Name: name, Latest: "not reported"}, 0.0
	for i := range runs {
		if value, known := figure(&runs[i]); known {
			top = max(top, value)
			series.Top, series.Latest = write(top), write(value)
		}
	}
	var bars path
	for i := range runs {
		if value, known := figure(&runs[i]); known {
			bars.box(float64(i)+0.1, 0.8, min(heightOf(value, top), 98), height)
		}
	}
	series.Bars = bars.String()
	c.Series = append(c.Series, series)
}

// heatLevels are the shares from which a cell takes the next darker shade.
var heatLevels = []float64{1e-9, 0.05, 0.2, 0.5, 0.9}

func (c *Charts) drawFields(runs []crawl.Run) {
	const shown, maxCells = 30, 1500
	names := map[string]int64{}
	for i := 0; i < len(runs) && len(names) < 10*shown; i++ {
		maps.Copy(names, runs[len(runs)-1-i].Nulls)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		c.Fields = append(c.Fields, fieldRow(name, runs))
	}
	// The fields that have moved most come first.
	tenths := func(row FieldRow) float64 { return math.Round(row.spread * 10) }
	slices.SortStableFunc(c.Fields, func(a, b FieldRow) int { return cmp.Compare(tenths(b), tenths(a)) })
	cells := 0
	for i := range c.Fields {
		cells += len(c.Fields[i].Cells)
		if i >= shown || i > 0 && cells > maxCells {
			c.Fields, c.MoreFields = c.Fields[:i], len(c.Fields)-i
			return
		}
	}
}

func fieldRow(name string, runs []crawl.Run) FieldRow {
	row, lowest, highest := FieldRow{Name: name}, 1.0, 0.0
	for i, run := range runs {
		missing, listed := run.Nulls[name]
		if run.Items == nil || *run.Items == 0 || !listed && !run.Profiled {
			continue
		}
		share := 1.0
		if listed {
			share = float64(missing) / float64(*run.Items)
		}
		level, _ := slices.BinarySearch(heatLevels, share+1e-12)
		lowest, highest, row.Latest = min(lowest, share), max(highest, share), text.Percent(share)
		row.add(Span{X: i, Width: 1, Level: level, Label: row.Latest + " on " + run.At().Format(time.DateOnly)})
	}
	row.spread = highest - lowest
	return row
}

// add joins a cell to a neighbour of the same shade.
func (r *FieldRow) add(cell Span) {
	if len(r.Cells) > 0 {
		last := &r.Cells[len(r.Cells)-1]
		if last.Level == cell.Level && last.X+last.Width == cell.X {
			last.Width += cell.Width
			return
		}
	}
	r.Cells = append(r.Cells, cell)
}
