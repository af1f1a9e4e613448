package userdb

import (
	"cmp"
	"context"
	"fmt"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/sqldb"
)

// Profile measures the rows that a run wrote.
// The notes say why a count of 0 may be mistaken.
func Profile(ctx context.Context, source *config.Source, own string, run *crawl.Run,
) (reading crawl.Reading, notes []string, err error) {
	options := profile.Options{Profiling: source.Rules.Profiling, NullValues: source.NullValues}
	err = read(ctx, &source.Table, own, run, func(r *rows) error {
		written, err := r.writtenBy(ctx, run)
		if err != nil {
			return err
		}
		reading, err = r.profile(ctx, cmp.Or(written.condition, "1 = 1"), options)
		if err == nil && *reading.Items == 0 && written.doubt != "" {
			notes = []string{written.doubt}
		}
		return err
	})
	if err != nil {
		return crawl.Reading{}, nil, fmt.Errorf("table %s: %w", cmp.Or(source.Table.Name, "query"), err)
	}
	return reading, notes, nil
}

// profile streams the rows that meet a condition, and holds one at a time.
func (r *rows) profile(ctx context.Context, condition string, options profile.Options) (crawl.Reading, error) {
	profiler := profile.New(options)
	cells, err := r.cells(ctx, profiler)
	if err != nil {
		return crawl.Reading{}, err
	}
	stream := sqldb.Stream{From: "FROM " + r.from + " WHERE " + condition, Args: r.args, Visit: func() {
		profiler.Commit(nil)
		profiler.Begin()
	}}
	for _, c := range cells {
		stream.Columns = append(stream.Columns, c.expression)
		stream.Cells = append(stream.Cells, c)
	}
	profiler.Begin()
	err = r.stream(stream, ctx, r.tx)
	for _, c := range cells {
		err = cmp.Or(c.err, err)
	}
	if err != nil {
		return crawl.Reading{}, err
	}
	totals := profile.NewTotals(options)
	totals.Add(profiler)
	reading, err := totals.Reading()
	if err != nil {
		return crawl.Reading{}, err
	}
	reading.Origin = crawl.OriginTable
	reading.Samples = nil      // a row has no text of its own to quote
	if profiler.Items() == 0 { // unlike a feed, a table has its fields even then
		for _, c := range cells {
			if !c.field.Ignored() {
				reading.Nulls[c.field.Path()] = 0
			}
		}
	}
	return reading, nil
}

// cells makes one for each column.
func (r *rows) cells(ctx context.Context, profiler *profile.Profiler) (cells []*cell, err error) {
	columns, err := r.columns(ctx, "*")
	if err != nil {
		return nil, err
	}
	for _, described := range columns {
		column, typeName := r.column(described.Name()), described.DatabaseTypeName()
		if r.trueType != nil {
			typeName, err = r.trueType(ctx, r, column, typeName)
			if err != nil {
				return nil, err
			}
		}
		field, err := profiler.Child(profiler.Root(), []byte(described.Name()))
		if err != nil {
			return nil, err
		}
		expression, holds := r.cell(column, typeName)
		if field.Ignored() {
			expression = "NULL"
		}
		cells = append(cells, &cell{profiler: profiler, field: field, expression: expression, holds: holds})
	}
	return cells, nil
}
