package parquet

import "iter"

// The types of Thrift's compact protocol, in which the footer and the headers of pages are written.
const (
	thriftTrue = iota + 1
	thriftFalse
	thriftByte
	thriftInt16
	thriftInt32
	thriftInt64
	thriftDouble
	thriftBytes
	thriftList
	thriftSet
	thriftMap
	thriftStruct
)

const (
	maxThriftDepth = 32
	// thriftFields is more than the highest number of a field that is needed.
	thriftFields = 16
)

// record is a Thrift struct. What is nested in it stays as it is written until it is asked for, and so costs no memory.
type record [thriftFields]thriftValue

type thriftValue struct {
	isSet  bool
	number int64 // 1 for true
	body   []byte
}

func (c *cursor) record() (r record) {
	c.fields(0, &r)
	return r
}

// fields reads a struct, into a record unless that is nil.
func (c *cursor) fields(depth int, into *record) {
	var id int64
	for {
		tag := c.fixed(1)
		if tag == 0 {
			return
		}
		step, kind := tag>>4, tag&0xf
		id += step
		if step == 0 {
			id = c.signed()
		}
		value := thriftValue{isSet: true}
		if kind == thriftTrue {
			value.number = 1
		} else if kind != thriftFalse {
			value = c.value(kind, depth)
		}
		if into != nil && id >= 0 && id < thriftFields {
			into[id] = value
		}
	}
}

func (c *cursor) value(kind int64, depth int) thriftValue {
	const doubleBytes = 8
	start := c.rest
	if depth > maxThriftDepth {
		c.fail()
		return thriftValue{}
	}
	switch kind {
	case thriftTrue, thriftFalse, thriftByte:
		return thriftValue{isSet: true, number: c.fixed(1)}
	case thriftInt16, thriftInt32, thriftInt64:
		return thriftValue{isSet: true, number: c.signed()}
	case thriftBytes:
		return thriftValue{isSet: true, body: c.take(c.count())}
	case thriftDouble:
		c.take(doubleBytes)
	case thriftList, thriftSet:
		size, entryKind := c.listHeader()
		for ; size > 0 && !c.failed; size-- {
			c.value(entryKind, depth+1)
		}
	case thriftStruct:
		c.fields(depth+1, nil)
	default: // Parquet has no use for a map
		c.fail()
	}
	return thriftValue{isSet: true, body: start[:len(start)-len(c.rest)]}
}

func (c *cursor) listHeader() (size, entryKind int64) {
	const sizeFollows = 0xf
	tag := c.fixed(1)
	size, entryKind = tag>>4, tag&0xf
	if size == sizeFollows {
		size = c.count()
	}
	return size, entryKind
}

// record has no fields if the value is absent.
func (v thriftValue) record() record {
	c := cursor{rest: v.body}
	return c.record()
}

// records visits the structs in a list.
func (v thriftValue) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		c := cursor{rest: v.body}
		size, _ := c.listHeader()
		for ; size > 0 && !c.failed; size-- {
			if !yield(c.record()) {
				return
			}
		}
	}
}
