package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"crawlwatch/internal/text"
)

// Querier is a database, a connection or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Each runs a query and calls visit for each row.
func Each(ctx context.Context, db Querier, query string, args []any, visit func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// ScanAll reads a row of n columns of any type.
func ScanAll(rows *sql.Rows, n int) ([]any, error) {
	values, places := make([]any, n), make([]any, n)
	for i := range values {
		places[i] = &values[i]
	}
	return values, rows.Scan(places...)
}

// Text writes a column's value the same way for every database. NULL is empty.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case []byte:
		return string(value)
	case time.Time:
		return value.UTC().Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

// Time reads a column that holds a time in any spelling. NULL and blank give the zero time.
func Time(value any) (time.Time, error) {
	at, isTime := value.(time.Time)
	if isTime && text.Plausible(at) {
		return at.UTC().Truncate(time.Microsecond), nil
	}
	written := Text(value)
	if written != "" {
		return text.ParseTime(written)
	}
	return time.Time{}, nil
}
