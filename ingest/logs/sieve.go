package logs

import (
	"encoding/binary"
	"math/bits"
)

// sieve looks for up to 32 words, of five bytes or more, in one pass.
// It hashes four bytes at every other place, and searches only for the words that a hash points to.
type sieve struct {
	words      []string
	candidates [1 << sieveBits]uint32 // a bit for each word
}

const (
	sieveBits = 13
	gramBytes = 4
)

func newSieve(words []string) *sieve {
	s := &sieve{words: words}
	for i, word := range words {
		// Wherever the word stands, one of these two begins at an even place.
		ending := []byte(word[len(word)-gramBytes-1:])
		s.candidates[hashGram(ending)] |= 1 << i
		s.candidates[hashGram(ending[1:])] |= 1 << i
	}
	return s
}

func hashGram(gram []byte) uint32 {
	const fibonacci = 0x9e3779b1
	return binary.LittleEndian.Uint32(gram) * fibonacci >> (32 - sieveBits)
}

// finds is sure to see a word whose last five bytes lie at from or later. It may see earlier ones too.
func (s *sieve) finds(text []byte, from int) bool {
	var candidates uint32
	for i := from; i+gramBytes <= len(text); i += 2 {
		candidates |= s.candidates[hashGram(text[i:i+gramBytes:i+gramBytes])]
	}
	for ; candidates != 0; candidates &= candidates - 1 {
		if contains(text, s.words[bits.TrailingZeros32(candidates)]) {
			return true
		}
	}
	return false
}
