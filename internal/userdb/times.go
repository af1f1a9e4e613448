package userdb

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// timeColumn compares rightly however its times are spelled.
type timeColumn struct {
	expression string
	literal    func(time.Time) string
	// offset is how far the expression's values are ahead of UTC.
	offset time.Duration
	// zoned is set if the times have a zone that their text does not show.
	zoned bool
}

// read takes a value of the expression.
func (c timeColumn) read(value any) (time.Time, error) {
	at, err := sqldb.Time(value)
	if err != nil || at.IsZero() {
		return time.Time{}, err
	}
	return at.Add(-c.offset), nil
}

// epochColumn is for an expression that gives seconds since 1970.
func epochColumn(expression string) timeColumn {
	literal := func(at time.Time) string { return strconv.FormatFloat(float64(at.UnixMilli())/1000, 'f', 3, 64) }
	return timeColumn{expression: "(" + expression + ")", literal: literal}
}

// epochSeconds reads a column of either seconds or milliseconds.
func epochSeconds(column string) string {
	return fmt.Sprintf("CASE WHEN %[1]s > 1e11 THEN %[1]s / 1000.0 ELSE %[1]s END", column)
}

// afterTheDate is the position, as SQL counts, from which a sign in an ISO 8601 time begins its zone.
const afterTheDate = len(time.DateOnly) + 1

// timeColumn reads times with no zone by the offset that the table's zone has around a given time.
func (r *rows) timeColumn(ctx context.Context, around time.Time) (timeColumn, error) {
	column := r.column(r.table.TimeColumn)
	types, err := r.columns(ctx, column)
	if err != nil {
		return timeColumn{}, err
	}
	_, offset := around.In(cmp.Or(r.table.Zone, time.UTC)).Zone()
	return r.times(column, types[0].DatabaseTypeName(), offset), nil
}

// stamp is one value of the time column.
type stamp struct {
	at   time.Time
	text string // as it is stored
}

func (s stamp) dateOnly() bool {
	_, err := time.Parse(time.DateOnly, s.text)
	return err == nil
}

func (s stamp) zoneless() bool {
	if _, err := strconv.ParseFloat(s.text, 64); err == nil {
		return false
	}
	return !strings.ContainsAny(s.text[min(len(s.text), len(time.DateOnly)):], "Zz+-")
}

// newest is zero for a table with no rows.
func (r *rows) newest(ctx context.Context, times timeColumn) (stamp, error) {
	column := r.column(r.table.TimeColumn)
	query := fmt.Sprintf("SELECT %s, %s FROM %s WHERE %s IS NOT NULL ORDER BY 1 DESC",
		times.expression, r.asText(column), r.from, column)
	values, err := r.one(ctx, query, 2)
	if err != nil || values[1] == nil {
		return stamp{}, err
	}
	newest := stamp{text: sqldb.Text(values[1])}
	newest.at, err = times.read(values[0])
	if err != nil || newest.at.IsZero() {
		return stamp{}, fmt.Errorf("the column %s holds %q, which is no ISO 8601 time or epoch number",
			r.table.TimeColumn, text.Excerpt(newest.text))
	}
	return newest, nil
}

// runRows selects the rows that a run wrote.
type runRows struct {
	condition string // empty if the table does not say which they are
	// doubt says why an empty result may be mistaken.
	doubt string
}

// writtenBy refuses a time column by which the run's rows cannot be told from others.
func (r *rows) writtenBy(ctx context.Context, run *crawl.Run) (runRows, error) {
	if r.table.RunColumn != "" {
		return runRows{condition: r.hasText(r.column(r.table.RunColumn), r.arg(run.ID))}, nil
	}
	if r.table.TimeColumn == "" {
		return runRows{}, nil
	}
	times, err := r.timeColumn(ctx, run.StartedAt)
	if err != nil {
		return runRows{}, err
	}
	newest, err := r.newest(ctx, times)
	if err != nil {
		return runRows{}, err
	}
	if newest.dateOnly() {
		return runRows{}, fmt.Errorf("the time_column %s holds dates only, which cannot tell one run's rows from another's; "+
			"store the time of day too, or set run_column", r.table.TimeColumn)
	}
	// A column of whole seconds may stamp the run's first rows just before its start.
	selected := runRows{condition: fmt.Sprintf("(%[1]s >= %[2]s OR %[1]s = %[3]s)",
		times.expression, times.literal(run.StartedAt), times.literal(run.StartedAt.Truncate(time.Second)))}
	if r.table.Zone == nil && !newest.at.IsZero() && !times.zoned && newest.zoneless() {
		selected.doubt, err = r.checkUTC(newest, run)
	}
	return selected, err
}

// checkUTC looks for signs that times with no zone are local, and so not the UTC that they are taken for.
func (r *rows) checkUTC(newest stamp, run *crawl.Run) (doubt string, err error) {
	const (
		clockSlack = time.Minute
		// A row may be written a little after its run, but no zone is as close to UTC as this.
		lateWrites   = 25 * time.Minute
		farthestWest = 12 * time.Hour
	)
	remedy := fmt.Sprintf(`%s holds times with no zone; set table_timezone to theirs, such as "Europe/Berlin" or "UTC"`,
		r.table.TimeColumn)
	start := run.StartedAt.Truncate(time.Second)
	sinceRun := max(0, crawl.Now().Sub(run.At()))
	latest := run.At().Add(min(sinceRun, lateWrites) + clockSlack)
	if newest.at.After(latest) {
		return "", fmt.Errorf("read as UTC, its newest row is from %s after the run: %s", text.Span(newest.at.Sub(run.At())), remedy)
	}
	_, offset := run.StartedAt.Local().Zone()
	asLocal := newest.at.Add(-time.Duration(offset) * time.Second)
	if offset < 0 && !asLocal.Before(start) && !asLocal.After(latest) {
		return "", fmt.Errorf("its newest row falls in the run only if it is read as local time: %s", remedy)
	}
	early := start.Sub(newest.at)
	if early > 0 && early <= farthestWest {
		return fmt.Sprintf("read as UTC, the table's newest row is from %s before the run: %s", text.Span(early), remedy), nil
	}
	return "", nil
}
