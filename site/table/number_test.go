package table

import (
	"math"
	"strconv"
	"testing"
)

func FuzzPlainDecimalIsStrconvs(f *testing.F) {
	for _, cell := range []string{"", "-", ".", "-0", "5.", "5..", "1.2.3", "0.1", "-14.693061", "999999999999999", "0.9999999999999", "9007199254740993", "--1", "1e3"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if got, ok := plainDecimal(cell); ok {
			if want, err := strconv.ParseFloat(cell, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q is %v, not %v (%v)", cell, got, want, err)
			}
		}
	})
}
