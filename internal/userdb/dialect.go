package userdb

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"crawlwatch/internal/sqldb"
)

// dialect is all that differs between the kinds of database. Its functions take a column as SQL, already quoted.
type dialect struct {
	quoteMark string
	// placeholder goes before a parameter's number. A dialect that cannot number them has literal instead.
	placeholder string
	literal     func(value string) string
	// verbatim matches the parts of a user's query in which a colon begins no parameter.
	verbatim string
	// timeLayout spells :started_at. spacedLayout, if there is one, does so for times that are texts with no T.
	timeLayout, spacedLayout string
	// setOffset, if there is one, is the format of a statement that puts the connection in a zone such as +02:00.
	setOffset string
	// clockQuery gives a server's time in microseconds since 1970, and the offset of its zone in seconds.
	clockQuery string
	// byteOrder follows a text in ORDER BY.
	byteOrder string

	// prepare, if there is one, sets the zone and the time limit: a server would go on with a query whose client has left.
	prepare func(ctx context.Context, tx *sql.Tx, zone *time.Location) error
	// asText gives a column of any type as text.
	asText func(column string) string
	// hasText is the condition that a column of any type is exactly this text.
	hasText func(column, text string) string
	// times reads a time column. Its times with no zone are offset seconds ahead of UTC.
	times func(column, typeName string, offset int) timeColumn
	// trueType, if there is one, corrects the name that the driver gives to a column's type.
	trueType func(ctx context.Context, r *rows, column, typeName string) (string, error)
	// cell says how to fetch a column for the profile, and what its values are.
	cell   func(column, typeName string) (expression string, holds content)
	stream func(sqldb.Stream, context.Context, sqldb.Querier) error
}

func dialectOf(target string) *dialect {
	switch {
	case sqldb.IsPostgres(target):
		return &postgres
	case sqldb.IsMySQL(target):
		return &mysql
	}
	return &sqlite
}

func (d *dialect) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

// column is qualified, because SQLite takes an unknown bare "name" for a string.
func (d *dialect) column(name string) string { return "t." + d.quote(name) }

// standardVerbatim is what SQLite and PostgreSQL share.
const standardVerbatim = `'[^']*'|"[^"]*"|--[^\n]*|::\w+`

func castAsText(column string) string { return "CAST(" + column + " AS TEXT)" }

func castHasText(column, text string) string { return castAsText(column) + " = " + text }

// millisecondsLeft is never 0, which to a server means no limit.
func millisecondsLeft(deadline time.Time) int64 { return max(time.Until(deadline).Milliseconds(), 1) }
