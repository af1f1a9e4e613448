package store

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
)

// staging is a nameless file that holds an import's records until all of them have been read.
type staging struct{ file *os.File }

// recordPages marks the runs as imported, and encodes them on every core.
func recordPages(ctx context.Context, pages Pages) iter.Seq2[[]record, error] {
	const ahead = 2
	return parallel.Map(ctx, pages, ahead, func(_ context.Context, runs []crawl.Run) ([]record, error) {
		for i := range runs {
			runs[i].Imported = true
		}
		return recordsOf(runs)
	})
}

func stage(dir string, pages iter.Seq2[[]record, error]) (*staging, error) {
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

// fill sorts the records by id, a block at a time. In the input's order, each run would
// change another page of a large index, and every turn would have to write them all.
func (s *staging) fill(pages iter.Seq2[[]record, error]) error {
	const blockBytes = 32 << 20
	encoder := gob.NewEncoder(s.file)
	var block []*record
	size := 0
	for records, err := range pages {
		if err != nil {
			return err
		}
		for i := range records {
			block = append(block, &records[i])
			size += records[i].size()
		}
		if size < blockBytes {
			continue
		}
		if err := writeSorted(encoder, block); err != nil {
			return err
		}
		block, size = nil, 0
	}
	return writeSorted(encoder, block)
}

func writeSorted(encoder *gob.Encoder, block []*record) error {
	// It is stable, so that a run's end stays after its start.
	slices.SortStableFunc(block, func(a, b *record) int { return strings.Compare(a.Columns.ID, b.Columns.ID) })
	for chunk := range slices.Chunk(block, stepRows) {
		if err := encoder.Encode(chunk); err != nil {
			return fmt.Errorf("its temporary copy: %w", err)
		}
	}
	return nil
}

// chunks gives the records back, a step's worth at a time.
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
