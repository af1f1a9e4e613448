package feed

import (
	"bytes"
	"fmt"
	"io"

	"crawlwatch/ingest/internal/feed/outline"
	"crawlwatch/ingest/internal/tabular"
	"crawlwatch/internal/profile"
)

// xlsxFormat is an Excel workbook, with the items on one of its sheets.
var xlsxFormat = format{
	extensions: []string{".xlsx"},
	recognises: func(d *document) bool { return bytes.HasPrefix(d.head, []byte("PK\x03\x04")) },
	read: func(d *document) error {
		return d.withWhole(func(file *io.SectionReader) error { return readXLSX(d, file) })
	},
}

func readXLSX(d *document, file *io.SectionReader) error {
	book, err := openWorkbook(d.ctx, file)
	if err != nil {
		return err
	}
	heads := map[string]tabular.Head{}
	root := &outline.Node{Kind: profile.Object}
	for _, sheet := range book.sheets {
		rows, count, err := sampleSheet(book, sheet)
		if err != nil {
			return err
		}
		if count > 0 {
			heads[sheet.Name] = tabular.FindHead(rows, d.options.Columns)
			root.Entries = append(root.Entries, &outline.Node{Key: sheet.Name, Kind: profile.List, Size: count - heads[sheet.Name].Body})
		}
	}
	place, err := outline.FindSheet(root, d.options.Key)
	if err != nil || place.Layout == outline.None {
		return err
	}
	d.found = "xlsx, the rows of the sheet " + place.Key()
	for _, sheet := range book.sheets {
		head, filled := heads[sheet.Name]
		if filled && err == nil && place.Path[0].Matches(sheet.Name) {
			err = readSheet(d, book, sheet, head)
		}
	}
	return err
}

// sampleSheet returns a sheet's first rows. It counts the rest only if there is a choice of sheets.
func sampleSheet(book *workbook, sheet sheet) (rows [][]string, count int, err error) {
	const maxCellBytes = 2001 // so that a name over the limit is still refused
	err = book.eachRow(sheet, func(r row) error {
		count++
		if len(rows) == tabular.SampleRows && len(book.sheets) == 1 {
			return errEnough
		}
		if len(rows) < tabular.SampleRows {
			texts := make([]string, len(r.cells))
			for i, cell := range r.cells {
				texts[i] = string(cell[:min(len(cell), maxCellBytes)])
			}
			rows = append(rows, texts)
		}
		return nil
	})
	return padded(rows), count, err
}

// padded gives rows one width, since a sheet leaves out the empty cells at the end of each.
func padded(rows [][]string) [][]string {
	width := 0
	for _, cells := range rows {
		width = max(width, len(cells))
	}
	for i, cells := range rows {
		rows[i] = append(cells, make([]string, width-len(cells))...)
	}
	return rows
}

func readSheet(d *document, book *workbook, sheet sheet, head tabular.Head) error {
	d.noteHead(head)
	t, err := newTable(d.profiler, d.options, head.Names)
	if err != nil {
		return fmt.Errorf("sheet %q: %w", sheet.Name, err)
	}
	above := head.Body
	err = book.eachRow(sheet, func(r row) error {
		if above > 0 {
			above--
			return nil
		}
		r.cells = r.cells[:min(len(r.cells), max(len(head.Names), 1))] // a note beside the table is no field
		return t.add(r)
	})
	d.notes = append(d.notes, t.end()...)
	return err
}
