package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"image/color"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"reefnode/internal/whole"
	"reefnode/report/picture"
	"reefnode/site/raster"
)

// The names of the outputs that other packages refer to.
const (
	PageFile   = "report.html"
	SurveyFile = "survey.db"
)

// occasional are the outputs that only some results have.
var occasional = []string{"track.geojson", "waypoints.geojson", "rejected.csv", "spectra.csv"}

// Publish calls fill with a scratch folder, and puts what it writes in dir, all
// or nothing. Outputs of an earlier result that this one lacks are removed, so
// that they are not taken for its own.
func Publish(dir string, fill func(scratch string) error) error {
	var stale []string
	err := whole.Folder(dir, func(scratch string) error {
		err := fill(scratch)
		for _, name := range occasional {
			_, missing := os.Stat(filepath.Join(scratch, name))
			if _, earlier := os.Stat(filepath.Join(dir, PageFile)); missing != nil && earlier == nil {
				stale = append(stale, filepath.Join(dir, name))
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return whole.Blame(path, err)
		}
	}
	return nil
}

// Spare refuses an output folder in which one of the inputs would be replaced.
func Spare(dir string, inputs ...string) error {
	outputs := append([]string{"cover.tif", "cover_sd.tif", "class.tif", "features.tif", "entropy.tif", "samples.csv"}, occasional...)
	for _, name := range outputs {
		for _, input := range inputs {
			if whole.Same(filepath.Join(dir, name), input) {
				return fmt.Errorf("%s: an output would replace this input: choose another --out", input)
			}
		}
	}
	return nil
}

// Write completes the summary, and writes every output into dir.
func (r *Result) Write(dir string) error {
	s := r.Map.Site()
	spectra, err := r.spectra()
	if err != nil {
		return err
	}
	l := predict(r.Map)
	r.Summary.Site, r.Summary.Synthetic = s.Name, s.Synthetic
	r.Summary.Hectares = float64(len(r.Map.Cells())) * s.Grid.Cell * s.Grid.Cell / 1e4
	r.Summary.Totals = totals(r.Map, l)

	var files errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	write := func(name string, content func(io.Writer) error) {
		files.Go(func() error { return whole.File(filepath.Join(dir, name), content) })
	}
	geotiff := func(name string, bands ...raster.Layer) {
		write(name, func(w io.Writer) error { return raster.WriteGeoTIFF(w, s.Grid, bands) })
	}
	write("samples.csv", r.writeSamples)
	write(PageFile, func(w io.Writer) error { return r.writePage(w, l, spectra) })
	geotiff("cover.tif", l.cover...)
	geotiff("cover_sd.tif", l.coverSD...)
	geotiff("features.tif", l.features...)
	geotiff("entropy.tif", raster.Layer{Name: "entropy, nats", Values: l.entropy})
	write("class.tif", func(w io.Writer) error {
		colours := make([]color.RGBA, len(s.Classes))
		for i := range colours {
			colours[i] = picture.Class(i)
		}
		return raster.WriteClasses(w, s.Grid, l.class, s.Classes, colours)
	})
	write("summary.json", func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r.Summary)
	})
	if r.Tracks != nil {
		write("track.geojson", r.writeTracks)
		write("waypoints.geojson", r.writeWaypoints)
	}
	if r.Rejections != nil {
		write("rejected.csv", r.writeRejections)
	}
	if spectra != nil {
		write("spectra.csv", func(w io.Writer) error { return writeSpectra(w, s.Spectral.Wavelengths, spectra) })
	}
	return files.Wait()
}
