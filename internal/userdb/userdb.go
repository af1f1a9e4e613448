// Package userdb reads a scraper's own tables: inside their database, read-only, and within the context's time limit.
package userdb

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/sqldb"
)

// rows is a table or query, open in a read-only transaction.
type rows struct {
	tx       *sql.Tx
	postgres bool
	table    *config.Table
	// from is the table or query under the alias t, with args as its parameters.
	from string
	args []any
}

// read opens a table for some work. A table that names no database is in own. The run gives a query its parameters.
func read(ctx context.Context, table *config.Table, own string, run *crawl.Run, work func(*rows) error) (err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = fmt.Errorf("it did not answer in time: %w", ctx.Err())
		}
		err = secret.Error(err)
	}()
	target, err := table.Database.Or(config.Literal(own)).Database()
	if err != nil {
		return err
	}
	db, err := sqldb.Open(target, true)
	if err != nil {
		return err
	}
	defer db.Close()
	r := &rows{postgres: sqldb.IsPostgres(target), table: table}
	if r.tx, err = db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true}); err != nil {
		return err
	}
	defer func() { _ = r.tx.Rollback() }() // nothing was written
	if deadline, limited := ctx.Deadline(); limited && r.postgres {
		// The server would otherwise go on with a query whose client has left.
		if _, err := r.tx.ExecContext(ctx, "SET LOCAL statement_timeout = "+strconv.FormatInt(max(time.Until(deadline).Milliseconds(), 1), 10)); err != nil {
			return err
		}
	}
	parts := strings.Split(table.Name, ".")
	for i, part := range parts {
		parts[i] = quote(part)
	}
	if r.from = strings.Join(parts, ".") + " t"; table.Query != "" {
		r.from = "(" + r.bind(strings.TrimRight(table.Query, "; \t\n"), run) + "\n) t"
	}
	return work(r)
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// column is qualified, because SQLite takes an unknown bare "name" for a string.
func column(name string) string { return "t." + quote(name) }

// arg adds a parameter and returns its placeholder.
func (r *rows) arg(value any) string {
	if r.args = append(r.args, value); r.postgres {
		return "$" + strconv.Itoa(len(r.args))
	}
	return "?" + strconv.Itoa(len(r.args))
}

var parameters = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'[^']*'|"[^"]*"|--[^\n]*|::\w+|:(run_id|started_at)\b`)
})

func (r *rows) bind(query string, run *crawl.Run) string {
	if run == nil {
		run = &crawl.Run{StartedAt: time.Unix(0, 0)}
	}
	return parameters().ReplaceAllStringFunc(query, func(token string) string {
		switch token {
		case ":run_id":
			return r.arg(run.ID)
		case ":started_at":
			return r.arg(run.StartedAt.UTC().Format("2006-01-02T15:04:05.000000") + "+00:00")
		}
		return token
	})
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

func (r *rows) columns(ctx context.Context) ([]*sql.ColumnType, error) {
	result, err := r.tx.QueryContext(ctx, "SELECT * FROM "+r.from+" LIMIT 0", r.args...)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	if err := result.Err(); err != nil {
		return nil, err
	}
	return result.ColumnTypes()
}

// timeOf is an expression for the time column that compares rightly however it is spelled,
// and a way to write a time to compare it with.
func (r *rows) timeOf(ctx context.Context) (expression string, literal func(time.Time) string, err error) {
	c := column(r.table.TimeColumn)
	epoch := func(at time.Time) string { return strconv.FormatFloat(float64(at.UnixMilli())/1000, 'f', 3, 64) }
	number := fmt.Sprintf("CASE WHEN %s > 1e11 THEN %s / 1000.0 ELSE %s END", c, c, c)
	if !r.postgres {
		return fmt.Sprintf("(CASE WHEN typeof(%s) = 'text' THEN unixepoch(%s, 'subsec') ELSE %s END)", c, c, number), epoch, nil
	}
	types, err := r.columns(ctx)
	for _, t := range types {
		if kind := t.DatabaseTypeName(); t.Name() == r.table.TimeColumn && (strings.HasPrefix(kind, "INT") || strings.HasPrefix(kind, "FLOAT") || kind == "NUMERIC") {
			return "(" + number + ")", epoch, err
		}
	}
	return c + "::timestamptz", func(at time.Time) string { return "'" + at.UTC().Format(time.RFC3339Nano) + "'" }, err
}

// writtenBy is the condition for a run's rows, or "" if the table does not say which they are.
func (r *rows) writtenBy(ctx context.Context, run *crawl.Run) (string, error) {
	switch {
	case r.table.RunColumn != "":
		return "CAST(" + column(r.table.RunColumn) + " AS TEXT) = " + r.arg(run.ID), nil
	case r.table.TimeColumn != "":
		// A column of whole seconds may stamp the run's first rows just before its start.
		at, literal, err := r.timeOf(ctx)
		return fmt.Sprintf("(%s >= %s OR %s = %s)", at, literal(run.StartedAt), at, literal(run.StartedAt.Truncate(time.Second))), err
	}
	return "", nil
}
