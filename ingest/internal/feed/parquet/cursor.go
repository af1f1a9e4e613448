package parquet

import "encoding/binary"

// cursor reads from the front of some bytes. Past their end it gives nothing, and remembers that it failed.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) fail() { c.rest, c.failed = nil, true }

func (c *cursor) take(length int64) []byte {
	if length < 0 || length > int64(len(c.rest)) {
		c.fail()
		return nil
	}
	taken := c.rest[:length]
	c.rest = c.rest[length:]
	return taken
}

// fixed reads a little-endian number of some bytes.
func (c *cursor) fixed(length int64) (number int64) {
	for i, b := range c.take(length) {
		number |= int64(b) << (8 * i)
	}
	return number
}

// prefixed reads bytes that follow their length.
func (c *cursor) prefixed() []byte {
	const lengthBytes = 4
	return c.take(c.fixed(lengthBytes))
}

func (c *cursor) unsigned() uint64 {
	number, length := binary.Uvarint(c.rest)
	if length <= 0 {
		c.fail()
		return 0
	}
	c.rest = c.rest[length:]
	return number
}

// count reads an unsigned number that is small enough to calculate with.
func (c *cursor) count() int64 {
	const largest = 1 << 32
	number := c.unsigned()
	if number > largest {
		c.fail()
		return 0
	}
	return int64(number)
}

// signed reads a number in zigzag form.
func (c *cursor) signed() int64 {
	zigzag := c.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// unpack returns one of the numbers that are packed into some bytes, lowest bit first.
func (c *cursor) unpack(packed []byte, index, width int64) (number uint64) {
	start := index * width
	if start+width > 8*int64(len(packed)) {
		c.fail()
		return 0
	}
	for done := int64(0); done < width; {
		at := start + done
		number |= uint64(packed[at/8]>>(at%8)) << done
		done += 8 - at%8
	}
	return number & (1<<width - 1)
}
