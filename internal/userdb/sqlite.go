package userdb

import (
	"fmt"
	"strings"

	"crawlwatch/internal/sqldb"
)

var sqlite = dialect{
	quoteMark:    `"`,
	placeholder:  "?",
	verbatim:     standardVerbatim,
	timeLayout:   "2006-01-02T15:04:05.999999",
	spacedLayout: "2006-01-02 15:04:05.999999",
	byteOrder:    " COLLATE BINARY",
	asText:       castAsText,
	hasText:      castHasText,
	times:        sqliteTimes,
	cell:         sqliteCell,
	stream:       sqldb.Stream.FromSQLite,
}

// sqliteTimes goes by each value, since a column's declared type binds none.
func sqliteTimes(column, _ string, offset int) timeColumn {
	fromText := fmt.Sprintf("unixepoch(%s, 'subsec')", column)
	if offset != 0 {
		fromText += fmt.Sprintf(" - CASE WHEN substr(%s, %d) GLOB '*[Zz+-]*' THEN 0 ELSE %d END", column, afterTheDate, offset)
	}
	return epochColumn(fmt.Sprintf("CASE WHEN typeof(%s) = 'text' THEN %s ELSE %s END", column, fromText, epochSeconds(column)))
}

func sqliteCell(column, typeName string) (string, content) {
	if strings.HasPrefix(typeName, "JSON") {
		// The 8 asks whether a blob is SQLite's own binary JSON.
		return fmt.Sprintf("iif(typeof(%[1]s) = 'blob' AND json_valid(%[1]s, 8), json(%[1]s), %[1]s)", column), jsonValues
	}
	return column, textsOrJSON
}
