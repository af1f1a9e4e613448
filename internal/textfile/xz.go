package textfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"runtime"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

func openXZ(raw *bufio.Reader) (io.Reader, error) {
	frames := &xzFrames{raw: raw}
	frames.next = frames.streamHeader
	return xz.NewReader(bufio.NewReader(frames))
}

// xzFrames passes an xz file on unchanged, and follows its structure. The library takes
// whatever window a block asks for, and ends in silence if a file is cut between two blocks.
type xzFrames struct {
	raw *bufio.Reader
	// next looks at the part that is ahead, returns its length, and says what follows it.
	next func() (length int, err error)
	left int   // of the current part
	at   int64 // in the file
	// mayEnd says that the last stream is whole.
	mayEnd       bool
	checkBytes   int
	indexNumbers uint64 // that are still to come
}

// xzAlignment is what blocks, indexes and streams are padded to.
const xzAlignment = 4

func (x *xzFrames) Read(buffer []byte) (n int, err error) {
	for x.left == 0 && err == nil {
		_, err = x.raw.Peek(1)
		if err == nil {
			x.left, err = x.next()
		}
	}
	if err == nil {
		n, err = x.raw.Read(buffer[:min(len(buffer), x.left)])
	}
	x.left -= n
	x.at += int64(n)
	if errors.Is(err, io.EOF) && (!x.mayEnd || x.left > 0) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// ahead has zeros for what lies past the end, which is found when it is read.
func (x *xzFrames) ahead(length int) []byte {
	head, _ := x.raw.Peek(length)
	return append(head[:len(head):len(head)], make([]byte, length-len(head))...)
}

// padding follows a part of some length.
func (x *xzFrames) padding(length int) int { return int(-(x.at + int64(length)) & (xzAlignment - 1)) }

func (x *xzFrames) streamHeader() (int, error) {
	const checkTypeAt = 7
	header := x.ahead(xz.HeaderLen)
	if header[0] == 0 {
		return xzAlignment, nil
	}
	x.checkBytes = map[byte]int{xz.CRC32: 4, xz.CRC64: 8, xz.SHA256: 32}[header[checkTypeAt]]
	x.next, x.mayEnd = x.blockHeader, false
	return xz.HeaderLen, nil
}

func (x *xzFrames) blockHeader() (int, error) {
	const hasPackedSize, hasUnpackedSize = 0x40, 0x80
	words := int(x.ahead(1)[0])
	if words == 0 {
		x.next = x.indexCount
		return 1, nil
	}
	header := x.ahead((words + 1) * xzAlignment)
	flags, rest := header[1], header[2:]
	// Before the window come the sizes that the flags announce, the filter's id and the length of its properties.
	for _, isPresent := range []bool{flags&hasPackedSize != 0, flags&hasUnpackedSize != 0, true, true} {
		_, length := binary.Uvarint(rest)
		if isPresent && length > 0 && length < len(rest) {
			rest = rest[length:]
		}
	}
	window, _ := lzma.DecodeDictCap(rest[0]) // the library reports one that is damaged
	if window > maxWindowBytes {
		return 0, errWindowTooLarge
	}
	if window > maxWindowBytes/4 && x.at > xz.HeaderLen {
		runtime.GC() // each block gets a new window, and the old ones would pile up
	}
	x.next = x.chunk
	return len(header), nil
}

func (x *xzFrames) chunk() (int, error) {
	const packed, withProperties = 0x80, 0xc0
	const storedHeader, packedHeader = 3, 5 // each ends with the size of the chunk's data, less one
	header := x.ahead(packedHeader)
	sizeAfter := func(length int) int { return length + int(binary.BigEndian.Uint16(header[length-2:])) + 1 }
	switch control := header[0]; {
	case control == 0:
		x.next = x.blockHeader
		return 1 + x.padding(1) + x.checkBytes, nil
	case control < packed:
		return sizeAfter(storedHeader), nil
	case control < withProperties:
		return sizeAfter(packedHeader), nil
	}
	return sizeAfter(packedHeader) + 1, nil
}

func (x *xzFrames) indexCount() (int, error) {
	const maxBlocks = 1 << 20 // the library makes room for as many as are claimed
	blocks, length := binary.Uvarint(x.ahead(binary.MaxVarintLen64))
	if length <= 0 || blocks > maxBlocks {
		return 0, errors.New("xz: its index is damaged")
	}
	x.next, x.indexNumbers = x.indexRest, 2*blocks
	return length, nil
}

func (x *xzFrames) indexRest() (int, error) {
	const checksumBytes, footerBytes = 4, 12
	if x.indexNumbers == 0 {
		x.next, x.mayEnd = x.streamHeader, true
		return x.padding(0) + checksumBytes + footerBytes, nil
	}
	x.indexNumbers--
	_, length := binary.Uvarint(x.ahead(binary.MaxVarintLen64))
	return max(length, 1), nil
}
