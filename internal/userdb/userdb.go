// Package userdb reads a scraper's own tables: read-only, and within the context's time limit.
package userdb

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/sqldb"
)

// rows is a table or query, open in a read-only transaction.
type rows struct {
	*dialect
	tx     *sql.Tx
	table  *config.Table
	server serverClock
	// from is the table or query under the alias t. Its parameters are the first fromArgs of the args.
	from     string
	args     []any
	fromArgs int
}

// read opens a table for some work. A table that names no database is in own. The run gives a query its parameters.
func read(ctx context.Context, table *config.Table, own string, run *crawl.Run, work func(*rows) error) (err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("it did not answer in time: %w", ctx.Err())
		}
		err = secret.Error(err)
	}()
	target, err := table.Database.Or(config.Literal(own)).ScraperDatabase()
	if err != nil {
		return err
	}
	db, err := sqldb.Open(target, true)
	if err != nil {
		return err
	}
	defer db.Close()
	// Counts are compared with each other, so all must be of the same rows.
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	r := &rows{dialect: dialectOf(target), tx: tx, table: table}
	err = r.open(ctx, run)
	if err != nil {
		return err
	}
	return work(r)
}

func (r *rows) open(ctx context.Context, run *crawl.Run) (err error) {
	if run != nil && (r.table.TimeColumn != "" || r.table.Query != "") {
		r.server, err = r.readClock(ctx) // before the connection leaves the server's zone
	}
	if err == nil && r.prepare != nil {
		err = r.prepare(ctx, r.tx, r.table.Zone)
	}
	if err != nil {
		return err
	}
	if r.table.Query != "" {
		return r.openQuery(ctx, run)
	}
	parts := strings.Split(r.table.Name, ".")
	for i, part := range parts {
		parts[i] = r.quote(part)
	}
	r.from = strings.Join(parts, ".") + " t"
	return nil
}

// zone is that of the table's times that have none.
func (r *rows) zone() *time.Location { return cmp.Or(r.table.Zone, time.UTC) }

// arg returns what stands for a value in a query, any number of times and in any place.
func (r *rows) arg(value string) string {
	if r.literal != nil {
		return r.literal(value)
	}
	r.args = append(r.args, value)
	return r.placeholder + strconv.Itoa(len(r.args))
}

func (r *rows) each(ctx context.Context, query string, width int, visit func([]any) error) error {
	return sqldb.Each(ctx, r.tx, query, r.args, func(result *sql.Rows) error {
		values, err := sqldb.ScanAll(result, width)
		if err != nil {
			return err
		}
		return visit(values)
	})
}

// one returns the first row of a query; with no row, every value is NULL.
func (r *rows) one(ctx context.Context, query string, width int) ([]any, error) {
	values := make([]any, width)
	err := r.each(ctx, query+" LIMIT 1", width, func(row []any) error { values = row; return nil })
	return values, err
}

// columns describes what a select list gives.
func (r *rows) columns(ctx context.Context, list string) ([]*sql.ColumnType, error) {
	result, err := r.tx.QueryContext(ctx, "SELECT "+list+" FROM "+r.from+" LIMIT 0", r.args[:r.fromArgs]...)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	if err := result.Err(); err != nil {
		return nil, err
	}
	return result.ColumnTypes()
}
