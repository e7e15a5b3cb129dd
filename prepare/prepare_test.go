package prepare

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/internal/whole"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/raster"
)

var (
	nan   = float32(math.NaN())
	image = geo.Grid{EPSG: 32755, West: 330000, North: 8376000, Cell: 30, Width: 20, Height: 10}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, g geo.Grid, value func(geo.XY) float32) string {
	t.Helper()
	path, values := filepath.Join(t.TempDir(), "layer.tif"), make([]float32, g.Cells())
	for i := range values {
		values[i] = value(g.Centre(i))
	}
	must(0, whole.File(path, func(w io.Writer) error { return raster.WriteGeoTIFF(w, g, []raster.Layer{{Values: values}}) }))
	return path
}

func slope(p geo.XY) float32 { return float32(p.X-image.West) / 50 }

func options(t *testing.T, depth string) Options {
	o := Defaults()
	o.Priors, o.Depth = []string{write(t, image, slope)}, depth
	return o
}

var rock = geo.XY{X: 330302.5, Y: 8375852.5}

// seabed slopes down to the east, with land in the north and one small rock.
func seabed(p geo.XY) float32 {
	switch {
	case p.Y > image.North-30:
		return nan
	case p.Distance(rock) < 3:
		return 0.2
	}
	return slope(p)
}

// soundings is finer than the image, larger, and not on its lattice.
var soundings = geo.Grid{EPSG: 32755, West: 329965, North: 8376035, Cell: 5, Width: 140, Height: 80}

func checkSeabed(t *testing.T, s *site.Site) {
	t.Helper()
	if s.Grid != image {
		t.Fatalf("the grid is %+v", s.Grid)
	}
	for _, c := range []struct {
		what              string
		at                geo.XY
		mapped, navigable bool
	}{
		{"land", image.Centre(10), false, false},
		{"the reef flat", image.Centre(101), true, false},
		{"the rock", rock, true, false},
		{"beside the rock, in its cell", geo.XY{X: rock.X + 20, Y: rock.Y + 10}, true, true},
		{"deep water", image.Centre(118), false, true},
	} {
		if _, mapped := s.MappedCell(c.at); mapped != c.mapped || (s.Chart.Check(c.at) == nil) != c.navigable {
			t.Errorf("%s: mapped %v; %v", c.what, mapped, s.Chart.Check(c.at))
		}
	}
	if got, want := s.Depth[105], slope(image.Centre(105)); math.Abs(float64(got-want)) > 0.06 {
		t.Errorf("a cell's depth is %g, want %g", got, want)
	}
}

func TestDepthOnAnotherGrid(t *testing.T) {
	o := options(t, write(t, soundings, seabed))
	o.MaxDepth = 10
	checkSeabed(t, must(Build(o)))
}

func TestDepthInAnotherFormatAndProjection(t *testing.T) {
	o := options(t, filepath.Join(t.TempDir(), "albers.img"))
	o.MaxDepth = 10
	warp := exec.Command(need.Program(t, "gdalwarp"), "-of", "HFA", "-t_srs", "EPSG:3577", "-tr", "2", "2", write(t, soundings, seabed), o.Depth)
	must(warp.Output())
	checkSeabed(t, must(Build(o)))
}

func TestElevationsAreNeverTakenForDepths(t *testing.T) {
	// Mostly hills, which would pass for water.
	o := options(t, write(t, image, func(p geo.XY) float32 { return 10 - slope(p) }))
	if _, err := Build(o); err == nil || !strings.Contains(err.Error(), "--depth-positive") {
		t.Errorf("got %v", err)
	}
	o = options(t, write(t, soundings, func(p geo.XY) float32 { return -seabed(p) }))
	o.MaxDepth, o.DepthPositive = 10, "up"
	checkSeabed(t, must(Build(o)))
}

func TestInputsThatDoNotMeetAreNamed(t *testing.T) {
	away := image
	away.West += 5000
	far, blank := write(t, away, slope), write(t, image, func(geo.XY) float32 { return nan })
	second := options(t, "")
	second.Priors = append(second.Priors, far)
	for want, o := range map[string]Options{
		far + ": it does not overlap":     options(t, far),
		far + ": it does not overlap /":   second,
		blank + ": it has only no-data":   options(t, blank),
		"beyond 9,000 m: declare its no-": options(t, write(t, image, func(geo.XY) float32 { return 9999 })),
	} {
		if _, err := Build(o); err == nil || !strings.Contains(err.Error(), filepath.FromSlash(want)) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALargeSceneIsCutToTheBoundaryOnItsOwnLattice(t *testing.T) {
	scene := geo.Grid{EPSG: 32755, West: 320010, North: 8385000, Cell: 30, Width: 600, Height: 600}
	var corners []string
	for _, cell := range []int{0, 19, 199, 180, 0} {
		p := image.Unproject(image.Centre(cell))
		corners = append(corners, fmt.Sprintf("[%f,%f]", p.Lon, p.Lat))
	}
	o := Defaults()
	o.Priors, o.Boundary, o.AssumeDepth = []string{write(t, scene, slope)}, filepath.Join(t.TempDir(), "area.geojson"), 5
	must(0, os.WriteFile(o.Boundary, []byte(`{"type":"Polygon","coordinates":[[`+strings.Join(corners, ",")+`]]}`), 0o600))
	s := must(Build(o))
	if g := s.Grid; g.Width != 24 || g.Height != 14 || math.Mod(g.West-scene.West, 30) != 0 || s.Prior[0].Values[30] != slope(g.Centre(30)) {
		t.Errorf("the grid is %+v", g)
	}
	if s.Chart.Check(image.Centre(110)) != nil || s.Chart.Check(image.Centre(0)) == nil {
		t.Error("the chart does not follow the boundary")
	}
}

func TestClassesReorderTheLibrary(t *testing.T) {
	o := options(t, "")
	o.Library, o.Classes = filepath.Join(t.TempDir(), "library.csv"), []string{"Sand", "Coral"}
	must(0, os.WriteFile(o.Library, []byte("coral,sand,450,550,650\n1,0,0.05,0.1,0.08\n0,1,0.4,0.5,0.6\n"), 0o600))
	s := must(Build(o))
	if !slices.Equal(s.Classes, o.Classes) || math.Abs(float64(s.Spectral.Endmembers[0][1])-0.5) > 0.01 {
		t.Errorf("the classes are %v, with spectra %v", s.Classes, s.Spectral.Endmembers)
	}
	o.Classes = []string{"sand", "kelp"}
	if _, err := Build(o); err == nil || !strings.Contains(err.Error(), "its classes are coral,sand") {
		t.Errorf("got %v", err)
	}
}
