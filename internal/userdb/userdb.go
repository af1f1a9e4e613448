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
	if table.Zone != nil && r.postgres {
		if _, err := r.tx.ExecContext(ctx, "SELECT set_config('timezone', $1, true)", table.Zone.String()); err != nil {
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
