package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"reefnode/internal/version"
	"reefnode/internal/whole"
	"reefnode/report/picture"
	"reefnode/site/raster"
)

// The names of outputs that are referred to elsewhere.
const (
	PageFile   = "report.html"
	SurveyFile = "survey.db"

	summaryFile = "summary.json"
)

// Write completes the summary, and writes every output into dir.
func (r *Result) Write(dir string) error { return r.WriteUntil(context.Background(), dir) }

// WriteUntil is [Result.Write], but gives up once ctx is done.
func (r *Result) WriteUntil(ctx context.Context, dir string) error {
	s := r.Map.Site()
	spectra, err := r.spectra()
	if err = cmp.Or(err, r.checkCube()); err != nil {
		return err
	}
	l := r.totalled()
	r.Summary.Site, r.Summary.Synthetic = s.Name, s.Synthetic
	r.Summary.Warning = strings.TrimSpace(r.Summary.Losses() + " " + r.warning())
	if r.Summary.Version = version.String(); r.Command != nil {
		r.Summary.note(r.Command())
	}
	if r.classified == nil { // or else the curve would be of another map
		if r.Summary.Learning, err = learning(r.Map); err != nil {
			return err
		}
	}
	figures, err := r.figures(l)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}

	// The page is reading the summary meanwhile, so the names join it only at the end.
	var names []string
	var files errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	write := func(name string, content func(io.Writer) error) {
		names = append(names, name)
		files.Go(func() error { return whole.File(filepath.Join(dir, name), content) })
	}
	geotiff := func(name string, bands ...raster.Layer) {
		write(name, func(w io.Writer) error { return raster.WriteGeoTIFF(w, s.Grid, bands) })
	}
	write("samples.csv", r.writeSamples)
	write(PageFile, func(w io.Writer) error { return r.writePage(w, figures, spectra) })
	write("map.kmz", func(w io.Writer) error { return r.writeKMZ(w, figures) })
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
	write("class.tif.aux.xml", func(w io.Writer) error { return raster.WriteCategories(w, s.Classes) })
	if r.Tracks != nil {
		places := r.waypointMarks()
		write("track.kml", places.WriteKML)
		write("track.gpx", places.WriteGPX)
		write("track.geojson", r.writeTracks)
		write("waypoints.geojson", r.writeWaypoints)
		write("events.csv", r.writeEvents)
	} else if places, err := r.sampleMarks(); err != nil {
		files.Go(func() error { return err })
	} else {
		write("samples.geojson", places.WriteGeoJSON)
		write("samples.kml", places.WriteKML)
		write("samples.gpx", places.WriteGPX)
	}
	if r.Summary.Photos > 0 {
		write("photos.csv", r.writePhotos)
	}
	if r.counted != nil {
		write("counts.csv", r.writeCounts)
	}
	if r.Rejections != nil {
		write("rejected.csv", r.writeRejections)
	}
	if spectra != nil {
		write("spectra.csv", func(w io.Writer) error { return writeSpectra(w, s.Spectral.Wavelengths, spectra) })
	}
	if err := cmp.Or(files.Wait(), ctx.Err()); err != nil {
		return err
	}
	if r.Cube {
		if err := r.writeCube(ctx, filepath.Join(dir, cubeFile)); err != nil {
			return err
		}
		names = append(names, cubeFile)
	}
	r.Summary.Files = slices.Concat(names, []string{summaryFile})
	return whole.File(filepath.Join(dir, summaryFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r.Summary)
	})
}

func (r *Result) warning() string {
	switch f := r.Map.Familiarity(); {
	case r.Summary.Samples == 0 && r.Summary.Summarised == nil:
		return "There are no samples, so the map is only an even guess."
	case r.Summary.Photos > 0 && r.Map.Site().Image == nil && r.Summary.Photos == r.Summary.Samples:
		return "The photos have not been classified, so the map is only an even guess: label some, run train photos, and export with --image-model."
	case f.Unlike > 0.25:
		return fmt.Sprintf("In %.0f%% of the sampled cells the spectra are unlike any in the library, "+
			"so the map and its intervals may be far off. Check their scale and calibration.", 100*f.Unlike)
	case f.Cells >= 30 && f.Brighter < 0.01:
		return "All the spectra are darker than the library's average. If the seabed is not that dark, the map is wrong: " +
			"check their scale, as remote-sensing reflectance must be multiplied by π (--multiply 3.1416)."
	case r.Summary.Photos > 0 && r.Map.Site().Image == nil:
		return "The photos have not been classified, so the map is of the spectra alone: export with --image-model to add them."
	}
	return ""
}
