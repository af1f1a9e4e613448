package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// Row is a row of crawl_runs, which another program may have written.
type Row struct {
	crawl.Run
	// Unreadable says why the row cannot be judged.
	Unreadable error
	Judged     bool
	// QueueID is set for a row that came from the queue. Gone marks an entry whose run was deleted or moved.
	QueueID int64
	Gone    bool
}

const (
	rowColumns = `r.run_id, r.source, r.started_at, r.finished_at, r.status, r.items, r.errors, r.http_429,
		d.detail, d.is_excluded, d.is_accepted, j.at`
	rowWidth    = 12
	joinDetails = ` LEFT JOIN crawl_run_details d ON d.run_id = r.run_id`
	joinJudged  = ` LEFT JOIN crawl_judged j ON j.run_id = r.run_id`
	fromJudged  = ` FROM crawl_judged j CROSS JOIN crawl_runs r` + joinDetails + ` WHERE r.run_id = j.run_id AND r.source = j.source`
	fromQueue   = ` FROM crawl_queue q LEFT JOIN crawl_runs r ON r.run_id {same} q.run_id` + joinDetails + joinJudged
)

func scanRow(rows *sql.Rows) (Row, error) {
	values, err := sqldb.ScanAll(rows, rowWidth)
	return rowOf(values), err
}

func rowOf(values []any) Row {
	row := Row{Run: crawl.Run{Excluded: values[9] == int64(1), Accepted: values[10] == int64(1)}}
	row.Unreadable = readColumns(&row.Run, values)
	if text := sqldb.Text(values[8]); text != "" {
		var d detail
		if err := json.Unmarshal([]byte(text), &d); err != nil {
			row.Unreadable = fmt.Errorf("its details: %w", err)
		}
		row.Items = cmp.Or(d.Items, row.Items)
		row.Requests, row.Dropped, row.Nulls, row.Details = d.Requests, d.Dropped, d.Nulls, d.Details
	}
	if row.Presumed {
		settlePresumption(&row.Run)
	}
	if at, judged := values[11].(int64); judged {
		if row.Judged = true; at < micros(row.At()) {
			row.Placed = fromMicros(at)
		}
	}
	return row
}

// settlePresumption lets a run's row overrule the end that its details presume: a script may have updated it since.
func settlePresumption(run *crawl.Run) {
	ownEnd := run.Reason == crawl.ReasonUnfinished && !run.FinishedAt.Equal(run.StartedAt)
	if run.Status == crawl.Running {
		run.PresumeUnfinished()
	} else if run.Status != crawl.Failed || ownEnd {
		run.Presumed, run.Reason = false, ""
	}
}

