package userdb

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/testkit"
)

var jsonTypes = map[*dialect][]string{&sqlite: {"TEXT", "JSON", ""}, &postgres: {"json", "jsonb"}, &mysql: {"JSON"}}

func storeDocuments(t *testing.T, database, declared string, documents ...string) {
	t.Helper()
	var values []string
	for i, document := range documents {
		if dialectOf(database) == &mysql {
			document = strings.ReplaceAll(document, `\`, `\\`)
		}
		values = append(values, fmt.Sprintf("('/%d', '%s')", i+1, document))
	}
	execute(t, database, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (url TEXT, data "+declared+")",
		"INSERT INTO goods VALUES "+strings.Join(values, ", "))
}

func TestTheFieldsInsideJSON(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		for _, declared := range jsonTypes[dialectOf(database)] {
			storeDocuments(t, database, declared,
				`{"a": "`+strings.Repeat("page ", 2000)+`", "price": 9.5, "sold": false, "offers": [{"id": 1}, {"id": null}]}`,
				` {"a": "\u00a0\t", "price": 0, "sold": true, "offers": [{"id": null}]} `,
				`{"a": "N\/A", "price": null, "offers": []}`, `{}`)
			for _, table := range []config.Table{{Name: "goods"}, {Query: "SELECT * FROM goods"}} {
				reading := profileOf(t, database, table, "r", "N/A")
				testkit.Equal(t, reading.Nulls, map[string]int{
					"url": 0, "data": 1, "data.a": 3, "data.price": 2, "data.sold": 2, "data.offers": 2, "data.offers.id": 3,
				})
				testkit.Equal(t, reading.Examples["data.price"], []string{"/3", "/4"})
				testkit.Equal(t, reading.Profile.Field("data.price").Kinds, []string{"number"})
			}
		}
	})
}

func TestWhichOfSQLitesTextsAreJSON(t *testing.T) {
	database := t.TempDir() + "/goods.db"
	storeDocuments(t, database, "TEXT", `{"price": NaN, "note": "NaN"}`, `{"price": -Infinity, "note": "\ud83d"}`,
		`{"cut": 1, "off`, `{"two": 1} {"two": 2}`, `[new] kettle`, `null`, `{"\ud83d": 1, "price": 1}`)
	nulls := profileOf(t, database, config.Table{Name: "goods"}, "r").Nulls
	testkit.Equal(t, []int64{int64(len(nulls)), nulls["data"], nulls["data.price"], nulls["data.note"]}, []int{5, 0, 5, 6})

	execute(t, database, "CREATE TABLE packed (data JSONB)", `INSERT INTO packed VALUES (jsonb('{"a": 1}')), (CAST('{"a": 2}' AS BLOB))`)
	testkit.Equal(t, profileOf(t, database, config.Table{Name: "packed"}, "r").Nulls, map[string]int{"data": 0, "data.a": 0})
}

func TestPrivateAndIgnoredFieldsInsideJSON(t *testing.T) {
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		const document = `{"title": "Kettle", "email": "zq@a.example", "notes": "zq", "contacts": {"zq": 1}}`
		storeDocuments(t, database, jsonTypes[dialectOf(database)][0], document, document)
		source := sourceOf(config.Table{Name: "goods"})
		source.Rules.Profiling = crawl.Profiling{Private: []string{"data.email", "data.contacts"}, Ignore: []string{"data.notes"}}
		run := runNamed("r")
		reading, _, err := Profile(t.Context(), source, database, run)
		testkit.Check(t, err)
		run.Apply(reading)
		kept := testkit.Must(json.Marshal(keep.Run(*run, source.Rules.Privacy())))
		testkit.Contains(t, string(kept), "Kettle", `"data.email":0`, "!zq", "!data.notes")
	})
}

func TestJSONPastTheLimits(t *testing.T) {
	var members []string
	for i := range crawl.MaxFields {
		members = append(members, fmt.Sprintf(`"%d": 1`, i))
	}
	deep := strings.Repeat("[", profile.MaxDepth) + strings.Repeat("]", profile.MaxDepth)
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		for document, cause := range map[string]error{"{" + strings.Join(members, ",") + "}": profile.ErrTooManyFields, deep: profile.ErrTooDeep} {
			if document == deep && dialectOf(database) == &mysql { // it refuses to store that
				continue
			}
			storeDocuments(t, database, jsonTypes[dialectOf(database)][0], document)
			source := sourceOf(config.Table{Name: "goods"})
			_, _, err := Profile(t.Context(), source, database, runNamed("r"))
			testkit.Contains(t, err, "table goods: the JSON in the column data: "+cause.Error(), "ignore_fields")
			source.Rules.Profiling.Ignore = []string{"data"}
			reading, _, err := Profile(t.Context(), source, database, runNamed("r"))
			testkit.Equal(t, []any{err, reading.Nulls}, []any{nil, map[string]int{"url": 0}})
		}
	})
}
