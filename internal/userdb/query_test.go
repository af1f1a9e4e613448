package userdb

import (
	"testing"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

const sinceTheStart = "SELECT * FROM goods WHERE seen >= :started_at"

// The run's first row is stamped before its start, since the columns hold whole seconds.
var idleAndGood = map[int][]time.Duration{0: {-10 * time.Minute}, 2: {-10 * time.Minute, 0, 30 * time.Second}}

func TestStartedAtIsInTheTablesZone(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		kinds, queries := []timeType{zonelessIn(database), zonedIn(database)}, []string{sinceTheStart}
		if dialectOf(database) == &sqlite {
			kinds[1] = timeType{"TEXT", spelled("2006-01-02T15:04:05")}
			queries = append(queries, "SELECT * FROM goods WHERE julianday(seen) >= julianday(:started_at)")
		}
		for _, name := range []string{"Europe/Athens", "America/Bogota", "Asia/Kathmandu", "UTC"} {
			zone := testkit.Must(time.LoadLocation(name))
			for _, kind := range kinds {
				for want, rows := range idleAndGood {
					run := runNamed("r")
					run.StartedAt = started.Add(time.Second / 2)
					kind.store(t, database, run.StartedAt.In(zone), rows...)
					for _, query := range queries {
						items := itemsOf(t, database, config.Table{Query: query, Zone: zone}, run)
						both := itemsOf(t, database, config.Table{Query: query, Zone: zone, TimeColumn: "seen"}, run)
						testkit.Equal(t, []any{name, kind.declared, items, both}, []any{name, kind.declared, want, want})
					}
				}
			}
		}
	})
}

func TestStartedAtOnAServerThatIsNotInUTC(t *testing.T) {
	table := config.Table{Query: sinceTheStart}
	for _, database := range []string{testkit.Postgres(t), testkit.MariaDB(t)} {
		for _, offset := range []int{2 * 3600, -5 * 3600} {
			for want, rows := range idleAndGood {
				run := justEnded()
				local := run.StartedAt.In(time.FixedZone("", offset))
				zonedIn(database).store(t, database, local, rows...)
				withClock(t, database, 0, offset)
				testkit.Equal(t, itemsOf(t, database, table, run), want)

				zonelessIn(database).store(t, database, local, rows...)
				if offset < 0 && want == 0 { // it wrote nothing in either zone
					testkit.Equal(t, itemsOf(t, database, table, run), 0)
				} else {
					testkit.Contains(t, itemsOf(t, database, table, run), "times that have no zone", "set table_timezone")
				}
			}
		}
	}
}

func TestStartedAtOnAHostThatIsNotInUTC(t *testing.T) {
	database, table := t.TempDir()+"/goods.db", config.Table{Query: sinceTheStart}
	own := hostZone
	defer func() { hostZone = own }()
	for _, offset := range []int{2 * 3600, -5 * 3600} {
		hostZone = time.FixedZone("", offset)
		zonelessIn(database).store(t, database, started, -5*time.Hour, time.Second)
		testkit.Equal(t, itemsOf(t, database, table, runNamed("r")), 1)
		zonelessIn(database).store(t, database, started.In(hostZone), time.Second)
		testkit.Contains(t, itemsOf(t, database, table, runNamed("r")), "set table_timezone")
	}
}
