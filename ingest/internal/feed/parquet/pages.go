package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// maxPageBytes bounds what is in memory together: each column's dictionary and page, and one page as it is written.
const maxPageBytes = 256 << 20

var errPagesTooLarge = fmt.Errorf("its Parquet pages unpack to more than the limit of %d MiB; have it written with smaller row groups",
	maxPageBytes>>20)

// The fields of PageHeader, and the values of the first.
const (
	pageType, pageSize, pageWrittenSize, pageChecksum, pageData, pageDataV2 = 1, 2, 3, 4, 5, 8
	dataPage, dictionaryPage, dataPageV2                                    = 0, 2, 3
)

// The codecs.
const uncompressed, snappyCodec, gzipCodec, brotliCodec, hadoopLZ4Codec, zstdCodec, lz4Codec = 0, 1, 2, 4, 5, 6, 7

// page is as it is written. It lasts until the next is read.
type page struct {
	header record
	body   []byte
	end    int64
}

// pageStore reads pages, and holds the columns of a row group to the limit on memory.
type pageStore struct {
	content *io.SectionReader
	written []byte
	used    int64
}

func (s *pageStore) reset() { s.used = int64(cap(s.written)) }

func (s *pageStore) reserve(size int64) error {
	if size > maxPageBytes-s.used {
		return errPagesTooLarge
	}
	s.used += size
	return nil
}

// resize keeps nothing of a buffer's content.
func (s *pageStore) resize(buffer []byte, size int64) ([]byte, error) {
	if size < 0 {
		return nil, damaged("a page has a negative size")
	}
	if size <= int64(cap(buffer)) {
		return buffer[:size], nil
	}
	err := s.reserve(size - int64(cap(buffer)))
	if err != nil {
		return nil, err
	}
	return make([]byte, size), nil
}

// load reads a stretch of the file, or as much of it as there is.
func (s *pageStore) load(offset, size int64) (loaded []byte, err error) {
	s.written, err = s.resize(s.written, size)
	if err != nil {
		return nil, err
	}
	n, err := s.content.ReadAt(s.written, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return s.written[:n], err
}

func (s *pageStore) read(offset int64) (p page, err error) {
	p.header, offset, err = s.readHeader(offset)
	if err != nil {
		return p, err
	}
	size, checksum := p.header[pageWrittenSize].number, p.header[pageChecksum]
	if size > s.content.Size()-offset {
		return p, damaged("a page reaches past the end of the file")
	}
	p.body, err = s.load(offset, size)
	p.end = offset + size
	if err == nil && checksum.isSet && uint32(checksum.number) != crc32.ChecksumIEEE(p.body) {
		err = damaged("a page does not match its checksum")
	}
	return p, err
}

// readHeader tries longer and longer stretches, since a header does not say how long it is.
func (s *pageStore) readHeader(offset int64) (header record, end int64, err error) {
	const usualBytes, growth = 512, 16
	for size := int64(usualBytes); size <= maxFooterBytes; size *= growth {
		loaded, err := s.load(offset, size)
		if err != nil {
			return header, 0, err
		}
		c := cursor{rest: loaded}
		header = c.record()
		if c.failed {
			continue
		}
		for i := range header {
			header[i].body = bytes.Clone(header[i].body) // the page is loaded over it
		}
		return header, offset + int64(len(loaded)-len(c.rest)), nil
	}
	return header, 0, damaged("the header of a page cannot be read")
}

// unpack fills a buffer with a page, whose first bytes may be outside its compression.
func (s *pageStore) unpack(buffer []byte, p page, codec, plainBytes int64) ([]byte, error) {
	buffer, err := s.resize(buffer, p.header[pageSize].number)
	if err != nil {
		return nil, err
	}
	if plainBytes < 0 || plainBytes > int64(min(len(buffer), len(p.body))) {
		return nil, damaged("a page is shorter than its levels")
	}
	copy(buffer, p.body[:plainBytes])
	unpacked := buffer[plainBytes:len(buffer):len(buffer)]
	if len(unpacked) == 0 {
		return buffer, nil
	}
	size, err := decompress(unpacked, p.body[plainBytes:], codec)
	if err != nil {
		return nil, damaged("a page cannot be unpacked: " + err.Error())
	}
	if size != len(unpacked) {
		return nil, damaged("a page is not of the size that it states")
	}
	return buffer, nil
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)) // the options are valid
	return decoder
})

// decompress never allocates more than it is given, whatever the packed bytes say.
func decompress(into, packed []byte, codec int64) (size int, err error) {
	switch codec {
	case uncompressed:
		copy(into, packed)
		return len(packed), nil
	case snappyCodec:
		size, err = s2.DecodedLen(packed)
		if err == nil && size == len(into) {
			_, err = s2.Decode(into, packed)
		}
		return size, err
	case gzipCodec:
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return 0, err
		}
		return readWhole(reader, into)
	case brotliCodec:
		return readWhole(brotli.NewReader(bytes.NewReader(packed)), into)
	case zstdCodec:
		unpacked, err := zstdDecoder().DecodeAll(packed, into[:0])
		return copy(into, unpacked), err
	case hadoopLZ4Codec, lz4Codec:
		const frameBytes = 8 // Hadoop's: the size unpacked, and packed
		if codec == hadoopLZ4Codec && len(packed) > frameBytes && int(binary.BigEndian.Uint32(packed)) == len(into) {
			packed = packed[frameBytes:]
		}
		return lz4.UncompressBlock(packed, into)
	}
	return 0, fmt.Errorf("the codec %d is not supported", codec)
}

// readWhole reads one byte too many, so that a stream checks its end.
func readWhole(stream io.Reader, into []byte) (size int, err error) {
	size, err = io.ReadFull(stream, into)
	if err != nil {
		return size, err
	}
	surplus, err := io.Copy(io.Discard, io.LimitReader(stream, 1))
	return size + int(surplus), err
}
