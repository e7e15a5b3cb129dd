package optics

// Land marks what is not open water: land, and with it thick cloud and surf. It
// returns nil unless the image has a green and an infrared band, and some water.
//
// Water absorbs infrared, so land is where that is nearly as bright as green.
// Over dark water with glint so it is too, and land must also stand out from
// the water's own infrared by more than glint would, which raises both alike.
func (m Image) Land() []bool {
	const ratio, slope, spreads = 0.8, 0.6, 4
	green, infrared := m.green(), m.infrared()
	if green == nil || infrared == nil {
		return nil
	}
	water := m.sample(func(cell int) bool { return infrared[cell] < ratio*green[cell] })
	if len(water) < 9 {
		return nil
	}
	glow := spreadOf(water, of(infrared))
	dark, level := spreadOf(water, of(green)).at(0.1), glow.at(0.5)+spreads*glow.sd()
	land := make([]bool, m.Cells())
	for cell, v := range infrared {
		land[cell] = v >= ratio*green[cell] && v > level+slope*max(0, green[cell]-dark)
	}
	return land
}
