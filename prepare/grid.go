package prepare

import (
	"fmt"
	"math"

	"reefnode/site"
	"reefnode/site/geo"
)

// wholeScene is the number of cells up to which the site keeps all of the
// prior. A larger one is cut down to the depth raster and the boundary.
const wholeScene = 250_000

// soundingsReach is the metres kept around the soundings, where there is no boundary.
const soundingsReach = 1000

type box struct{ lo, hi geo.XY }

func (b box) meet(c box) box {
	return box{geo.XY{X: max(b.lo.X, c.lo.X), Y: max(b.lo.Y, c.lo.Y)}, geo.XY{X: min(b.hi.X, c.hi.X), Y: min(b.hi.Y, c.hi.Y)}}
}

func (b box) grown(by float64) box {
	return box{geo.XY{X: b.lo.X - by, Y: b.lo.Y - by}, geo.XY{X: b.hi.X + by, Y: b.hi.Y + by}}
}

func (b box) empty() bool { return !(b.hi.X > b.lo.X && b.hi.Y > b.lo.Y) }

// chooseGrid lays the grid over what all priors cover, on the pixel lattice of
// the finest, so that this one is not resampled at all if it is already metric.
func chooseGrid(s *site.Site, in *sources, o Options) error {
	g := &s.Grid
	*g = geo.Grid{EPSG: in.priors[0].EPSG, Cell: math.Inf(1)}
	if !geo.IsUTM(g.EPSG) {
		centre, err := in.priors[0].Centre()
		if err != nil {
			return err
		}
		if in.bounded() {
			centre = in.boundary.Polygons[0][0][0]
		}
		g.EPSG = geo.UTMZone(centre)
	}
	var extent box
	var corner geo.XY
	for i, f := range in.priors {
		lo, hi, pixel, err := f.Footprint(g.EPSG)
		if err != nil {
			return err
		}
		if i == 0 {
			extent = box{lo, hi}
		}
		if extent = extent.meet(box{lo, hi}); extent.empty() {
			return fmt.Errorf("%s: it does not overlap %s", f.Path, in.priors[0].Path)
		}
		if pixel < g.Cell*0.999 {
			g.Cell, corner = pixel, geo.XY{X: lo.X, Y: hi.Y}
			if f.EPSG != g.EPSG {
				g.Cell = rounded(pixel)
			}
		}
	}
	g.Cell = max(g.Cell, o.Patches.leastCell)
	if side := min(extent.hi.X-extent.lo.X, extent.hi.Y-extent.lo.Y); o.Cell > side {
		return fmt.Errorf("%s: it is only %.0f m across, less than --cell", in.priors[0].Path, side)
	} else if o.Cell > 0 {
		g.Cell = o.Cell
	}

	shared := extent
	large := (extent.hi.X-extent.lo.X)*(extent.hi.Y-extent.lo.Y) > wholeScene*g.Cell*g.Cell
	narrow := func(path string, to box) error {
		if extent.meet(to).empty() {
			return fmt.Errorf("%s: it does not overlap %s", path, in.priors[0].Path)
		}
		if large {
			s.Cropped = s.Cropped || extent != extent.meet(to)
			extent = extent.meet(to)
		}
		return nil
	}
	if in.depth != nil {
		lo, hi, _, err := in.depth.Footprint(g.EPSG)
		if err == nil {
			err = narrow(o.Depth, box{lo, hi})
		}
		if err != nil {
			return err
		}
	}
	scene := geo.Grid{EPSG: g.EPSG, West: shared.lo.X, North: shared.hi.Y, Cell: 1, Width: int(shared.hi.X - shared.lo.X), Height: int(shared.hi.Y - shared.lo.Y)}
	if err := in.readSoundings(s, scene, o); err != nil {
		return err
	}
	if in.bounded() {
		projection, _ := geo.ByEPSG(g.EPSG)
		lo, hi := in.boundary.Bounds(projection)
		if err := narrow(o.Boundary, box{lo, hi}.grown(2*g.Cell)); err != nil {
			return err
		}
	} else if in.soundings != nil {
		if err := narrow(o.Soundings[0], in.sounded().grown(soundingsReach)); err != nil {
			return err
		}
	}

	// Rounding in a footprint must not add a row or column.
	const hair = 1e-6
	g.West = corner.X + g.Cell*math.Floor((extent.lo.X-corner.X)/g.Cell+hair)
	g.North = corner.Y - g.Cell*math.Floor((corner.Y-extent.hi.Y)/g.Cell+hair)
	count := func(length float64) int { return int(max(1, min(math.Ceil(length/g.Cell-hair), math.MaxInt32))) }
	g.Width, g.Height = count(extent.hi.X-g.West), count(g.North-extent.lo.Y)
	in.trim(s)
	bands := 0
	for _, f := range in.priors {
		bands += len(f.Bands)
	}
	if err := site.CheckSize(*g, bands); err != nil {
		return fmt.Errorf("%s: the site would be %w: give a larger --cell or a --boundary", in.priors[0].Path, err)
	}
	return nil
}

// rounded keeps two significant figures of a reprojected pixel's size.
func rounded(size float64) float64 {
	scale := math.Pow(10, 1-math.Floor(math.Log10(size)))
	return math.Round(size*scale) / scale
}
