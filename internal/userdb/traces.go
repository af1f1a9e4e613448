package userdb

import (
	"context"
	"fmt"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// Newest returns the latest value of a table's time column that is not in the future, or the zero time if it has no rows.
func Newest(ctx context.Context, table *config.Table, own string, now time.Time) (at time.Time, err error) {
	err = read(ctx, table, own, nil, func(r *rows) error {
		times, err := r.timeColumn(ctx)
		if err != nil {
			return err
		}
		present, horizon := now.Add(clockSlack), now.Add(farthestZone+clockSlack)
		newest, err := r.newest(ctx, times(now), horizon)
		if newest.within(span{now.Add(nearestZone), horizon}) && r.takenForUTC(newest) && !newest.dateOnly() {
			return fmt.Errorf("read as UTC, its newest row is dated %s from now: %s", text.Span(newest.at.Sub(now)), r.zoneRemedy())
		}
		if newest.within(span{present, horizon}) {
			newest, err = r.newest(ctx, times(now), present)
		}
		if newest.at.After(present) {
			return fmt.Errorf("every row is dated in the future; correct the clock or the code that fills %s", table.TimeColumn)
		}
		at = newest.at
		return err
	})
	return at, err
}

// Heartbeat reads a scraper's own table of run_id, phase, detail and updated_at. It is nil if there is no row.
func Heartbeat(ctx context.Context, source *config.Source, own string) (beat *crawl.Heartbeat, err error) {
	table := &config.Table{
		Database: source.Table.Database, Name: source.HeartbeatTable, TimeColumn: "updated_at", Zone: source.Table.Zone,
	}
	err = read(ctx, table, own, nil, func(r *rows) error {
		around, err := r.timeColumn(ctx)
		if err != nil {
			return err
		}
		now := time.Now()
		times := around(now)
		// A row that is further ahead than any zone must not hide the others.
		const query = "SELECT t.run_id, t.phase, t.detail, %s, t.updated_at FROM %s WHERE t.updated_at IS NOT NULL " +
			"ORDER BY %[3]s <= %[4]s DESC, %[3]s DESC"
		values, err := r.one(ctx, fmt.Sprintf(query, times.value(), r.from, times.expression, times.literal(now.Add(farthestZone))), 5)
		if err != nil {
			return err
		}
		updated, stored := values[3], values[4]
		if stored == nil {
			return nil
		}
		if updated == nil {
			updated = stored // more spellings can be read here than in the database
		}
		beat = &crawl.Heartbeat{RunID: sqldb.Text(values[0]), Phase: sqldb.Text(values[1]), Detail: sqldb.Text(values[2])}
		beat.UpdatedAt, err = times.read(updated)
		return err
	})
	return beat, err
}

// Coverage reads the ranges in a scraper's own table of chunk_from and chunk_to.
func Coverage(ctx context.Context, source *config.Source, own string) (covered []crawl.Days, err error) {
	table := &config.Table{Database: source.Table.Database, Name: source.CoverageTable}
	err = read(ctx, table, own, nil, func(r *rows) error {
		return r.each(ctx, "SELECT DISTINCT t.chunk_from, t.chunk_to FROM "+r.from, 2, func(values []any) error {
			from, err := chunkEnd(values[0])
			if err != nil {
				return fmt.Errorf("chunk_from: %w", err)
			}
			to, err := chunkEnd(values[1])
			if err != nil {
				return fmt.Errorf("chunk_to: %w", err)
			}
			if !from.IsZero() && !to.IsZero() {
				covered = append(covered, crawl.DaysBetween(from, to))
			}
			return nil
		})
	})
	return crawl.MergeDays(covered), err
}

// chunkEnd is zero if the row gives none.
func chunkEnd(value any) (time.Time, error) {
	if strings.HasPrefix(sqldb.Text(value), zeroDate) {
		return time.Time{}, nil
	}
	return sqldb.Time(value)
}
