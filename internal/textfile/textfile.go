// Package textfile reads text as people save it and writes files that are never seen half done.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SniffBytes is how far a caller may Peek into what Decode returns.
const SniffBytes = 64 << 10

// Decode unpacks compressed text, turns UTF-16 into UTF-8 and drops a byte-order mark.
// Windows-1252 cannot be told from the start of a file, so ToUTF8 mends it piece by piece.
func Decode(raw io.Reader) (*bufio.Reader, error) {
	text, _, err := Unpack(raw)
	if err != nil {
		return nil, err
	}
	head, _ := text.Peek(4) // a short file has no mark; a read error comes back on the next read
	utf16 := func(order unicode.Endianness) (*bufio.Reader, error) {
		decoder := unicode.UTF16(order, unicode.UseBOM).NewDecoder()
		return bufio.NewReaderSize(transform.NewReader(text, decoder), SniffBytes), nil
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		_, err := text.Discard(3)
		return text, err
	case bytes.HasPrefix(head, []byte("\xff\xfe")), len(head) == 4 && head[0] != 0 && head[1] == 0 && head[3] == 0:
		return utf16(unicode.LittleEndian)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), len(head) == 4 && head[0] == 0 && head[1] != 0 && head[2] == 0:
		return utf16(unicode.BigEndian)
	}
	return text, nil
}

// ToUTF8 reads text that is not valid UTF-8 as Windows-1252.
func ToUTF8(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	var mended strings.Builder
	for _, b := range text {
		mended.WriteRune(charmap.Windows1252.DecodeByte(b))
	}
	return mended.String()
}

// Read returns a small file as UTF-8 with LF line ends, and refuses one over limit bytes.
func Read(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	decoded, err := Decode(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text, err := io.ReadAll(io.LimitReader(decoded, limit+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if int64(len(text)) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d bytes", path, limit)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(ToUTF8(text)), nil
}

// Replace writes a world-readable file under another name and renames it into place.
func Replace(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".crawlwatch-*.tmp")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	err = errors.Join(err, draft.Chmod(0o644), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to report
	}
	return err
}
