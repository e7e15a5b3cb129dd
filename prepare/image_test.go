package prepare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// bay has land in its western 200 m, and deepens by 1 m in 100 m from there.
var bay = geo.Grid{EPSG: 32755, West: 330000, North: 8376000, Cell: 10, Width: 120, Height: 40}

func bayDepth(p geo.XY) float64 { return (p.X - bay.West - 200) / 100 }

// bayImage returns blue, green, red and infrared files with no wavelengths.
func bayImage(t *testing.T) Options {
	o := Defaults()
	for b, fading := range []float64{0.06, 0.09, 0.45, 4} {
		o.Priors = append(o.Priors, write(t, bay, func(p geo.XY) float32 {
			if bayDepth(p) < 0 {
				return []float32{0.03, 0.06, 0.04, 0.3}[b]
			}
			return float32(0.01 + 0.3*math.Exp(-2*fading*bayDepth(p)) + 0.0005*math.Sin(p.X*p.Y*fading))
		}))
	}
	o.Wavelengths = []float64{490, 560, 665, 842}
	return o
}

func at(depth float64) geo.XY { return geo.XY{X: bay.West + 205 + 100*depth, Y: bay.North - 205} }

func renamed(t *testing.T, path, name string) string {
	to := filepath.Join(t.TempDir(), name)
	must(0, os.Rename(path, to))
	return to
}

func wantError(t *testing.T, o Options, cause string) {
	t.Helper()
	if _, err := Build(o); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %s", err, cause)
	}
}

func TestTheImageMasksLand(t *testing.T) {
	o := bayImage(t)
	o.AssumeDepth = 5
	for mask, want := range map[string]bool{"all": false, "land": false, "none": true} {
		o.Mask = mask
		s := must(Build(o))
		_, land := s.MappedCell(at(-1))
		if _, water := s.MappedCell(at(3)); land != want || (s.Chart.Check(at(-1)) == nil) != want || !water || s.Chart.Check(at(3)) != nil {
			t.Errorf("--mask %s: land mapped %v, water mapped %v", mask, land, water)
		}
	}
}

func TestWavelengthsGoToWhatLacksThem(t *testing.T) {
	o := bayImage(t)
	o.Library = filepath.Join(t.TempDir(), "library.csv")
	must(0, os.WriteFile(o.Library, []byte("coral,sand,450,460,470\n1,0,0.15,0.1,0.02\n0,1,0.4,0.5,0.6\n"), 0o600))
	check := func(prior float64, models int) {
		t.Helper()
		if s := must(Build(o)); s.Prior[3].Wavelength != prior || len(s.Spectral.Wavelengths) != models {
			t.Errorf("the prior has %g nm, and the models %v", s.Prior[3].Wavelength, s.Spectral.Wavelengths)
		}
	}
	check(842, 3)
	o.Wavelengths = []float64{455, 465}
	check(0, 2)
	o.PriorWavelengths = []float64{665, 560, 490, 800}
	check(800, 2)
	o.PriorWavelengths = []float64{0.49, 0.56, 0.66, 0.84}
	wantError(t, o, "not in nm")
	o.PriorWavelengths, o.Library = nil, ""
	wantError(t, o, "gives 2 wavelengths, but the priors have 4 bands")
}

func TestDepthIsNeverMisreadSilently(t *testing.T) {
	feet := func(p geo.XY) float32 { return float32(max(0, bayDepth(p)) / 0.3048) }
	o := bayImage(t)
	o.Depth = renamed(t, write(t, bay, feet), "chart_ft.tif")
	wantError(t, o, "suggests feet: give --depth-unit")
	for unit, want := range map[string]float32{"ft": 4.05, "fathom": 24.3} {
		o.DepthUnit = unit
		s := must(Build(o))
		if cell, _ := s.Grid.Index(at(4)); math.Abs(float64(s.Depth[cell]-want)) > 0.01 {
			t.Errorf("in %s it is %g m deep", unit, s.Depth[cell])
		}
	}
	// A model of the land alone has no negative value to give it away.
	o.DepthUnit, o.Depth = "", write(t, bay, func(p geo.XY) float32 { return float32(max(0, -30*bayDepth(p))) })
	wantError(t, o, "water where the image has land")

	values := []float32{-10, -20, 2}
	for want, c := range map[string]claims{
		"-0.3048":       {name: "elevation", positive: "up", unit: "US survey foot"},
		"-1.8288":       {name: "elevation (fathoms)", positive: "up"},
		"-1":            {file: "shelf_10m_left.tif", name: "50 cm grid", positive: "up"},
		"suggests feet": {file: "DepthInFeet.tif"},
		"is negative":   {name: "depth", positive: "down"},
		"grid is in fe": {gridInFeet: true},
		`"dB", not`:     {unit: "dB"},
	} {
		if factor, err := c.factor(new(site.Site), values, Options{}); fmt.Sprint(factor) != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%+v: got %g, %v; want %s", c, factor, err, want)
		}
	}
}

