package feed

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

const (
	// maxPageBytes bounds the unpacked pages that are in memory together, one of each column.
	maxPageBytes = 256 << 20
	// valueBytes is about what a value costs in memory besides its text.
	valueBytes = 24
)

func openParquet(content *io.SectionReader) (*parquet.File, error) {
	var tail [8]byte // the length of the footer, and the mark again
	_, err := content.ReadAt(tail[:], max(content.Size()-int64(len(tail)), 0))
	if err != nil || string(tail[4:]) != "PAR1" {
		return nil, errors.New("it is Parquet that is cut off, and none of that can be read without its end")
	}
	if binary.LittleEndian.Uint32(tail[:]) > MaxItemBytes {
		return nil, fmt.Errorf("its Parquet footer is larger than the limit of %d MiB", MaxItemBytes>>20)
	}
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("it is damaged Parquet: %w", err)
	}
	return file, nil
}

// checkPages reads the headers of a row group's pages, since the library unpacks a page of any size.
func checkPages(file *parquet.File, group int) error {
	var total int64
	for _, chunk := range file.Metadata().RowGroups[group].Columns {
		needed, err := pageMemory(file, &chunk.MetaData)
		if err != nil {
			return fmt.Errorf("it is damaged Parquet: %w", err)
		}
		total += needed
	}
	if total > maxPageBytes {
		return fmt.Errorf("its Parquet pages unpack to more than the limit of %d MiB; have it written with smaller row groups", maxPageBytes>>20)
	}
	return nil
}

// pageMemory is the size of a column's dictionary and of its largest page.
func pageMemory(file *parquet.File, chunk *parquetformat.ColumnMetaData) (int64, error) {
	const headerBuffer, decodedValueBytes = 512, 8
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset > 0 {
		start = chunk.DictionaryPageOffset
	}
	var dictionary, largest int64
	for at := start; at < start+chunk.TotalCompressedSize && chunk.NumValues > 0; {
		var header parquetformat.PageHeader
		reader := new(thrift.CompactProtocol).NewReader(bufio.NewReaderSize(io.NewSectionReader(file, at, MaxItemBytes), headerBuffer))
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return 0, err
		}
		values := int64(header.DataPageHeader.V.NumValues) + int64(header.DataPageHeaderV2.V.NumValues)
		size := int64(max(header.UncompressedPageSize, header.CompressedPageSize))
		if header.Type == parquetformat.DictionaryPage {
			dictionary += size
		} else {
			largest = max(largest, size, values*decodedValueBytes)
		}
		at += int64(reader.BytesRead()) + int64(max(header.CompressedPageSize, 0))
	}
	return dictionary + largest, nil
}

// eachParquetRow visits the rows of a row group, each as the values of all its columns.
func eachParquetRow(ctx context.Context, file *parquet.File, group int, visit func([][]parquet.Value) error) error {
	const bufferValues, rowsBetweenChecks = 256, 1 << 10
	if err := checkPages(file, group); err != nil {
		return err
	}
	rowGroup := file.RowGroups()[group]
	var columns []parquetColumn
	for i, chunk := range rowGroup.ColumnChunks() {
		leaf, _ := file.Schema().Lookup(file.Schema().Columns()[i]...) // the path is the schema's own
		values := parquet.NewColumnChunkValueReader(chunk)
		defer values.Close()
		columns = append(columns, parquetColumn{values: values, buffer: make([]parquet.Value, bufferValues), repeated: leaf.MaxRepetitionLevel > 0})
	}
	row := make([][]parquet.Value, len(columns))
	for number := range rowGroup.NumRows() {
		var err error
		room := MaxItemBytes
		for i := 0; i < len(columns) && err == nil; i++ {
			row[i], err = columns[i].nextRow(&room)
		}
		if err == nil && number%rowsBetweenChecks == 0 {
			err = ctx.Err()
		}
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return fmt.Errorf("row %d of row group %d: %w", number+1, group+1, err)
		}
	}
	return nil
}

// parquetColumn gives the values of one column, a row's worth at a time.
type parquetColumn struct {
	values         parquet.ValueReader
	repeated       bool
	buffer, unread []parquet.Value
	row            []parquet.Value
}

// nextRow takes the size of its values off the room that is left for the row.
func (c *parquetColumn) nextRow(room *int) ([]parquet.Value, error) {
	c.row = c.row[:0]
	owned := 0
	for c.repeated || len(c.row) == 0 {
		if len(c.unread) == 0 {
			for ; owned < len(c.row); owned++ {
				c.row[owned] = c.row[owned].Clone() // its page is about to go
			}
			n, err := c.values.ReadValues(c.buffer)
			if n == 0 && errors.Is(err, io.EOF) && len(c.row) > 0 {
				break
			}
			if n == 0 {
				return nil, fmt.Errorf("it is damaged Parquet: %w", cmp.Or(err, io.ErrNoProgress))
			}
			c.unread = c.buffer[:n]
		}
		value := c.unread[0]
		if len(c.row) > 0 && value.RepetitionLevel() == 0 {
			break
		}
		c.row, c.unread = append(c.row, value), c.unread[1:]
		*room -= valueBytes
		if value.Kind() >= parquet.ByteArray {
			*room -= len(value.ByteArray())
		}
		if *room < 0 {
			return nil, errItemTooLarge
		}
	}
	return c.row, nil
}
