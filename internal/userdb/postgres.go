package userdb

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/sqldb"
)

var postgres = dialect{
	quoteMark:   `"`,
	placeholder: "$",
	verbatim:    standardVerbatim,
	timeLayout:  "2006-01-02T15:04:05.000000-07:00",
	setOffset:   "SET LOCAL TIME ZONE INTERVAL '%s' HOUR TO MINUTE",
	clockQuery:  postgresClock,
	byteOrder:   ` COLLATE "C"`,
	prepare:     preparePostgres,
	asText:      castAsText,
	hasText:     castHasText,
	times:       postgresTimes,
	cell:        postgresCell,
	stream:      sqldb.Stream.FromServer,
}

// postgresClock cannot ask for the zone itself, which the connection has overridden. initdb gives the log the same one.
const postgresClock = `SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint,
	extract(epoch FROM timezone(zone, now()) - timezone('UTC', now()))::int
	FROM (SELECT coalesce(min(split_part(setting, '=', 2)), current_setting('log_timezone')) AS zone
		FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase, unnest(setconfig) AS setting
		WHERE datname = current_database() AND setting ILIKE 'timezone=%') AS server`

var postgresNumbers = []string{"INT2", "INT4", "INT8", "FLOAT4", "FLOAT8", "NUMERIC"}

// preparePostgres changes only the transaction, since the connection may be PgBouncer's.
func preparePostgres(ctx context.Context, tx *sql.Tx, zone *time.Location) error {
	deadline, limited := ctx.Deadline()
	if limited {
		_, err := tx.ExecContext(ctx, fmt.Sprintf("SET LOCAL statement_timeout = %d", millisecondsLeft(deadline)))
		if err != nil {
			return err
		}
	}
	if zone == nil {
		return nil
	}
	_, err := tx.ExecContext(ctx, "SELECT set_config('timezone', $1, true)", zone.String())
	return err
}

func postgresTimes(column, typeName string, offset int) timeColumn {
	if slices.Contains(postgresNumbers, typeName) {
		return epochColumn(epochSeconds(column))
	}
	if typeName == "TIMESTAMP" { // a cast would take the hour that comes twice in autumn for the later one
		return clockTimes(column, offset)
	}
	// The transaction is in the table's zone, so the cast is enough.
	literal := func(at time.Time) string { return "'" + at.UTC().Format(time.RFC3339Nano) + "'" }
	return timeColumn{expression: column + "::timestamptz", literal: literal}
}

func postgresCell(column, typeName string) (string, content) {
	switch {
	case slices.Contains(postgresNumbers, typeName):
		return castAsText(column), numbers
	case typeName == "BOOL":
		return column, texts
	case typeName == "BYTEA":
		return fmt.Sprintf("substr(%s, 1, %d)", column, fetchedLength), texts
	case strings.HasPrefix(typeName, "JSON"):
		return castAsText(column), jsonValues
	case strings.HasPrefix(typeName, "_"):
		return castAsText("to_json(" + column + ")"), jsonValues
	}
	return fmt.Sprintf("left(%s, %d)", castAsText(column), fetchedLength), texts
}
