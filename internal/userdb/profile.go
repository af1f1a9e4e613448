package userdb

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

// Profile counts the rows that a run wrote, and those in which each column is null or blank.
// The notes say why a count of 0 may be mistaken.
func Profile(ctx context.Context, source *config.Source, own string, run *crawl.Run) (reading crawl.Reading, notes []string, err error) {
	reading = crawl.Reading{Origin: crawl.OriginTable, Profiled: true, Figures: crawl.Figures{Nulls: map[string]int64{}}}
	err = read(ctx, &source.Table, own, run, func(r *rows) error {
		columns, err := r.columns(ctx)
		if err != nil {
			return err
		}
		written, err := r.writtenBy(ctx, run)
		if err != nil {
			return err
		}
		scope := " FROM " + r.from + " WHERE " + cmp.Or(written.condition, "1 = 1")
		counts, lacks := []string{"count(*)"}, make([]string, len(columns))
		for i, c := range columns {
			lacks[i] = r.lacks(c, source.NullValues)
			counts = append(counts, "count(CASE WHEN "+lacks[i]+" THEN 1 END)")
		}
		values, err := r.one(ctx, "SELECT "+strings.Join(counts, ", ")+scope, len(counts))
		if err != nil {
			return err
		}
		items, _ := values[0].(int64)
		if items == 0 && written.doubt != "" {
			notes = []string{written.doubt}
		}
		reading.Items, reading.Examples = &items, map[string][]string{}
		identity := identityColumn(columns)
		for i := 0; i < len(columns) && err == nil; i++ {
			const fieldsWithExamples = 10 // each costs a query
			name := text.Clip(text.Line(cmp.Or(strings.TrimSpace(columns[i].Name()), "(unnamed)")), crawl.MaxNameBytes)
			reading.Nulls[name], _ = values[i+1].(int64)
			if reading.Nulls[name] > 0 && identity != "" && len(reading.Examples) < fieldsWithExamples {
				err = r.each(ctx, "SELECT "+identity+scope+" AND "+lacks[i]+" AND "+identity+" IS NOT NULL LIMIT 3", 1, func(row []any) error {
					reading.Examples[name] = append(reading.Examples[name], text.Clip(sqldb.Text(row[0]), crawl.MaxNameBytes))
					return nil
				})
			}
		}
		return err
	})
	if err != nil {
		return crawl.Reading{}, nil, fmt.Errorf("table %s: %w", cmp.Or(source.Table.Name, "query"), err)
	}
	return reading, notes, nil
}

func (r *rows) lacks(c *sql.ColumnType, nullValues []string) string {
	blanks := append([]string{"", "[]", "{}"}, nullValues...)
	if strings.HasPrefix(c.DatabaseTypeName(), "JSON") {
		blanks = append(blanks, "null", `""`)
	}
	for i, blank := range blanks {
		blanks[i] = "'" + strings.ReplaceAll(blank, "'", "''") + "'"
		if r.postgres {
			blanks[i] = "E" + strings.ReplaceAll(blanks[i], `\`, `\\`)
		}
	}
	return fmt.Sprintf("coalesce(trim(CAST(%s AS TEXT), ' \t\r\n\u00a0'), '') IN (%s)", column(c.Name()), strings.Join(blanks, ", "))
}

func identityColumn(columns []*sql.ColumnType) string {
	for _, name := range crawl.IdentityKeys {
		if i := slices.IndexFunc(columns, func(c *sql.ColumnType) bool { return strings.EqualFold(c.Name(), name) }); i >= 0 {
			return column(columns[i].Name())
		}
	}
	return ""
}
