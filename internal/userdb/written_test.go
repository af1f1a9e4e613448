package userdb

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// timeType is a way to store times.
type timeType struct {
	declared string
	spell    func(time.Time) string
}

func spelled(layout string) func(time.Time) string {
	return func(at time.Time) string { return at.Format("'" + layout + "'") }
}

func zonelessIn(database string) timeType {
	declared := map[*dialect]string{&sqlite: "TEXT", &postgres: "timestamp", &mysql: "DATETIME"}
	return timeType{declared[dialectOf(database)], spelled(time.DateTime)}
}

func zonedIn(database string) timeType {
	return map[*dialect]timeType{
		&sqlite:   {"TEXT", spelled(time.RFC3339)},
		&postgres: {"timestamptz", spelled(time.RFC3339)},
		&mysql:    {"TIMESTAMP NULL", func(at time.Time) string { return fmt.Sprintf("FROM_UNIXTIME(%d)", at.Unix()) }},
	}[dialectOf(database)]
}

var epochs = timeType{"BIGINT", func(at time.Time) string { return fmt.Sprint(at.UnixMilli()) }}

// store makes the table goods, with a row at each distance from a time.
func (k timeType) store(t *testing.T, database string, from time.Time, distances ...time.Duration) {
	t.Helper()
	values := []string{"(NULL)"}
	for _, distance := range distances {
		values = append(values, "("+k.spell(from.Add(distance))+")")
	}
	execute(t, database, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (seen "+k.declared+")",
		"INSERT INTO goods VALUES "+strings.Join(values, ", "))
}

// itemsOf is the count, or the error in its place.
func itemsOf(t *testing.T, database string, table config.Table, run *crawl.Run) any {
	reading, _, err := Profile(t.Context(), sourceOf(table), database, run)
	if err != nil {
		return err.Error()
	}
	return *reading.Items
}

// justEnded took a minute, and began in the middle of a second.
func justEnded() *crawl.Run {
	end := crawl.Now().Truncate(time.Second).Add(-time.Second / 2)
	return &crawl.Run{ID: "r", StartedAt: end.Add(-time.Minute), FinishedAt: end}
}

var byTime = config.Table{Name: "goods", TimeColumn: "seen"}

const year = 365 * crawl.Day

func TestOnlyTheRowsOfARunsSpanCount(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		for _, kind := range []timeType{zonelessIn(database), zonedIn(database), epochs} {
			for _, c := range []struct {
				rows []time.Duration
				want int
			}{
				{[]time.Duration{year}, 0},
				{[]time.Duration{-time.Hour, crawl.Day, year}, 0},
				{[]time.Duration{-2 * time.Second, 0, time.Minute, 90 * time.Second, crawl.Day, year}, 3},
			} {
				run := justEnded()
				kind.store(t, database, run.StartedAt, c.rows...)
				counted := testkit.Must(Count(t.Context(), &byTime, database, run))
				testkit.Equal(t, []any{kind.declared, itemsOf(t, database, byTime, run), counted.OfRun}, []any{kind.declared, c.want, c.want})
			}
		}
		for _, unit := range []int64{1, 1e3, 1e9} {
			timeType{"BIGINT", func(at time.Time) string { return fmt.Sprint(at.UnixNano() / unit) }}.store(t, database, started, -time.Second, time.Second)
			testkit.Equal(t, itemsOf(t, database, byTime, runNamed("r")), 1)
		}
		zonedIn(database).store(t, database, started, time.Second, 10*time.Minute)
		testkit.Equal(t, itemsOf(t, database, byTime, runNamed("read long after")), 1)
	})
}

func TestStampsThatCannotTellARunsRows(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		run := justEnded()
		zonedIn(database).store(t, database, run.StartedAt, time.Second, 5*time.Minute, 3*time.Hour)
		testkit.Contains(t, itemsOf(t, database, byTime, run), "the clock that fills seen is ahead")
		zonelessIn(database).store(t, database, run.StartedAt, 2*time.Hour, year)
		testkit.Contains(t, itemsOf(t, database, byTime, run), "set table_timezone")
		zonelessIn(database).store(t, database, started, -36*time.Hour, -12*time.Hour)
		testkit.Contains(t, itemsOf(t, database, byTime, runNamed("r")), "holds dates only")
	})
}

