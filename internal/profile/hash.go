package profile

import (
	"encoding/binary"
	"math/bits"
)

// hashOf folds a text by wide multiplications. Stored digests depend on it, so it must never change.
// It is written here because most values are a few bytes long, and on those xxhash took a fifth of the whole time.
func hashOf(text []byte) uint64 {
	const first, second, third = 0x9e3779b97f4a7c15, 0xc2b2ae3d27d4eb4f, 0xd6e8feb86659fd93 // odd, with mixed bits
	size := len(text)
	state := uint64(size) * third
	var a, b uint64
	switch {
	case size >= 8:
		for rest := text; len(rest) > 16; rest = rest[16:] {
			state = fold(binary.LittleEndian.Uint64(rest)^first, binary.LittleEndian.Uint64(rest[8:])^second^state)
		}
		a, b = binary.LittleEndian.Uint64(text[max(0, size-16):]), binary.LittleEndian.Uint64(text[size-8:])
	case size >= 4:
		a, b = uint64(binary.LittleEndian.Uint32(text)), uint64(binary.LittleEndian.Uint32(text[size-4:]))
	case size > 0:
		a = uint64(text[0])<<16 | uint64(text[size/2])<<8 | uint64(text[size-1])
	}
	return fold(fold(a^first, b^second^state), third)
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// scramble spreads the bits of a sum of hashes, and keeps 0.
func scramble(hash uint64) uint64 { return fold(hash, 0xbf58476d1ce4e5b9) }
