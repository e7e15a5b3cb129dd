package kernel

import (
	"math"
	"unsafe"
)

// A compact line holds four vectors of weights in three of 32-bit integers, times
// one scale. Three are the integers themselves, and the fourth is made of their
// low bytes. Each weight is good to about 2⁻²⁴ of the line's largest.

// CompactColumns returns the number of weights in a line.
func (s *Set) CompactColumns() int { return 4 * s.Lanes }

// Largest returns the size of the largest number, or a NaN if there is one.
func Largest(x []float32) float32 {
	var bits uint32 // sizes order as these do
	for _, v := range x {
		bits = max(bits, math.Float32bits(v)&^(1<<31))
	}
	return math.Float32frombits(bits)
}

// Compress writes a line of weights, none above 1 in size, and returns its scale.
func (s *Set) Compress(words []int32, weights []float32) float32 {
	// The floor keeps products normal; it is 2⁻⁴⁰ of a column's largest weight.
	scale := max(Largest(weights), 0x1p-40) / (1<<31 - 1<<11)
	unit, n := 1/float64(scale), s.Lanes
	// rounded gives the nearest word with that low byte.
	rounded := func(w float32, low int32) int32 { return (int32(float64(w)*unit)+128-low)&^0xff | low }
	for j, w := range weights[3*n:] {
		fourth := rounded(w, 0)
		words[j] = rounded(weights[j], fourth>>24&0xff)
		words[n+j] = rounded(weights[n+j], fourth>>16&0xff)
		words[2*n+j] = rounded(weights[2*n+j], fourth>>8&0xff)
	}
	return scale
}

type compactCall struct {
	x            float32
	scales, sums *float32
	words, next  *int32
	lines        int
}

// Compact adds x times some compact lines, side by side, to sums. Meanwhile it
// fetches as much from next.
func (s *Set) Compact(sums []float32, x float32, scales []float32, words, next []int32) {
	_, _ = sums[4*s.Lanes*len(scales)-1], words[3*s.Lanes*len(scales)-1]
	if s.Lanes > 1 {
		s.call(atCompact, unsafe.Pointer(&compactCall{x, &scales[0], &sums[0], &words[0], &next[0], len(scales)}))
		return
	}
	for k, scale := range scales {
		w := words[3*k:][:3]
		for j, word := range [...]int32{w[0], w[1], w[2], w[0]<<24 | w[1]&0xff<<16 | w[2]&0xff<<8} {
			sums[4*k+j] += x * scale * float32(word)
		}
	}
}
