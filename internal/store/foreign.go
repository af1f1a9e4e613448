package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"crawlwatch/internal/sqldb"
)

// ReadRuns visits every row of another database's crawl_runs without changing that database.
func ReadRuns(ctx context.Context, target string, visit func(Row) error) error {
	db, err := sqldb.Open(target, true)
	if err != nil {
		return err
	}
	defer db.Close()
	s := session{runner: db, dialect: dialectOf(target)}
	query := `SELECT ` + runColumns + `, NULL, NULL, NULL, NULL, NULL FROM crawl_runs`
	version, err := s.version(ctx)
	if errors.Is(err, ErrNewerSchema) {
		return err
	}
	if version > 0 {
		query = `SELECT ` + rowColumns + `, d.output` + fromRuns
	}
	return s.each(ctx, query, nil, func(rows *sql.Rows) error {
		var raw rawRow
		var output any
		if err := raw.scan(rows, &output); err != nil {
			return err
		}
		row := raw.row()
		if row.Unreadable != nil {
			return fmt.Errorf("run %q: %w", row.ID, row.Unreadable)
		}
		row.Output = sqldb.Text(output)
		return visit(row)
	})
}
