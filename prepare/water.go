package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/raster"
)

const (
	// chartCells bounds how far the chart subdivides the site's grid.
	chartCells = 2 << 20
	// finestChart is in metres. No vehicle holds a line better than this.
	finestChart = 2.0
)

// addWater adds depth and the chart, and unmaps land and water that is too deep.
func addWater(s *site.Site, in sources, o Options) error {
	source := o.Depth
	switch {
	case in.depth != nil:
		if err := sound(s, in.depth, o); err != nil {
			return err
		}
	case o.AssumeDepth > 0:
		source = "--assume-depth"
		s.Depth = make([]float32, s.Grid.Cells())
		for cell, covered := range s.Mapped {
			s.Depth[cell] = float32(math.NaN())
			if covered {
				s.Depth[cell] = float32(o.AssumeDepth)
			}
		}
		s.Chart = &site.Chart{Grid: s.Grid, Depth: s.Depth}
	default:
		return nil
	}

	for cell, depth := range s.Depth {
		s.Mapped[cell] = s.Mapped[cell] && depth > 0 && (o.MaxDepth == 0 || float64(depth) <= o.MaxDepth)
	}
	if !slices.Contains(s.Mapped, true) {
		return fmt.Errorf("%s: it shows no water under the prior that is within --max-depth", source)
	}
	c := s.Chart
	c.MinDepth, c.Margin = o.MinDepth, o.Margin
	c.Inside = slices.Repeat([]bool{true}, c.Grid.Cells())
	if in.boundary != nil {
		c.Inside = in.boundary.Covers(c.Grid)
		if !slices.Contains(c.Inside, true) {
			return fmt.Errorf("%s: it encloses no whole cell of %s", o.Boundary, in.priors[0].Path)
		}
	}
	return nil
}

// sound reads the depth raster: the mean for the map, and for the chart the
// shallowest pixel in each cell.
func sound(s *site.Site, f *raster.File, o Options) error {
	if len(f.Bands) > 2 {
		return fmt.Errorf("%s: it has %d bands, and a depth raster has one (or two, with its uncertainty)", f.Path, len(f.Bands))
	}
	_, _, pixel, err := f.Footprint(s.Grid.EPSG)
	if err != nil {
		return err
	}
	layers, err := f.Mean(s.Grid)
	if err != nil {
		return err
	}
	scale, err := depthScale(f, layers[0], o.DepthPositive)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	parts := math.Ceil(s.Grid.Cell/max(pixel, finestChart) - 0.01)
	parts = max(1, min(parts, math.Floor(math.Sqrt(chartCells/float64(s.Grid.Cells())))))
	s.Chart = &site.Chart{Grid: s.Grid.Subdivide(int(parts))}
	lo, hi, err := f.Range(s.Chart.Grid)
	if err != nil {
		return err
	}
	s.Depth, s.Chart.Depth = layers[0], lo
	if scale < 0 {
		s.Chart.Depth = hi
	}
	vec.Affine(s.Depth, s.Depth, scale, 0)
	vec.Affine(s.Chart.Depth, s.Chart.Depth, scale, 0)
	return nil
}

var metresPer = map[string]float32{
	"": 1, "m": 1, "metre": 1, "metres": 1, "meter": 1, "meters": 1,
	"cm": 0.01, "ft": 0.3048, "foot": 0.3048, "feet": 0.3048, "us survey foot": 0.3048,
}

// depthScale returns the factor from a raster's values to metres, positive down.
func depthScale(f *raster.File, values []float32, positive string) (float32, error) {
	scale, ok := metresPer[strings.ToLower(f.Bands[0].Unit)]
	if !ok {
		return 0, fmt.Errorf("its unit is %q, not metres, centimetres or feet", f.Bands[0].Unit)
	}
	var known, negative, absurd int
	for _, v := range values {
		if !math.IsNaN(float64(v)) {
			known++
		}
		if v*scale < -0.5 {
			negative++
		}
		if math.Abs(float64(v*scale)) > 9000 {
			absurd++
		}
	}
	switch {
	case known == 0:
		return 0, errors.New("it has only no-data under the prior")
	case absurd > 0:
		return 0, errors.New("it has values beyond 9,000 m: declare its no-data value, as with gdal_edit.py -a_nodata")
	case positive == "up":
		return -scale, nil
	// Read as depths, a coast's elevations would turn its hills into water.
	case positive == "" && negative*100 > known:
		return 0, fmt.Errorf("%d%% of it is negative, so it may hold elevations: give --depth-positive up if so, or down if it holds depths", negative*100/known)
	}
	return scale, nil
}
