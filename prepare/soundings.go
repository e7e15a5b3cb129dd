package prepare

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"reefnode/drivers/tlog"
	"reefnode/internal/whole"
	"reefnode/prepare/bathy"
	"reefnode/prepare/optics"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
	"reefnode/site/table"
)

// readSoundings gives in.soundings in metres, positive down. scene is all that the priors cover.
func (in *sources) readSoundings(s *site.Site, scene geo.Grid, o Options) error {
	for _, path := range o.Soundings {
		o.report("Reading "+filepath.Base(path), 0)
		var found *table.Soundings
		var err error
		flags := o
		if strings.EqualFold(filepath.Ext(path), ".tlog") {
			found, err = tlog.Soundings(path)
			flags.DepthPositive, flags.DepthUnit = "down", "m" // the flags are for the tables beside it
		} else {
			found, err = table.ReadSoundings(path, table.Options{Columns: o.Columns, CRS: o.CRS, Grid: scene})
		}
		if err != nil {
			return err
		}
		claim := claims{file: filepath.Base(path), positive: found.Positive, remarks: found.Remarks}
		for _, u := range units {
			if u.metres == float32(found.Metres) {
				claim.unit = u.flag
			}
		}
		values := make([]float32, len(found.Depths))
		for i, v := range found.Depths {
			values[i] = float32(v)
		}
		factor, err := claim.factor(s, values, flags)
		if err != nil {
			return whole.Blame(path, err)
		}
		before := len(in.soundings)
		for i, p := range found.Positions {
			at := scene.Project(p)
			if _, ok := scene.Index(at); ok {
				in.soundings = append(in.soundings, bathy.Sounding{At: at, Depth: float64(values[i] * factor)})
			}
		}
		if len(in.soundings) == before {
			return fmt.Errorf("%s: none of its soundings is on %s; the first is at %v", path, in.priors[0].Path, found.Positions[0])
		}
	}
	return nil
}

// sounded returns the box around the soundings.
func (in *sources) sounded() box {
	places := make([]geo.XY, len(in.soundings))
	for i, s := range in.soundings {
		places[i] = s.At
	}
	lo, hi := geo.Bounds(places)
	return box{lo, hi}
}

// estimate makes the depth and the chart from the image and the soundings.
func estimate(ctx context.Context, s *site.Site, in *sources, o Options) error {
	files, pixel, err := in.depthBands(s.Grid.EPSG)
	if err != nil {
		return err
	}
	chart := chartGrid(s.Grid, pixel)
	wide, corner := widen(chart, in.sounded())
	image, land, err := view(wide, files, o)
	if err != nil {
		return err
	}
	features := image.DepthFeatures(land, max(1, int(math.Round(pixel/wide.Cell))))
	e, err := bathy.Fit(ctx, wide, features, in.soundings, func(share float64) { o.report("Estimating depth", share) })
	if err != nil {
		return whole.Blame(o.Soundings[0], err)
	}

	s.Chart = &site.Chart{Grid: chart, Depth: make([]float32, chart.Cells())}
	s.Depth = make([]float32, s.Grid.Cells())
	estimated, parts := make([]int, s.Grid.Cells()), chart.Width/s.Grid.Width
	var gap, charted float64
	for i := range s.Chart.Depth {
		x, y := i%chart.Width, i/chart.Width
		from, cell := corner+y*wide.Width+x, y/parts*s.Grid.Width+x/parts
		if s.Chart.Depth[i] = e.Safe[from]; e.Likely[from] > 0 {
			s.Depth[cell], estimated[cell] = s.Depth[cell]+e.Likely[from], estimated[cell]+1
		}
		if float64(e.Safe[from]) >= o.MinDepth {
			gap, charted = gap+float64(1-e.Safe[from]/e.Likely[from]), charted+1
		}
	}
	for cell, n := range estimated {
		if s.Depth[cell] /= float32(n); 2*n < parts*parts {
			s.Depth[cell] = float32(math.NaN())
		}
	}
	note(s, "Depth is estimated from the image and %d soundings in %d cells, with an RMS error of %.1f m on held-out blocks. To allow for it, navigable water is charted %.0f%% shallower on average.",
		e.Used, e.Cells, e.RMSE, 100*gap/max(1, charted))
	if e.Shallowest > o.MinDepth {
		note(s, "Hardly any sounding is shallower than %.1f m, so water that may be is kept out of: soundings over the shallows would open more of it.", e.Shallowest)
	}
	return nil
}

// view reads some bands onto a grid other than the site's, and finds the land there.
func view(g geo.Grid, files []*raster.File, o Options) (image optics.Image, land []bool, err error) {
	image.Grid = g
	if image.Bands, err = read(g, files...); err != nil {
		return image, nil, err
	}
	dropBlack(image.Bands)
	if land = image.Land(); !o.KeepGlint {
		image.Deglint(land)
	}
	return image, land, nil
}

// depthBands picks the bands to estimate depth from, and returns their finest pixel.
func (in *sources) depthBands(epsg int) (files []*raster.File, pixel float64, err error) {
	var all []*raster.File
	var nm []float64
	for _, f := range append(slices.Clip(in.priors), in.infrared) {
		for i := 0; f != nil && i < len(f.Bands); i++ {
			all, nm = append(all, f.Select([]int{i})), append(nm, f.Bands[i].Wavelength)
		}
	}
	chosen := optics.DepthBands(nm)
	if i := optics.Infrared(nm); i >= 0 && !slices.Contains(chosen, i) {
		chosen = append(chosen, i)
	}
	pixel = math.Inf(1)
	for _, i := range chosen {
		_, _, size, err := all[i].Footprint(epsg)
		if err != nil {
			return nil, 0, err
		}
		files, pixel = append(files, all[i]), min(pixel, size)
	}
	return files, pixel, nil
}

// widen grows a grid toward soundings that lie off it, as far as memory allows.
// It returns the cell where the first grid begins.
func widen(g geo.Grid, to box) (wide geo.Grid, corner int) {
	for most := 1024; ; most /= 2 {
		cells := func(metres float64) int { return int(max(0, min(float64(most), metres/g.Cell+2))) }
		west, north := cells(g.West-to.lo.X), cells(to.hi.Y-g.North)
		wide = g
		wide.West, wide.North = g.West-float64(west)*g.Cell, g.North+float64(north)*g.Cell
		wide.Width += west + cells(to.hi.X-g.West-float64(g.Width)*g.Cell)
		wide.Height += north + cells(g.North-float64(g.Height)*g.Cell-to.lo.Y)
		if wide.Cells() <= g.Cells()+chartCells {
			return wide, north*wide.Width + west
		}
	}
}
