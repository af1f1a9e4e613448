package profile

import (
	"bytes"
	"encoding/binary"
)

// Order is for a reader's own use. Items nearly always repeat their keys in one order,
// so a reader may guess the next field by its spelling, and skip the look-up.
type Order struct {
	Spelling    []byte
	First, Next *Field
	// words are a short spelling, and masks select its bytes.
	words, masks [2]uint64
}

const shortSpelling = 16

// Spell keeps a copy.
func (o *Order) Spell(spelling []byte) {
	o.Spelling = bytes.Clone(spelling)
	if len(spelling) > shortSpelling {
		o.words[0] = 1 // which nothing matches
		return
	}
	for i, c := range spelling {
		o.words[i/8] |= uint64(c) << (i % 8 * 8)
		o.masks[i/8] |= 0xff << (i % 8 * 8)
	}
}

// IsSpelledShortAt is the quick test for a text that begins with the spelling. If it fails, the text still may.
func (o *Order) IsSpelledShortAt(text []byte) bool {
	return len(text) >= shortSpelling &&
		binary.LittleEndian.Uint64(text)&o.masks[0] == o.words[0] && binary.LittleEndian.Uint64(text[8:])&o.masks[1] == o.words[1]
}
