package parquet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// The library allocates whatever a file claims, so the claims are checked before it sees them.
const (
	maxFooterBytes = 32 << 20
	// maxPageBytes bounds the unpacked pages that are in memory together: each column's dictionary, and its largest page.
	maxPageBytes = 256 << 20
)

var errPagesTooLarge = fmt.Errorf("its Parquet pages unpack to more than the limit of %d MiB; have it written with smaller row groups",
	maxPageBytes>>20)

func checkFooter(content *io.SectionReader) error {
	var tail [8]byte // the length of the footer, and the mark again
	footerEnd := content.Size() - int64(len(tail))
	_, err := content.ReadAt(tail[:], footerEnd)
	if err != nil || !bytes.HasSuffix(tail[:], []byte(Magic)) {
		return errors.New("it is Parquet that is cut off, and none of that can be read without its end")
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if length > maxFooterBytes {
		return fmt.Errorf("its Parquet footer is larger than the limit of %d MiB", maxFooterBytes>>20)
	}
	_, err = decode(io.NewSectionReader(content, footerEnd-length, length), &struct{}{}) // skipping it all proves every length
	return err
}

// decode reads a Thrift struct, and returns its length.
func decode(written *io.SectionReader, into any) (int64, error) {
	const usualHeaderBytes = 512
	buffer := bufio.NewReaderSize(written, usualHeaderBytes)
	err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffer)).Decode(into)
	if err != nil {
		return 0, damaged(err)
	}
	read, err := written.Seek(0, io.SeekCurrent) // the decoder's own count is short
	return read - int64(buffer.Buffered()), err
}

func checkPages(content *io.SectionReader, group *format.RowGroup) error {
	room := int64(maxPageBytes)
	for i := range group.Columns {
		needed, err := checkChunk(content, &group.Columns[i].MetaData, room)
		if err != nil {
			return err
		}
		room -= needed
	}
	return nil
}

// checkChunk returns the memory that one column of a row group needs.
func checkChunk(content *io.SectionReader, chunk *format.ColumnMetaData, room int64) (int64, error) {
	const decodedValueBytes = 8
	var dictionary, largest int64
	at := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	for left := chunk.NumValues; left > 0; {
		var header format.PageHeader
		length, err := decode(io.NewSectionReader(content, at, maxFooterBytes), &header)
		if err != nil {
			return 0, err
		}
		values := int64(header.DataPageHeader.V.NumValues) + int64(header.DataPageHeaderV2.V.NumValues)
		size := int64(max(header.UncompressedPageSize, header.CompressedPageSize))
		if header.Type == format.DictionaryPage {
			dictionary += max(size, int64(header.DictionaryPageHeader.V.NumValues)*decodedValueBytes)
		} else {
			largest = max(largest, size, values*decodedValueBytes)
		}
		if dictionary+largest > room {
			return 0, errPagesTooLarge
		}
		err = checkBody(io.NewSectionReader(content, at+length, int64(header.CompressedPageSize)), &header, chunk.Codec)
		if err != nil {
			return 0, damaged(err)
		}
		at += length + int64(header.CompressedPageSize)
		left -= values
	}
	return dictionary + largest, nil
}

// checkBody proves that a page unpacks to no more than its header says.
func checkBody(body *io.SectionReader, header *format.PageHeader, codec format.CompressionCodec) error {
	second := header.DataPageHeaderV2.V // whose levels are outside its compression
	levels := int64(second.RepetitionLevelsByteLength) + int64(second.DefinitionLevelsByteLength)
	if header.CompressedPageSize < 0 || levels < 0 {
		return errors.New("a page has a negative size")
	}
	if second.IsCompressed.Valid && !second.IsCompressed.V || levels >= body.Size() {
		return nil
	}
	stated := int64(header.UncompressedPageSize)
	size, err := unpackedSize(io.NewSectionReader(body, levels, body.Size()-levels), codec, stated)
	if err == nil && size > stated {
		err = errors.New("a page is larger than it says")
	}
	return err
}

// zstdDecoders spare each page a new window.
var zstdDecoders = sync.Pool{New: func() any {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxPageBytes)) // the options are valid
	return decoder
}}

// unpackedSize stops counting just past a limit.
func unpackedSize(packed *io.SectionReader, codec format.CompressionCodec, limit int64) (size int64, err error) {
	var stream io.Reader
	switch codec {
	case format.Snappy:
		start, _ := bufio.NewReaderSize(packed, binary.MaxVarintLen64).Peek(binary.MaxVarintLen64) // a short one fails below
		length, err := s2.DecodedLen(start)
		return int64(length), err
	case format.Lz4Raw:
		block, _ := io.ReadAll(packed) // a short one fails below
		length, err := lz4.UncompressBlock(block, make([]byte, limit))
		return int64(length), err
	case format.Gzip:
		stream, err = gzip.NewReader(packed)
	case format.Brotli:
		stream = brotli.NewReader(packed)
	case format.Zstd:
		decoder, _ := zstdDecoders.Get().(*zstd.Decoder) // it holds nothing else
		defer zstdDecoders.Put(decoder)
		stream, err = decoder, decoder.Reset(packed)
	default:
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return io.Copy(io.Discard, io.LimitReader(stream, limit+1))
}
