// Package parquet reads the columns of a Parquet file, one value at a time.
//
// It is written by hand because the libraries allocate whatever a file claims,
// so that one damaged byte can end the process. Here nothing is allocated past a limit.
package parquet

import (
	"errors"
	"fmt"
	"io"
)

// Magic begins and ends a file.
const Magic = "PAR1"

const maxFooterBytes = 32 << 20

// The fields of FileMetaData, RowGroup and ColumnChunk.
const (
	fileSchema, fileRows, fileRowGroups = 2, 3, 4
	groupColumns, groupRows             = 1, 3
	chunkMetadata                       = 3
)

func damaged(how string) error { return errors.New("it is damaged Parquet: " + how) }

// File is an open Parquet file.
type File struct {
	// Root is the schema, whose leaves read the values.
	Root *Node

	content *io.SectionReader
	footer  record
}

// Open reads the footer.
func Open(content *io.SectionReader) (*File, error) {
	const lengthBytes = 4
	tail := cursor{rest: make([]byte, lengthBytes+len(Magic))}
	footerEnd := content.Size() - int64(len(tail.rest))
	_, err := content.ReadAt(tail.rest, footerEnd)
	length := tail.fixed(lengthBytes)
	switch {
	case err != nil, string(tail.rest) != Magic:
		return nil, errors.New("it is Parquet that is cut off, and none of that can be read without its end")
	case length > maxFooterBytes:
		return nil, fmt.Errorf("its Parquet footer is larger than the limit of %d MiB", maxFooterBytes>>20)
	}
	written := cursor{rest: make([]byte, length)}
	_, err = content.ReadAt(written.rest, footerEnd-length)
	file := &File{content: content, footer: written.record()}
	if err != nil || written.failed || !file.footer[fileRowGroups].isSet {
		return nil, damaged("its footer cannot be read")
	}
	file.Root, err = readSchema(file.footer[fileSchema])
	return file, err
}

// EachRow calls visit with every column at the first value of a row. It must move them all past that row.
func (f *File) EachRow(visit func() error) error {
	var done int64
	store := &pageStore{content: f.content}
	for group := range f.footer[fileRowGroups].records() {
		rows := group[groupRows].number
		err := f.startGroup(group, store)
		for ; rows > 0 && err == nil; rows-- {
			err = visit()
			if err == nil {
				done++
			}
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", done+1, err)
		}
		for _, column := range f.Root.Columns {
			if !column.ended {
				return damaged("a column has more values than there are rows")
			}
		}
	}
	if done != f.footer[fileRows].number {
		return damaged(fmt.Sprintf("it has %d rows, and says that it has %d", done, f.footer[fileRows].number))
	}
	return nil
}

func (f *File) startGroup(group record, store *pageStore) error {
	columns := f.Root.Columns
	store.reset()
	for chunk := range group[groupColumns].records() {
		if len(columns) == 0 {
			return damaged("a row group has more columns than the schema")
		}
		err := columns[0].start(chunk[chunkMetadata].record(), store)
		if err != nil {
			return err
		}
		columns = columns[1:]
	}
	if len(columns) > 0 || len(f.Root.Columns) == 0 && group[groupRows].number > 0 {
		return damaged("a row group lacks columns")
	}
	return nil
}
