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

// Compress writes a line of weights, none above 1 in size, and returns its scale.
func (s *Set) Compress(words []int32, weights []float32) float32 {
	var bits uint32
	for _, w := range weights {
		bits = max(bits, math.Float32bits(w)&^(1<<31))
	}
	// The floor keeps products normal; it is 2⁻⁴⁰ of a column's largest weight.
	scale := max(math.Float32frombits(bits), 0x1p-40) / (1<<31 - 1<<11)
	unit := 1 / (256 * float64(scale))
	for j := range s.Lanes {
		fourth := int32(math.RoundToEven(float64(weights[3*s.Lanes+j]) * unit))
		for i := range 3 {
			low := fourth >> (16 - 8*i) & 0xff
			words[i*s.Lanes+j] = int32(math.RoundToEven(float64(weights[i*s.Lanes+j])*unit-float64(low)/256))<<8 | low
		}
	}
	return scale
}

type compactCall struct {
	x, scales, sums *float32
	words           *int32
	depth           int
}

// Compact adds to sums the product of x and as many compact lines.
func (s *Set) Compact(sums, x, scales []float32, words []int32) {
	_, _, _ = sums[4*s.Lanes-1], scales[len(x)-1], words[3*s.Lanes*len(x)-1]
	if s.Lanes > 1 {
		s.call(atCompact, unsafe.Pointer(&compactCall{&x[0], &scales[0], &sums[0], &words[0], len(x)}))
		return
	}
	for k, v := range x {
		w := words[3*k:][:3]
		for j, word := range [...]int32{w[0], w[1], w[2], w[0]<<24 | w[1]&0xff<<16 | w[2]&0xff<<8} {
			sums[j] += v * scales[k] * float32(word)
		}
	}
}
