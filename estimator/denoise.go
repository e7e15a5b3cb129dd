package estimator

import (
	"slices"

	"reefnode/site"
)

// denoise blends each cell of a layer with its 3×3 mean, by as much as the
// layer is sensor noise (a Wiener filter). The noise is the variogram's nugget,
// 2γ(1) − γ(2), so a clean image is left as it is.
func denoise(layer []float32, s *site.Site, mapped, sample []int) {
	g := s.Grid
	at := func(cell, dx, dy int) (float32, bool) {
		x, y := cell%g.Width+dx, cell/g.Width+dy
		if x < 0 || y < 0 || x >= g.Width || y >= g.Height || !s.Mapped[y*g.Width+x] {
			return 0, false
		}
		return layer[y*g.Width+x], true
	}
	variogram := func(lag int) float32 {
		var sum, pairs float32
		for _, cell := range sample {
			for _, d := range [2][2]int{{lag, 0}, {0, lag}} {
				if v, ok := at(cell, d[0], d[1]); ok {
					sum, pairs = sum+(v-layer[cell])*(v-layer[cell]), pairs+1
				}
			}
		}
		return sum / (2 * pairs)
	}
	detail := func(cell int) float32 {
		var sum, count float32
		for i := range 9 {
			if v, ok := at(cell, i%3-1, i/3-1); ok {
				sum, count = sum+v, count+1
			}
		}
		return layer[cell] - sum/count
	}
	var power float32
	for _, cell := range sample {
		d := detail(cell)
		power += d * d / float32(len(sample))
	}
	blend := min((2*variogram(1)-variogram(2))/power, 1)
	if !(blend > 0) {
		return
	}
	smooth := slices.Clone(layer)
	for _, cell := range mapped {
		smooth[cell] -= blend * detail(cell)
	}
	copy(layer, smooth)
}
