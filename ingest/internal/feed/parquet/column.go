package parquet

import (
	"fmt"
	"math/bits"

	"crawlwatch/internal/profile"
)

// The fields of ColumnMetaData.
const chunkCodec, chunkValues, chunkDataOffset, chunkDictionaryOffset = 4, 5, 9, 11

// The fields of the headers of data pages, in both versions.
const (
	dataValues                                                     = 1
	dataEncoding                                                   = 2
	v2Encoding, v2DefinitionBytes, v2RepetitionBytes, v2Compressed = 4, 5, 6, 7
)

// Column stands at one of its values.
type Column struct {
	// Definition and Repetition are the value's levels.
	Definition, Repetition int64

	leaf     *Node
	physical int64
	width    int64 // of a value, or 0 if that varies
	text     textWriter

	chunk
}

// chunk is the state of a column within a row group.
type chunk struct {
	store        *pageStore
	codec        int64
	nextPage     int64
	left, inPage int64 // values after this one
	ended        bool

	page, dictionary []byte
	starts           []uint32 // of the dictionary's values, if they vary in width

	definitions, repetitions runs
	data                     cursor
	nextValue                decoder
	value                    []byte // as the plain encoding has it
}

func (c *Column) start(metadata record, store *pageStore) error {
	c.chunk = chunk{store: store, codec: metadata[chunkCodec].number, left: metadata[chunkValues].number}
	c.nextPage = metadata[chunkDataOffset].number
	if metadata[chunkDictionaryOffset].number > 0 {
		c.nextPage = metadata[chunkDictionaryOffset].number
	}
	return c.Next()
}

// Text writes the value as JSON would, with the help of an empty buffer. It lasts until the column moves.
func (c *Column) Text(buffer []byte) (profile.Kind, []byte) {
	if c.Definition < c.leaf.DefinedAt || c.ended {
		return profile.Null, nil
	}
	return c.text(buffer, c.value)
}

// Next moves to the next value, or just past the last.
func (c *Column) Next() error {
	if c.ended {
		return c.damaged("has too few values")
	}
	if c.left <= 0 {
		c.Definition, c.Repetition, c.ended = 0, 0, true
		return nil
	}
	for c.inPage <= 0 {
		err := c.turnPage()
		if err != nil {
			return err
		}
	}
	c.left--
	c.inPage--
	c.Definition, c.Repetition = c.definitions.next(), c.repetitions.next()
	if c.Definition == c.leaf.DefinedAt {
		c.value = c.nextValue()
	}
	hasLevels := c.Definition <= c.leaf.DefinedAt && c.Repetition <= c.leaf.RepeatsAt
	if !hasLevels || c.data.failed || c.definitions.failed || c.repetitions.failed {
		return c.damaged("has a page that cannot be decoded")
	}
	return nil
}

func (c *Column) damaged(how string) error {
	return damaged(fmt.Sprintf("the column %.100q %s", c.leaf.Name, how))
}

func (c *Column) turnPage() error {
	p, err := c.store.read(c.nextPage)
	if err != nil {
		return err
	}
	c.nextPage = p.end
	switch p.header[pageType].number {
	case dictionaryPage:
		return c.readDictionary(p)
	case dataPage:
		return c.readDataPage(p)
	case dataPageV2:
		return c.readDataPageV2(p)
	}
	return c.damaged("has a page of an unknown type")
}

func (c *Column) readDictionary(p page) (err error) {
	const startBytes = 4
	if c.dictionary != nil {
		return c.damaged("has two dictionaries")
	}
	c.dictionary, err = c.store.unpack(nil, p, c.codec, 0)
	values := cursor{rest: c.dictionary}
	for c.width == 0 && len(values.rest) > 0 && err == nil {
		c.starts = append(c.starts, uint32(len(c.dictionary)-len(values.rest)))
		values.prefixed()
		err = c.store.reserve(startBytes)
	}
	return err
}

func (c *Column) readDataPage(p page) (err error) {
	header := p.header[pageData].record()
	c.page, err = c.store.unpack(c.page, p, c.codec, 0)
	if err != nil {
		return err
	}
	c.data = cursor{rest: c.page}
	var repetitions, definitions []byte
	if c.leaf.RepeatsAt > 0 {
		repetitions = c.data.prefixed()
	}
	if c.leaf.DefinedAt > 0 {
		definitions = c.data.prefixed()
	}
	return c.startPage(header[dataValues].number, header[dataEncoding].number, repetitions, definitions)
}

// readDataPageV2 reads a page whose levels are outside its compression.
func (c *Column) readDataPageV2(p page) (err error) {
	header := p.header[pageDataV2].record()
	repetitionBytes, definitionBytes := header[v2RepetitionBytes].number, header[v2DefinitionBytes].number
	codec := c.codec
	if header[v2Compressed].isSet && header[v2Compressed].number == 0 {
		codec = uncompressed
	}
	c.page, err = c.store.unpack(c.page, p, codec, repetitionBytes+definitionBytes)
	if err != nil {
		return err
	}
	c.data = cursor{rest: c.page}
	repetitions := c.data.take(repetitionBytes)
	definitions := c.data.take(definitionBytes)
	return c.startPage(header[dataValues].number, header[v2Encoding].number, repetitions, definitions)
}

func (c *Column) startPage(values, encoding int64, repetitions, definitions []byte) error {
	if c.data.failed {
		return c.damaged("has a page that cannot be decoded")
	}
	c.inPage = values
	c.repetitions = newRuns(repetitions, int64(bits.Len64(uint64(c.leaf.RepeatsAt))))
	c.definitions = newRuns(definitions, int64(bits.Len64(uint64(c.leaf.DefinedAt))))
	newDecoder := decoders[encoding]
	if newDecoder == nil {
		return fmt.Errorf("the column %.100q has Parquet's encoding %d, which is not supported", c.leaf.Name, encoding)
	}
	// A page of nulls may lack even the start of its data, so the decoder is made for the first value.
	c.nextValue = func() []byte {
		c.nextValue = newDecoder(c)
		return c.nextValue()
	}
	return nil
}
