package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

// notImporting leaves out the entries q of an import that has not ended.
const notImporting = ` q.id > coalesce(
	(SELECT last_id FROM crawl_importing WHERE first_id <= q.id ORDER BY first_id DESC LIMIT 1), 0)`

// QueueSizes counts the entries of the named sources, or of all. One with none is left out.
func (s *Store) QueueSizes(ctx context.Context, only ...string) (map[string]int, error) {
	const query = `SELECT source, count(*) FROM crawl_queue q WHERE` + notImporting
	sizes := map[string]int{}
	read := func(rows *sql.Rows) error {
		var source string
		var size int
		err := rows.Scan(&source, &size)
		sizes[source] = size
		return err
	}
	if len(only) > 0 {
		return sizes, s.eachOfRows(ctx, query+` AND source IN (%s) GROUP BY source`, rowsOf(only), read)
	}
	return sizes, s.each(ctx, query+` GROUP BY source`, nil, read)
}

// QueueDepth counts the entries that wait for a pass, unfinished runs among them.
func (s *Store) QueueDepth(ctx context.Context) (int, error) {
	return first[int](ctx, s.session, `SELECT count(*) FROM crawl_queue`)
}

// Queue is a source's runs that are new, changed, unfinished or unreadable. The last two stay queued.
type Queue struct {
	Finished   []Arrival
	Unfinished []Entry
	Unreadable []Row
	// LatestStart is that of the runs that may count.
	LatestStart time.Time
	// ChangedFrom is the earliest time at which the history differs from the one that was judged, or zero.
	ChangedFrom time.Time

	source string
	done   []int64
}

// EmptyQueue is that of a source with no entries.
func EmptyQueue(source string) *Queue { return &Queue{source: source} }

// Entry is a run in the queue.
type Entry struct {
	Row
	id int64
}

// Arrival is a finished run in the queue.
type Arrival struct {
	ID string
	At time.Time
	// StartedAt and Batch tell which runs it may be judged with.
	StartedAt time.Time
	Batch     string
	// Judged says that a pass has seen it before, and it has been changed or marked since.
	Judged   bool
	Imported bool
	// run is kept until a page has taken it. A long queue keeps none, and reads them again then.
	run *crawl.Run
}

// Queue reads a source's queue. A horizon that is not zero places the runs that are stamped after it.
func (s *Store) Queue(ctx context.Context, source string, horizon time.Time) (*Queue, error) {
	q, seen := EmptyQueue(source), map[string]bool{}
	// For a new source, which has the longest queue, there is nothing to look up in crawl_judged.
	const query = `SELECT ` + rowColumns + `, q.id FROM crawl_queue q` + joinRuns + joinDetails + `
		LEFT JOIN crawl_judged j ON j.run_id = CASE WHEN EXISTS (SELECT 1 FROM crawl_judged WHERE source = ?) THEN r.run_id END
		WHERE q.source = ? AND` + notImporting
	var ahead []Entry
	var arrivals []arrivalTime
	err := s.often.each(ctx, query, []any{source, source}, func(rows *sql.Rows) error {
		var raw rawRow
		var entry Entry
		if err := raw.scan(rows, &entry.id); err != nil {
			return err
		}
		entry.Row = raw.row()
		deleted := raw.isNull()
		if deleted || entry.Source != source || seen[entry.ID] {
			q.done = append(q.done, entry.id)
			return nil
		}
		seen[entry.ID] = true
		if !horizon.IsZero() {
			entry.Place(horizon)
		}
		isNews := entry.judgedAt.IsZero() && entry.Counts() && !entry.Imported && !entry.Past
		switch {
		case isNews && !entry.Placed.IsZero():
			ahead = append(ahead, entry)
			return nil
		case isNews:
			arrivals = append(arrivals, arrivalTime{id: entry.id, at: entry.At()})
		}
		q.sort(&entry)
		return nil
	})
	for i := range ahead {
		ahead[i].placeBefore(arrivals)
		q.sort(&ahead[i])
	}
	return q, err
}

type arrivalTime struct {
	id int64
	at time.Time
}

// placeBefore keeps a run that is stamped in the future from passing for later than those that came after it.
func (e *Entry) placeBefore(arrivals []arrivalTime) {
	for _, later := range arrivals {
		if later.id > e.id && !later.at.After(e.Placed) {
			e.Placed = later.at.Add(-time.Microsecond)
		}
	}
}

func (c *publicColumns) isNull() bool {
	columns := []any{c.id, c.source, c.startedAt, c.finishedAt, c.status, c.items, c.errors, c.http429}
	return !slices.ContainsFunc(columns, func(value any) bool { return value != nil })
}

func (q *Queue) sort(e *Entry) {
	switch {
	case e.Unreadable != nil && e.Excluded:
		q.done = append(q.done, e.id)
		return
	case e.Unreadable != nil:
		q.Unreadable = append(q.Unreadable, e.Row)
		return
	case e.Status == crawl.Running:
		q.Unfinished = append(q.Unfinished, *e)
	default:
		q.Finish(e)
	}
	if !e.Excluded && e.Status != crawl.Skipped {
		q.LatestStart = crawl.Latest(q.LatestStart, e.StartedAt)
	}
}

// Finish counts an entry among the finished runs. It is for one that has ended, or is presumed to have.
func (q *Queue) Finish(e *Entry) {
	a := Arrival{ID: e.ID, At: e.At(), Judged: !e.judgedAt.IsZero(), Imported: e.Imported || e.Past}
	if e.Counts() {
		a.StartedAt, a.Batch = e.StartedAt, e.Batch
	}
	differsFromRow := e.Presumed || !e.Placed.IsZero()
	if len(q.Finished) < pageRuns || differsFromRow {
		a.run = &e.Run
	}
	q.Finished, q.done = append(q.Finished, a), append(q.done, e.id)
	if e.IsHistory() {
		q.noteChange(a.At)
	}
	if a.Judged {
		q.noteChange(e.judgedAt)
	}
}

func (q *Queue) noteChange(at time.Time) {
	if q.ChangedFrom.IsZero() || at.Before(q.ChangedFrom) {
		q.ChangedFrom = at
	}
}
