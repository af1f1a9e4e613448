package userdb

import (
	"fmt"
	"strings"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func TestWhatIsBlank(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		execute(t, database, "CREATE TABLE goods (url TEXT, note TEXT, price NUMERIC(6, 2), more JSON)", `INSERT INTO goods VALUES
			('/1', 'null', 1.25, '{"a": null}'), ('/2', '""', 0, '[0]'), ('/3', '`+strings.Repeat(" ", 5000)+`page', 1, 'false'),
			('/4', 'x', 1, '0'), ('/5', 'x', 1, '"x"'),
			('/6', '[]', -1.25, '[ ]'), ('/7', ' {} ', NULL, '{}'), ('/8', '`+"\u00a0\t"+`', 1, 'null'), ('/9', '', 1, '""'),
			('/10', ' N/A', 1, '"N/A"'), ('/11', NULL, 1, NULL)`)
		for _, table := range []config.Table{{Name: "goods"}, {Query: "SELECT * FROM goods"}} {
			reading := profileOf(t, database, table, "r", "N/A", "-1.25")
			testkit.Equal(t, []any{reading.Origin, reading.Items}, []any{crawl.OriginTable, 11})
			testkit.Equal(t, reading.Nulls, map[string]int{"url": 0, "note": 6, "price": 2, "more": 6, "more.a": 11})
			testkit.Equal(t, reading.Examples["more"], []string{"/6", "/7", "/8"})
			kinds := map[string][]string{}
			for _, f := range reading.Profile.Fields {
				kinds[f.Name] = f.Kinds
			}
			testkit.Equal(t, kinds, map[string][]string{
				"url": {"text"}, "note": {"text"}, "price": {"number"}, "more": {"list", "object", "text", "number", "boolean"},
				"more.a": nil,
			})
		}
	})
}

func TestTheTypesOfEachDatabase(t *testing.T) {
	type column struct{ declared, filled, blank, kind string }
	columns := map[*dialect][]column{
		&sqlite: {
			{"BLOB", "x'00ff'", "x''", "text"}, {"REAL", "0.5", "-1", "number"}, {"DATETIME", "'2025-01-01 00:00:00'", "''", "text"},
		},
		&postgres: {
			{"bytea", `'\x00ff'`, "''", "text"}, {"boolean", "false", "NULL", "boolean"}, {"text[]", "'{a}'", "'{}'", "list text"},
			{"timestamptz", "'infinity'", "NULL", "text"}, {"interval", "'1 day'", "NULL", "text"}, {"jsonb", "'[1]'", "'null'", "list number"},
			{"float8", "'Infinity'", "'NaN'", "number"}, {"real", "0", "'NaN'", "number"}, {"numeric(6, 2)", "0", "'NaN'", "number"},
			{"float8[]", "'{1,NaN}'", "'{}'", "list number"}, {"numeric[]", "'{NaN,1}'", "NULL", "list number"},
			{"text", "'Nan'", "'NaN'", "text"}, {"char(3)", "'a'", "''", "text"},
		},
		&mysql: {
			{"BLOB", "x'00ff'", "''", "text"}, {"BIT(8)", "32", "NULL", "number"}, {"BIGINT UNSIGNED", "18446744073709551615", "NULL", "number"},
			{"DATETIME", "now()", "0", "text"}, {"DATE", "'2025-01-01'", "0", "text"}, {"TIMESTAMP NULL", "now()", "0", "text"},
			{"SET('a')", "'a'", "''", "text"}, {"POINT", "POINT(1, 2)", "NULL", "text"}, {"TIME", "'00:00'", "NULL", "text"},
			{"FLOAT", "0", "NULL", "number"}, {"LONGTEXT COLLATE utf8mb4_bin", "'null'", "''", "text"},
		},
	}
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		for _, c := range columns[dialectOf(database)] {
			execute(t, database, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (a "+c.declared+")",
				"INSERT INTO goods VALUES ("+c.filled+"), ("+c.filled+"), ("+c.blank+")")
			reading := profileOf(t, database, config.Table{Name: "goods"}, "r", "-1.0")
			testkit.Equal(t, []any{c.declared, reading.Nulls["a"], reading.Profile.Field("a").Kinds}, []any{c.declared, 1, strings.Fields(c.kind)})
		}
	})
}

func TestARunWithNoRowsKeepsItsFieldsAndItsDoubt(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		zoneless := "TIMESTAMP"
		if sqldb.IsMySQL(database) {
			zoneless = "DATETIME"
		}
		execute(t, database, "CREATE TABLE goods (seen "+zoneless+")", "INSERT INTO goods VALUES ('2025-07-01 11:50:00')")
		source := sourceOf(config.Table{Name: "goods", TimeColumn: "seen"})
		reading, notes, err := Profile(t.Context(), source, database, runNamed("r"))
		testkit.Check(t, err)
		testkit.Equal(t, []any{reading.Items, reading.Nulls}, []any{0, map[string]int{"seen": 0}})
		testkit.Contains(t, notes, "10m before the run", "set table_timezone")
	})
}

func TestTheWidestSQLiteTable(t *testing.T) {
	const width = 2000
	var names []string
	want := map[string]int{}
	for i := range width {
		names = append(names, fmt.Sprint("c", i))
		want[names[i]] = 2
	}
	want["c0"], want["c1999"] = 1, 0
	database := t.TempDir() + "/goods.db"
	execute(t, database, "CREATE TABLE goods ("+strings.Join(names, ", ")+")", "INSERT INTO goods (c0, c1999) VALUES (1, 2), (NULL, 3)")
	testkit.Equal(t, profileOf(t, database, config.Table{Name: "goods"}, "r").Nulls, want)
}

func TestNoWholeRowIsKept(t *testing.T) {
	database := t.TempDir() + "/goods.db"
	execute(t, database, "CREATE TABLE goods (url TEXT, request JSON)", `INSERT INTO goods VALUES ('/1', '{"token": "hunter2"}')`)
	testkit.Contains(t, fmt.Sprint(profileOf(t, database, config.Table{Name: "goods"}, "r")), "request", "!hunter2")
}

func TestEveryEntryOfAListInATableCounts(t *testing.T) {
	lists := map[*dialect][2]string{&sqlite: {"JSON", `'["a", "<b>b</b>", "c"]'`}, &postgres: {"text[]", `'{a,<b>b</b>,c}'`}}
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		list, hasLists := lists[dialectOf(database)]
		if !hasLists { // MariaDB's JSON is text
			return
		}
		execute(t, database, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (a "+list[0]+")", "INSERT INTO goods VALUES ("+list[1]+")")
		f := profileOf(t, database, config.Table{Name: "goods"}, "r").Profile.Field("a")
		testkit.Equal(t, []int64{f.Values, f.Entries, f.Markup}, []int64{1, 3, 1})
	})
}
