package patch

import (
	"fmt"
	"math"

	"reefnode/site/geo"
)

// The kinds of layer.
const (
	Prior = "prior" // every band of a satellite, aerial or sonar raster
	Depth = "depth" // metres, positive down
	// Relative is depth less its mean over the patch.
	Relative = "relative"
)

// Layer is one source of a patch's channels.
type Layer struct {
	Kind, File string
	Bands      int
	Pixel      float64 // side, in metres
	// Read gives each band on a grid, with NaN for no data.
	Read func(geo.Grid) ([][]float32, error)
	// Shift moves the layer east and north, in metres, to test misalignment.
	Shift geo.XY
}

// Name is what a report calls the layer.
func (l Layer) Name() string {
	if l.Kind == Prior {
		return l.File
	}
	return l.Kind
}

// Shape is a patch's side, in metres and in samples.
type Shape struct {
	Side float64 `json:"side_m"`
	Size int     `json:"samples"`
}

// Stride is the distance between the patches that are trained on.
func (s Shape) Stride() float64 { return s.Side / 2 }

// Propose returns the smallest side that meets the paper's three criteria, and
// says which decided. A patch holds several pixels of every layer, it absorbs
// the offset between layers, and it is no larger than a habitat, whose size may
// be 0 for unknown. The numbers of pixels are ours.
func Propose(layers []Layer, offset, habitat float64) (side float64, reason string, err error) {
	finest, coarsest := math.Inf(1), 0.0
	for _, l := range layers {
		finest, coarsest = min(finest, l.Pixel), max(coarsest, l.Pixel)
	}
	side, reason = 8*finest, "8 pixels of the finest layer"
	if 4*coarsest > side {
		side, reason = 4*coarsest, "4 pixels of the coarsest layer"
	}
	if offset > side {
		side, reason = offset, "the offset between layers"
	}
	if least := max(2*coarsest, offset); habitat > 0 && habitat < least {
		return 0, "", fmt.Errorf("no patch fits: it needs %.3g m, to hold 2 pixels of the coarsest layer and the --offset, but the --habitat-size is %g m", least, habitat)
	} else if habitat > 0 && habitat < side {
		side, reason = habitat, "the size of a habitat"
	}
	scale := math.Pow(10, 2-math.Floor(math.Log10(side)))
	return math.Round(side*scale) / scale, reason, nil
}
