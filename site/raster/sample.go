package raster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

var (
	little = binary.LittleEndian
	nan    = float32(math.NaN())
)

// sampleType is how one number is stored.
type sampleType struct {
	kind int // TIFF's SampleFormat
	size int // bytes
}

const (
	unsigned = 1
	signed   = 2
	floating = 3
)

// convert turns little-endian samples, which lie step bytes apart, into values.
func (t sampleType) convert(dst []float32, src []byte, step int, s scaling) {
	switch plain := s.scale == 1 && s.offset == 0; {
	case plain && t == sampleType{floating, 4}:
		copyFloats(dst, src, step, float32(s.nodata))
	case plain && t == sampleType{unsigned, 2}:
		copyCounts(dst, src, step, s.nodata)
	default:
		t.scale(dst, src, step, s)
	}
}

// copyFloats and copyCounts spare the commonest rasters the arithmetic.
func copyFloats(dst []float32, src []byte, step int, nodata float32) {
	huge, at := math.Float32bits(hugest)<<1, 0
	for i := range dst {
		bits := little.Uint32(src[at : at+4 : at+4])
		v := math.Float32frombits(bits)
		if bits<<1 >= huge || v == nodata {
			v = nan
		}
		dst[i], at = v, at+step
	}
}

func copyCounts(dst []float32, src []byte, step int, nodata float64) {
	none, at := -1, 0
	if nodata == float64(uint16(nodata)) {
		none = int(nodata)
	}
	for i := range dst {
		count := int(little.Uint16(src[at : at+2 : at+2]))
		v := float32(count)
		if count == none {
			v = nan
		}
		dst[i], at = v, at+step
	}
}

func (t sampleType) scale(dst []float32, src []byte, step int, s scaling) {
	switch t {
	case sampleType{unsigned, 1}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(b[0]) })
	case sampleType{signed, 1}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(int8(b[0])) })
	case sampleType{unsigned, 2}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(little.Uint16(b)) })
	case sampleType{signed, 2}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(int16(little.Uint16(b))) })
	case sampleType{unsigned, 4}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(little.Uint32(b)) })
	case sampleType{signed, 4}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(int32(little.Uint32(b))) })
	case sampleType{unsigned, 8}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(little.Uint64(b)) })
	case sampleType{signed, 8}:
		gather(dst, src, step, s, func(b []byte) float64 { return float64(int64(little.Uint64(b))) })
	case sampleType{floating, 2}:
		gather(dst, src, step, s, func(b []byte) float64 { return fromHalf(little.Uint16(b)) })
	case sampleType{floating, 4}:
		s.nodata = float64(float32(s.nodata))
		gather(dst, src, step, s, func(b []byte) float64 { return float64(math.Float32frombits(little.Uint32(b))) })
	case sampleType{floating, 8}:
		gather(dst, src, step, s, func(b []byte) float64 { return math.Float64frombits(little.Uint64(b)) })
	}
}

// gather is small enough to be inlined along with load, giving a loop per type.
func gather(dst []float32, src []byte, step int, s scaling, load func([]byte) float64) {
	for i := range dst {
		raw := load(src[i*step:])
		v := raw*s.scale + s.offset
		if dst[i] = float32(v); raw == s.nodata || !(v*v < hugest*hugest) {
			dst[i] = nan
		}
	}
}

// fromHalf converts an IEEE 754 binary16 number; infinities become NaN.
func fromHalf(bits uint16) float64 {
	if bits&0x7c00 == 0x7c00 {
		return math.NaN()
	}
	// The fields fit binary32's, whose exponent bias is greater by 112.
	return float64(math.Float32frombits(uint32(bits&0x8000)<<16|uint32(bits&0x7fff)<<13)) * 0x1p112
}

// swapBytes reverses each sample of a row.
func swapBytes(row []byte, size int) {
	if size == 2 {
		for i := 1; i < len(row); i += 2 {
			row[i-1], row[i] = row[i], row[i-1]
		}
		return
	}
	for i := 0; i < len(row); i += size {
		slices.Reverse(row[i : i+size])
	}
}

// scaling turns a band's stored numbers into values.
type scaling struct {
	scale, offset float64
	nodata        float64 // as stored; NaN for none
	declared      bool    // the file gives nodata, if only as NaN
}

// setNodata reads the no-data value from text, unless that is empty.
func (s *scaling) setNodata(text string) error {
	s.declared = s.declared || text != ""
	return parseInto(&s.nodata, "no-data value", text)
}

// parseInto sets *v from text, unless that is empty.
func parseInto(v *float64, what, text string) error {
	if text == "" {
		return nil
	}
	// C libraries print NaN with a sign.
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), "-nan", "nan", 1), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return fmt.Errorf("its %s %.40q is not a number", what, text)
	}
	*v = value
	return nil
}

func unscaled(bands int) []scaling {
	return slices.Repeat([]scaling{{scale: 1, nodata: math.NaN()}}, bands)
}

// hugest is just under float32's range, whose ends programs use to mark no data
// without always declaring them to the last digit.
const hugest = 3.39e38
