package userdb

import (
	"bytes"
	"fmt"
	"strconv"

	"crawlwatch/internal/profile"
)

// fetchedLength is how much of a text is read. The profile needs no more, and a column may hold whole pages.
const fetchedLength = profile.MaxSampleBytes

// content gives the profiler a value that came as text.
type content func(c *cell, text []byte) error

// cell hands the profiler one column of each row in turn.
type cell struct {
	profiler   *profile.Profiler
	field      *profile.Field
	expression string
	holds      content
	// buffer is used again for each row.
	buffer []byte
	// err is why the profiler refused a value, without the words that a driver puts around that.
	err error
}

// Scan takes the driver's value.
func (c *cell) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		c.add(profile.Null, nil)
	case string:
		c.buffer = append(c.buffer[:0], value...)
		c.err = c.holds(c, c.buffer)
	case []byte:
		c.buffer = append(c.buffer[:0], value...)
		c.err = c.holds(c, c.buffer)
	case bool:
		c.add(profile.BoolKind(value), nil)
	case int64:
		c.buffer = strconv.AppendInt(c.buffer[:0], value, 10)
		c.add(profile.Number, c.buffer)
	case float64:
		c.buffer = appendReal(c.buffer[:0], value)
		c.add(profile.Number, c.buffer)
	default:
		return fmt.Errorf("a value of type %T cannot be read", value)
	}
	return c.err
}

func (c *cell) add(kind profile.Kind, text []byte) { c.profiler.Add(c.field, kind, text) }

// appendReal writes 0.0 as SQLite does, which is how null_values would name it.
func appendReal(buffer []byte, value float64) []byte {
	buffer = strconv.AppendFloat(buffer, value, 'f', -1, 64)
	if bytes.IndexByte(buffer, '.') < 0 {
		buffer = append(buffer, ".0"...)
	}
	return buffer
}

// texts knows that a text column is where a list goes, for want of a better type.
func texts(c *cell, text []byte) error {
	if len(text) >= fetchedLength {
		text = append(text[:fetchedLength], "…"...) // a page may begin with this much white space, and is not blank for that
	}
	trimmed := bytes.TrimSpace(text)
	if string(trimmed) == "[]" || string(trimmed) == "{}" {
		text = nil
	}
	c.add(profile.Text, text)
	return nil
}

func numbers(c *cell, text []byte) error {
	c.add(profile.Number, text)
	return nil
}

func mysqlDateValues(c *cell, text []byte) error {
	if bytes.HasPrefix(text, []byte(zeroDate)) {
		text = nil
	}
	c.add(profile.Text, text)
	return nil
}
