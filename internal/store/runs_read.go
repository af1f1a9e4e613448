package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/encoding/json" // it decodes in half the time

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// Row is a row of crawl_runs, which another program may have written.
type Row struct {
	crawl.Run
	// Unreadable says why the row cannot be judged.
	Unreadable error
	// judgedAt is the place that a pass has given it, or zero.
	judgedAt time.Time
}

const (
	rowColumns = `r.run_id, r.source, r.started_at, r.finished_at, r.status, r.items, r.errors, r.http_429,
		d.detail, d.contents, d.is_excluded, d.is_accepted, d.accepted_findings, j.at`
	joinRuns    = ` LEFT JOIN crawl_runs r ON r.run_id {same} q.run_id`
	joinDetails = ` LEFT JOIN crawl_run_details d ON d.run_id = r.run_id`
	joinJudged  = ` LEFT JOIN crawl_judged j ON j.run_id = r.run_id`
	fromRuns    = ` FROM crawl_runs r` + joinDetails + joinJudged
	fromJudged  = ` FROM crawl_judged j CROSS JOIN crawl_runs r` + joinDetails +
		` WHERE r.run_id = j.run_id AND r.source = j.source`
	fromQueue = ` FROM crawl_queue q` + joinRuns + joinDetails + joinJudged + ` WHERE` + notImporting
)

// publicColumns are the eight of crawl_runs, of whatever type their writer chose.
type publicColumns struct {
	id, source, startedAt, finishedAt, status, items, errors, http429 any
}

func (c *publicColumns) places() []any {
	return []any{&c.id, &c.source, &c.startedAt, &c.finishedAt, &c.status, &c.items, &c.errors, &c.http429}
}

// rawRow is rowColumns as scanned.
type rawRow struct {
	publicColumns
	detail, contents, excluded, accepted, acceptedFindings, judgedAt any
}

func (r *rawRow) scan(rows *sql.Rows, more ...any) error {
	places := append(r.places(), &r.detail, &r.contents, &r.excluded, &r.accepted, &r.acceptedFindings, &r.judgedAt)
	return rows.Scan(append(places, more...)...)
}

func scanRow(rows *sql.Rows) (Row, error) {
	var raw rawRow
	err := raw.scan(rows)
	return raw.row(), err
}

