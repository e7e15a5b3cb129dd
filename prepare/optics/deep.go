package optics

import (
	"math"
	"slices"

	"reefnode/internal/vec"
)

// Deep marks water in which the image shows no seabed, or returns nil. Glint
// should be removed first. land is as [Image.Land] returns it.
//
// That is water as dark as the darkest, in both blue and green. Coral and
// seagrass can be as dark, and some water is always the darkest, so it must also
// be blue, a fair share of all the water, and a wide expanse that runs off the image.
func (m Image) Deep(land []bool) []bool {
	const (
		window     = 25   // m, on each side of a cell
		faint      = 0.05 // of the way from the darkest water to the brightest
		leastArea  = 10e4 // m²
		leastShare = 0.1
	)
	if land == nil || m.blue() == nil {
		return nil
	}
	radius := max(1, int(math.Round(window/m.Cell)))
	deep := make([]bool, m.Cells())
	var water []int
	for i, layer := range [][]float32{m.green(), m.blue()} {
		smooth := Smooth(layer, m.Width, radius, land)
		if i == 0 {
			water = m.sample(func(cell int) bool { return !vec.IsNaN(smooth[cell]) })
		}
		levels := spreadOf(water, of(smooth))
		noise := spreadOf(water, func(cell int) float32 { return layer[cell] - smooth[cell] }).sd()
		darkest, brightest := levels.at(0.05), levels.at(0.995)
		limit := darkest + faint*(brightest-darkest) + noise
		if !(brightest > limit+4*noise) { // nothing in it shows a seabed better than the rest
			return nil
		}
		for cell, v := range smooth {
			deep[cell] = v <= limit && (i == 0 || deep[cell])
		}
	}
	keepOpen(deep, m.Width, int(min(leastArea/m.Cell/m.Cell, leastShare*float64(m.Cells()))), m.green())
	blue, green := m.blue(), m.green()
	dark := slices.DeleteFunc(slices.Clone(water), func(cell int) bool { return !deep[cell] })
	if float64(len(dark)) < leastShare*float64(len(water)) || !(spreadOf(dark, func(cell int) float32 { return blue[cell] - green[cell] }).at(0.5) > 0) {
		return nil
	}
	return deep
}

// keepOpen unmarks each connected region that has fewer than least cells, or that
// touches neither the grid's edge nor a gap in layer.
func keepOpen(marked []bool, width, least int, layer []float32) {
	seen := make([]bool, len(marked))
	var region []int32
	for first := range marked {
		if !marked[first] || seen[first] {
			continue
		}
		region, seen[first] = append(region[:0], int32(first)), true
		open := false
		for i := 0; i < len(region); i++ {
			cell := int(region[i])
			for _, next := range [4]int{cell - width, cell + width, cell - min(1, cell%width), cell + min(1, width-1-cell%width)} {
				if next < 0 || next >= len(marked) || next == cell || vec.IsNaN(layer[next]) {
					open = true
				} else if marked[next] && !seen[next] {
					region, seen[next] = append(region, int32(next)), true
				}
			}
		}
		for i := 0; i < len(region) && (len(region) < least || !open); i++ {
			marked[region[i]] = false
		}
	}
}
