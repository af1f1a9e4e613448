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
	timeLayout:  isoLayout,
	byteOrder:   ` COLLATE "C"`,
	prepare:     preparePostgres,
	asText:      castAsText,
	hasText:     castHasText,
	times:       postgresTimes,
	cell:        postgresCell,
	stream:      sqldb.Stream.FromServer,
}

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

func postgresTimes(column, typeName string, _ int) timeColumn {
	if slices.Contains(postgresNumbers, typeName) {
		return epochColumn(epochSeconds(column))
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
	case slices.Contains([]string{"_FLOAT4", "_FLOAT8", "_NUMERIC"}, typeName): // to_json would make a text of NaN
		return castAsText("to_json(array_replace(" + column + ", 'NaN', NULL))"), jsonValues
	case strings.HasPrefix(typeName, "_"):
		return castAsText("to_json(" + column + ")"), jsonValues
	}
	return fmt.Sprintf("left(%s, %d)", castAsText(column), fetchedLength), texts
}
