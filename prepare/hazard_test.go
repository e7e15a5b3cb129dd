package prepare

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/site/geo"
)

func TestUndeclaredZeroFillIsNotWater(t *testing.T) {
	o, fill := bayImage(t), at(9)
	for i, band := range must(Build(o)).Prior {
		o.Priors[i] = write(t, bay, func(p geo.XY) float32 {
			if cell, _ := bay.Index(p); bayDepth(p) < 8 {
				return band.Values[cell]
			}
			return 0
		})
	}
	assumed, sounded := o, o
	assumed.AssumeDepth, sounded.Soundings = 5, saveSoundings(t, "", 0.2, 7.5, 1)
	for _, o := range []Options{assumed, sounded} {
		s := must(Build(o))
		if _, mapped := s.MappedCell(fill); mapped || s.Chart.Check(fill) == nil || s.Chart.Check(at(6)) != nil {
			t.Errorf("fill is mapped %v and %v; water is %v", mapped, s.Chart.Check(fill), s.Chart.Check(at(6)))
		}
	}
}

func TestACoarseDepthGridDoesNotFloodTheLand(t *testing.T) {
	o := bayImage(t)
	o.Depth = write(t, geo.Grid{EPSG: bay.EPSG, West: bay.West, North: bay.North, Cell: 400, Width: 3, Height: 1}, func(geo.XY) float32 { return 6 })
	for mask, want := range map[string]bool{"all": false, "none": true} {
		o.Mask = mask
		s := must(Build(o))
		if _, mapped := s.MappedCell(at(-1)); mapped != want || (s.Chart.Check(at(-1)) == nil) != want || s.Chart.Check(at(3)) != nil {
			t.Errorf("--mask %s: land is mapped %v and %v", mask, mapped, s.Chart.Check(at(-1)))
		}
		if !strings.Contains(fmt.Sprint(s.Notes), "pixels of 400 m") {
			t.Error(s.Notes)
		}
	}
}

func TestAFineDepthGridOverLandIsPointedOut(t *testing.T) {
	o := bayImage(t)
	o.Depth = write(t, bay, func(geo.XY) float32 { return 6 })
	if s := must(Build(o)); !strings.Contains(fmt.Sprint(s.Notes), "8.0 ha of land or cloud") {
		t.Error(s.Notes)
	}
}

func TestUndeclaredFillIsNotADepth(t *testing.T) {
	o := bayImage(t)
	o.Cell, o.Depth = 25, write(t, bay, func(p geo.XY) float32 {
		if bayDepth(p) < 0 {
			return 999
		}
		return float32(bayDepth(p))
	})
	wantError(t, o, "many values of 999")
	var slope []float32
	for i := range 52 {
		slope = append(slope, float32(5*i))
	}
	for _, values := range [][]float32{slope, {255, 255}, {0, 0}, {float32(math.NaN())}} {
		if fill := undeclaredFill(values); fill != 0 {
			t.Errorf("%g is taken for fill in %v", fill, values)
		}
	}
}

func TestSoundingsInFeetAreNotTakenForMetres(t *testing.T) {
	o := bayImage(t)
	for _, header := range []string{"lat,lon,depth\ndeg,deg,ft\n", "lat,lon,depth\n,,(feet)\n"} {
		o.Soundings = saveSoundings(t, header, 0.2, 9.5, 1/0.3048)
		s := must(Build(o))
		if cell, _ := s.Grid.Index(at(7)); math.Abs(float64(s.Depth[cell])-7.05) > 0.4 {
			t.Errorf("under %q, 7 m is %.1f", header, s.Depth[cell])
		}
	}
	for _, header := range []string{"Depths in feet\nlat,lon,depth\n", "# feet below MLLW\n"} {
		o.Soundings = saveSoundings(t, header, 0.2, 9.5, 1/0.3048)
		wantError(t, o, "suggests feet")
	}
	o.Soundings = saveSoundings(t, "Transducer 30 cm down\nlat,lon,depth\n", 0.2, 9.5, 1)
	must(Build(o))
}

// The boundary holds sand and dark coral, both shallow. The open sea begins 1 km to the east.
func TestDarkCoralInASmallBoundaryIsNotDeepWater(t *testing.T) {
	g := geo.Grid{EPSG: 32755, West: 330000, North: 8376000, Cell: 10, Width: 510, Height: 500}
	o := Defaults()
	for b := range 3 {
		o.Priors = append(o.Priors, write(t, g, func(p geo.XY) float32 {
			colour := []float32{0.2, 0.22, 0.003}
			if x := p.X - g.West; x > 2000 {
				colour = []float32{0.02, 0.008, 0.001}
			} else if x > 800 {
				colour = []float32{0.05, 0.045, 0.002}
			}
			return colour[b] + float32(0.0005*math.Sin(p.X*p.Y*float64(b+1)))
		}))
	}
	o.Wavelengths, o.Boundary = []float64{490, 560, 842}, filepath.Join(t.TempDir(), "area.geojson")
	for middle, deep := range map[float64]bool{800: false, 2000: true} {
		var ring []string
		for _, d := range []geo.XY{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}} {
			p := g.Unproject(geo.XY{X: g.West + middle + 200*d.X, Y: g.North - 2500 + 200*d.Y})
			ring = append(ring, fmt.Sprintf("[%f,%f]", p.Lon, p.Lat))
		}
		must(0, os.WriteFile(o.Boundary, []byte(`{"type":"Polygon","coordinates":[[`+strings.Join(ring, ",")+`]]}`), 0o600))
		if s := must(Build(o)); slices.Contains(s.Mapped, false) != deep {
			t.Errorf("%g m along: %v", middle, s.Notes)
		}
	}
}
