// Package parquet reads the columns of a Parquet file side by side, one value at a time.
package parquet

import (
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

// Magic begins and ends a file.
const Magic = "PAR1"

func damaged(cause error) error { return fmt.Errorf("it is damaged Parquet: %w", cause) }

// File is read one row group at a time.
type File struct {
	file *parquet.File
	// starts has the number of rows before each group, and then of all.
	starts []int64
}

// survive turns a panic into an error, since the library trusts some of what a file says.
func survive(err *error) {
	if fault := recover(); fault != nil {
		*err = damaged(fmt.Errorf("%v", fault))
	}
}

// orEmpty is a codec for which no bytes are no data. Spark writes a page of nulls so.
type orEmpty struct{ compress.Codec }

func (c orEmpty) Decode(into, packed []byte) ([]byte, error) {
	if len(packed) == 0 {
		return into[:0], nil
	}
	return c.Codec.Decode(into, packed)
}

// Open reads the footer.
func Open(content *io.SectionReader) (f *File, err error) {
	defer survive(&err)
	f = &File{starts: []int64{0}}
	f.file, err = parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.FileCompressionCodecs(orEmpty{&parquet.Snappy}, orEmpty{&parquet.Gzip}, orEmpty{&parquet.Zstd}))
	if err != nil {
		return nil, fmt.Errorf("it is Parquet that is cut off or damaged: %w", err)
	}
	for i, group := range f.file.RowGroups() {
		f.starts = append(f.starts, f.starts[i]+group.NumRows())
	}
	if rows := f.RowsBefore(f.Groups()); rows < f.file.NumRows() {
		return nil, damaged(fmt.Errorf("it has %d rows, and says that it has %d", rows, f.file.NumRows()))
	}
	return f, nil
}

// Groups counts the row groups.
func (f *File) Groups() int { return len(f.starts) - 1 }

// RowsBefore counts the rows of the earlier groups.
func (f *File) RowsBefore(group int) int64 { return f.starts[group] }

// Schema returns a new root, with columns of its own.
func (f *File) Schema() *Node { return nodeOf(f.file.Root(), &Node{}) }

// EachRow calls visit with every column at the first value of a row of one group. It must move them all past that row.
func (f *File) EachRow(group int, root *Node, visit func(root *Node) error) (err error) {
	defer survive(&err)
	if f.starts[group+1] == f.starts[group] {
		return nil // its chunks need not point at any page
	}
	rows, err := readGroup(f.file.RowGroups()[group], root, visit)
	if err != nil {
		return fmt.Errorf("row %d: %w", f.starts[group]+rows+1, err)
	}
	return nil
}

// readGroup returns how many rows it has read whole.
func readGroup(group parquet.RowGroup, root *Node, visit func(*Node) error) (rows int64, err error) {
	if len(root.Columns) == 0 {
		return 0, damaged(errors.New("it has rows, but no columns"))
	}
	for i, chunk := range group.ColumnChunks() {
		values := parquet.NewColumnChunkValueReader(chunk)
		defer values.Close()
		err := root.Columns[i].start(values)
		if err != nil {
			return 0, err
		}
	}
	for range group.NumRows() {
		err := visit(root)
		if err != nil {
			return rows, err
		}
		rows++
	}
	for _, column := range root.Columns {
		if !column.ended {
			return rows, damaged(errors.New("a column has more values than there are rows"))
		}
	}
	return rows, nil
}
