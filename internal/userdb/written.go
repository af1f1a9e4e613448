package userdb

import (
	"context"
	"fmt"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

const setTheZone = `set table_timezone to theirs, such as "Europe/Berlin" or "UTC"`

// runRows selects the rows that a run wrote.
type runRows struct {
	condition string // empty if the table does not say which they are
	// doubt says why an empty result may be mistaken.
	doubt string
}

// writtenBy refuses a time column by which the run's rows cannot be told from others.
func (r *rows) writtenBy(ctx context.Context, run *crawl.Run) (written runRows, err error) {
	if r.table.TimeColumn != "" && (r.table.RunColumn == "" || run.Slice > 0) {
		written, err = r.stampedDuring(ctx, run)
	}
	if r.table.RunColumn != "" && err == nil {
		named := r.hasText(r.column(r.table.RunColumn), r.arg(run.KnownAs()))
		written.condition = strings.TrimSuffix("("+named+") AND "+written.condition, " AND ")
	}
	return written, err
}

func (r *rows) stampedDuring(ctx context.Context, run *crawl.Run) (written runRows, err error) {
	times, err := r.timeColumn(ctx)
	if err != nil {
		return runRows{}, err
	}
	during := r.spanOf(run, func(s span) bool {
		var newest stamp
		newest, err = r.newest(ctx, times(s.end), s.end)
		return newest.within(s)
	})
	if err != nil {
		return runRows{}, err
	}
	written.doubt, err = r.checkStamps(ctx, times(during.end), during, max(0, crawl.Now().Sub(run.At())))
	written.condition = r.stampedIn(times, span{during.start, during.end.Add(clockSlack)})
	if run.Slice > 0 {
		written.condition = r.stampedInSlice(times, run)
	}
	return written, err
}

// stampedInSlice ends exactly where the next slice begins. So it follows a server's clock only by whole seconds,
// and only if that is behind: a row from one that is ahead merely falls into a later slice.
func (r *rows) stampedInSlice(times timesAround, run *crawl.Run) string {
	s := span{run.StartedAt, run.FinishedAt}.shifted(min(r.server.ahead, 0).Truncate(time.Second))
	if !run.IsSliceBoundary(run.FinishedAt) { // the worker has ended, and no slice follows
		s.end = s.end.Add(max(r.server.ahead, 0) + time.Second)
	}
	first, last := times(s.start), times(s.end)
	condition := r.stampedIn(times, s) + " AND " + last.expression + " <> " + last.literal(s.end)
	if second := s.start.Truncate(time.Second); run.IsSliceBoundary(run.StartedAt) && second.Before(s.start) {
		condition += " AND " + first.expression + " <> " + first.literal(second)
	}
	return condition
}

// stampedIn has a condition for each offset that the table's zone has in the span.
func (r *rows) stampedIn(times timesAround, s span) string {
	// A column of whole seconds may stamp the run's first rows just before its start.
	first := times(s.start)
	conditions := []string{first.expression + " = " + first.literal(s.start.Truncate(time.Second))}
	for from := s.start; from.Before(s.end); {
		_, until := from.In(r.zone()).ZoneBounds()
		if !until.After(from) || until.After(s.end) {
			until = s.end
		}
		column := times(from)
		conditions = append(conditions, column.expression+" BETWEEN "+column.literal(from)+" AND "+column.literal(until))
		from = until
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

// checkStamps looks for signs that the run's rows are stamped outside its span, which ended some time ago.
func (r *rows) checkStamps(ctx context.Context, times timeColumn, during span, ago time.Duration) (doubt string, err error) {
	now := during.end.Add(ago)
	horizon := now.Add(farthestZone + clockSlack) // what is later says nothing of clocks or zones
	newest, err := r.newest(ctx, times, horizon)
	soon := newest
	if err == nil && newest.at.After(now.Add(nearestZone)) {
		soon, err = r.newest(ctx, times, now.Add(nearestZone))
	}
	switch {
	case err != nil:
		return "", err
	case newest.dateOnly() || r.isDayOf(newest, during.start):
		return "", fmt.Errorf("the time_column %s holds dates only, which cannot tell one run's rows from another's; "+
			"store the time of day too, or set run_column", r.table.TimeColumn)
	case newest.at.IsZero() || newest.at.After(horizon):
		return "", nil
	case soon.within(span{now.Add(clockSlack), now.Add(nearestZone)}):
		return "", fmt.Errorf("a row is dated %s from now, so the clock that fills %s is ahead or in another zone; "+
			"correct it, set table_timezone, or use run_column", text.Span(soon.at.Sub(now)), r.table.TimeColumn)
	case r.takenForUTC(newest):
		return r.checkUTC(newest, during, ago)
	case newest.at.After(now.Add(clockSlack)):
		return fmt.Sprintf("the table's newest row is dated %s after the run; check table_timezone, and the clock that fills %s",
			text.Span(newest.at.Sub(during.end)), r.table.TimeColumn), nil
	}
	return "", nil
}

// isDayOf recognises a date that is stored as its midnight, which could be a row of any run on that day.
func (r *rows) isDayOf(row stamp, start time.Time) bool {
	year, month, day := start.In(r.zone()).Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, r.zone())
	return row.at.Equal(midnight) && start.Sub(midnight) >= time.Second
}

func (r *rows) takenForUTC(row stamp) bool { return r.table.Zone == nil && row.zoneless }

func (r *rows) zoneRemedy() string {
	return r.table.TimeColumn + " holds times with no zone; " + setTheZone
}

// checkUTC looks for signs that times with no zone are local, and so not the UTC that they are taken for.
func (r *rows) checkUTC(newest stamp, during span, ago time.Duration) (doubt string, err error) {
	start := during.start.Truncate(time.Second)
	latest := during.end.Add(min(ago, nearestZone) + clockSlack) // a row may be written a little after its run
	if newest.at.After(latest) {
		return "", fmt.Errorf("read as UTC, its newest row is from %s after the run: %s", text.Span(newest.at.Sub(during.end)), r.zoneRemedy())
	}
	for _, offset := range []int{hostOffset(start), r.server.offset} {
		asLocal := newest.at.Add(-time.Duration(offset) * time.Second)
		if offset < 0 && !asLocal.Before(start) && !asLocal.After(latest) {
			return "", fmt.Errorf("its newest row falls in the run only if it is read as local time: %s", r.zoneRemedy())
		}
	}
	early := start.Sub(newest.at)
	if early > 0 && early <= farthestZone {
		return fmt.Sprintf("read as UTC, the table's newest row is from %s before the run: %s", text.Span(early), r.zoneRemedy()), nil
	}
	return "", nil
}
