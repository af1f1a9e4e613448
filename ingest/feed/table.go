package feed

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"crawlwatch/ingest/tabular"
	"crawlwatch/internal/profile"
)

var errTooManyCells = errors.New("the row has more cells")

// table hands the rows of CSV or of a sheet to the profiler.
type table struct {
	*profile.Profiler
	watched []string // the names in the config
	header  []string // as it was first written
	names   []string
	columns []*profile.Field // nil for a column with no name
	started bool
	// reordered says that a further header has changed the columns.
	reordered bool
	// totals is held back until the next row shows that it was not the last.
	totals [][]byte
}

func newTable(p *profile.Profiler, options *Options, header []string) (*table, error) {
	t := &table{Profiler: p, watched: slices.Concat(options.Columns, options.Fields), header: header}
	return t, t.setHeader(header)
}

func (t *table) setHeader(header []string) (err error) {
	t.names, t.columns = make([]string, len(header)), make([]*profile.Field, len(header))
	for i := 0; i < len(header) && err == nil; i++ {
		name := tabular.Name(header[i])
		t.names[i] = name
		watched := slices.IndexFunc(t.watched, func(field string) bool { return tabular.Name(field) == name })
		if watched >= 0 {
			name = t.watched[watched]
		}
		if name != "" {
			t.columns[i], err = t.Child(t.Root(), []byte(name))
		}
	}
	return err
}

// noteHead says what was assumed about the rows above the items.
func (d *document) noteHead(head tabular.Head) {
	if head.Headless {
		d.notes = append(d.notes, "it has no header, so every row was counted; name its columns in feed_columns")
	}
	if head.Units {
		d.notes = append(d.notes, "the row of units below its header was left out")
	}
}

func blank(cells [][]byte) bool {
	for _, cell := range cells {
		if len(cell) > 0 && (cell[0] > ' ' && cell[0] <= '~' || len(bytes.TrimSpace(cell)) > 0) {
			return false
		}
	}
	return true
}

func (t *table) add(cells [][]byte) error {
	if blank(cells) || isFence(cells[0]) && blank(cells[1:]) {
		return nil
	}
	t.release()
	header := t.repeatedHeader(cells)
	if header != nil {
		before := t.columns
		err := t.setHeader(header)
		t.reordered = t.reordered || !slices.Equal(before, t.columns)
		return err
	}
	if len(cells) > len(t.columns) && !blank(cells[len(t.columns):]) {
		return fmt.Errorf("%w than the %d that have a name", errTooManyCells, len(t.columns))
	}
	if tabular.IsTotals(cells) {
		for _, cell := range cells {
			t.totals = append(t.totals, bytes.Clone(cell))
		}
		return nil
	}
	t.count(cells)
	return nil
}

// release counts a row that looked like totals, since more follow.
func (t *table) release() {
	if t.totals != nil {
		t.count(t.totals)
		t.totals = nil
	}
}

// end is called after the last row.
func (t *table) end() (notes []string) {
	if t.totals == nil {
		return nil
	}
	t.totals = nil
	return []string{"its last row holds totals, and was left out"}
}

func (t *table) count(cells [][]byte) {
	t.Begin()
	filled := t.columns[:min(len(t.columns), len(cells))]
	t.AddTexts(filled, cells)
	for _, f := range t.columns[len(filled):] {
		if f != nil {
			t.Add(f, profile.Null, nil)
		}
	}
	var sample []byte
	for i := 0; t.WantsSample() && i < len(filled); i++ {
		if filled[i] != nil {
			sample = t.AppendSample(sample, filled[i], bytes.TrimSpace(cells[i]))
		}
	}
	t.Commit(sample)
}

// withoutMark drops the byte-order mark that an append may begin with, and the quotes that it has hidden.
func withoutMark(cell []byte) []byte {
	rest, isMarked := bytes.CutPrefix(cell, []byte("\uFEFF"))
	if isMarked {
		return bytes.Trim(rest, `"`)
	}
	return cell
}

// repeatedHeader recognises the header that each append writes. At the start it may be in a new order.
func (t *table) repeatedHeader(cells [][]byte) []string {
	wasStarted := t.started
	t.started = true
	if wasStarted && (len(t.header) == 0 || string(withoutMark(cells[0])) != t.header[0]) {
		return nil
	}
	header, known := make([]string, len(cells)), 0
	for i, cell := range cells {
		header[i] = string(withoutMark(cell))
		if header[i] != "" && slices.Contains(t.names, tabular.Name(header[i])) {
			known++
		}
	}
	if known*3 < len(header)*2 { // under two in three are names that the table has
		return nil
	}
	return header
}
