// Package history reads past runs from JSON, CSV or another database.
package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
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
	// Config, if not nil, says which of each source's text may be stored.
	Config *config.Config
}

// One core parses a page at a time, which is full at either of these.
const pageRows, pageBytes = 1000, 1 << 20

// row is one run of the input. It comes as JSON or, from a database, as a run.
type row struct {
	line int
	json []byte
	run  crawl.Run
	err  error // why its JSON is no run
}

// reader cuts the input into pages.
type reader struct {
	Options
	rows  []row
	bytes int
	yield func([]row, error) bool
}

var errStopped = errors.New("stopped")

// Runs reads a file, standard input ("-"), a SQLite database or a PostgreSQL URL.
// A row with no id that db, which may be nil, has had before gets the id that it got then.
func Runs(ctx context.Context, db *store.Store, origin string, options Options) store.Pages {
	const ahead = 2
	pages := func(yield func([]row, error) bool) {
		r := &reader{Options: options, yield: yield}
		err := r.read(ctx, origin)
		// A fault in an earlier row is told first.
		if !errors.Is(err, errStopped) && yield(r.rows, nil) && err != nil {
			yield(nil, err)
		}
	}
	return func(yield func([]crawl.Run, error) bool) {
		c := &completer{source: options.Source, config: cmp.Or(options.Config, config.Empty()), now: crawl.Now(), timeless: map[string]int{}}
		c.earlier = &earlierImports{db: db}
		for rows, err := range parallel.Map(ctx, pages, ahead, options.parse) {
			var runs []crawl.Run
			if err == nil {
				runs, err = c.completeAll(ctx, rows)
			}
			if err != nil {
				err = fmt.Errorf("%s: %w", sqldb.Identity(origin), err)
			}
			if !yield(runs, err) || err != nil {
				return
			}
		}
	}
}

func (r *reader) emit(next row) error {
	r.rows = append(r.rows, next)
	r.bytes += len(next.json)
	if len(r.rows) < pageRows && r.bytes < pageBytes {
		return nil
	}
	page := r.rows
	r.rows, r.bytes = make([]row, 0, pageRows), 0
	if !r.yield(page, nil) {
		return errStopped
	}
	return nil
}

func (r *reader) read(ctx context.Context, origin string) error {
	fromDatabase := func() error {
		return store.ReadRuns(ctx, origin, func(stored store.Row) error {
			if stored.Status != crawl.Running {
				stored.FinishedAt = crawl.Latest(stored.FinishedAt, stored.StartedAt)
			}
			return r.emit(row{run: stored.Run})
		})
	}
	if sqldb.IsPostgres(origin) {
		return fromDatabase()
	}
	file := os.Stdin
	if origin != "-" {
		opened, err := os.Open(origin)
		if err != nil {
			return errors.Unwrap(err)
		}
		file = opened
		defer file.Close()
	}
	text, err := textfile.Decode(io.TeeReader(file, cmp.Or(r.Progress, io.Discard)))
	if err != nil {
		return err
	}
	head, err := text.Peek(textfile.SniffBytes)
	start := bytes.TrimSpace(head)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(start) == 0:
		return nil
	case bytes.HasPrefix(head, []byte("SQLite format 3\x00")):
		return fromDatabase()
	case start[0] == '{':
		return r.readJSONLines(text)
	case start[0] == '[':
		return r.readJSON(&boundedText{Reader: text}, true)
	}
	return r.readCSV(text, head)
}

// boundedText counts lines, and stops a row that passes the size limit before it is all in memory.
type boundedText struct {
	io.Reader
	read, rowStart int64
	lineEnds       []int64 // offsets of those not yet counted
	lines          int
}

func (b *boundedText) Read(buffer []byte) (int, error) {
	const stepBytes = 64 << 10 // so that the limit is looked at often
	if b.read-b.rowStart > maxRowBytes {
		return 0, fmt.Errorf("a row is larger than the limit of %d MiB", maxRowBytes>>20)
	}
	n, err := b.Reader.Read(buffer[:min(len(buffer), stepBytes)])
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
	b.rowStart = offset
	for len(b.lineEnds) > 0 && b.lineEnds[0] < offset {
		b.lines++
		b.lineEnds = b.lineEnds[1:]
	}
	return b.lines + 1
}
