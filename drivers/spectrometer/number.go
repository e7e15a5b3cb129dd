package spectrometer

import (
	"bytes"
	"math"
	"strconv"
)

// parseNumber reads the size bytes before the first comma of text.
func parseNumber(text []byte) (v float32, size int, ok bool) {
	field, _, _ := bytes.Cut(text, []byte{','})
	x, err := strconv.ParseFloat(string(bytes.TrimSpace(field)), 64)
	decimal := !bytes.ContainsAny(field, "xX_") // strconv also reads Go's own notations
	return float32(x), len(field), err == nil && decimal && math.Abs(x) <= math.MaxFloat32
}

// appendNumber writes v to 5 decimals, less trailing zeros, so that counts stay
// whole numbers.
func appendNumber(dst []byte, v float32) []byte {
	const scale = 100_000
	size := math.Abs(float64(v))
	if !(size < 1e12) { // also NaN
		return strconv.AppendFloat(dst, float64(v), 'g', -1, 64)
	}
	n := uint64(size*scale + 0.5)
	if v < 0 && n > 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendUint(dst, n/scale, 10)
	fraction := n % scale
	if fraction > 0 {
		dst = append(dst, '.')
	}
	for ; fraction > 0; fraction = fraction * 10 % scale {
		dst = append(dst, '0'+byte(fraction*10/scale))
	}
	return dst
}
