package userdb

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

var started = time.Date(2025, 7, 1, 12, 0, 0, 0, time.UTC)

func runNamed(id string) *crawl.Run {
	return &crawl.Run{ID: id, StartedAt: started, FinishedAt: started.Add(time.Minute)}
}

// execute runs statements on one connection, as a scraper would.
func execute(t *testing.T, database string, statements ...string) {
	t.Helper()
	db := testkit.Must(sqldb.Open(database, false))
	defer db.Close()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		testkit.Check(t, err)
	}
}

func sourceOf(table config.Table) *config.Source {
	source := &config.Source{}
	source.Table = table
	return source
}

func profileOf(t *testing.T, database string, table config.Table, runID string, nullValues ...string) crawl.Reading {
	t.Helper()
	source := sourceOf(table)
	source.NullValues = nullValues
	reading, notes, err := Profile(t.Context(), source, database, runNamed(runID))
	testkit.Check(t, err)
	testkit.Equal(t, notes, nil)
	return reading
}

func TestARunIsMatchedExactly(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		const awkward = `it's \ é?`
		execute(t, database, "CREATE TABLE goods (run VARCHAR(20), batch INTEGER)",
			"INSERT INTO goods VALUES ('4f', 4), ('4F', 0), ('4f ', 0), (NULL, NULL)")
		db := testkit.Must(sqldb.Open(database, false))
		defer db.Close()
		placeholder := map[bool]string{true: "?", false: "$1"}[sqldb.IsMySQL(database)]
		testkit.Must(db.Exec("INSERT INTO goods VALUES ("+placeholder+", 1)", awkward))

		for _, c := range []struct {
			column, id string
			want       int
		}{{"run", "4f", 1}, {"run", awkward, 1}, {"run", "' OR ''='", 0}, {"batch", "4", 1}, {"batch", "4f", 0}, {"batch", "f", 0}} {
			table := config.Table{Name: "goods", RunColumn: c.column}
			counted := testkit.Must(Count(t.Context(), &table, database, runNamed(c.id)))
			testkit.Equal(t, []any{c.id, profileOf(t, database, table, c.id).Items, counted.OfRun}, []any{c.id, c.want, c.want})
		}
	})
}

func TestAQueryUsesItsParametersManyTimes(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		execute(t, database, "CREATE TABLE goods (run TEXT, parent TEXT, seen TIMESTAMP NULL)",
			"INSERT INTO goods VALUES ('r', 'x', NULL), ('x', 'r', NULL), ('x', 'x', '2025-07-02 12:00:00'), ('x', 'x', '2025-06-30 12:00:00')")
		table := config.Table{RunColumn: "run", Query: "SELECT * FROM goods -- what's :run_id?\n" +
			"WHERE (seen > :started_at OR run = :run_id OR parent = :run_id) AND ':run_id' <> :run_id;"}
		counted := testkit.Must(Count(t.Context(), &table, database, runNamed("r")))
		testkit.Equal(t, []any{counted.Total, counted.OfRun, profileOf(t, database, table, "r").Items}, []int{3, 1, 1})
	})
}

func TestMySQLsQuotesAndCommentsHoldNoParameters(t *testing.T) {
	query := "SELECT 'it\\'s :run_id' AS `:run_id`, /* it's */ :run_id AS a, # it's\n :started_at AS b"
	source := &config.Source{}
	source.Table.Query, source.NullValues = query, []string{"it's :run_id", "r", "2025-07-01 12:00:00.000000"}
	reading, _, err := Profile(t.Context(), source, testkit.MariaDB(t), runNamed("r"))
	testkit.Equal(t, []any{err, reading.Nulls}, []any{nil, map[string]int{":run_id": 1, "a": 1, "b": 1}})
}

func TestNamesAreQuoted(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		const name = "a`b\"c ?%s"
		quoted := `"a` + "`" + `b""c ?%s"`
		if sqldb.IsMySQL(database) {
			quoted = "`a``b\"c ?%s`"
		}
		execute(t, database, "CREATE TABLE "+quoted+" ("+quoted+" TEXT)", "INSERT INTO "+quoted+" VALUES ('r'), ('other')")
		reading := profileOf(t, database, config.Table{Name: name, RunColumn: name}, "r")
		testkit.Equal(t, []any{reading.Items, reading.Nulls}, []any{1, map[string]int{name: 0}})
	})
}

func TestNothingCanBeWritten(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		execute(t, database, "CREATE TABLE goods (id INTEGER)")
		err := read(t.Context(), &config.Table{Name: "goods"}, database, nil, func(r *rows) error {
			_, err := r.tx.Exec("INSERT INTO goods VALUES (1)")
			return err
		})
		testkit.Contains(t, strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(fmt.Sprint(err))), "readonly")
	})
}

