package profile

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// hashOf must never change within a version of the profile, since stored digests and samples depend on it.
func hashOf(text []byte) uint64 { return xxh3.Hash(text) }

// scramble spreads the bits of a sum of hashes, and keeps 0.
func scramble(hash uint64) uint64 {
	high, low := bits.Mul64(hash, 0xbf58476d1ce4e5b9)
	return high ^ low
}
