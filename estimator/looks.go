package estimator

import (
	"math"
	"slices"

	"reefnode/estimator/gp"
	"reefnode/site"
)

const (
	maxComponents = 6     // of the prior's bands
	statCells     = 20000 // cells that statistics are taken from
	farOut        = 4.0   // standard deviations, beyond which a feature is clipped
)

// Thin returns at most count of the cells, evenly spread through the list. The
// golden-ratio offsets keep them from lining up with the grid's columns.
func Thin(cells []int, count int) []int {
	if len(cells) <= count {
		return cells
	}
	picked := make([]int, count)
	for i := range picked {
		from, to := i*len(cells)/count, (i+1)*len(cells)/count
		_, offset := math.Modf(float64(i) * math.Phi)
		picked[i] = cells[from+int(offset*float64(to-from))]
	}
	return picked
}

// inputs lays out a point for every cell of the grid: its position in metres,
// then its value in each layer.
func inputs(s *site.Site, layers [][]float32) gp.Inputs {
	in := gp.Inputs{Dims: 2 + len(layers)}
	in.Values = make([]float32, 0, in.Dims*s.Grid.Cells())
	for cell := range s.Grid.Cells() {
		in.Values = append(in.Values, float32(float64(cell%s.Grid.Width)*s.Grid.Cell), float32(float64(cell/s.Grid.Width)*s.Grid.Cell))
		for _, layer := range layers {
			in.Values = append(in.Values, layer[cell])
		}
	}
	return in.Measured()
}

// looks turns the prior into the default model's features: depth, and the
// principal components of what depth does not explain in the bands. Light
// falls off exponentially with depth, so in logarithms that remainder is close
// to the colour of the seabed itself. The features' variances sum to 1.
func looks(s *site.Site, mapped []int) [][]float32 {
	sample := Thin(mapped, statCells)
	depth := depthLayer(s, mapped, sample)

	// A gap takes the band's usual value, and is marked, so that the map can
	// learn that such cells are not usual.
	gaps := make([]float32, s.Grid.Cells())
	var bands [][]float32
	for _, band := range besidesDepth(s, sample) {
		layer := seabedLayer(band.Values, depth, mapped, sample)
		if layer == nil {
			continue
		}
		for _, cell := range fillGaps(layer, mapped) {
			gaps[cell] += 2 / float32(len(s.Prior))
		}
		bands = append(bands, layer)
	}

	layers, weights := components(bands, mapped, sample)
	for _, layer := range layers {
		denoise(layer, s, mapped, sample)
	}
	if depth != nil {
		layers, weights = append(layers, depth), append(weights, 1)
	}
	if slices.Max(gaps) > 0 {
		layers, weights = append(layers, gaps), append(weights, 1)
	}
	total := 0.0
	for _, w := range weights {
		total += w * w
	}
	for i, layer := range layers {
		scale := float32(weights[i] / math.Sqrt(total))
		for _, cell := range mapped {
			layer[cell] = scale * max(-farOut, min(layer[cell], farOut))
		}
	}
	return layers
}