func (r *rawRow) row() (row Row) {
	const set = int64(1)
	row.Unreadable = r.readInto(&row.Run)
	encoded := sqldb.Text(r.detail)
	if encoded != "" {
		var d detail
		if err := json.Unmarshal([]byte(encoded), &d); err != nil {
			row.Unreadable = fmt.Errorf("its details: %w", err)
		}
		row.Items = cmp.Or(d.Items, row.Items)
		row.Requests, row.Dropped, row.Nulls = d.Requests, d.Dropped, d.Nulls
		row.Statuses, row.NetworkErrors = d.Statuses, d.NetworkErrors
		row.Details, row.Marks = d.Details, d.Marks
	}
	if packed, _ := r.contents.([]byte); len(packed) > 0 {
		var c contents
		if err := unpack(packed, &c); err != nil {
			row.Unreadable = fmt.Errorf("its contents: %w", err)
		}
		row.Profile, row.Examples, row.Samples = c.Profile, c.Examples, c.Samples
	}
	row.Excluded, row.Accepted = r.excluded == set, r.accepted == set
	findings, err := decodeFindings(sqldb.Text(r.acceptedFindings))
	row.AcceptedFindings, row.Unreadable = findings, cmp.Or(row.Unreadable, err)
	if row.Presumed {
		settlePresumption(&row.Run)
	}
	at, judged := r.judgedAt.(int64)
	row.judgedAt = fromMicros(at)
	if judged && row.judgedAt.Before(row.At()) {
		row.Placed = row.judgedAt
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

// readInto fills a run from the columns, however their writer spelled them.
func (c *publicColumns) readInto(run *crawl.Run) (err error) {
	run.ID, run.Source = sqldb.Text(c.id), sqldb.Text(c.source)
	run.StartedAt, err = sqldb.Time(c.startedAt)
	if err != nil {
		return fmt.Errorf("started_at: %w", err)
	}
	run.FinishedAt, err = sqldb.Time(c.finishedAt)
	if err != nil {
		return fmt.Errorf("finished_at: %w", err)
	}
	run.StartedAt = cmp.Or(run.StartedAt, run.FinishedAt)
	if run.StartedAt.IsZero() {
		return errors.New("it has neither started_at nor finished_at")
	}
	run.Status = crawl.Running
	if c.status != nil || !run.FinishedAt.IsZero() {
		run.Status, err = crawl.ParseStatus(sqldb.Text(c.status))
	}
	err = cmp.Or(err,
		readCount(run, crawl.FigureItems, c.items),
		readCount(run, crawl.FigureErrors, c.errors),
		readCount(run, crawl.FigureHTTP429, c.http429))
	if err == nil && (run.ID == "" || run.Source == "") {
		err = errors.New("it has no run_id or no source")
	}
	return err
}

func readCount(run *crawl.Run, name string, value any) (err error) {
	count, isNumber := value.(int64)
	if !isNumber || count < 0 {
		written := sqldb.Text(value)
		if written == "" {
			return nil
		}
		count, err = text.ParseCount(written)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	*run.Count(name) = &count
	return nil
}

func (s session) rowsWithIDs(ctx context.Context, ids ...string) (all []Row, err error) {
	err = s.eachOfRows(ctx, `SELECT `+rowColumns+fromRuns+` WHERE r.run_id IN (%s)`, rowsOf(ids), func(rows *sql.Rows) error {
		row, err := scanRow(rows)
		all = append(all, row)
		return err
	})
	return all, err
}

// Run returns one run with its output.
func (s *Store) Run(ctx context.Context, id string) (crawl.Run, error) {
	rows, err := s.rowsWithIDs(ctx, id)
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
	return s.runsBetween(ctx, source, time.Time{}, before, limit)
}

// RunsAfter is Runs for those that end after a time, or have not ended; the zero time sets no bound.
func (s *Store) RunsAfter(ctx context.Context, source string, after time.Time, limit int) ([]crawl.Run, error) {
	return s.runsBetween(ctx, source, after, time.Time{}, limit)
}

func (s *Store) runsBetween(ctx context.Context, source string, after, before time.Time, limit int) ([]crawl.Run, error) {
	judgedQuery, queueQuery, args := `SELECT `+rowColumns+fromJudged, `SELECT `+rowColumns+fromQueue, []any{}
	if source != "" {
		judgedQuery += ` AND j.source = ?`
		queueQuery += ` AND q.source = ? AND r.source = q.source`
		args = append(args, source)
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
	if !after.IsZero() {
		judgedQuery, args = judgedQuery+` AND j.at > ?`, append(args, micros(after))
		queued = slices.DeleteFunc(queued, func(row Row) bool { return row.Status != crawl.Running && !row.At().After(after) })
	}
	judged, err := s.latestJudged(ctx, limit, judgedQuery, args)
	runs := merge(queued, judged)
	slices.Reverse(runs)
	if limit > 0 {
		runs = runs[:min(limit, len(runs))]
	}
	return runs, err
}

// latestJudged reads a query's latest rows until this many are readable, or all of them for a limit of 0.
func (s *Store) latestJudged(ctx context.Context, limit int, query string, args []any) ([]Row, error) {
	if limit <= 0 {
		return collect(ctx, s.session, scanRow, query, args...)
	}
	for asked := limit; ; asked *= 2 {
		rows, err := collect(ctx, s.session, scanRow, query+` ORDER BY j.at DESC LIMIT ?`, append(args, asked)...)
		exhausted := len(rows) < asked
		rows = slices.DeleteFunc(rows, func(row Row) bool { return row.Unreadable != nil })
		if err != nil || exhausted || len(rows) >= limit {
			return rows, err
		}
	}
}

// merge returns the readable runs of several lists, oldest first. Of two with one id, the first stays.
func merge(lists ...[]Row) []crawl.Run {
	runs, seen := []crawl.Run{}, map[string]bool{}
	for _, rows := range lists {
		runs = slices.Grow(runs, len(rows))
		for i := range rows {
			row := &rows[i]
			if !seen[row.ID] && row.Unreadable == nil {
				runs = append(runs, row.Run)
			}
			seen[row.ID] = true
		}
	}
	slices.SortFunc(runs, crawl.CompareRuns)
	return runs
}

// Sources lists every source that has a run or has been judged.
func (s *Store) Sources(ctx context.Context) ([]string, error) {
	const query = `SELECT source FROM crawl_sources UNION SELECT source FROM crawl_queue q WHERE` + notImporting
	names, err := collect(ctx, s.session, single[string], query)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" }), err
}
