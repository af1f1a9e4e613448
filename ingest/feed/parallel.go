package feed

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"crawlwatch/internal/profile"
)

const maxWorkers = 16

// errNeedsOrder says that a piece cannot be understood without the others.
var errNeedsOrder = errors.New("the text has to be read in order")

// pieceReader reads one piece of a text, which begins and ends between items.
type pieceReader func(piece *window) error

// onAllCores cuts a large text where boundary expects an item to end, and reads the pieces side by side.
// A wrong guess shows as an error. It reports only success: reading in order finds out what any trouble means.
func (d *document) onAllCores(skip int, boundary func([]byte) int, start func(*profile.Profiler) pieceReader) bool {
	if len(d.head) < headBytes || d.skipItems > 0 {
		return false
	}
	text, err := d.textAfter(skip)
	if err != nil {
		return false
	}
	ctx, fail := context.WithCancel(context.Background())
	defer fail()
	pieces := &cutter{text: text, boundary: boundary}
	profilers := make([]*profile.Profiler, min(runtime.GOMAXPROCS(0), maxWorkers))
	newProfiler := profile.Team(d.options.ofProfile())
	var workers sync.WaitGroup
	for i := range profilers {
		workers.Go(func() {
			profilers[i] = newProfiler() // made here, so that workers do not share cache lines
			read, block := start(profilers[i]), make([]byte, 0, blockBytes)
			for ctx.Err() == nil {
				piece, number, err := pieces.next(block)
				if piece != nil {
					profilers[i].MoveTo(d.start + number*blockBytes)
					err = read(piece)
				}
				if err != nil {
					fail()
				}
				if piece == nil {
					return
				}
			}
		})
	}
	workers.Wait()
	if ctx.Err() == nil {
		d.workers = profilers
	}
	return ctx.Err() == nil
}

// cutter hands out the pieces of a text.
type cutter struct {
	text     io.Reader
	boundary func([]byte) int

	mutex   sync.Mutex
	carried []byte
	count   int64
	ended   bool
}

// next reads a piece into a block. It is nil after the last.
func (c *cutter) next(block []byte) (piece *window, number int64, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ended {
		return nil, 0, nil
	}
	block, c.ended, err = readBlock(c.text, append(block[:0], c.carried...))
	if err != nil {
		return nil, 0, err
	}
	end := len(block)
	if !c.ended {
		end = c.boundary(block)
	}
	if end <= 0 && !c.ended {
		return nil, 0, errShort
	}
	c.carried = append(c.carried[:0], block[end:]...)
	c.count++
	piece = windowOn(block[:end])
	piece.isPiece, piece.partial = true, !c.ended
	return piece, c.count, nil
}
