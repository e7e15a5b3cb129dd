package inflate

import "encoding/binary"

// adler is an Adler-32 sum: a adds up the bytes, and b adds up a after each.
type adler struct{ a, b uint64 }

func (s adler) value() uint32 { return uint32(s.b<<16 | s.a) }

// add takes eight bytes at a time, the even and the odd ones in four 16-bit lanes
// each, which can hold the sums of 16 words. p must be under 256 MB.
func (s *adler) add(p []byte) {
	const modulus, evens, pairs, words = 65521, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 16
	a, b := s.a, s.b
	for ; len(p) >= 8*words; p = p[8*words:] {
		var even, odd, earlier uint64
		for block, i := (*[8 * words]byte)(p), 0; i < len(block); i += 16 {
			x, y := binary.LittleEndian.Uint64(block[i:]), binary.LittleEndian.Uint64(block[i+8:])
			earlier += even + odd
			even, odd = even+x&evens, odd+x>>8&evens
			earlier += even + odd
			even, odd = even+y&evens, odd+y>>8&evens
		}
		// A product's top half is the sum of two 32-bit lanes, each times a weight.
		weigh := func(lanes, w0, w1, w2, w3 uint64) uint64 {
			return (lanes&pairs*(w0<<32|w2) + lanes>>16&pairs*(w1<<32|w3)) >> 32
		}
		b += 8*words*a + weigh(earlier, 8, 8, 8, 8) + weigh(even, 8, 6, 4, 2) + weigh(odd, 7, 5, 3, 1)
		a += weigh(even+odd, 1, 1, 1, 1)
	}
	for _, x := range p {
		a += uint64(x)
		b += a
	}
	s.a, s.b = a%modulus, b%modulus
}
