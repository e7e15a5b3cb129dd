package patches

import (
	"math/rand/v2"

	"reefnode/models/internal/net"
	"reefnode/models/patch"
)

const (
	// limit clips a channel, in deviations, so that a spike cannot swamp a batch.
	limit = 6
	// A distorted view keeps at least this much of a side, and each layer's
	// gain and level, in deviations, move by at most this much.
	leastCrop, jitter = 0.6, 0.2
	// viewsPerJob fill whole cache lines of the input.
	viewsPerJob = 16
)

// How a view differs from its patch.
const (
	upright   = iota
	turned    // by quarter turns, and perhaps mirrored
	distorted // also cropped, and each layer's gain and level changed
)

// view is a patch as the network sees it: sample x, y is the patch's
// across[x] + down[y], times its layer's gain, plus its level.
type view struct {
	*patch.Patch
	across, down []int
	gain, level  []float32 // by channel
}

func newViews(s *patch.Stack, rows int) []view {
	views := make([]view, rows)
	for i := range views {
		views[i] = view{s.NewPatch(), make([]int, s.Size), make([]int, s.Size), make([]float32, len(s.LayerOf)), make([]float32, len(s.LayerOf))}
	}
	return views
}

func (v *view) choose(change int, layerOf []int, rng *rand.Rand) {
	size, crop, turn := len(v.across), 1.0, 0
	if change != upright {
		turn = rng.IntN(8)
	}
	for c, layer := range layerOf {
		switch {
		case change != distorted:
			v.gain[c], v.level[c] = 1, 0
		case c > 0 && layer == layerOf[c-1]:
			v.gain[c], v.level[c] = v.gain[c-1], v.level[c-1]
		default:
			v.gain[c], v.level[c] = 1+jitter*(2*rng.Float32()-1), jitter*(2*rng.Float32()-1)
		}
	}
	if change == distorted {
		crop -= (1 - leastCrop) * rng.Float64()
	}
	for axis, at := range [][]int{v.across, v.down} {
		start, step := (1-crop)*float64(size)*rng.Float64(), 1
		if axis != turn>>2 {
			step = size
		}
		for i := range at {
			k := min(int(start+crop*(float64(i)+0.5)), size-1)
			if turn>>axis&1 == 1 {
				k = size - 1 - k
			}
			at[i] = k * step
		}
	}
}

// show writes views into the rows of x from first on. If there is a known, laid
// out like x, it takes 1 for each value that is data.
func show(x *net.Tensor, known []float32, first int, views []view) {
	area := x.Side * x.Side
	for row := range x.Side {
		for column := range x.Side {
			to := ((row*x.Side+column)*x.Rows + first) * x.Stride
			for i := range views {
				v := &views[i]
				from, values := v.across[column]+v.down[row], x.Values[to:][:len(v.gain)]
				for c, gain := range v.gain {
					values[c] = gain*v.Values[c*area+from] + v.level[c]
					if known != nil {
						known[to+c] = v.Known[c*area+from]
					}
				}
				to += x.Stride
			}
		}
	}
}
