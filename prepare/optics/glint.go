package optics

import (
	"math"

	"reefnode/internal/vec"
)

// Deglint removes sun glint from the visible bands, in place, and returns how
// many it corrected. land is as [Image.Land] returns it.
//
// It is the method of Hedley, Harborne and Mumby (2005):
//
//	R' = R − b·(infrared − its least over water)
//
// Here b is fitted to the differences between neighbouring cells of the darker
// water, since glint changes from cell to cell and depth does not; so no one need
// draw a sample of deep water. A band that does not follow the infrared is left alone.
func (m Image) Deglint(land []bool) (corrected int) {
	const leastCorrelation, leastPairs, steepest = 0.5, 100, 2
	if land == nil {
		return 0
	}
	infrared, green := m.infrared(), m.green()
	wet := func(cell int) bool { return !land[cell] && !vec.IsNaN(infrared[cell]+green[cell]) }
	// Green less infrared is the water's own brightness, glint or no glint.
	own := func(cell int) float32 { return green[cell] - infrared[cell] }
	middle := spreadOf(m.sample(wet), own).at(0.5)
	dark := func(cell int) bool { return wet(cell) && own(cell) <= middle }
	// Pairs are two cells apart, as a finer grid than the image's repeats its pixels,
	// and have water on either side, as the shore is bright in every band.
	const gap = 2
	pairs := m.sample(func(cell int) bool {
		x := cell % m.Width
		return x > 0 && x+gap+1 < m.Width && dark(cell+1) && wet(cell-1) && wet(cell) && wet(cell+gap) && wet(cell+gap+1)
	})
	if len(pairs) < leastPairs {
		return 0
	}
	step := func(layer []float32, cell int) float64 { return float64(layer[cell+gap] - layer[cell]) }
	usual := float64(spreadOf(pairs, func(cell int) float32 { return float32(math.Abs(step(infrared, cell))) }).at(0.98))
	// Shallows send back infrared too, so no more is taken off than the dark water has.
	glow := spreadOf(pairs, of(infrared))
	least, most := glow.at(0.01), glow.at(0.999)

	for _, band := range m.Bands {
		if band.Wavelength == 0 || band.Wavelength > LastVisible {
			continue
		}
		var xx, xy, yy float64
		for _, cell := range pairs {
			if x, y := step(infrared, cell), step(band.Values, cell); math.Abs(x) <= usual && !math.IsNaN(y) {
				xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
			}
		}
		if !(xy > leastCorrelation*math.Sqrt(xx*yy) && xy < steepest*xx) {
			continue
		}
		corrected++
		for cell, v := range infrared {
			if !land[cell] && !vec.IsNaN(v) {
				band.Values[cell] -= float32(xy/xx) * (min(v, most) - least)
			}
		}
	}
	return corrected
}
