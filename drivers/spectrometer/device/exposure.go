package device

import (
	"cmp"
	"slices"
	"time"
)

// The exposures that are chosen from. A longer one would smear a moving
// vehicle's sample over more than a metre.
const (
	Shortest = 100 * time.Microsecond
	Longest  = time.Second

	firstGuess = 20 * time.Millisecond
)

// Shares of the range between the darkest pixel and full scale.
const (
	aim      = 0.65
	bright   = 0.9
	dim      = 0.3
	starving = 0.05

	// A reef alternates between sand and coral several times darker, and each
	// change costs a frame. So this many must be dim before the exposure grows.
	dimFrames = 4
)

// Peak returns the greatest count that two neighbouring pixels both reach, so
// that a lone hot pixel is passed over.
func Peak(counts []float32) float64 {
	var peak float32
	for i := 1; i < len(counts); i++ {
		peak = max(peak, min(counts[i-1], counts[i]))
	}
	return float64(peak)
}

// Saturated reports whether counts reach the top 2% of the scale.
func Saturated(counts []float32, fullScale float64) bool { return Peak(counts) >= 0.98*fullScale }

// Exposure chooses exposures. The zero value is ready to use.
type Exposure struct {
	now, held time.Duration
	settled   bool
	dim       int // frames in a row
}

// Time returns the exposure that the device should have.
func (e *Exposure) Time() time.Duration { return cmp.Or(e.held, e.now, firstGuess) }

// Hold implements [Driver].
func (e *Exposure) Hold(exposure time.Duration) { e.held = exposure }

// Changed notes that the device has been given an exposure. Its next frame may
// still have been taken at the one before.
func (e *Exposure) Changed() { e.settled = false }

// Judge takes a frame, and moves Time if need be. It returns false for the
// stale frame after a change, which must be dropped.
func (e *Exposure) Judge(counts []float32, fullScale float64) bool {
	if !e.settled {
		e.settled = true
		return false
	}
	if e.held > 0 {
		return true
	}
	floor := float64(slices.Min(counts))
	level := max((Peak(counts)-floor)/(fullScale-floor), 0)
	if e.dim++; level >= dim {
		e.dim = 0
	}
	factor := 1.0
	switch {
	case Saturated(counts, fullScale):
		factor = 0.25
	case level > bright, level < starving, e.dim >= dimFrames:
		factor, e.dim = min(aim/level, 16), 0
	}
	e.now = min(max(time.Duration(factor*float64(e.Time())).Round(time.Microsecond), Shortest), Longest)
	return true
}
