package sim

import (
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/whole"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

func TestTruthFromClassIDs(t *testing.T) {
	g := geo.Grid{EPSG: 32755, West: 5e5, North: 8e6, Cell: 20, Width: 2, Height: 1}
	s := &site.Site{Grid: g, Classes: []string{"coral", "algae", "sand"}, Mapped: []bool{true, true}}
	path := filepath.Join(t.TempDir(), "ids.tif")
	plain := func(ids ...float32) func(io.Writer) error {
		return func(w io.Writer) error { return raster.WriteGeoTIFF(w, g.Subdivide(2), []raster.Layer{{Values: ids}}) }
	}
	named := func(names ...string) func(io.Writer) error {
		return func(w io.Writer) error {
			return raster.WriteClasses(w, g.Subdivide(2), []uint8{2, 1, 1, 1, 2, 2, 0, 1}, names, make([]color.RGBA, 2))
		}
	}
	load := func(content func(io.Writer) error) (*Truth, error) {
		if err := whole.File(path, content); err != nil {
			t.Fatal(err)
		}
		return LoadTruth(s, path, "")
	}
	for name, content := range map[string]func(io.Writer) error{
		"from 1":  plain(1, 3, 3, 3, 1, 1, 0, 3),
		"from 0":  plain(0, 2, 2, 2, 0, 0, float32(math.NaN()), 2),
		"by name": named("Sand", "coral"),
	} {
		truth, err := load(content)
		if err != nil {
			t.Fatal(name, err)
		}
		// Ids 1 and 3 do not average to algae.
		if got := slices.Concat(truth.CellCover(0), truth.CellCover(1)); !slices.Equal(got, []float32{0.75, 0, 0.25, 0, 0, 1}) {
			t.Errorf("%s: %v", name, got)
		}
	}
	for want, content := range map[string]func(io.Writer) error{
		"class 7, which":      plain(1, 7, 3, 3, 1, 1, 0, 3),
		"holds 0.5":           plain(1, 0.5, 3, 3, 1, 1, 0, 3),
		`class 2 ("kelp"), w`: named("sand", "kelp"),
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, without %q", err, want)
		}
	}
}