// readColumns fills a run from the eight columns of crawl_runs, however their writer spelled them.
func readColumns(run *crawl.Run, values []any) (err error) {
	run.ID, run.Source = sqldb.Text(values[0]), sqldb.Text(values[1])
	if run.StartedAt, err = sqldb.Time(values[2]); err != nil {
		return fmt.Errorf("started_at: %w", err)
	}
	if run.FinishedAt, err = sqldb.Time(values[3]); err != nil {
		return fmt.Errorf("finished_at: %w", err)
	}
	if run.StartedAt = cmp.Or(run.StartedAt, run.FinishedAt); run.StartedAt.IsZero() {
		return errors.New("it has neither started_at nor finished_at")
	}
	if run.Status = crawl.Running; values[4] != nil || !run.FinishedAt.IsZero() {
		if run.Status, err = crawl.ParseStatus(sqldb.Text(values[4])); err != nil {
			return err
		}
	}
	for i, name := range crawl.CountNames[:3] {
		count, isNumber := values[5+i].(int64)
		if !isNumber || count < 0 {
			written := sqldb.Text(values[5+i])
			if written == "" {
				continue
			}
			if count, err = text.ParseCount(written); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		*run.Count(name) = &count
	}
	if run.ID == "" || run.Source == "" {
		return errors.New("it has no run_id or no source")
	}
	return nil
}

func (s session) rowsWithID(ctx context.Context, id string) ([]Row, error) {
	return collect(ctx, s, scanRow, `SELECT `+rowColumns+` FROM crawl_runs r`+joinDetails+joinJudged+` WHERE r.run_id = ?`, id)
}

// Run returns one run with its output.
func (s *Store) Run(ctx context.Context, id string) (crawl.Run, error) {
	rows, err := s.rowsWithID(ctx, id)
	if err != nil {
		return crawl.Run{}, err
	}
	if len(rows) == 0 {
		return crawl.Run{}, fmt.Errorf("run %q: %w", id, ErrNotFound)
	}
	if rows[0].Unreadable != nil {
		return crawl.Run{}, fmt.Errorf("run %q %w: %w", id, ErrUnreadable, rows[0].Unreadable)
	}
	rows[0].Output, err = first[string](ctx, s.session, `SELECT output FROM crawl_run_details WHERE run_id = ?`, id)
	return rows[0].Run, err
}

// Runs returns a source's latest runs, newest first. An empty source means all, and so does a limit of 0.
func (s *Store) Runs(ctx context.Context, source string, limit int) ([]crawl.Run, error) {
	return s.RunsBefore(ctx, source, time.Time{}, limit)
}

// RunsBefore is Runs for those before a time; the zero time sets no bound.
func (s *Store) RunsBefore(ctx context.Context, source string, before time.Time, limit int) ([]crawl.Run, error) {
	judgedQuery, queueQuery, args := `SELECT `+rowColumns+fromJudged, `SELECT `+rowColumns+fromQueue, []any{}
	if source != "" {
		judgedQuery, queueQuery, args = judgedQuery+` AND j.source = ?`, queueQuery+` WHERE q.source = ? AND r.source = q.source`, []any{source}
	}
	// The queue is read first: a pass moves runs from there to the judged ones, never back.
	queued, err := collect(ctx, s.session, scanRow, queueQuery, args...)
	if err != nil {
		return nil, err
	}
	if !before.IsZero() {
		judgedQuery, args = judgedQuery+` AND j.at < ?`, append(args, micros(before))
		queued = slices.DeleteFunc(queued, func(row Row) bool { return !row.At().Before(before) })
	}
	if limit > 0 {
		judgedQuery, args = judgedQuery+` ORDER BY j.at DESC LIMIT ?`, append(args, limit)
	}
	judged, err := collect(ctx, s.session, scanRow, judgedQuery, args...)
	runs := Merge(queued, judged)
	slices.Reverse(runs)
	if limit > 0 {
		runs = runs[:min(limit, len(runs))]
	}
	return runs, err
}

// Merge returns the readable runs of several lists, oldest first. Of two with one id, the first stays.
func Merge(lists ...[]Row) []crawl.Run {
	runs, seen := []crawl.Run{}, map[string]bool{}
	for _, rows := range lists {
		runs = slices.Grow(runs, len(rows))
		for i := range rows {
			if row := &rows[i]; !seen[row.ID] && row.Unreadable == nil {
				runs = append(runs, row.Run)
			}
			seen[rows[i].ID] = true
		}
	}
	slices.SortFunc(runs, crawl.CompareRuns)
	return runs
}

// History returns the judged runs that a replay needs: all since a time, and at least the latest thousand.
func (s *Store) History(ctx context.Context, source string, since time.Time) ([]Row, error) {
	const atLeast = 1000
	cut, err := first[int64](ctx, s.session, `SELECT at FROM crawl_judged WHERE source = ? ORDER BY at DESC LIMIT 1 OFFSET ?`, source, atLeast)
	if err != nil {
		return nil, err
	}
	return collect(ctx, s.session, scanRow, `SELECT `+rowColumns+fromJudged+` AND j.source = ? AND j.at >= ?`, source, min(cut, micros(since)))
}

// QueuedSources lists the sources that have something in the queue.
func (s *Store) QueuedSources(ctx context.Context) ([]string, error) {
	return collect(ctx, s.session, single[string], `SELECT DISTINCT source FROM crawl_queue`)
}

// Queued returns a source's entries in the queue, oldest first. A run may have several.
func (s *Store) Queued(ctx context.Context, source string) ([]Row, error) {
	return collect(ctx, s.session, func(rows *sql.Rows) (Row, error) {
		values, err := sqldb.ScanAll(rows, rowWidth+1)
		row := rowOf(values)
		row.QueueID, _ = values[rowWidth].(int64)
		row.Gone = row.Source != source || !slices.ContainsFunc(values[:rowWidth], func(value any) bool { return value != nil })
		return row, err
	}, `SELECT `+rowColumns+`, q.id`+fromQueue+` WHERE q.source = ? ORDER BY q.id`, source)
}

// Sources lists every source that has a run or has been judged.
func (s *Store) Sources(ctx context.Context) ([]string, error) {
	names, err := collect(ctx, s.session, single[string], `SELECT source FROM crawl_sources UNION SELECT source FROM crawl_queue`)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" }), err
}

// QueueDepth counts the entries that wait for a pass, unfinished runs among them.
func (s *Store) QueueDepth(ctx context.Context) (int, error) {
	return first[int](ctx, s.session, `SELECT count(*) FROM crawl_queue`)
}
