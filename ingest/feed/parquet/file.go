// Package parquet reads the columns of a Parquet file side by side, one value at a time.
package parquet

import (
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
)

// Magic begins and ends a file.
const Magic = "PAR1"

func damaged(cause error) error { return fmt.Errorf("it is damaged Parquet: %w", cause) }

// EachRow calls visit with every column of the schema at the first value of a row. It must move them all past that row.
func EachRow(content *io.SectionReader, visit func(root *Node) error) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // the library trusts some of what a file says
			err = damaged(fmt.Errorf("%v", fault))
		}
	}()
	err = checkFooter(content)
	if err != nil {
		return err
	}
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(err)
	}
	root := nodeOf(file.Root(), &Node{})
	var done int64
	for i, group := range file.RowGroups() {
		if group.NumRows() == 0 {
			continue // its chunks need not point at any page
		}
		err = checkPages(content, &file.Metadata().RowGroups[i])
		if err != nil {
			return err
		}
		rows, err := readGroup(group, root, visit)
		done += rows
		if err != nil {
			return fmt.Errorf("row %d: %w", done+1, err)
		}
	}
	if done != file.NumRows() {
		return damaged(fmt.Errorf("it has %d rows, and says that it has %d", done, file.NumRows()))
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
