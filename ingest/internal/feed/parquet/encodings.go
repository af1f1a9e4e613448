package parquet

import "encoding/binary"

// decoder returns a page's next value as the plain encoding has it. On damage it fails the column's data.
type decoder func() []byte

// The encodings.
const (
	plainEncoding, oldDictionaryEncoding, runEncoding       = 0, 2, 3
	deltaEncoding, deltaLengthEncoding, deltaPrefixEncoding = 5, 6, 7
	dictionaryEncoding, splitEncoding                       = 8, 9
)

var decoders = map[int64]func(*Column) decoder{
	plainEncoding: plainValues, oldDictionaryEncoding: dictionaryValues, dictionaryEncoding: dictionaryValues, runEncoding: runValues,
	deltaEncoding: deltaValues, deltaLengthEncoding: deltaLengthValues, deltaPrefixEncoding: deltaPrefixValues, splitEncoding: splitValues,
}

// fitting fails a value that is not as wide as its type.
func (c *Column) fitting(value []byte) []byte {
	if c.width > 0 && int64(len(value)) != c.width {
		c.data.fail()
	}
	return value
}

// numbers gives each number as a value of the column's width.
func (c *Column) numbers(next func() int64) decoder {
	var value [8]byte
	return func() []byte {
		binary.LittleEndian.PutUint64(value[:], uint64(next()))
		return c.fitting(value[:min(c.width, int64(len(value)))])
	}
}

func plainValues(c *Column) decoder {
	switch c.physical {
	case bytesType:
		return c.data.prefixed
	case booleanType:
		index := int64(-1)
		return c.numbers(func() int64 {
			index++
			return int64(c.data.unpack(c.data.rest, index, 1))
		})
	}
	return func() []byte { return c.data.take(c.width) }
}

// nextOf fails the column's data if the runs fail.
func (c *Column) nextOf(r *runs) int64 {
	number := r.next()
	if r.failed {
		c.data.fail()
	}
	return number
}

func runValues(c *Column) decoder {
	booleans := newRuns(c.data.prefixed(), 1)
	return c.numbers(func() int64 { return c.nextOf(&booleans) })
}

func dictionaryValues(c *Column) decoder {
	width := c.data.fixed(1)
	indexes := newRuns(c.data.rest, width)
	return func() []byte {
		index := c.nextOf(&indexes)
		switch {
		case c.width == 0 && index < int64(len(c.starts)):
			entry := cursor{rest: c.dictionary[c.starts[index]:]}
			return entry.prefixed()
		case c.width > 0 && (index+1)*c.width <= int64(len(c.dictionary)):
			return c.dictionary[index*c.width:][:c.width]
		}
		c.data.fail()
		return nil
	}
}

// splitValues are stored as all their first bytes, then all their second bytes, and so on.
func splitValues(c *Column) decoder {
	streams := c.data.rest
	count, index := int64(len(streams))/max(c.width, 1), int64(0)
	var value []byte
	return func() []byte {
		if index >= count {
			c.data.fail()
			return nil
		}
		value = value[:0]
		for stream := range c.width {
			value = append(value, streams[stream*count+index])
		}
		index++
		return value
	}
}

func deltaValues(c *Column) decoder { return c.numbers(newDeltas(&c.data).next) }

// deltasAhead returns the numbers at the front of the column's data, and moves that past them.
func (c *Column) deltasAhead() func() int64 {
	own := c.data
	newDeltas(&c.data).skipAll()
	numbers := newDeltas(&own)
	return func() int64 {
		number := int32(numbers.next())
		if own.failed {
			c.data.fail()
		}
		return int64(number)
	}
}

func deltaLengthValues(c *Column) decoder {
	nextLength := c.deltasAhead()
	return func() []byte { return c.fitting(c.data.take(nextLength())) }
}

// deltaPrefixValues each begin with some of the one before.
func deltaPrefixValues(c *Column) decoder {
	nextShared := c.deltasAhead()
	nextLength := c.deltasAhead()
	var value []byte
	return func() []byte {
		shared := nextShared()
		if shared < 0 || shared > int64(len(value)) {
			c.data.fail()
			return nil
		}
		value = append(value[:shared], c.data.take(nextLength())...)
		return c.fitting(value)
	}
}
