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
	digits [64]byte
	buffer [64]parquet.Value
	unread []parquet.Value // the first is the one that it stands at
	ended  bool
}

func (c *Column) start(values parquet.ValueReader) error {
	c.values, c.unread, c.ended = values, nil, false
	return c.Next()
}

// Text writes the value as JSON would. It lasts until the next Text or Next.
func (c *Column) Text() (profile.Kind, []byte) {
	if c.ended || c.unread[0].IsNull() {
		return profile.Null, nil
	}
	return c.text(c.digits[:0], c.unread[0])
}

// HasNext reports whether the next value has been read already, so that Skip can move to it.
func (c *Column) HasNext() bool { return len(c.unread) > 1 }

// Skip moves to a value that has been read. The text of the last one stays.
func (c *Column) Skip() {
	c.unread = c.unread[1:]
	c.Definition, c.Repetition = c.unread[0].DefinitionLevel(), c.unread[0].RepetitionLevel()
}

// Next moves to the next value, or just past the last.
func (c *Column) Next() error {
	if c.ended {
		return damaged(errors.New("a column has too few values"))
	}
	if c.HasNext() {
		c.Skip()
		return nil
	}
	count, err := c.values.ReadValues(c.buffer[:])
	if errors.Is(err, io.EOF) {
		c.Definition, c.Repetition, c.ended = 0, 0, true
		return nil
	}
	if err != nil {
		return damaged(err)
	}
	c.unread = c.buffer[:count]
	c.Definition, c.Repetition = c.unread[0].DefinitionLevel(), c.unread[0].RepetitionLevel()
	return nil
}
