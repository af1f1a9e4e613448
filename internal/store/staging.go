package store

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
)

// staging is a nameless file that holds an import's records until all of them have been read.
type staging struct {
	file       *os.File
	chunkSizes []int
}

// pagesAhead is how many pages or chunks may wait for their turn.
const pagesAhead = 2

// recordPages encodes the runs on every core.
func recordPages(ctx context.Context, pages Pages) iter.Seq2[[]record, error] {
	return parallel.Map(ctx, pages, pagesAhead, importedRecords)
}

func importedRecords(_ context.Context, runs []crawl.Run) ([]record, error) {
	for i := range runs {
		runs[i].Imported = true
	}
	return recordsOf(runs)
}

func stage(ctx context.Context, dir string, pages Pages) (*staging, error) {
	file, err := os.CreateTemp(dir, "crawlwatch-import-")
	if err != nil {
		return nil, err
	}
	s := &staging{file: file}
	if err := errors.Join(os.Remove(file.Name()), s.fill(ctx, pages)); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// flattenPage makes each record one string, which costs the garbage collector little to keep.
func flattenPage(ctx context.Context, runs []crawl.Run) ([]flatRecord, error) {
	records, err := importedRecords(ctx, runs)
	flat := make([]flatRecord, len(records))
	var one []byte
	for i := range records {
		one = records[i].flatten(one[:0])
		var head [8]byte
		copy(head[:], records[i].Columns.ID)
		flat[i] = flatRecord{head: binary.BigEndian.Uint64(head[:]), text: string(one)}
	}
	return flat, err
}

// flatRecord is a record that waits to be sorted.
type flatRecord struct {
	head  uint64 // the first bytes of its id
	place int
	text  string
}

func (f flatRecord) id() string { return (&flatReader{rest: f.text}).text() }

// compareIDs keeps the order of equal ones, so that a run's end stays after its start.
func compareIDs(a, b flatRecord) int {
	if a.head != b.head {
		return cmp.Compare(a.head, b.head)
	}
	return cmp.Or(strings.Compare(a.id(), b.id()), a.place-b.place)
}

// fill sorts the records by id, a block at a time. In the input's order, each run would
// change another page of a large index, and every turn would have to write them all.
func (s *staging) fill(ctx context.Context, pages Pages) error {
	const blockBytes = 32 << 20
	var block []flatRecord
	size := 0
	for page, err := range parallel.Map(ctx, pages, pagesAhead, flattenPage) {
		if err != nil {
			return err
		}
		for _, flat := range page {
			flat.place = len(block)
			block = append(block, flat)
			size += len(flat.text)
		}
		if size < blockBytes {
			continue
		}
		if err := s.writeSorted(block); err != nil {
			return err
		}
		block, size = slices.Delete(block, 0, len(block)), 0
	}
	return s.writeSorted(block)
}

func (s *staging) writeSorted(block []flatRecord) error {
	const chunkBytes = 1 << 20 // several are in memory at once
	slices.SortFunc(block, compareIDs)
	out := bufio.NewWriterSize(s.file, chunkBytes)
	rows, size := 0, 0
	for i, flat := range block {
		_, _ = out.WriteString(flat.text) // Flush reports a failure
		rows, size = rows+1, size+len(flat.text)
		if rows == stepRows || size >= chunkBytes || i == len(block)-1 {
			s.chunkSizes = append(s.chunkSizes, size)
			rows, size = 0, 0
		}
	}
	if err := out.Flush(); err != nil {
		return fmt.Errorf("its temporary copy: %w", err)
	}
	return nil
}

// chunks gives the records back, a step's worth at a time. Another core reads the next while one is stored.
func (s *staging) chunks(ctx context.Context) iter.Seq2[[]record, error] {
	read := func(yield func([]byte, error) bool) {
		var offset int64
		for _, size := range s.chunkSizes {
			chunk := make([]byte, size)
			_, err := s.file.ReadAt(chunk, offset)
			if !yield(chunk, err) {
				return
			}
			offset += int64(size)
		}
	}
	return parallel.Map(ctx, read, pagesAhead, func(_ context.Context, chunk []byte) ([]record, error) {
		records := make([]record, 0, stepRows)
		for flat := (&flatReader{rest: string(chunk)}); flat.rest != ""; {
			records = append(records, flat.record())
		}
		return records, nil
	})
}

func (s *staging) close() { _ = s.file.Close() } // nothing in it is needed any more
