package userdb

import (
	"context"
	"errors"
	"iter"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
)

// Count counts a sink's rows and, if the sink says which they are, those that a run wrote. The run may be nil.
func Count(ctx context.Context, sink *config.Table, own string, run *crawl.Run) (counted crawl.SinkRows, err error) {
	err = read(ctx, sink, own, run, func(r *rows) (err error) {
		var written runRows
		ofRun := "NULL"
		if run != nil {
			written, err = r.writtenBy(ctx, run)
			if err != nil {
				return err
			}
		}
		if written.condition != "" {
			ofRun = "count(CASE WHEN " + written.condition + " THEN 1 END)"
		}
		values, err := r.one(ctx, "SELECT count(*), "+ofRun+" FROM "+r.from, 2)
		counted.Total, _ = values[0].(int64)
		if count, known := values[1].(int64); known {
			counted.OfRun = &count
		}
		return err
	})
	return counted, err
}

// Entry is one row of a sink.
type Entry struct{ ID, Hash string }

// Entries streams a sink's rows in the byte order of their ids, which is the same in every database.
func Entries(ctx context.Context, sink *config.Table, own string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		stopped := false
		err := read(ctx, sink, own, nil, func(r *rows) error {
			id, hash := "coalesce("+r.asText(r.column(sink.IDColumn))+", '')", "''"
			if sink.HashColumn != "" {
				hash = r.asText(r.column(sink.HashColumn))
			}
			query := "SELECT " + id + ", " + hash + " FROM " + r.from + " ORDER BY " + id + r.byteOrder + ", " + hash + r.byteOrder
			return r.each(ctx, query, 2, func(values []any) error {
				stopped = !yield(Entry{ID: sqldb.Text(values[0]), Hash: sqldb.Text(values[1])}, nil)
				if stopped {
					return errors.New("stopped")
				}
				return nil
			})
		})
		if err != nil && !stopped {
			yield(Entry{}, err)
		}
	}
}
