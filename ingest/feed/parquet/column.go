package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"crawlwatch/internal/profile"
)

// Column stands at one of its values.
type Column struct {
	// Definition and Repetition are the value's levels.
	Definition, Repetition int

	text   textWriter
	values parquet.ValueReader
	buffer [64]parquet.Value
	unread []parquet.Value // the first is the one that it stands at
	ended  bool
}

func (c *Column) start(values parquet.ValueReader) error {
	c.values, c.unread, c.ended = values, nil, false
	return c.Next()
}

// Text writes the value as JSON would, with the help of an empty buffer. It lasts until the column moves.
func (c *Column) Text(buffer []byte) (profile.Kind, []byte) {
	if c.ended || c.unread[0].IsNull() {
		return profile.Null, nil
	}
	return c.text(buffer, c.unread[0])
}

// Next moves to the next value, or just past the last.
func (c *Column) Next() error {
	if c.ended {
		return damaged(errors.New("a column has too few values"))
	}
	if len(c.unread) > 1 {
		c.unread = c.unread[1:]
	} else {
		count, err := c.values.ReadValues(c.buffer[:])
		if errors.Is(err, io.EOF) {
			c.Definition, c.Repetition, c.ended = 0, 0, true
			return nil
		}
		if err != nil {
			return damaged(err)
		}
		c.unread = c.buffer[:count]
	}
	c.Definition, c.Repetition = c.unread[0].DefinitionLevel(), c.unread[0].RepetitionLevel()
	return nil
}
