package optics

import "math"

// Deep marks water in which the image shows no seabed, or returns nil. Glint
// should be removed first. land is as [Image.Land] returns it.
//
// That is water as dark as the darkest, in both blue and green. Coral and
// seagrass can be as dark, so it must also be featureless, bluer than the rest,
// and one wide expanse.
func (m Image) Deep(land []bool) []bool {
	const (
		window    = 25   // m, on each side of a cell
		faint     = 0.03 // of the way from the darkest water to the brightest
		leastArea = 10e4 // m²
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
			water = m.sample(func(cell int) bool { return !isNaN(smooth[cell]) })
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
	keepWide(deep, m.Width, int(leastArea/m.Cell/m.Cell))
	return deep
}

// keepWide unmarks each connected region of fewer than least cells.
func keepWide(marked []bool, width, least int) {
	seen := make([]bool, len(marked))
	var region []int32
	for first := range marked {
		if !marked[first] || seen[first] {
			continue
		}
		region, seen[first] = append(region[:0], int32(first)), true
		for i := 0; i < len(region); i++ {
			cell := int(region[i])
			for _, next := range [4]int{cell - width, cell + width, cell - min(1, cell%width), cell + min(1, width-1-cell%width)} {
				if next >= 0 && next < len(marked) && marked[next] && !seen[next] {
					region, seen[next] = append(region, int32(next)), true
				}
			}
		}
		for i := 0; i < len(region) && len(region) < least; i++ {
			marked[region[i]] = false
		}
	}
}