func TestAnEndlessQueryIsGivenUp(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		execute(t, database, "CREATE TABLE ten (n INTEGER)", "INSERT INTO ten VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)")
		const endless = "SELECT a.n FROM ten a, ten b, ten c, ten d, ten e, ten f, ten g, ten h, ten i, ten j, ten k, ten l"
		const onlyTheFirst = " WHERE a.n + b.n + c.n + d.n + e.n + f.n + g.n + h.n + i.n + j.n + k.n + l.n = 0"
		for _, query := range []string{endless, endless + onlyTheFirst} {
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			reading, _, err := Profile(ctx, sourceOf(config.Table{Query: query}), database, runNamed("r"))
			cancel()
			testkit.Equal(t, []any{reading.Items, err != nil}, []any{nil, true})
		}
	})
}

func TestMySQLIsToldTheTimeLimit(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	var seconds float64
	testkit.Check(t, read(ctx, &config.Table{}, testkit.MariaDB(t), nil, func(r *rows) error {
		return r.tx.QueryRow("SELECT @@max_statement_time").Scan(&seconds)
	}))
	testkit.Equal(t, seconds > 0 && seconds <= time.Hour.Seconds(), true)
	testkit.Contains(t, mysqlTimeLimit(ctx, "8.4.3"), "max_execution_time = 3")
}

func TestEntriesComeInByteOrder(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		idType := "TEXT"
		if sqldb.IsMySQL(database) {
			idType = "TEXT CHARACTER SET latin1"
		}
		long := strings.Repeat("x", 2000)
		execute(t, database, "CREATE TABLE goods (id "+idType+", hash INTEGER)",
			"INSERT INTO goods VALUES ('é', 1), ('a ', 2), ('a', 9), ('a', 10), ('B', NULL), (NULL, 3), ('"+long+"b', 4), ('"+long+"a', 5)")
		var entries []Entry
		for entry, err := range Entries(t.Context(), &config.Table{Name: "goods", IDColumn: "id", HashColumn: "hash"}, database) {
			testkit.Check(t, err)
			entries = append(entries, Entry{strings.TrimLeft(entry.ID, "x"), entry.Hash})
		}
		testkit.Equal(t, entries, []Entry{{"", "3"}, {"B", ""}, {"a", "10"}, {"a", "9"}, {"a ", "2"}, {"a", "5"}, {"b", "4"}, {"é", "1"}})
	})
}

func TestMySQLAddresses(t *testing.T) {
	database := testkit.MariaDB(t)
	execute(t, database, "CREATE TABLE goods (seen DATETIME)", "INSERT INTO goods VALUES (now())")
	db := testkit.Must(sqldb.Open(database, true))
	defer db.Close()
	var socket sql.NullString
	testkit.Check(t, db.QueryRow("SELECT @@socket").Scan(&socket))
	address := testkit.Must(url.Parse(database))
	rest := strings.TrimPrefix(database, "mysql")
	password, _ := address.User.Password()

	for _, spelling := range []string{
		"mariadb" + rest, "mysql+pymysql" + rest + "?charset=latin1", "mysql+mysql_connector" + rest + "?parseTime=true&tls=false&timeout=5s",
		fmt.Sprintf("mysql://%s@%s?unix_socket=%s", address.User, address.Path, socket.String),
		fmt.Sprintf("mysql://%s%s?user=%s&password=%s", address.Host, address.Path, address.User.Username(), password),
	} {
		testkit.Equal(t, profileOf(t, spelling, config.Table{Name: "goods"}, "r").Items, 1)
	}
	testkit.Equal(t, secret.Scrub(password), secret.Mask)

	withPassword := func(wrong string) string { return strings.Replace(database, password, wrong, 1) }
	for spelling, cause := range map[string]string{
		withPassword("wrong%2Fhunter2"): "access denied",
		withPassword("wrong/hunter2"):   "percent-encode",
		withPassword("123/hunter2"):     "percent-encode",
		withPassword("123#hunter2"):     "percent-encode",
		withPassword("123?hunter2"):     "unknown option",
		database + "?PASSWORD=hunter2":  "unknown option",
		database + "?tls=hunter2":       "wrong value",
		database + "?tls=true":          "tls",
	} {
		_, err := Count(t.Context(), &config.Table{Name: "goods"}, spelling, nil)
		testkit.Contains(t, strings.ToLower(fmt.Sprint(err)), cause, "!hunter2")
	}
}
