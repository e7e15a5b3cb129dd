package chain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"reefnode/internal/vec"
	"reefnode/models/card"
)

// Scaling takes reflectance to what a model was trained on. The zero value does nothing.
type Scaling struct {
	// Shape drops a spectrum's brightness, which cannot be undone. It may be nil.
	Shape  func(spectrum []float32)
	factor float32
	standard
}

// ParseScaling reads "none", "minmax", "unit", or a number to multiply by.
func ParseScaling(text string) (Scaling, error) {
	switch text {
	case "", "none":
		return Scaling{}, nil
	case "minmax":
		return Scaling{Shape: MinMax}, nil
	case "unit":
		return Scaling{Shape: unitLength}, nil
	}
	factor, err := strconv.ParseFloat(text, 32)
	if err != nil || !(factor >= 1e-9 && factor <= 1e9) {
		return Scaling{}, fmt.Errorf("the scaling %.40q is not none, minmax, unit or a positive factor", text)
	}
	return Scaling{factor: float32(factor)}, nil
}

func scalingOf(c card.Card, bands int) (s Scaling, err error) {
	if s, err = ParseScaling(c[card.Scaling]); err == nil {
		s.standard, err = standardOf(c, card.Mean, card.SD, bands)
	}
	return s, err
}

// Apply scales a spectrum in place.
func (s Scaling) Apply(spectrum []float32) {
	if s.Shape != nil {
		s.Shape(spectrum)
	}
	if s.factor != 0 {
		vec.Affine(spectrum, spectrum, s.factor, 0)
	}
	s.standardise(spectrum)
}

// undo reverses all but Shape.
func (s Scaling) undo(spectrum []float32) {
	s.restore(spectrum)
	if s.factor != 0 {
		vec.Affine(spectrum, spectrum, 1/s.factor, 0)
	}
}

// MinMax scales a spectrum to run from 0 to 1, which leaves its shape and drops
// its brightness. A flat one becomes zeros.
func MinMax(spectrum []float32) {
	lo, hi := slices.Min(spectrum), slices.Max(spectrum)
	if !(hi-lo > 1e-30) {
		clear(spectrum)
		return
	}
	vec.Affine(spectrum, spectrum, 1/(hi-lo), -lo/(hi-lo))
}

func unitLength(spectrum []float32) {
	vec.Affine(spectrum, spectrum, float32(1/math.Sqrt(float64(vec.Dot(spectrum, spectrum))+1e-30)), 0)
}

// standard is z = (x − mean)/sd. The zero value does nothing.
type standard struct{ mean, sd []float32 }

// standardOf reads two keys, each with one value or a whole row of them.
func standardOf(c card.Card, meanKey, sdKey string, width int) (s standard, err error) {
	if c[meanKey]+c[sdKey] == "" {
		return s, nil
	}
	row := func(key string, absent float32) []float32 {
		values, bad := card.Numbers[float32](c, key)
		switch err = cmp.Or(err, bad); {
		case len(values) <= 1:
			return slices.Repeat(append(values, absent)[:1], width)
		case len(values) != width:
			err = fmt.Errorf("its %s has %d values, not 1 or %d", key, len(values), width)
		}
		return values
	}
	if s = (standard{row(meanKey, 0), row(sdKey, 1)}); err == nil && slices.Min(s.sd) <= 0 {
		err = fmt.Errorf("its %s is not all positive", sdKey)
	}
	return s, err
}

func (s standard) standardise(x []float32) {
	for i, mean := range s.mean {
		x[i] = (x[i] - mean) / s.sd[i]
	}
}

func (s standard) restore(z []float32) {
	for i, mean := range s.mean {
		z[i] = mean + z[i]*s.sd[i]
	}
}
