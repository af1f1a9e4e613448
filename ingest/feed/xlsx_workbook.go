package feed

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"crawlwatch/internal/text"
)

// workbook gives the rows of a sheet as the texts that CSV would have.
type workbook struct {
	*excelize.File
	check func() (*sheetCheck, error)
	// uncalculated says that its writer has left the formulas to Excel.
	uncalculated bool
}

func openWorkbook(file *io.SectionReader, archive *zip.Reader) (*workbook, error) {
	book := &workbook{check: sync.OnceValues(func() (*sheetCheck, error) { return checkSheets(archive) })}
	go func() { _, _ = book.check() }() // it is waited for later
	var err error
	book.File, err = excelize.OpenReader(file, excelize.Options{ShortDatePattern: `yyyy-mm-dd"T"hh:mm:ss"Z"`})
	if err != nil {
		return nil, book.orDamage(fmt.Errorf("it is not a whole xlsx workbook: %w", err))
	}
	calculation, _ := book.GetCalcProps() // the workbook has been read already
	book.uncalculated = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	book.dropNumberFormats()
	return book, nil
}

func (w *workbook) orDamage(err error) error {
	_, damage := w.check()
	return cmp.Or(damage, err)
}

var literalsInFormat = text.Pattern(`"[^"]*"|\[[^\]]*\]|\\.`)

// dropNumberFormats has a price come as 1234.5, and not as $1,235, and every date in one form.
func (w *workbook) dropNumberFormats() {
	const shortDate, unassigned = 14, 163 // among the formats that are built in
	if w.Styles.CellXfs == nil {
		return
	}
	isDate := map[int]bool{shortDate: true, 15: true, 16: true, 17: true, 22: true}
	if w.Styles.NumFmts != nil {
		for _, custom := range w.Styles.NumFmts.NumFmt {
			isDate[custom.NumFmtID] = strings.ContainsAny(literalsInFormat().ReplaceAllString(custom.FormatCode, ""), "ydYD")
		}
		w.Styles.NumFmts = nil
	}
	for i, style := range w.Styles.CellXfs.Xf {
		w.Styles.CellXfs.Xf[i].NumFmtID = new(unassigned)
		if style.NumFmtID != nil && isDate[*style.NumFmtID] {
			w.Styles.CellXfs.Xf[i].NumFmtID = new(shortDate)
		}
	}
}

func (w *workbook) visibleSheets() []string {
	return slices.DeleteFunc(w.GetSheetList(), func(name string) bool {
		visible, err := w.GetSheetVisible(name)
		return err == nil && !visible // reading it will say what is wrong
	})
}

var cellErrors = []string{"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"}

// eachRow visits the rows that are not blank.
func (w *workbook) eachRow(sheet string, visit func([]string) error) error {
	rows, err := w.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		for i, cell := range cells {
			if slices.Contains(cellErrors, cell) {
				cells[i] = ""
			} else if cell == "" || cell == "0" && w.uncalculated {
				cells[i] = cmp.Or(w.formulaAt(sheet, i+1, number), cell)
			}
		}
		if err == nil && strings.TrimSpace(strings.Join(cells, "")) != "" {
			err = visit(cells)
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
	}
	return rows.Error()
}

// formulaAt is the text of a formula that has no result yet.
func (w *workbook) formulaAt(sheet string, column, row int) string {
	checked, _ := w.check() // its error is told at the end
	if len(checked.formulas) == 0 {
		return ""
	}
	index, _ := w.GetSheetIndex(sheet) // these come from the library
	cell, _ := excelize.CoordinatesToCellName(column, row)
	f := checked.formulas[cellIn{checked.files[w.WorkBook.Sheets.Sheet[index].ID], cell}]
	if f.isText && !w.uncalculated { // its result is an empty text
		return ""
	}
	return f.text
}
