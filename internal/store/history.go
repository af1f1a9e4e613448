package store

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"crawlwatch/internal/crawl"
)

// pageRuns is about how many runs are in memory at a time, however long the history.
const pageRuns = 4000

// endOfTime is later than any run.
const endOfTime = int64(math.MaxInt64)

// Pages gives a source's runs a page at a time, oldest first. An error is the last thing that it gives.
type Pages = iter.Seq2[[]crawl.Run, error]

// Arrivals returns a queue's finished runs.
func (s *Store) Arrivals(ctx context.Context, q *Queue) Pages {
	return pagesOf(ctx, 0, endOfTime, s.queueShelf(q))
}

// History returns every run of a source after a time, be it in the queue, judged or pruned.
func (s *Store) History(ctx context.Context, q *Queue, after time.Time) Pages {
	return s.HistoryUntil(ctx, q, after, time.Time{})
}

// HistoryUntil is History as far as a time, which is included. The zero time sets no bound.
func (s *Store) HistoryUntil(ctx context.Context, q *Queue, after, end time.Time) Pages {
	// A run only ever moves on in this order, so one that moves while they are read is not missed.
	return pagesOf(ctx, micros(after), cmp.Or(micros(end), endOfTime), s.queueShelf(q), s.judgedShelf(q), s.prunedShelf(q.source))
}

// shelf is one of the places that hold runs. Times are in microseconds.
type shelf struct {
	// pageEnd is the time that about pageRuns of its runs after a time reach, or 0 if there are fewer.
	pageEnd func(ctx context.Context, after int64) (int64, error)
	read    func(ctx context.Context, after, until int64) ([]Row, error)
}

// pagesOf cuts pages by time, so that runs of the same time are sorted together.
func pagesOf(ctx context.Context, after, end int64, shelves ...shelf) Pages {
	return func(yield func([]crawl.Run, error) bool) {
		for from := after; from < end; {
			runs, until, err := readPage(ctx, from, end, shelves)
			if !yield(runs, err) || err != nil {
				return
			}
			from = until
		}
	}
}

func readPage(ctx context.Context, after, last int64, shelves []shelf) (runs []crawl.Run, until int64, err error) {
	until = last
	for _, s := range shelves {
		end, err := s.pageEnd(ctx, after)
		if err != nil {
			return nil, 0, err
		}
		until = min(until, cmp.Or(end, endOfTime))
	}
	lists := make([][]Row, len(shelves))
	for i, s := range shelves {
		lists[i], err = s.read(ctx, after, until)
		if err != nil {
			return nil, 0, err
		}
	}
	return merge(lists...), until, nil
}

func (s *Store) queueShelf(q *Queue) shelf {
	slices.SortFunc(q.Finished, func(a, b Arrival) int { return a.At.Compare(b.At) })
	firstAfter := func(at int64) int {
		return sort.Search(len(q.Finished), func(i int) bool { return micros(q.Finished[i].At) > at })
	}
	return shelf{
		pageEnd: func(_ context.Context, after int64) (int64, error) {
			end := firstAfter(after) + pageRuns
			if end >= len(q.Finished) {
				return 0, nil
			}
			return micros(q.Finished[end].At), nil
		},
		read: func(ctx context.Context, after, until int64) ([]Row, error) {
			arrivals := q.Finished[firstAfter(after):firstAfter(until)]
			rows := make([]Row, 0, len(arrivals))
			var unread []string
			requeued := map[string]bool{}
			for i := range arrivals {
				a := &arrivals[i]
				if a.Judged {
					requeued[a.ID] = true
				}
				if a.run == nil {
					unread = append(unread, a.ID)
				} else {
					rows = append(rows, Row{Run: *a.run})
					a.run = nil
				}
			}
			reread, err := s.rowsWithIDs(ctx, unread...)
			rows = append(rows, reread...)
			for i := range rows {
				rows[i].Requeued = requeued[rows[i].ID]
			}
			return rows, err
		},
	}
}

func (s *Store) judgedShelf(q *Queue) shelf {
	requeued := map[string]bool{}
	for _, a := range q.Finished {
		if a.Judged {
			requeued[a.ID] = true
		}
	}
	return shelf{
		pageEnd: func(ctx context.Context, after int64) (int64, error) {
			return first[int64](ctx, s.often,
				`SELECT at FROM crawl_judged WHERE source = ? AND at > ? ORDER BY at LIMIT 1 OFFSET ?`,
				q.source, after, pageRuns)
		},
		read: func(ctx context.Context, after, until int64) ([]Row, error) {
			rows, err := collect(ctx, s.often, scanRow,
				`SELECT `+rowColumns+fromJudged+` AND j.source = ? AND j.at > ? AND j.at <= ?`,
				q.source, after, until)
			return slices.DeleteFunc(rows, func(row Row) bool { return requeued[row.ID] }), err
		},
	}
}
