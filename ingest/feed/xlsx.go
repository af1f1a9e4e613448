package feed

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/ingest/tabular"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/text"
)

// defaultSheet matches Sheet, Sheet2 and Tabelle3, which a program adds without being asked.
var defaultSheet = text.Pattern(`^(Sheet|\pL+ ?\d)$`)

// readXLSX takes the sheets for the lists of a document. Each is read once, and the others are dropped.
func readXLSX(d *document, file *io.SectionReader, archive *zip.Reader) error {
	book, err := openWorkbook(file, archive)
	if err != nil {
		return err
	}
	defer book.Close()
	root, sheets := &outline.Node{Kind: profile.Object}, map[string]*document{}
	names := book.visibleSheets()
	if slices.Contains(names, d.options.Key) {
		names = []string{d.options.Key}
	}
	for _, name := range names {
		sheet := &document{options: d.options, skipItems: d.skipItems}
		sheet.profiler = sheet.newProfiler()
		sheet.profiler.MoveTo(d.start)
		header, err := readSheet(sheet, book, name)
		if err != nil {
			return fmt.Errorf("sheet %q: %w", name, err)
		}
		if header != nil || !defaultSheet().MatchString(name) || name == d.options.Key {
			root.Entries, sheets[name] = append(root.Entries, outline.OfTable(name, header, int(sheet.items()))), sheet
		}
	}
	root.Size = len(root.Entries)
	hints := outline.Hints{Key: d.options.Key}
	if hints.Key == outline.WholeKey { // it is meant for the other files
		hints.Key = ""
	}
	d.place, err = outline.Find(root, hints)
	if err != nil || len(d.place.Path) == 0 {
		return book.orDamage(err)
	}
	chosen := slices.DeleteFunc(root.Entries, func(sheet *outline.Node) bool { return !d.place.Path[0].Matches(sheet.Key) })
	for _, sheet := range chosen {
		d.workers, d.notes = append(d.workers, sheets[sheet.Key].profiler), append(d.notes, sheets[sheet.Key].notes...)
	}
	if len(chosen) == 1 {
		d.place.Path = []outline.Step{{Key: chosen[0].Key}}
	}
	d.found = "xlsx, the rows of the sheet " + d.place.Key()
	return book.orDamage(nil)
}

// readSheet returns the names of its columns, or nil if it is blank.
func readSheet(d *document, book *workbook, name string) (header []string, err error) {
	var first [][]string
	var t *table
	add := func(row []string) error {
		cells := make([][]byte, min(len(row), max(len(header), 1))) // a note beside the table is no field
		for i := range cells {
			cells[i] = []byte(row[i])
		}
		return t.add(cells)
	}
	begin := func() (err error) {
		head := tabular.FindHead(padded(first), d.options.Columns)
		d.noteHead(head)
		header = head.Names
		t, err = newTable(d.profiler, d.options, header)
		for i := head.Body; i < len(first) && err == nil; i++ {
			err = add(first[i])
		}
		return err
	}
	err = book.eachRow(name, func(row []string) error {
		if t != nil {
			return add(row)
		}
		first = append(first, row)
		if len(first) < tabular.SampleRows {
			return nil
		}
		return begin()
	})
	if err == nil && t == nil && len(first) > 0 {
		err = begin()
	}
	if t != nil {
		d.notes = append(d.notes, t.end()...)
	}
	return header, err
}

// padded gives rows one width, since a sheet leaves out the empty cells at the end of each.
func padded(rows [][]string) [][]string {
	width := len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }))
	for i, cells := range rows {
		rows[i] = append(cells, make([]string, width-len(cells))...)
	}
	return rows
}
