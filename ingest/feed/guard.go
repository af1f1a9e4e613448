package feed

import (
	"bytes"
	"context"
	"fmt"
	"io"
)

var errEndlessSpace = fmt.Errorf("it holds a stretch of blank space larger than the limit of %d MiB", MaxItemBytes>>20)

// guard stands between a file and every reader of it. It stops them when the time is up, and
// when a tiny compressed file unpacks to endless blank space, which no limit on items would catch.
type guard struct {
	ctx     context.Context
	content io.Reader
	blank   int // bytes since the last read that held anything else
}

func (g *guard) Read(buffer []byte) (int, error) {
	if g.ctx.Err() != nil {
		return 0, g.ctx.Err()
	}
	if g.blank > MaxItemBytes {
		return 0, errEndlessSpace
	}
	n, err := g.content.Read(buffer)
	g.blank += n
	if len(bytes.TrimLeft(buffer[:n], " \t\r\n")) > 0 {
		g.blank = 0
	}
	return n, err
}
