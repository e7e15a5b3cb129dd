package spectrometer

import (
	"bytes"
	"math"
	"strconv"
)

// A float64 holds every integer of this many digits, and each of these powers,
// exactly; so one division rounds as strconv would.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseNumber reads the size bytes before the first comma of text. Plain
// unsigned decimals, which are nearly all, take one pass.
func parseNumber(text []byte) (v float32, size int, ok bool) {
	var mantissa int64
	digits, point := 0, -1
	for ; size < len(text) && text[size] != ','; size++ {
		switch c := text[size]; {
		case c-'0' <= 9 && digits < exactDigits:
			mantissa = mantissa*10 + int64(c-'0')
			digits++
		case c == '.' && point < 0:
			point = digits
		default:
			return parseAnyNumber(text)
		}
	}
	if point < 0 {
		point = digits
	}
	return float32(float64(mantissa) / powersOfTen[digits-point]), size, digits > 0
}

// parseAnyNumber is parseNumber for signs, exponents, spaces and long numbers.
func parseAnyNumber(text []byte) (v float32, size int, ok bool) {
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
