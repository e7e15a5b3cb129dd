package reef

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"reefnode/internal/whole"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

// The files that [Reef.Write] makes.
const (
	PriorFile    = "prior.tif"
	DepthFile    = "depth.tif"
	CoverFile    = "cover.tif"
	SpectraFile  = "spectra.tif"
	LibraryFile  = "library.csv"
	BoundaryFile = "boundary.geojson"
	StartFile    = "start.txt"
)

// Write saves the reef in dir, as the files that a real site would come in.
func (r *Reef) Write(dir string) error {
	var bands, wavelengths []string
	for _, b := range satelliteBands {
		bands = append(bands, fmt.Sprintf("%g nm", b.centre))
	}
	for _, nm := range Wavelengths() {
		wavelengths = append(wavelengths, fmt.Sprintf("%g nm", nm))
	}
	file := func(name string, write func(io.Writer) error) error {
		return whole.File(filepath.Join(dir, name), write)
	}
	geotiff := func(name string, g geo.Grid, names []string, values [][]float32) error {
		layers := make([]raster.Layer, len(values))
		for i := range layers {
			layers[i] = raster.Layer{Name: names[i], Values: values[i]}
		}
		return file(name, func(w io.Writer) error { return raster.WriteGeoTIFF(w, g, layers) })
	}
	return errors.Join(
		geotiff(PriorFile, r.Coarse, bands, r.Satellite),
		geotiff(DepthFile, r.Fine, []string{"depth, m"}, [][]float32{r.Depth}),
		geotiff(CoverFile, r.Fine, Classes, r.Cover),
		geotiff(SpectraFile, r.Fine, wavelengths, r.Spectra),
		file(LibraryFile, func(w io.Writer) error { return r.writeLibrary(w, wavelengths) }),
		file(BoundaryFile, r.writeBoundary),
		file(StartFile, func(w io.Writer) error { _, err := fmt.Fprintln(w, r.Start); return err }),
	)
}

func (r *Reef) writeLibrary(w io.Writer, wavelengths []string) error {
	rows := [][]string{slices.Concat(Classes, wavelengths)}
	for i, spectrum := range r.LibrarySpectra {
		var row []string
		for _, v := range slices.Concat(r.LibraryCover[i], spectrum) {
			row = append(row, strconv.FormatFloat(float64(v), 'f', 4, 32))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// writeBoundary writes an octagon just inside the scene.
func (r *Reef) writeBoundary(w io.Writer) error {
	g := r.Coarse
	span := float64(g.Width) * g.Cell
	var ring orb.Ring
	for _, c := range [][2]float64{{.2, .03}, {.8, .03}, {.97, .2}, {.97, .8}, {.8, .97}, {.2, .97}, {.03, .8}, {.03, .2}, {.2, .03}} {
		p := g.Unproject(geo.XY{X: g.West + c[0]*span, Y: g.North - (1-c[1])*span})
		ring = append(ring, orb.Point{p.Lon, p.Lat})
	}
	return json.NewEncoder(w).Encode(geojson.NewFeature(orb.Polygon{ring}))
}
