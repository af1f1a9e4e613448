package measure

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"crawlwatch/internal/textfile"
)

// Bookmark is how far a source's log had come when it was last recorded. Each run may append to the same one.
type Bookmark struct {
	// Start is where that run's part of the text began, and Sum is the checksum of all up to End.
	Start int64  `json:"start"`
	End   int64  `json:"end"`
	Sum   uint32 `json:"sum"`

	path string
}

// OpenBookmark returns one at the start of the log if there is none yet.
func OpenBookmark(stateDir, source, logFile string) *Bookmark {
	const nameBytes = 16
	logFile, _ = filepath.Abs(logFile) // if that fails, so does reading it
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q", source, logFile))
	b := &Bookmark{path: filepath.Join(stateDir, "logs", fmt.Sprintf("%x", name[:nameBytes]))}
	content, _ := os.ReadFile(b.path)
	_ = json.Unmarshal(content, b) // a damaged one matches no log
	return b
}

// Save is for when the run has been stored or spooled.
func (b *Bookmark) Save() error {
	content, _ := json.Marshal(b) // plain numbers cannot fail
	err := os.MkdirAll(filepath.Dir(b.path), 0o770)
	if err != nil {
		return err
	}
	return textfile.Replace(b.path, content)
}

// readOn hands over the text after the bookmark, or all of it if the log has begun anew. A nil bookmark is at the start.
// If nothing has been added it hands over the last part again, for that is still the latest run.
func (b *Bookmark) readOn(file *os.File, read func(io.Reader) error) error {
	if b == nil {
		b = &Bookmark{}
	}
	start := b.End
	text, seen, err := textFrom(file, start)
	if err != nil || seen.sum != b.Sum {
		start = 0
	} else if _, atEnd := text.Peek(1); atEnd != nil {
		start = b.Start
	}
	if start != b.End {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		text, seen, err = textFrom(file, start)
	}
	if err == nil {
		err = read(io.TeeReader(text, seen))
	}
	info, statErr := file.Stat()
	if err == nil && statErr == nil && info.Mode().IsRegular() { // a pipe has no past
		b.Start, b.End, b.Sum = start, seen.bytes, seen.sum
	}
	return err
}

// textFrom returns a file's text from an offset on, with the checksum of what lies before that.
func textFrom(file *os.File, offset int64) (*bufio.Reader, *checksum, error) {
	before := &checksum{}
	text, err := textfile.Decode(file)
	if err == nil {
		_, err = io.CopyN(before, text, offset)
	}
	return text, before, err
}

type checksum struct {
	bytes int64
	sum   uint32
}

func (c *checksum) Write(chunk []byte) (int, error) {
	c.bytes += int64(len(chunk))
	c.sum = crc32.Update(c.sum, crc32.IEEETable, chunk)
	return len(chunk), nil
}
