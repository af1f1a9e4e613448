package store

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strings"
)

// sortBytes of records are sorted by id at a time. Ids come in no order, so
// without that each transaction would rewrite pages all over their indexes.
const sortBytes = 32 << 20

// staging is a nameless file that holds an import's records until all of them have been read.
type staging struct{ file *os.File }

func recordPages(pages Pages) iter.Seq2[[]record, error] {
	return func(yield func([]record, error) bool) {
		for runs, err := range pages {
			for i := range runs {
				runs[i].Imported = true
			}
			var records []record
			if err == nil {
				records, err = recordsOf(runs)
			}
			if !yield(records, err) {
				return
			}
		}
	}
}

func stage(dir string, pages Pages) (*staging, error) {
	file, err := os.CreateTemp(dir, "crawlwatch-import-")
	if err != nil {
		return nil, err
	}
	s := &staging{file: file}
	if err := errors.Join(os.Remove(file.Name()), s.fill(pages)); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *staging) fill(pages Pages) error {
	const fixedBytes = 250 // of a record, beside its detail and output
	out := bufio.NewWriter(s.file)
	encoder := gob.NewEncoder(out)
	var group []*record
	groupBytes := 0
	flush := func() error {
		slices.SortStableFunc(group, func(a, b *record) int { return strings.Compare(a.Columns.ID, b.Columns.ID) })
		for chunk := range slices.Chunk(group, stepRows) {
			if err := encoder.Encode(chunk); err != nil {
				return fmt.Errorf("its temporary copy: %w", err)
			}
		}
		group, groupBytes = nil, 0
		return out.Flush()
	}
	for records, err := range recordPages(pages) {
		for i := range records {
			group = append(group, &records[i])
			groupBytes += fixedBytes + len(records[i].Detail) + len(records[i].Output)
		}
		if err == nil && groupBytes >= sortBytes {
			err = flush()
		}
		if err != nil {
			return err
		}
	}
	return flush()
}

// chunks gives the records a step's worth at a time. In each, those with one id stand together, in their order.
func (s *staging) chunks() iter.Seq2[[]record, error] {
	return func(yield func([]record, error) bool) {
		decoder := gob.NewDecoder(io.NewSectionReader(s.file, 0, math.MaxInt64))
		for {
			var chunk []record
			err := decoder.Decode(&chunk)
			if errors.Is(err, io.EOF) || !yield(chunk, err) || err != nil {
				return
			}
		}
	}
}

func (s *staging) close() { _ = s.file.Close() } // nothing in it is needed any more
