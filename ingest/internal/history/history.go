// Package history reads past runs from JSON, CSV or another database.
package history

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/textfile"
)

// maxRowBytes bounds one run in a file.
const maxRowBytes = 16 << 20

// Options say how to read what a file leaves open.
type Options struct {
	Source string // for rows that name none
	// DateOrder is "dmy" or "mdy", for dates such as 03/04/2026.
	DateOrder string
	// Progress, if not nil, is shown the file's bytes as they are read.
	Progress io.Writer
}

type reader struct {
	Options
	now   time.Time
	yield func(crawl.Run, error) bool
	// timeless counts the rows with no time, by content, so that equal ones stay apart.
	timeless map[string]int
	rows     int
}

var errStopped = errors.New("stopped")

// Runs reads a file, standard input ("-"), a SQLite database or a PostgreSQL URL.
func Runs(ctx context.Context, origin string, options Options) iter.Seq2[crawl.Run, error] {
	return func(yield func(crawl.Run, error) bool) {
		r := &reader{Options: options, now: crawl.Now(), yield: yield, timeless: map[string]int{}}
		if err := r.read(ctx, origin); err != nil && !errors.Is(err, errStopped) {
			yield(crawl.Run{}, fmt.Errorf("%s: %w", sqldb.Identity(origin), err))
		}
	}
}

func (r *reader) read(ctx context.Context, origin string) error {
	fromDatabase := func() error {
		return store.ReadRuns(ctx, origin, func(row store.Row) error {
			if row.Status != crawl.Running {
				row.FinishedAt = crawl.Latest(row.FinishedAt, row.StartedAt)
			}
			if err := r.emit(row.Run); err != nil {
				return fmt.Errorf("run %q: %w", row.ID, err)
			}
			return nil
		})
	}
	if sqldb.IsPostgres(origin) {
		return fromDatabase()
	}
	file := os.Stdin
	if origin != "-" {
		var err error
		if file, err = os.Open(origin); err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
	}
	text, err := textfile.Decode(io.TeeReader(file, cmp.Or(r.Progress, io.Discard)))
	if err != nil {
		return err
	}
	head, err := text.Peek(textfile.SniffBytes)
	switch start := bytes.TrimSpace(head); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(start) == 0:
		return nil
	case bytes.HasPrefix(head, []byte("SQLite format 3\x00")):
		return fromDatabase()
	case start[0] == '{' || start[0] == '[':
		return r.readJSON(text, start[0] == '[')
	}
	return r.readCSV(text, head)
}

// emit gives a run with no id one that follows from its content, so that importing again changes nothing.
func (r *reader) emit(run crawl.Run) error {
	if run.Source = cmp.Or(run.Source, r.Source); run.Source == "" {
		return errors.New("it names no source; add one, or pass --source")
	}
	if run.ID == "" {
		// Only what was imported under an id before may go into it, or a repeat would be a new run.
		figures := run.Figures
		figures.Dropped = nil
		content, err := json.Marshal([]any{run.Source, run.StartedAt, run.FinishedAt, cmp.Or(run.Status, crawl.OK), figures})
		if err != nil {
			return err
		}
		if run.At().IsZero() {
			r.timeless[string(content)]++
			content = fmt.Append(content, r.timeless[string(content)])
		}
		sum := sha256.Sum256(content)
		run.ID = hex.EncodeToString(sum[:10])
	}
	if run.FinishedAt.IsZero() && run.Status != crawl.Running {
		run.FinishedAt = run.StartedAt // an old run did not end just now
	}
	r.rows++
	if err := run.Prepare(r.now.Add(time.Duration(r.rows) * time.Microsecond)); err != nil {
		return err
	}
	run.Placed = time.Time{}
	secret.ScrubRun(&run)
	if !r.yield(run, nil) {
		return errStopped
	}
	return nil
}

// boundedText counts lines, and stops a row that passes the size limit before it is all in memory.
type boundedText struct {
	io.Reader
	read, rowStart int64
	lineEnds       []int64 // offsets of those not yet counted
	lines          int
}

func (b *boundedText) Read(buffer []byte) (int, error) {
	if b.read-b.rowStart > maxRowBytes {
		return 0, fmt.Errorf("a row is larger than the limit of %d MiB", maxRowBytes>>20)
	}
	n, err := b.Reader.Read(buffer[:min(len(buffer), 64<<10)])
	for i, c := range buffer[:n] {
		if c == '\n' {
			b.lineEnds = append(b.lineEnds, b.read+int64(i))
		}
	}
	b.read += int64(n)
	return n, err
}

// startRow notes where a row begins, and returns its line.
func (b *boundedText) startRow(offset int64) int {
	for b.rowStart = offset; len(b.lineEnds) > 0 && b.lineEnds[0] < offset; b.lines++ {
		b.lineEnds = b.lineEnds[1:]
	}
	return b.lines + 1
}
