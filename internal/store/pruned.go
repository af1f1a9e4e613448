package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
)

const weekMicros = int64(7 * crawl.Day / time.Microsecond)

// prunedRun is what stays of a pruned run: all that a verdict can depend on, and none of what it printed or scraped.
type prunedRun struct {
	Run    crawl.Run `json:"run"`
	Placed time.Time `json:"placed,omitzero"`
}

func prune(run crawl.Run) prunedRun {
	run.Output, run.Host, run.PingID, run.PingDigest, run.ItemsFound = "", "", "", "", ""
	run.Samples, run.Examples, run.Notes = nil, nil, nil
	run.Profile, run.Error = run.Profile.FiguresOnly(), run.Error.Unquoted()
	return prunedRun{Run: run, Placed: run.Placed}
}

func weekEnd(at time.Time) int64 { return (micros(at)/weekMicros + 1) * weekMicros }

// prunedWeeks returns the runs of the weeks that end in a span, and the ids of the rows that hold them.
func (s session) prunedWeeks(ctx context.Context, source string, after, until int64) (runs []Row, ids []int64, err error) {
	query := `SELECT id, body FROM crawl_pruned WHERE source = ? AND week_end > ? AND week_end <= ? ORDER BY id DESC`
	err = s.each(ctx, query, []any{source, after, until}, func(rows *sql.Rows) error {
		var id int64
		var body []byte
		if err := rows.Scan(&id, &body); err != nil {
			return err
		}
		var week []prunedRun
		if err := unpack(body, &week); err != nil {
			return fmt.Errorf("row %d of crawl_pruned is damaged; restore or delete it: %w", id, err)
		}
		for _, pruned := range week {
			pruned.Run.Placed, pruned.Run.Pruned = pruned.Placed, true
			runs = append(runs, Row{Run: pruned.Run})
		}
		ids = append(ids, id)
		return nil
	})
	return runs, ids, err
}

// keepFigures prepares the step that adds the runs that are history to their weeks in crawl_pruned.
// It replaces only the rows that it has read, so two prunings at once lose nothing.
func (s *Store) keepFigures(ctx context.Context, source string, runIDs []string) (step, error) {
	rows, err := s.rowsWithIDs(ctx, runIDs...)
	if err != nil {
		return nil, err
	}
	byWeek := map[int64][]Row{}
	for _, row := range rows {
		if row.Unreadable == nil && row.Source == source && row.IsHistory() {
			end := weekEnd(row.At())
			byWeek[end] = append(byWeek[end], row)
		}
	}
	var added [][]any
	var replaced []int64
	for end, fresh := range byWeek {
		earlier, ids, err := s.prunedWeeks(ctx, source, end-1, end)
		if err != nil {
			return nil, err
		}
		var week []prunedRun
		for _, run := range merge(fresh, earlier) {
			week = append(week, prune(run))
		}
		body, err := pack(week)
		if err != nil {
			return nil, err
		}
		added = append(added, []any{source, end, len(week), body})
		replaced = append(replaced, ids...)
	}
	return func(tx session) error {
		if err := tx.execRows(ctx, `DELETE FROM crawl_pruned WHERE id IN (%s)`, rowsOf(replaced)); err != nil {
			return err
		}
		return tx.execRows(ctx, `INSERT INTO crawl_pruned (source, week_end, runs, body) VALUES %s`, added)
	}, nil
}

func (s *Store) prunedShelf(source string) shelf {
	return shelf{
		pageEnd: func(ctx context.Context, after int64) (int64, error) {
			return first[int64](ctx, s.often, `SELECT week_end FROM (
					SELECT week_end, sum(runs) OVER (ORDER BY week_end) AS total
					FROM crawl_pruned WHERE source = ? AND week_end > ?
				) weeks WHERE total >= ? ORDER BY week_end LIMIT 1`, source, after, pageRuns)
		},
		read: func(ctx context.Context, after, until int64) ([]Row, error) {
			lastWeekEnd := min(until, endOfTime-weekMicros) + weekMicros
			rows, _, err := s.prunedWeeks(ctx, source, after, lastWeekEnd)
			outside := func(row Row) bool { return micros(row.At()) <= after || micros(row.At()) > until }
			return slices.DeleteFunc(rows, outside), err
		},
	}
}
