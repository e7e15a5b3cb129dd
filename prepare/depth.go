package prepare

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/geo"
)

const (
	// chartCells bounds how far the chart subdivides the site's grid.
	chartCells = 2 << 20
	// finestChart is in metres. No vehicle holds a line better than this.
	finestChart = 2.0
	// coarseDepth is the pixel, in metres, beyond which a grid can miss a whole reef.
	coarseDepth = 50
)

// chartGrid subdivides g down to a source's pixel.
func chartGrid(g geo.Grid, pixel float64) geo.Grid {
	parts := math.Ceil(g.Cell/max(pixel, finestChart) - 0.01)
	return g.Subdivide(int(max(1, min(parts, math.Floor(math.Sqrt(chartCells/float64(g.Cells())))))))
}

// sound reads the depth raster: the mean for the map, and for the chart the
// shallowest pixel in each cell. land is the image's view, or nil.
func sound(s *site.Site, in *sources, land []bool, o Options) error {
	f := in.depth
	if len(f.Bands) > 2 {
		return fmt.Errorf("%s: it has %d bands, and a depth raster has one (or two, with its uncertainty): choose one, as in %s:1", f.Path, len(f.Bands), filepath.Base(f.Path))
	}
	_, _, pixel, err := f.Footprint(s.Grid.EPSG)
	if err != nil {
		return err
	}
	layers, err := f.Select([]int{0}).Mean(s.Grid)
	if err != nil {
		return err
	}
	claim := claims{file: filepath.Base(f.Path), name: f.Bands[0].Name, unit: f.Bands[0].Unit, gridInFeet: f.InFeet()}
	if elevationWords.MatchString(claim.name) {
		claim.positive = "up"
	}
	in.toDepth, err = claim.factor(s, layers[0], o)
	if err == nil && o.DepthPositive == "" && inverted(layers[0], in.toDepth, land) {
		err = errors.New("it has water where the image has land, and land where it has water, so it may hold elevations: " + askSign)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	s.Chart = &site.Chart{Grid: chartGrid(s.Grid, pixel)}
	lo, hi, err := f.Range(s.Chart.Grid)
	if err != nil {
		return err
	}
	s.Depth, s.Chart.Depth = layers[0], lo
	if in.toDepth < 0 {
		s.Chart.Depth = hi
	}
	vec.Affine(s.Depth, s.Depth, in.toDepth, 0)
	vec.Affine(s.Chart.Depth, s.Chart.Depth, in.toDepth, 0)
	if o.Mask != "none" {
		reconcile(s, claim.file, pixel >= 2*s.Grid.Cell, land, o)
	}
	if pixel > coarseDepth {
		note(s, "%s has pixels of %.0f m, so a reef or shoal smaller than that is not on the chart.", claim.file, pixel)
	}
	return nil
}

// reconcile deals with the image's land where the depth raster has water. A raster
// too coarse to show that land yields to the image, and its chart is on the site's
// grid. A finer one is believed, as the image may show cloud, surf or boats.
func reconcile(s *site.Site, file string, coarse bool, land []bool, o Options) {
	cells := 0
	for cell, isLand := range land {
		switch {
		case isLand && coarse && s.Depth[cell] > 0:
			s.Depth[cell], s.Chart.Depth[cell], cells = float32(math.NaN()), float32(math.NaN()), cells+1
		case isLand && float64(s.Depth[cell]) >= o.MinDepth:
			cells++
		}
	}
	if coarse && cells > 0 {
		note(s, "The image shows %.1f ha of land that %s has as water. It is neither mapped nor navigable: see the preview, and --mask.", hectares(s, cells), file)
	} else if 200*cells > s.Grid.Cells() {
		note(s, "The image shows %.1f ha of land or cloud that %s has as navigable water. If it is land, give a --keep-out: see the preview.", hectares(s, cells), file)
	}
}

// inverted catches a model of the land, whose sea is zero or missing and so never negative.
func inverted(values []float32, factor float32, land []bool) bool {
	var cells, agree [2]int // where the raster is dry, and wet
	for i, isLand := range land {
		wet := 0
		if values[i]*factor > 0 {
			wet = 1
		}
		if cells[wet]++; isLand == (wet == 0) {
			agree[wet]++
		}
	}
	return 2*agree[0] < cells[0] && 2*agree[1] < cells[1]
}
