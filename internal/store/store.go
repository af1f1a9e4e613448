// Package store holds all SQL for crawlwatch's own tables, written once for SQLite and PostgreSQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/sqldb"
)

// ErrNotFound says that no row has the given id.
var ErrNotFound = errors.New("not found")

// ErrUnreadable says that another program wrote a row that makes no sense.
var ErrUnreadable = errors.New("cannot be read")

// Store is an open database at the current schema version.
type Store struct {
	session
	// often is for the queries that are made for each source. It keeps them compiled, so their text must be constant.
	often  session
	db     *sql.DB
	target string
}

// Open connects to a SQLite path or a PostgreSQL URL, and creates or migrates the tables.
func Open(ctx context.Context, target string) (*Store, error) {
	if !sqldb.IsPostgres(target) {
		sqldb.Create(target)
	}
	db, err := sqldb.Open(target, false)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(8)
	s := &Store{session: session{runner: db, dialect: dialectOf(target)}, db: db, target: target}
	if err := s.migrate(ctx); err != nil {
		_ = db.Close() // the failure to open is the one to report
		return nil, fmt.Errorf("database %s: %w", s.Name(), err)
	}
	s.often = s.session
	if s.dialect == &sqlite {
		s.settleAccess(ctx)
		s.often.runner = &preparing{on: db}
	}
	return s, nil
}

// Close ends the connections.
func (s *Store) Close() error { return s.db.Close() }

// Name identifies the database without its password.
func (s *Store) Name() string { return sqldb.Identity(s.target) }

// Ping checks that the tables can be read.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.version(ctx)
	return err
}

// session runs queries, written with ? for each argument, on a pool or in a transaction.
type session struct {
	runner  runner
	dialect *dialect
}

type runner interface {
	sqldb.Querier
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

func (s session) translate(query string) string {
	if strings.Contains(query, "{") {
		query = s.dialect.words.Replace(query)
	}
	if s.dialect != &postgres {
		return query
	}
	var numbered strings.Builder
	for i, part := range strings.Split(query, "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

func (s session) exec(ctx context.Context, query string, args ...any) error {
	_, err := s.changed(ctx, query, args...)
	return err
}

// changed runs a statement and returns how many rows it touched.
func (s session) changed(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := s.runner.ExecContext(ctx, s.translate(query), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s session) each(ctx context.Context, query string, args []any, visit func(*sql.Rows) error) error {
	return sqldb.Each(ctx, s.runner, s.translate(query), args, visit)
}

// collect reads every row of a query.
func collect[T any](ctx context.Context, s session, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	var all []T
	err := s.each(ctx, query, args, func(rows *sql.Rows) error {
		value, err := scan(rows)
		all = append(all, value)
		return err
	})
	return all, err
}

func single[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// first reads the one column of a query's first row, or the zero value if there is no row.
func first[T any](ctx context.Context, s session, query string, args ...any) (value T, err error) {
	values, err := collect(ctx, s, single[T], query, args...)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

const chunkRows = 200

// inChunks calls send with the query's VALUES or IN list, written as %s, filled for each chunk of rows.
func inChunks(query string, rows [][]any, send func(query string, args ...any) error) error {
	for chunk := range slices.Chunk(rows, chunkRows) {
		row := "(?" + strings.Repeat(",?", len(chunk[0])-1) + ")"
		if err := send(fmt.Sprintf(query, row+strings.Repeat(","+row, len(chunk)-1)), slices.Concat(chunk...)...); err != nil {
			return err
		}
	}
	return nil
}

func (s session) execRows(ctx context.Context, query string, rows [][]any) error {
	return inChunks(query, rows, func(query string, args ...any) error { return s.exec(ctx, query, args...) })
}

// eachOfRows is execRows for a query that returns rows.
func (s session) eachOfRows(ctx context.Context, query string, rows [][]any, visit func(*sql.Rows) error) error {
	return inChunks(query, rows, func(query string, args ...any) error { return s.each(ctx, query, args, visit) })
}

func rowsOf[T any](values []T) [][]any {
	rows := make([][]any, len(values))
	for i, value := range values {
		rows[i] = []any{value}
	}
	return rows
}

// write runs one transaction. On SQLite it takes the write lock at once.
func (s *Store) write(ctx context.Context, work func(session) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(session{runner: tx, dialect: s.dialect}); err != nil {
		_ = tx.Rollback() // the work's error is the one to report
		return err
	}
	return tx.Commit()
}

// micros is how times are stored outside the public columns; 0 is the zero time.
func micros(at time.Time) int64 {
	if at.IsZero() {
		return 0
	}
	return at.UnixMicro()
}

func fromMicros(count int64) time.Time {
	if count == 0 {
		return time.Time{}
	}
	return time.UnixMicro(count).UTC()
}

// iso is how times are written to the public columns. Python's fromisoformat reads it in every version.
func iso(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format("2006-01-02T15:04:05.000000") + "+00:00"
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
