package feed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
)

const blockBytes = 256 << 10

// errShort says that the text ends inside an item.
var errShort = errors.New("the text ends inside an item")

// scanner counts the whole items at the start of a block, and returns how many bytes they took.
// After an error, that is where the bad item begins.
type scanner interface {
	scan(block []byte, last bool) (used int, err error)
}

// cutOff says that a feed ends inside an item, after the ones that were counted.
type cutOff struct{ line int }

func (c cutOff) Error() string {
	return fmt.Sprintf("it is cut off at line %d; the whole items before that were counted", c.line)
}

// readBlock fills the spare capacity of a block, and reports whether the text has ended.
func readBlock(text io.Reader, block []byte) (filled []byte, last bool, err error) {
	for len(block) < cap(block) && err == nil {
		var n int
		n, err = text.Read(block[len(block):cap(block)])
		block = block[:len(block)+n]
	}
	if errors.Is(err, io.EOF) {
		return block, true, nil
	}
	return block, false, err
}

// scanInOrder feeds a scanner the whole text, and names the line of any error.
func scanInOrder(ctx context.Context, text io.Reader, s scanner, line int) error {
	block := make([]byte, 0, 16<<10) // a dataset has thousands of tiny files
	for ctx.Err() == nil {
		var last bool
		var err error
		block, last, err = readBlock(text, block)
		truncated := errors.Is(err, io.ErrUnexpectedEOF) // gzip that breaks off
		if err != nil && !truncated {
			return err
		}
		used, err := s.scan(block, last)
		line += bytes.Count(block[:used], []byte{'\n'})
		short := errors.Is(err, errShort)
		switch {
		case err != nil && !short:
			return fmt.Errorf("line %d: %w", line, err)
		case truncated, last && short:
			return cutOff{line}
		case last:
			return nil
		case len(block)-used > MaxItemBytes:
			return fmt.Errorf("line %d: %w", line, errItemTooLarge)
		case used == 0 || cap(block) < blockBytes:
			block = append(make([]byte, 0, min(4*cap(block), MaxItemBytes+blockBytes)), block[used:]...)
		default:
			block = append(block[:0], block[used:]...)
		}
	}
	return ctx.Err()
}

// scanInParallel cuts the text where boundary expects an item to end, and scans the pieces on all cores.
// A wrong guess shows as an error. It reports only success: scanInOrder finds out what any trouble means.
func scanInParallel(ctx context.Context, text io.Reader, options *Options, boundary func([]byte) int, start func(*counter) (scanner, error)) ([]*counter, bool) {
	ctx, fail := context.WithCancel(ctx)
	defer fail()
	var mutex sync.Mutex
	var carried []byte
	var blocks int64
	ended := false
	take := func(block []byte) (piece []byte, number int64, last bool) {
		mutex.Lock()
		defer mutex.Unlock()
		if ended || ctx.Err() != nil {
			return nil, 0, false
		}
		block, last, err := readBlock(text, append(block[:0], carried...))
		end := len(block)
		if !last {
			end = boundary(block)
		}
		if err != nil || end == 0 && !last {
			fail()
			return nil, 0, false
		}
		carried, ended = append(carried[:0], block[end:]...), last
		blocks++
		return block[:end], blocks, last
	}

	counters := make([]*counter, min(runtime.GOMAXPROCS(0), 16))
	var workers sync.WaitGroup
	for i := range counters {
		workers.Go(func() {
			counters[i] = newCounter(options) // made here, so that workers do not share cache lines
			s, err := start(counters[i])
			for block := make([]byte, 0, blockBytes); err == nil; {
				piece, number, last := take(block)
				if piece == nil {
					return
				}
				counters[i].position = number * blockBytes
				_, err = s.scan(piece, last)
			}
			fail()
		})
	}
	workers.Wait()
	return counters, ctx.Err() == nil
}
