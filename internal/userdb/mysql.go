package userdb

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/sqldb"
)

// zeroDate begins what MySQL stores for a missing date, where NULL is not allowed.
const zeroDate = "0000-00-00"

// mysql is also MariaDB's dialect.
var mysql = dialect{
	quoteMark:  "`",
	literal:    mysqlLiteral,
	verbatim:   `(?s:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|/\*.*?\*/)|(?:#|--[ \t])[^\n]*|` + "`[^`]*`",
	timeLayout: clockLayout,
	setOffset:  "SET SESSION time_zone = '%s'",
	clockQuery: "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)), TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())",
	prepare:    prepareMySQL,
	asText:     mysqlBytes,
	hasText:    mysqlHasText,
	times:      mysqlTimes,
	trueType:   mysqlTrueType,
	cell:       mysqlCell,
	stream:     sqldb.Stream.FromServer,
}

var (
	mysqlNumbers = []string{"TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "DECIMAL", "FLOAT", "DOUBLE", "YEAR"}
	mysqlDates   = []string{"DATE", "DATETIME", "TIMESTAMP"}
)

func isMySQLNumber(typeName string) bool {
	return slices.Contains(mysqlNumbers, strings.TrimPrefix(typeName, "UNSIGNED "))
}

// mysqlLiteral writes hexadecimal, which needs no escaping in any SQL mode.
func mysqlLiteral(value string) string { return fmt.Sprintf("_utf8mb4 X'%x'", value) }

// prepareMySQL works in UTC whatever the table's zone, since a server often has no tables of zones.
func prepareMySQL(ctx context.Context, tx *sql.Tx, _ *time.Location) error {
	// A sort looks at only this many bytes of an id. Much more would overflow the default sort buffer.
	const sortedBytes = 4096
	// A server may be set to cut every result short, and says nothing when it does.
	const allRows uint64 = math.MaxUint64
	var version string
	err := tx.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version)
	if err != nil {
		return err
	}
	settings := fmt.Sprintf("SET SESSION time_zone = '+00:00', max_sort_length = %d, sql_select_limit = %d, %s",
		sortedBytes, allRows, mysqlTimeLimit(ctx, version))
	_, err = tx.ExecContext(ctx, settings)
	return err
}

func mysqlTimeLimit(ctx context.Context, version string) string {
	// The rows of one sink wait while another is sorted, and by default the server hangs up after a minute.
	const patienceSeconds = 3600
	deadline, limited := ctx.Deadline()
	switch {
	case !limited:
		return fmt.Sprintf("net_write_timeout = %d", patienceSeconds)
	case strings.Contains(version, "MariaDB"):
		return fmt.Sprintf("max_statement_time = %.3f", float64(millisecondsLeft(deadline))/1000)
	}
	return fmt.Sprintf("max_execution_time = %d", millisecondsLeft(deadline))
}

// mysqlBytes gives UTF-8 as bytes, since the usual collations ignore case, accents and trailing spaces.
func mysqlBytes(column string) string {
	return fmt.Sprintf("IF(CHARSET(%[1]s) = 'binary', CAST(%[1]s AS BINARY), CAST(CONVERT(%[1]s USING utf8mb4) AS BINARY))", column)
}

// mysqlHasText compares twice: the first can use an index, but takes "4f1c" for the number 4.
func mysqlHasText(column, text string) string {
	return fmt.Sprintf("(%[1]s = %[2]s AND %[3]s = %[2]s)", column, text, mysqlBytes(column))
}

func mysqlTimes(column, typeName string, offset int) timeColumn {
	switch {
	case isMySQLNumber(typeName):
		return epochColumn(epochSeconds(column))
	case typeName == "TIMESTAMP": // the server shows it in the connection's zone, whichever that is
		seconds := epochColumn("UNIX_TIMESTAMP(" + column + ")")
		literal := func(at time.Time) string { return "FROM_UNIXTIME(" + seconds.literal(at) + ")" }
		return timeColumn{expression: column, literal: literal, selected: seconds.expression, zoned: true}
	case slices.Contains(mysqlDates, typeName):
		return clockTimes(column, offset)
	}
	return mysqlTextTimes(column, offset)
}

// mysqlTextTimes takes ISO 8601 apart, because MariaDB's cast drops the zone.
func mysqlTextTimes(column string, offset int) timeColumn {
	text := "CONVERT(" + column + " USING utf8mb4)"
	clock := fmt.Sprintf("CAST(REGEXP_SUBSTR(%s, '^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9:.]+)?') AS DATETIME(6))", text)
	seconds := fmt.Sprintf("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', %s) * 0.000001", clock)
	zone := fmt.Sprintf("NULLIF(REGEXP_SUBSTR(SUBSTR(%s, %d), '[Zz+-].*'), '')", text, afterTheDate)
	// +05:30 becomes 530 and -08 becomes -800; Z, being no number, is 0.
	hhmm := fmt.Sprintf("CAST(RPAD(REPLACE(%s, ':', ''), 5, '0') AS SIGNED)", zone)
	return epochColumn(fmt.Sprintf("%s - coalesce(TIME_TO_SEC(%s * 100), %d)", seconds, hhmm, offset))
}

// mysqlTrueType finds MariaDB's JSON, which passes for text in one collation. Unlike text, it goes into an array unquoted.
func mysqlTrueType(ctx context.Context, r *rows, column, typeName string) (string, error) {
	if !strings.HasSuffix(typeName, "TEXT") {
		return typeName, nil
	}
	const query = "SELECT LENGTH(JSON_ARRAY(%[1]s)) = LENGTH(%[1]s) + LENGTH('[]') FROM %[2]s " +
		"WHERE COLLATION(%[1]s) = 'utf8mb4_bin' AND %[1]s IS NOT NULL"
	unquoted, err := r.one(ctx, fmt.Sprintf(query, column, r.from), 1)
	if sqldb.Text(unquoted[0]) == "1" {
		return "JSON", err
	}
	return typeName, err
}

func mysqlCell(column, typeName string) (string, content) {
	switch {
	case isMySQLNumber(typeName):
		return "CAST(" + column + " AS CHAR)", numbers
	case typeName == "BIT":
		return "CAST(" + column + " + 0 AS CHAR)", numbers
	case slices.Contains(mysqlDates, typeName):
		return column, mysqlDateValues
	case typeName == "JSON":
		return column, jsonValues
	}
	return fmt.Sprintf("LEFT(%s, %d)", column, fetchedLength), texts
}
