package feed

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/profile"
	"crawlwatch/internal/text"
)

// A workbook is read with archive/zip and encoding/xml. The libraries that stream one either
// end a damaged sheet in silence or cannot be held to a limit on memory.
const (
	maxSharedTextBytes = 128 << 20
	// maxDefinitionBytes bounds each of the files that list sheets and styles, since what they say is kept.
	maxDefinitionBytes = 32 << 20
	maxSheets          = 1000
)

// The files of the archive.
const (
	relationsFile   = "xl/_rels/workbook.xml.rels"
	sheetListFile   = "xl/workbook.xml"
	stylesFile      = "xl/styles.xml"
	sharedTextsFile = "xl/sharedStrings.xml"
)

type sheet struct {
	Name, path string
}

type workbook struct {
	ctx    context.Context
	files  *zip.Reader
	sheets []sheet // those that are not hidden
	// sharedText holds all the texts that cells refer to by number, and sharedEnds where each ends.
	sharedText []byte
	sharedEnds []int32
	dateStyles []bool
	dayZero    time.Time
}

func openWorkbook(ctx context.Context, file *io.SectionReader) (*workbook, error) {
	files, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("it is not a whole xlsx workbook: %w", err)
	}
	book := &workbook{ctx: ctx, files: files, dayZero: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	for _, name := range []string{relationsFile, sheetListFile, stylesFile} {
		if book.sizeOf(name) > maxDefinitionBytes {
			return nil, fmt.Errorf("its %s is larger than the limit of %d MiB", name, maxDefinitionBytes>>20)
		}
	}
	err = book.readSheetList()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is a zip archive, and not an xlsx workbook")
	}
	if err != nil {
		return nil, err
	}
	for _, readOptional := range []func() error{book.readSharedTexts, book.readStyles} {
		err = readOptional()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return book, nil
}

// sizeOf is what the archive claims for a file, unpacked. Reading more than that is an error.
func (w *workbook) sizeOf(name string) uint64 {
	info, err := fs.Stat(w.files, name)
	if err != nil {
		return 0
	}
	return uint64(info.Size())
}

// each visits the elements with some names in a file of the archive, at any depth.
func (w *workbook) each(name string, elements []string, visit func(*xmlTokens, xml.StartElement) error) error {
	file, err := w.files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	tokens := newXMLTokens(&guard{ctx: w.ctx, content: file})
	var search func(xml.StartElement) error
	search = func(element xml.StartElement) error {
		if !slices.Contains(elements, element.Name.Local) {
			return tokens.children(search)
		}
		tokens.inItem = true
		defer func() { tokens.inItem = false }()
		return visit(tokens, element)
	}
	err = tokens.children(search)
	if err != nil && !errors.Is(err, errEnough) {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name })
	if i < 0 {
		return ""
	}
	return element.Attr[i].Value
}

