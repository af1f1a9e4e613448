package userdb

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// timeColumn compares rightly however its times are spelled.
type timeColumn struct {
	expression string
	literal    func(time.Time) string
	// selected is what to read, if not the expression.
	selected string
	// offset is how far the expression's values are ahead of UTC.
	offset time.Duration
	// zoned is set if the times have a zone that their text does not show.
	zoned bool
}

// value is what read takes.
func (c timeColumn) value() string { return cmp.Or(c.selected, c.expression) }

func (c timeColumn) read(value any) (time.Time, error) {
	at, err := sqldb.Time(value)
	if err != nil || at.IsZero() {
		return time.Time{}, err
	}
	return at.Add(-c.offset), nil
}

const clockLayout = "2006-01-02 15:04:05.000000"

// clockTimes shifts what a column with no zone is compared with, and not the column, so that its index is used.
func clockTimes(column string, offset int) timeColumn {
	ahead := time.Duration(offset) * time.Second
	literal := func(at time.Time) string { return "'" + at.UTC().Add(ahead).Format(clockLayout) + "'" }
	return timeColumn{expression: column, literal: literal, offset: ahead}
}

// epochColumn is for an expression that gives seconds since 1970.
func epochColumn(expression string) timeColumn {
	literal := func(at time.Time) string { return strconv.FormatFloat(float64(at.UnixMilli())/1000, 'f', 3, 64) }
	return timeColumn{expression: "(" + expression + ")", literal: literal}
}

// epochSeconds reads a column of seconds, or of milli-, micro- or nanoseconds.
func epochSeconds(column string) string {
	return fmt.Sprintf("CASE WHEN %[1]s <= 1e11 THEN %[1]s WHEN %[1]s <= 1e14 THEN %[1]s / 1000.0 "+
		"WHEN %[1]s <= 1e17 THEN %[1]s / 1e6 ELSE %[1]s / 1e9 END", column)
}

// afterTheDate is the position, as SQL counts, from which a sign in an ISO 8601 time begins its zone.
const afterTheDate = len(time.DateOnly) + 1

// timesAround reads times with no zone by the offset that the table's zone has around a given time.
type timesAround func(time.Time) timeColumn

func (r *rows) timeColumn(ctx context.Context) (timesAround, error) {
	column := r.column(r.table.TimeColumn)
	types, err := r.columns(ctx, column)
	if err != nil {
		return nil, err
	}
	return func(around time.Time) timeColumn {
		_, offset := around.In(r.zone()).Zone()
		return r.times(column, types[0].DatabaseTypeName(), offset)
	}, nil
}

// stamp is one value of the time column.
type stamp struct {
	at       time.Time
	text     string // as it is stored
	zoneless bool
}

func (s stamp) within(during span) bool { return s.at.After(during.start) && !s.at.After(during.end) }

func (s stamp) dateOnly() bool {
	_, err := time.Parse(time.DateOnly, s.text)
	return err == nil
}

func showsNoZone(stored string) bool {
	if _, err := strconv.ParseFloat(stored, 64); err == nil {
		return false
	}
	return !strings.ContainsAny(stored[min(len(stored), len(time.DateOnly)):], "Zz+-")
}

// newest passes over the rows that are dated after a limit, unless all are. It is zero for a table with no rows.
func (r *rows) newest(ctx context.Context, times timeColumn, limit time.Time) (stamp, error) {
	column := r.column(r.table.TimeColumn)
	all := fmt.Sprintf("SELECT %s, %s FROM %s WHERE %s IS NOT NULL", times.value(), r.asText(column), r.from, column)
	values, err := r.one(ctx, fmt.Sprintf("%s AND %[2]s <= %[3]s ORDER BY %[2]s DESC", all, times.expression, times.literal(limit)), 2)
	if err == nil && values[1] == nil { // the rows may also be in a spelling or a unit that is not known
		values, err = r.one(ctx, all+" ORDER BY "+times.expression, 2)
	}
	if err != nil || values[1] == nil {
		return stamp{}, err
	}
	newest := stamp{text: sqldb.Text(values[1])}
	newest.zoneless = !times.zoned && showsNoZone(newest.text)
	newest.at, err = times.read(values[0])
	if err != nil || newest.at.IsZero() {
		return stamp{}, fmt.Errorf("the column %s holds %q, which is no ISO 8601 time or epoch number",
			r.table.TimeColumn, text.Excerpt(newest.text))
	}
	return newest, nil
}
