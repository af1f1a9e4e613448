package feed

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/ingest/tabular"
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
	root := &outline.Node{Kind: profile.Object}
	for _, sheet := range book.sheets {
		node, err := outlineSheet(d, book, sheet)
		if err != nil {
			return err
		}
		root.Entries = append(root.Entries, node)
	}
	place, err := outline.FindSheet(root, d.options.Key)
	if err != nil || place.Layout == outline.None {
		return err
	}
	d.found = "xlsx, the rows of the sheet " + place.Key()
	for _, sheet := range book.sheets {
		if err == nil && place.Path[0].Matches(sheet.Name) {
			err = readSheet(d, book, sheet)
		}
	}
	return err
}

// outlineSheet counts a sheet's items only if they may have to be offered as a choice.
func outlineSheet(d *document, book *workbook, s sheet) (*outline.Node, error) {
	rows, err := firstRows(book, s)
	if err != nil || len(rows) == 0 {
		return &outline.Node{Key: s.Name, Kind: profile.Null}, err
	}
	isNamed := slices.ContainsFunc(book.sheets, func(other sheet) bool { return other.Name == d.options.Key })
	trial := &document{options: d.options}
	trial.profiler = trial.newProfiler()
	if len(book.sheets) > 1 && !isNamed {
		err = readSheet(trial, book, s)
	}
	node := &outline.Node{Key: s.Name, Kind: profile.List, Size: int(trial.items())}
	if isRemarks(rows) {
		node.Entries = []*outline.Node{{Kind: profile.Text}}
	}
	return node, err
}

// isRemarks recognises a few lines in one column, under a sentence in place of a header.
func isRemarks(rows [][]string) bool {
	const mostLines, mostWordsInName = 10, 2
	return len(rows) <= mostLines && len(rows[0]) == 1 && len(strings.Fields(rows[0][0])) > mostWordsInName
}

// firstRows returns as much of a sheet as is looked at of a CSV file.
func firstRows(book *workbook, s sheet) (rows [][]string, err error) {
	const maxCellBytes = 2001 // so that a name over the limit is still refused
	size := 0
	err = book.eachRow(s, func(r row) error {
		texts := make([]string, len(r.cells))
		for i, cell := range r.cells {
			texts[i] = string(cell[:min(len(cell), maxCellBytes)])
			size += len(texts[i])
		}
		rows = append(rows, texts)
		if len(rows) == tabular.SampleRows || size > headBytes {
			return errEnough
		}
		return nil
	})
	return padded(rows), err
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

func readSheet(d *document, book *workbook, sheet sheet) error {
	rows, err := firstRows(book, sheet)
	if err != nil || len(rows) == 0 {
		return err
	}
	head := tabular.FindHead(rows, d.options.Columns)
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