func (w *workbook) readSheetList() error {
	targets := map[string]string{}
	err := w.each(relationsFile, []string{"Relationship"}, func(t *xmlTokens, e xml.StartElement) error {
		target, absolute := strings.CutPrefix(attribute(e, "Target"), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		targets[attribute(e, "Id")] = target
		return t.skip()
	})
	if err != nil {
		return err
	}
	return w.each(sheetListFile, []string{"sheet", "workbookPr"}, func(t *xmlTokens, e xml.StartElement) error {
		from1904, _ := strconv.ParseBool(attribute(e, "date1904")) // absent is false
		if from1904 {
			w.dayZero = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		hidden := strings.HasSuffix(attribute(e, "state"), "idden") // hidden or veryHidden
		if e.Name.Local == "sheet" && !hidden {
			w.sheets = append(w.sheets, sheet{Name: attribute(e, "name"), path: targets[attribute(e, "id")]})
		}
		if len(w.sheets) > maxSheets {
			return fmt.Errorf("it has more sheets than the limit of %d", maxSheets)
		}
		return t.skip()
	})
}

func (w *workbook) readSharedTexts() error {
	const endBytes = 4
	// Growing it would take several times the memory, and what is never written to takes none.
	w.sharedText = make([]byte, 0, min(w.sizeOf(sharedTextsFile), maxSharedTextBytes+MaxItemBytes))
	return w.each(sharedTextsFile, []string{"si"}, func(t *xmlTokens, _ xml.StartElement) (err error) {
		w.sharedText, _, err = appendCellText(w.sharedText, t)
		w.sharedEnds = append(w.sharedEnds, int32(len(w.sharedText)))
		if len(w.sharedText)+endBytes*len(w.sharedEnds) > maxSharedTextBytes {
			return fmt.Errorf("the workbook's texts are larger than the limit of %d MiB", maxSharedTextBytes>>20)
		}
		return err
	})
}

// appendCellText reads the value of a cell, or a shared text, and leaves out formulas and phonetic hints.
func appendCellText(text []byte, t *xmlTokens) (_ []byte, hasFormula bool, err error) {
	err = t.children(func(child xml.StartElement) (err error) {
		hasFormula = hasFormula || child.Name.Local == "f"
		switch child.Name.Local {
		case "is", "r":
			text, _, err = appendCellText(text, t)
		case "v", "t":
			err = t.skip()
			text = append(text, t.text...)
		default:
			err = t.skip()
		}
		return err
	})
	return text, hasFormula, err
}

var literalsInFormat = text.Pattern(`"[^"]*"|\[[^\]]*\]|\\.`)

// readStyles finds the styles that show a number as a date.
func (w *workbook) readStyles() error {
	isDate := map[string]bool{"14": true, "15": true, "16": true, "17": true, "22": true} // those that are built in
	return w.each(stylesFile, []string{"numFmts", "cellXfs"}, func(t *xmlTokens, _ xml.StartElement) error {
		return t.children(func(e xml.StartElement) error {
			id := attribute(e, "numFmtId")
			if e.Name.Local == "xf" {
				w.dateStyles = append(w.dateStyles, isDate[id])
			} else {
				isDate[id] = strings.ContainsAny(literalsInFormat().ReplaceAllString(attribute(e, "formatCode"), ""), "ydYD")
			}
			return t.skip()
		})
	})
}

// eachRow visits the rows that are not blank.
func (w *workbook) eachRow(s sheet, visit func(row) error) error {
	var r row
	return w.each(s.path, []string{"row"}, func(t *xmlTokens, element xml.StartElement) error {
		r.cells, r.kinds = r.cells[:0], r.kinds[:0]
		err := t.children(func(cell xml.StartElement) error { return w.readCell(t, cell, &r) })
		if err == nil && !blank(r.cells) {
			err = visit(r)
		}
		if err != nil {
			return fmt.Errorf("sheet %q, row %s: %w", s.Name, attribute(element, "r"), err)
		}
		return nil
	})
}

func (w *workbook) readCell(t *xmlTokens, cell xml.StartElement, r *row) error {
	column := 0 // from 1, as in A1
	for _, letter := range strings.TrimRight(attribute(cell, "r"), "0123456789") {
		column = min(26*column+int(letter-'A'+1), maxColumns+1)
	}
	if max(column, len(r.cells)+1) > maxColumns {
		return errors.New("it has more columns than Excel allows")
	}
	for len(r.cells) < column-1 {
		r.cells, r.kinds = append(r.cells, nil), append(r.kinds, profile.Null)
	}
	written, hasFormula, err := appendCellText(nil, t)
	if err != nil {
		return err
	}
	if hasFormula && len(written) == 0 && attribute(cell, "t") == "" {
		written = []byte{'0'} // it has not been calculated yet, which is not the same as missing
	}
	kind, text, err := w.valueOf(cell, written)
	r.cells, r.kinds = append(r.cells, text), append(r.kinds, kind)
	return err
}

func (w *workbook) valueOf(cell xml.StartElement, written []byte) (profile.Kind, []byte, error) {
	switch kind := attribute(cell, "t"); {
	case len(written) == 0, kind == "e": // an error, such as #N/A
		return profile.Null, nil, nil
	case kind == "b":
		return profile.BoolKind(string(written) == "1"), written, nil
	case kind == "s":
		text, err := w.shared(string(written))
		return profile.Text, text, err
	case kind != "" && kind != "n":
		return profile.Text, written, nil
	}
	style, _ := strconv.Atoi(attribute(cell, "s")) // absent is the first
	days, err := strconv.ParseFloat(string(written), 64)
	if err == nil && style >= 0 && style < len(w.dateStyles) && w.dateStyles[style] {
		const secondsADay = 24 * 60 * 60
		at := time.Unix(w.dayZero.Unix()+int64(days*secondsADay+0.5), 0)
		return profile.Text, at.UTC().AppendFormat(nil, time.RFC3339), nil
	}
	return profile.Number, written, nil
}

func (w *workbook) shared(number string) ([]byte, error) {
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= len(w.sharedEnds) {
		return nil, errors.New("a cell refers to a text that the workbook lacks")
	}
	var start int32
	if index > 0 {
		start = w.sharedEnds[index-1]
	}
	return w.sharedText[start:w.sharedEnds[index]], nil
}