func saveSoundings(t *testing.T, header string, from, to, scale float64) []string {
	text := header
	for i := range 200 {
		p := at(from + (to-from)*float64(i)/200)
		p.Y += 150 * math.Sin(float64(i))
		text += fmt.Sprintf("%v,%.2f\n", bay.Unproject(p), scale*bayDepth(p))
	}
	path := filepath.Join(t.TempDir(), "soundings.csv")
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return []string{path}
}

func TestDepthFromSoundings(t *testing.T) {
	o := bayImage(t)
	for _, c := range []struct {
		soundings []string
		cell      float64
	}{
		{saveSoundings(t, "", 0.2, 9.5, 1), 0},
		{saveSoundings(t, "lat,lon,elevation_ft\n", 0.2, 9.5, -1/0.3048), 20},
		{saveSoundings(t, "", 3, 9.5, 1), 0}, // as by a pilot, who keeps off the shallows
	} {
		o.Soundings, o.Cell = c.soundings, c.cell
		s := must(Build(o))
		for i, depth := range s.Chart.Depth {
			if truth := bayDepth(s.Chart.Grid.Centre(i)); float64(depth) > truth {
				t.Fatalf("%.1f m is charted as %.1f", truth, depth)
			}
		}
		if cell, _ := s.Grid.Index(at(7)); math.Abs(float64(s.Depth[cell])-7.05) > 0.4 || s.Chart.Check(at(7)) != nil || s.Chart.Grid.Cell != 10 {
			t.Errorf("7 m is estimated as %.1f: %v", s.Depth[cell], s.Chart.Check(at(7)))
		}
	}
	o.Soundings = saveSoundings(t, "", 0.2, 9.5, -1)
	wantError(t, o, "--depth-positive")
	o.Soundings = saveSoundings(t, "", 300, 400, 1)
	wantError(t, o, "soundings.csv: ")
}

// The log is of ArduSub's simulator, over a level seabed at 50 m.
func TestDepthFromADiveLog(t *testing.T) {
	o := Defaults()
	o.Soundings, o.DepthUnit = []string{need.Data(t, "ardusub-logs", "03_auto_mission.tlog")}, "ft"
	g := geo.Grid{EPSG: 32604, Cell: 2, Width: 200, Height: 200}
	home := g.Project(geo.LatLon{Lat: 21.43, Lon: -157.79})
	g.West, g.North = home.X-200, home.Y+200
	shoal := geo.XY{X: home.X - 150, Y: home.Y - 150}
	o.Priors = []string{write(t, g, func(p geo.XY) float32 {
		return float32(0.02 + 0.001*math.Sin(p.X*p.Y) + 0.1*max(0, 1-p.Distance(shoal)/20))
	})}
	s := must(Build(o))
	if cell, _ := s.Grid.Index(home); math.Abs(float64(s.Depth[cell])-50) > 2 || s.Chart.Check(home) != nil || s.Chart.Check(shoal) == nil {
		t.Errorf("home is %g m deep, and charted as %g; the shoal is %v", s.Depth[cell], s.Chart.Depth[cell], s.Chart.Check(shoal))
	}
}

func TestLizardSoundingsHeldOutByBlock(t *testing.T) {
	dir := need.Data(t, "lizard-s2")
	all := must(table.ReadSoundings(filepath.Join(dir, "lizard_bathy_training_data.csv"), table.Options{}))
	held := func(p geo.LatLon) bool { return int(math.Floor(p.Lat*200)+math.Floor(p.Lon*200))%2 == 0 }
	var text string
	for i, p := range all.Positions {
		if !held(p) {
			text += fmt.Sprintf("%v,%g\n", p, all.Depths[i])
		}
	}
	o := Defaults()
	o.Priors, o.Wavelengths = must(filepath.Glob(filepath.Join(dir, "*.img"))), []float64{443, 490, 560, 665, 705, 842}
	o.Soundings = []string{filepath.Join(t.TempDir(), "half.csv")}
	must(0, os.WriteFile(o.Soundings[0], []byte(text), 0o600))
	s := must(Build(o))
	var points, deeper, open, unmapped float64
	for i, p := range all.Positions {
		if cell, ok := s.Chart.Grid.Index(s.Grid.Project(p)); ok && held(p) {
			one := map[bool]float64{true: 1}
			points, deeper, open = points+1, deeper+one[float64(s.Chart.Depth[cell]) > all.Depths[i]], open+one[s.Chart.Navigable(cell)]
			unmapped += one[!s.Mapped[cell] && all.Depths[i] > 1 && all.Depths[i] < 15]
		}
	}
	if deeper > 0.025*points || open < 0.3*points || unmapped > 0 {
		t.Errorf("of %g soundings, %g are charted too deep, %g are navigable, and %g are wrongly masked", points, deeper, open, unmapped)
	}
}

