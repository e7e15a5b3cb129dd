package decimal

import (
	"math"
	"strconv"
	"testing"
)

func FuzzPrefixIsStrconvs(f *testing.F) {
	for _, cell := range []string{"", "-", ".", "-0", "5.", "5..", "1.2.3", "0.1", "14.693061,2", ".5", "999999999999999", "0.9999999999999", "9007199254740993", "--1", "1e3"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if got, size := Prefix(cell); size > 0 {
			if want, err := strconv.ParseFloat(cell[:size], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q is %v, not %v (%v)", cell, got, want, err)
			}
		} else if cell != "" && cell[0]-'0' <= 9 {
			t.Fatalf("%q begins with a digit, and was not read", cell)
		}
	})
}
