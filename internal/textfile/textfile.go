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

// Decode unpacks compressed text, and goes by its byte-order mark, if it has one, to turn it into UTF-8.
func Decode(raw io.Reader) (*bufio.Reader, error) {
	text, _, err := Unpack(raw)
	if err != nil {
		return nil, err
	}
	first, _ := text.Peek(1) // a read error comes back on the next read
	if len(first) == 0 || first[0] < utf8.RuneSelf {
		return text, nil // it would only be copied
	}
	return bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), SniffBytes), nil
}

// DecodeFrom decodes what was appended to a file, in the encoding of its start.
func DecodeFrom(file *io.SectionReader, offset int64) (*bufio.Reader, error) {
	appended := io.NewSectionReader(file, offset, file.Size()-offset)
	mark := make([]byte, min(offset, 2))
	_, _ = file.ReadAt(mark, 0) // reading the rest will fail too
	if string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff" {
		return Decode(io.MultiReader(bytes.NewReader(mark), appended))
	}
	return Decode(appended)
}

// ToUTF8 takes what is not UTF-8 for Windows-1252, in which Excel saves CSV.
func ToUTF8(text []byte) string {
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a meaning
	}
	return string(text)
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
