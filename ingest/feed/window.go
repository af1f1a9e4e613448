package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	firstBlockBytes = 4 << 10 // a dataset has thousands of tiny files
	blockBytes      = 256 << 10
	notHeld         = -1
)

// errShort says that the text ends inside an item.
var errShort = errors.New("the text ends inside an item")

// cutOff says that a feed ends inside an item, after the ones that were counted.
type cutOff struct{ line int }

func (c cutOff) Error() string {
	return fmt.Sprintf("it is cut off at line %d; the whole items before that were counted", c.line)
}

// window is the stretch of a text that is in memory. A reader works on b from i on, and asks for more when that ends.
type window struct {
	b []byte
	i int
	// held, unless it is notHeld, is a position before i from which on nothing is dropped.
	held int
	line int // that b begins on

	text      io.Reader
	ended     bool // there is no more to be had
	truncated bool // because a compressed file breaks off
	partial   bool // because b is a piece of the text, and not its last
	isPiece   bool // other pieces of the text are read beside it
	appended  bool // the text is what a run added to a file
}

// windowOn is a window on text that is all in memory.
func windowOn(text []byte) *window { return &window{b: text, held: notHeld, line: 1, ended: true} }

// atEnd reports whether b reaches to the true end of the text.
func (w *window) atEnd() bool { return w.ended && !w.truncated && !w.partial }

// more drops what has been read and reads on. It returns errShort if there is no more.
func (w *window) more() error {
	if w.ended {
		return errShort
	}
	from := w.i
	if w.held != notHeld {
		from, w.held = w.held, 0
	}
	kept := w.b[from:]
	w.line += bytes.Count(w.b[:from], []byte{'\n'})
	w.b, w.i = w.b[:0], w.i-from
	if cap(w.b) < blockBytes || 2*len(kept) > cap(w.b) && cap(w.b) <= MaxItemBytes {
		w.b = make([]byte, 0, min(max(4*cap(w.b), firstBlockBytes), MaxItemBytes+blockBytes))
	}
	w.b = append(w.b, kept...)
	if len(kept) > MaxItemBytes {
		return errItemTooLarge
	}
	var err error
	w.b, w.ended, err = readBlock(w.text, w.b)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		w.ended, w.truncated, err = true, true, nil
	}
	return err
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

// restOfLine returns the text up to and with the next line end, without moving past it. It is empty at the end.
func (w *window) restOfLine(lineEnd byte) ([]byte, error) {
	for {
		end := bytes.IndexByte(w.b[w.i:], lineEnd)
		if end >= 0 {
			return w.b[w.i : w.i+end+1], nil
		}
		if w.ended {
			return w.b[w.i:], nil
		}
		if err := w.more(); err != nil {
			return nil, err
		}
	}
}

func (w *window) lineNumber() int { return w.line + bytes.Count(w.b[:w.i], []byte{'\n'}) }

// explain adds the line to a reader's error.
func (w *window) explain(err error) error {
	switch {
	case errors.Is(err, errShort), err == nil && w.truncated:
		return cutOff{line: w.lineNumber()}
	case err == nil:
		return nil
	}
	return w.at(w.lineNumber(), err)
}

func (w *window) at(line int, err error) error {
	if w.appended {
		return fmt.Errorf("in the part that this run appended, line %d: %w", line, err)
	}
	return fmt.Errorf("line %d: %w", line, err)
}
