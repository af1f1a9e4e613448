package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

// maxWindowBytes bounds the memory that a compressed file may ask for. It allows xz -9 and zstd --long.
const maxWindowBytes = 128 << 20

// LongestMagic is how many bytes it takes to recognise any compression.
const LongestMagic = 6

var errWindowTooLarge = fmt.Errorf("it needs more than the limit of %d MiB to unpack", maxWindowBytes>>20)

type compression struct {
	name       string
	extensions []string
	magics     []string
	open       func(*bufio.Reader) (io.Reader, error)
}

var compressions = []compression{
	{name: "gzip", extensions: []string{".gz"}, magics: []string{"\x1f\x8b"}, open: openGzip},
	// pzstd begins with a frame that is to be skipped.
	{name: "zstd", extensions: []string{".zst", ".zstd"}, magics: []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, open: openZstd},
	{name: "xz", extensions: []string{".xz"}, magics: []string{"\xfd7zXZ\x00"}, open: openXZ},
	{name: "bzip2", extensions: []string{".bz2"}, magics: []string{"BZh"}, open: openBzip2},
}

func compressionOf(content *bufio.Reader) *compression {
	head, _ := content.Peek(LongestMagic) // a short file has no mark; a read error comes back on the next read
	for i := range compressions {
		if slices.ContainsFunc(compressions[i].magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }) {
			return &compressions[i]
		}
	}
	return nil
}

// Unpack returns a file's content, and whether that was compressed.
func Unpack(raw io.Reader) (content *bufio.Reader, compressed bool, err error) {
	content = bufio.NewReaderSize(raw, SniffBytes)
	packing := compressionOf(content)
	if packing == nil {
		return content, false, nil
	}
	unpacked, err := packing.open(content)
	if err != nil {
		return nil, true, fmt.Errorf("%s: %w", packing.name, inCommonWords(err))
	}
	content = bufio.NewReaderSize(&firstError{reader: unpacked}, SniffBytes)
	if compressionOf(content) != nil {
		return nil, true, errors.New("the file is compressed twice")
	}
	return content, true, nil
}

// firstError repeats an error, which a Peek would otherwise use up.
type firstError struct {
	reader io.Reader
	err    error
}

func (f *firstError) Read(buffer []byte) (n int, err error) {
	if f.err == nil {
		n, f.err = f.reader.Read(buffer)
	}
	return n, inCommonWords(f.err)
}

// inCommonWords gives every compression the same error for a cut, and the same for a window that is too large.
func inCommonWords(err error) error {
	switch {
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, xz.ErrMemlimit):
		return errWindowTooLarge
	case errors.Is(err, xz.ErrBuf):
		return io.ErrUnexpectedEOF
	}
	return err
}

// PlainName is a file's name without the extension of its compression.
func PlainName(name string) string {
	extension := filepath.Ext(name)
	for _, packing := range compressions {
		if slices.Contains(packing.extensions, strings.ToLower(extension)) {
			return strings.TrimSuffix(name, extension)
		}
	}
	return name
}

func openGzip(raw *bufio.Reader) (io.Reader, error) { return gzip.NewReader(raw) }

func openXZ(raw *bufio.Reader) (io.Reader, error) { return xz.NewReader(raw, maxWindowBytes) }

func openBzip2(raw *bufio.Reader) (io.Reader, error) { return bzip2.NewReader(raw), nil }

func openZstd(raw *bufio.Reader) (io.Reader, error) {
	// With no concurrency it starts no goroutine, and so needs no Close.
	return zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
}
