package estimator

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/geo"
)

// Rejection is why a sample cannot be used. Its text is stored and counted.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// The reasons that the gate gives.
const (
	NoLibrary   Rejection = "the site has no spectral library"
	WrongLength Rejection = "wrong number of bands"
	NotFinite   Rejection = "missing or non-finite value"
	OutOfRange  Rejection = "far outside the library's range of values"
	Dark        Rejection = "far darker than any in the library"
	Unmapped    Rejection = "outside the mapped area"
)

// Admit is the quality gate. It returns the cell that a spectrum belongs to, or
// a [Rejection].
func Admit(s *site.Site, at geo.XY, spectrum []float32) (int, error) {
	if s.Spectral == nil {
		return 0, NoLibrary
	}
	if len(spectrum) != len(s.Spectral.Wavelengths) {
		return 0, WrongLength
	}
	lo, hi := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, v := range spectrum {
		lo, hi = min(lo, v), max(hi, v)
	}
	switch peak := s.Spectral.Peak; {
	case vec.IsNaN(hi) || math.IsInf(float64(hi), 0) || math.IsInf(float64(lo), 0):
		return 0, NotFinite
	case hi > 4*peak || lo < -peak/2: // raw counts, percent, or a fill value
		return 0, OutOfRange
	case hi < max(peak/1000, s.Spectral.Dimmest/4):
		return 0, Dark
	}
	cell, mapped := s.MappedCell(at)
	if !mapped {
		return 0, Unmapped
	}
	return cell, nil
}

// placeTrust discounts a sample by the chance that it belongs to another cell.
func placeTrust(positionSD, cell float64) float64 {
	r := 2 * positionSD / cell
	return max(1/(1+r*r), 1e-6)
}

// likenessTrust discounts a spectrum unlike any in the library, such as a fish
// or a glint. Over the library, features have a mean square of 1.
func likenessTrust(features []float32) float64 {
	square := 0.0
	for _, v := range features {
		square += float64(v) * float64(v) / float64(len(features))
	}
	r := square / 6
	return max(1/(1+r*r*r), 1e-3)
}
