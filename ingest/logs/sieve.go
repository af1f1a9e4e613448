package logs

import (
	"bytes"
	"math"
	"math/bits"
	"strings"
)

// sieve looks for many words in one pass, by the shift-or method. It may find a word that is not there, but misses none.
//
// The words are spread over eight lanes. The state has a byte for each of eight places of the text, and in that
// a bit for each lane, which is set once no word of the lane can end at that place.
// A table for each place in a stride has the bits that a byte there sets.
type sieve [stride][256]uint64

const (
	lanes        = 8
	stride       = 4 // bytes for each look at the state
	maxWordBytes = 8 - stride + 1
)

// newSieve takes the words of each lane, with spaces between them. Any mix of a lane's words is found too.
// A small letter stands for its capital as well, # for any byte that may come before a level, and ~ for any but a digit.
func newSieve(wordsByLane [lanes]string) *sieve {
	s := new(sieve)
	for lane, list := range wordsByLane {
		words := strings.Fields(list)
		for back := range maxWordBytes {
			for c := range 256 {
				if fitsAny(words, back, byte(c)) {
					continue
				}
				for place := range s {
					s[place][c] |= 1 << ((place+back)*lanes + lane)
				}
			}
		}
	}
	return s
}

// fitsAny reports whether a byte may stand that far back from the end of one of the words.
func fitsAny(words []string, back int, c byte) bool {
	for _, word := range words {
		if back >= len(word) {
			return true
		}
		switch wanted := word[len(word)-1-back]; {
		case wanted == '#' && !isWordByte[c] && c != '/' && c != '-',
			wanted == '~' && !isDigit(c),
			wanted >= 'a' && wanted <= 'z' && c == wanted-'a'+'A',
			wanted == c:
			return true
		}
	}
	return false
}

// pass returns how many bytes of whole lines come before the first line with one of the words, or before the last.
func (s *sieve) pass(lines []byte) int {
	var state uint64
	for range maxWordBytes {
		state = state>>lanes | s[0]['\n']>>lanes
	}
	end := 0
	for ; end < len(lines)-2*stride; end += 2 * stride {
		next := (*[2 * stride]byte)(lines[end:])
		first := s[0][next[0]] | s[1][next[1]] | s[2][next[2]] | s[3][next[3]] | state
		second := s[0][next[4]] | s[1][next[5]] | s[2][next[6]] | s[3][next[7]] | first>>(stride*lanes)
		if uint32(first&second) != math.MaxUint32 {
			end += bits.TrailingZeros64(^(first&math.MaxUint32 | second<<(stride*lanes))) / lanes
			break
		}
		state = second >> (stride * lanes)
	}
	return bytes.LastIndexByte(lines[:end], '\n') + 1
}
