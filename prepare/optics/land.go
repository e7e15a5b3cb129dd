package optics

import "reefnode/internal/vec"

// ShowsLand reports whether the image has the bands that tell land from water.
func (m Image) ShowsLand() bool { return m.green() != nil && m.infrared() != nil }

// Land marks what is not open water: land, and with it thick cloud and surf. It
// returns nil unless the image has a green and an infrared band, and some water.
//
// Water absorbs infrared, so land is where that is nearly as bright as green, and
// stands out from the water's own. Glint on dark water passes that test, but it
// raises both bands alike and is dimmer than a shoal. So land must also be redder
// or brighter than that, or lie beside land that is.
func (m Image) Land() []bool {
	const (
		ratio, spreads  = 0.8, 4
		shallows, glint = 0.6, 1.3 // the most that each adds to infrared, for what it adds to green
		shore           = 2        // cells
	)
	if !m.ShowsLand() {
		return nil
	}
	green, infrared := m.green(), m.infrared()
	// Stored numbers may have an offset, which the darkest infrared then shows.
	black := max(0, spreadOf(m.sample(func(cell int) bool { return !vec.IsNaN(green[cell]) }), of(infrared)).at(0.01))
	wet := func(cell int) bool { return infrared[cell]-black < ratio*(green[cell]-black) }
	water := m.sample(wet)
	if len(water) < 9 {
		return nil
	}
	glow, greens := spreadOf(water, of(infrared)), spreadOf(water, of(green))
	dark, bright, level := greens.at(0.1), (greens.at(0.1)+greens.at(0.995))/2, glow.at(0.5)+spreads*glow.sd()
	dry := func(cell int, slope float32) bool {
		return !wet(cell) && infrared[cell] > level+slope*max(0, green[cell]-dark)
	}
	land := make([]bool, m.Cells())
	for cell := range land {
		if !dry(cell, shallows) || !dry(cell, glint) && green[cell] <= bright {
			continue
		}
		x, y := cell%m.Width, cell/m.Width
		for row := max(0, y-shore); row <= min(y+shore, m.Height-1); row++ {
			for near := row*m.Width + max(0, x-shore); near <= row*m.Width+min(x+shore, m.Width-1); near++ {
				land[near] = land[near] || dry(near, shallows)
			}
		}
	}
	return land
}