func TestARunWhileTheClocksChange(t *testing.T) {
	table := byTime
	table.Zone = testkit.Must(time.LoadLocation("Europe/Berlin"))
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		for _, change := range []time.Time{time.Date(2025, 3, 30, 1, 0, 0, 0, time.UTC), time.Date(2025, 10, 26, 1, 0, 0, 0, time.UTC)} {
			zonelessIn(database).store(t, database, change.In(table.Zone), -20*time.Minute, -5*time.Minute, 5*time.Minute, 20*time.Minute)
			run := &crawl.Run{StartedAt: change.Add(-10 * time.Minute), FinishedAt: change.Add(10 * time.Minute)}
			testkit.Equal(t, itemsOf(t, database, table, run), 2)
		}
	})
}

// withClock gives a test of one database a server whose clock is ahead, and in a zone.
func withClock(t *testing.T, database string, ahead time.Duration, offset int) {
	d := dialectOf(database)
	own := d.clockQuery
	d.clockQuery = fmt.Sprintf("SELECT %d, %d", crawl.Now().Add(ahead).UnixMicro(), offset)
	t.Cleanup(func() { d.clockQuery = own })
}

func TestEitherClockMayStampTheRows(t *testing.T) {
	for _, database := range []string{testkit.Postgres(t), testkit.MariaDB(t)} {
		for _, table := range []config.Table{byTime, {Query: "SELECT * FROM goods WHERE seen >= :started_at"}} {
			for _, ahead := range []time.Duration{-10 * time.Minute, 10 * time.Minute} {
				for _, stamping := range []time.Duration{0, ahead} {
					for want, rows := range [][]time.Duration{{-time.Minute}, {-time.Minute, 30 * time.Second}} {
						run := justEnded()
						zonedIn(database).store(t, database, run.StartedAt.Add(stamping), rows...)
						withClock(t, database, ahead, 0)
						testkit.Equal(t, []any{ahead, stamping, itemsOf(t, database, table, run)}, []any{ahead, stamping, want})
					}
				}
			}
		}
	}
}

func TestAServersClockIsRead(t *testing.T) {
	pg := testkit.Postgres(t)
	execute(t, pg, `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET timezone = ''America/Bogota''', current_database()); END $$`)
	for database, offset := range map[string]int{pg: -5 * 3600, testkit.MariaDB(t): 3 * 3600} {
		testkit.Check(t, read(t.Context(), &byTime, database, runNamed("r"), func(r *rows) error {
			testkit.Equal(t, []any{r.server.ahead, r.server.offset}, []int{0, offset})
			return nil
		}))
	}
	zonelessIn(pg).store(t, pg, started, -5*time.Hour)
	testkit.Contains(t, itemsOf(t, pg, byTime, runNamed("r")), "read as local time", "set table_timezone")
}

func TestARowFromTheFutureIsNoSignOfLife(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		newest := func(kind timeType, rows ...time.Duration) (time.Time, error) {
			kind.store(t, database, started, rows...)
			return Newest(t.Context(), &byTime, database, started)
		}
		testkit.Equal(t, testkit.Must(newest(zonedIn(database), -crawl.Day, 3*time.Hour, year)), started.Add(-crawl.Day))
		testkit.Equal(t, testkit.Must(newest(zonelessIn(database), -crawl.Day, 20*time.Hour)), started.Add(-crawl.Day))
		testkit.Equal(t, testkit.Must(newest(epochs)), time.Time{})
		_, err := newest(zonedIn(database), 3*time.Hour)
		testkit.Contains(t, err, "every row is dated in the future")
		_, err = newest(zonelessIn(database), -crawl.Day, 2*time.Hour)
		testkit.Contains(t, err, "set table_timezone")

		kind := zonedIn(database)
		execute(t, database, "CREATE TABLE beats (run_id TEXT, phase TEXT, detail TEXT, updated_at "+kind.declared+")",
			"INSERT INTO beats VALUES ('1', 'list', '', "+kind.spell(started)+"), ('2', 'done', '', "+kind.spell(crawl.Now().Add(year))+")")
		source := &config.Source{}
		source.HeartbeatTable = "beats"
		testkit.Equal(t, testkit.Must(Heartbeat(t.Context(), source, database)), crawl.Heartbeat{RunID: "1", Phase: "list", UpdatedAt: started})
	})
}