// Each prior is in geographic coordinates, and the depth raster in a zone that is not the site's.
func TestSitesAcrossZoneEdgesTheEquatorAndTheAntimeridian(t *testing.T) {
	for _, middle := range []geo.LatLon{{Lat: -14.7, Lon: 144}, {Lat: 0, Lon: 73.2}, {Lat: 0, Lon: -90}, {Lat: -16.8, Lon: 180}} {
		o := Defaults()
		prior := geo.Grid{EPSG: 4326, West: middle.Lon - 0.01, North: middle.Lat + 0.01, Cell: 0.0005, Width: 40, Height: 40}
		o.Priors = []string{write(t, prior, func(p geo.XY) float32 { return float32(p.X-middle.Lon+p.Y-middle.Lat) * 1000 })}
		depth := geo.Grid{EPSG: geo.UTMZone(geo.LatLon{Lat: middle.Lat - 0.1, Lon: middle.Lon - 0.1}), Cell: 20, Width: 200, Height: 200}
		centre := depth.Project(middle)
		depth.West, depth.North = centre.X-2000, centre.Y+2000
		o.Depth, o.Boundary = write(t, depth, func(p geo.XY) float32 { return float32(30 + (p.X-centre.X)/100) }), filepath.Join(t.TempDir(), "area.geojson")
		corner := func(north, east float64) geo.LatLon {
			return geo.LatLon{Lat: middle.Lat + north, Lon: math.Remainder(middle.Lon+east, 360)}
		}
		var ring []string
		for _, p := range []geo.LatLon{corner(-0.008, -0.008), corner(-0.008, 0.008), corner(0.008, 0.008), corner(0.008, -0.008), corner(-0.008, -0.008)} {
			ring = append(ring, fmt.Sprintf("[%f,%f]", p.Lon, p.Lat))
		}
		must(0, os.WriteFile(o.Boundary, []byte(`{"type":"Polygon","coordinates":[[`+strings.Join(ring, ",")+`]]}`), 0o600))
		s := must(Build(o))
		from, to := s.Grid.Project(corner(-0.005, -0.005)), s.Grid.Project(corner(0.005, 0.005))
		cell, mapped := s.MappedCell(to)
		wantDepth := 30 + (depth.Project(corner(0.005, 0.005)).X-centre.X)/100
		if !mapped || !s.Chart.Clear(from, to, 4) || s.Grid.Width > 45 || math.Abs(float64(s.Prior[0].Values[cell])-10) > 0.6 || math.Abs(float64(s.Depth[cell])-wantDepth) > 0.4 {
			t.Errorf("at %v the grid is %+v, with %g over %g m", middle, s.Grid, s.Prior[0].Values[cell], s.Depth[cell])
		}
	}
}

func TestAProductKeepsItsVisibleBands(t *testing.T) {
	o, dir := bayImage(t), t.TempDir()
	for i, path := range append(o.Priors, write(t, bay, func(geo.XY) float32 { return 21952 })) {
		part := []string{"SR_B2", "SR_B3", "SR_B4", "SR_B5", "QA_PIXEL"}[i]
		must(0, os.Rename(path, filepath.Join(dir, "LC09_L2SP_096070_20230721_20230802_02_T1_"+part+".TIF")))
	}
	for _, priors := range [][]string{{dir}, must(filepath.Glob(filepath.Join(dir, "*.TIF")))} {
		o.Priors, o.Wavelengths = priors, nil
		s := must(Build(o))
		if _, land := s.MappedCell(at(-1)); land || len(s.Prior) != 3 || s.Prior[2].Wavelength != 655 {
			t.Errorf("%v: land mapped %v, with %d bands", priors, land, len(s.Prior))
		}
	}
}

func TestAnInterruptedRunLeavesNothing(t *testing.T) {
	o := bayImage(t)
	ctx, cancel := context.WithCancel(t.Context())
	var stages []string
	o.Out, o.Progress = filepath.Join(t.TempDir(), "bay.site"), func(stage string, _ float64) {
		if stages = append(stages, stage); strings.HasPrefix(stage, "Reading") {
			cancel()
		}
	}
	_, _, err := Run(ctx, o)
	if left := must(os.ReadDir(filepath.Dir(o.Out))); !errors.Is(err, context.Canceled) || len(left) > 0 || slices.Contains(stages, "Writing bay.site") {
		t.Errorf("got %v after %v, leaving %v", err, stages, left)
	}
}
