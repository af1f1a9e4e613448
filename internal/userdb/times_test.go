package userdb

import (
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestMySQLTimeColumns(t *testing.T) {
	database := testkit.MariaDB(t)
	// In each case one row is from a second before the run, and the other from a second into it.
	for _, c := range []struct{ declared, zone, before, during string }{
		{"TIMESTAMP NULL", "", "FROM_UNIXTIME(1751371199)", "FROM_UNIXTIME(1751371201)"},
		{"TIMESTAMP(6) NULL", "America/New_York", "FROM_UNIXTIME(1751371199)", "FROM_UNIXTIME(1751371201)"},
		{"DATETIME", "", "'2025-07-01 11:59:59'", "'2025-07-01 12:00:01'"},
		{"DATETIME(6)", "America/New_York", "'2025-07-01 07:59:59'", "'2025-07-01 08:00:01'"},
		{"DATETIME", "Pacific/Kiritimati", "'2025-07-02 01:59:59'", "'2025-07-02 02:00:01'"},
		{"DATETIME", "", "'0000-00-00 00:00:00'", "'2025-07-01 12:00:01'"},
		{"INT UNSIGNED", "Europe/Berlin", "1751371199", "1751371201"},
		{"BIGINT", "", "1751371199000", "1751371201000"},
		{"DOUBLE", "", "1751371199.5", "1751371201"},
		{"VARCHAR(40)", "Europe/Berlin", "'2025-07-01T13:59:59.5'", "'2025-07-01 14:00:01'"},
		{"VARCHAR(40)", "Europe/Berlin", "'2025-07-01T11:59:59Z'", "'2025-07-01T12:00:01.000Z'"},
		{"TEXT", "", "'2025-07-01T17:44:59+05:45'", "'2025-07-01T08:30:01-03:30'"},
		{"VARBINARY(40)", "", "'2025-07-01 13:59:59 +0200'", "'2025-07-01 04:00:01-08'"},
	} {
		execute(t, database, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (Seen "+c.declared+")",
			"INSERT INTO goods VALUES ("+c.before+"), ("+c.during+"), (NULL)")
		table := config.Table{Name: "goods", TimeColumn: "seen"}
		if c.zone != "" {
			table.Zone = testkit.Must(time.LoadLocation(c.zone))
		}
		var latest stamp
		testkit.Check(t, read(t.Context(), &table, database, nil, func(r *rows) (err error) {
			latest, err = r.newest(t.Context(), testkit.Must(r.timeColumn(t.Context()))(started), started.Add(time.Hour))
			return err
		}))
		testkit.Equal(t, []any{c.during, profileOf(t, database, table, "r").Items, latest.at}, []any{c.during, 1, started.Add(time.Second)})
	}
}

func TestMySQLTimeColumnsThatCannotTellARunsRows(t *testing.T) {
	database := testkit.MariaDB(t)
	for _, c := range []struct{ declared, value, cause string }{
		{"DATE", "2025-07-01", "holds dates only"},
		{"DATETIME", "0000-00-00 00:00:00", `holds "0000-00-00 00:00:00"`},
		{"DATETIME", "2025-07-01 14:00:01", "set table_timezone"},
		{"TEXT", "Monday", `holds "Monday"`},
	} {
		execute(t, database, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (seen "+c.declared+")", "INSERT INTO goods VALUES ('"+c.value+"')")
		_, _, err := Profile(t.Context(), sourceOf(config.Table{Name: "goods", TimeColumn: "seen"}), database, runNamed("r"))
		testkit.Contains(t, err, c.cause)
	}
}

func TestAMySQLTimestampRaisesNoDoubt(t *testing.T) {
	database := testkit.MariaDB(t)
	execute(t, database, "CREATE TABLE goods (seen TIMESTAMP)", "INSERT INTO goods VALUES (FROM_UNIXTIME(1751371000))")
	testkit.Equal(t, profileOf(t, database, config.Table{Name: "goods", TimeColumn: "seen"}, "r").Items, 0)
}

func TestMySQLTraces(t *testing.T) {
	database := testkit.MariaDB(t)
	execute(t, database, "CREATE TABLE beats (run_id INT, phase TEXT, detail TEXT, updated_at DATETIME)",
		"INSERT INTO beats VALUES (1, 'done', '', '2025-06-30 21:00:00'), (2, 'list', NULL, '2025-07-01 21:00:00'), (3, '', '', 0)",
		"CREATE TABLE chunks (chunk_from DATE, chunk_to DATETIME)",
		"INSERT INTO chunks VALUES ('2025-06-30', '2025-07-01 12:00:00'), ('2025-07-05', 0)")
	table := config.Table{Name: "beats", TimeColumn: "updated_at", Zone: testkit.Must(time.LoadLocation("Asia/Tokyo"))}
	source := sourceOf(table)
	source.HeartbeatTable, source.CoverageTable = "beats", "chunks"
	testkit.Equal(t, testkit.Must(Newest(t.Context(), &table, database, started)), started)
	testkit.Equal(t, testkit.Must(Heartbeat(t.Context(), source, database)), crawl.Heartbeat{RunID: "2", Phase: "list", UpdatedAt: started})
	testkit.Equal(t, testkit.Must(Coverage(t.Context(), source, database)), []crawl.Days{crawl.DaysBetween(started.AddDate(0, 0, -1), started)})
}
