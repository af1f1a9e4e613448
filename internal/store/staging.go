package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
)

// staging is a nameless file that holds an import's records until all of them have been read.
type staging struct {
	file       *os.File
	chunkSizes []int
	// block has the records that are not yet in the file, and places says where each is.
	// They hold no pointers and are made once, so the garbage collector runs seldom and has little to do.
	block  []byte
	places []place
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
	s := &staging{file: file, block: make([]byte, 0, blockBytes)}
	if err := errors.Join(os.Remove(file.Name()), s.fill(ctx, pages)); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// place is where a flattened record lies.
type place struct {
	head       uint64 // the first bytes of its id
	start, end int
}

type flatPage struct {
	records []byte
	places  []place
}

func flattenPage(ctx context.Context, runs []crawl.Run) (flatPage, error) {
	const usualBytes = 256
	records, err := importedRecords(ctx, runs)
	page := flatPage{records: make([]byte, 0, usualBytes*len(records)), places: make([]place, len(records))}
	for i := range records {
		var head [8]byte
		copy(head[:], records[i].Columns.ID)
		start := len(page.records)
		page.records = records[i].flatten(page.records)
		page.places[i] = place{head: binary.BigEndian.Uint64(head[:]), start: start, end: len(page.records)}
	}
	return page, err
}

const blockBytes = 32 << 20

// fill sorts the records by id, a block at a time. In the input's order, each run would
// change another page of a large index, and every turn would have to write them all.
func (s *staging) fill(ctx context.Context, pages Pages) error {
	for page, err := range parallel.Map(ctx, pages, pagesAhead, flattenPage) {
		if err == nil && len(s.block)+len(page.records) > blockBytes {
			err = s.writeBlock()
		}
		if err != nil {
			return err
		}
		for _, p := range page.places {
			s.places = append(s.places, place{head: p.head, start: len(s.block) + p.start, end: len(s.block) + p.end})
		}
		s.block = append(s.block, page.records...)
	}
	return s.writeBlock()
}

// compareIDs keeps the order of equal ones, so that a run's end stays after its start.
func (s *staging) compareIDs(a, b place) int {
	if a.head != b.head {
		return cmp.Compare(a.head, b.head)
	}
	return cmp.Or(bytes.Compare(flatID(s.block[a.start:]), flatID(s.block[b.start:])), a.start-b.start)
}

func (s *staging) writeBlock() error {
	const chunkBytes = 1 << 20 // several are in memory at once
	slices.SortFunc(s.places, s.compareIDs)
	var chunk []byte
	for i, p := range s.places {
		chunk = append(chunk, s.block[p.start:p.end]...)
		if (i+1)%stepRows != 0 && len(chunk) < chunkBytes && i < len(s.places)-1 {
			continue
		}
		if _, err := s.file.Write(chunk); err != nil {
			return fmt.Errorf("its temporary copy: %w", err)
		}
		s.chunkSizes, chunk = append(s.chunkSizes, len(chunk)), chunk[:0]
	}
	s.block, s.places = s.block[:0], s.places[:0]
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
