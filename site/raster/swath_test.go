package raster

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// A flight line of 8 m pixels that bends, across the antimeridian.
const swathWidth, swathLength = 40, 90

var fiji = geo.Grid{EPSG: 32760, West: 819500, North: 8140400, Cell: 10, Width: 90, Height: 90}

func swathPosition(column, row float64) geo.XY {
	sin, cos := math.Sincos(0.2 + row/120)
	radius := 960 + 8*(column-swathWidth/2)
	return geo.XY{X: fiji.West + 1100 - radius*cos, Y: fiji.North - 1000 + radius*sin}
}

// saveSwath writes a file in CORAL's layout. Rb holds each pixel's place on the
// grid, and depth has one rock. The first scan has no positions.
func saveSwath(t *testing.T) string {
	array := func(name, dimensions string, bands int, value func(band, column, row int) float64) string {
		text := `<Array name="` + name + `"><DataType>Float32</DataType>`
		for dimension := range strings.FieldsSeq(dimensions) {
			text += `<DimensionRef ref="/` + dimension + `"/>`
		}
		values := make([]string, bands)
		if strings.HasSuffix(dimensions, "x") {
			values = make([]string, bands*swathWidth*swathLength)
		}
		for i := range values {
			values[i] = fmt.Sprint(value(i*bands/len(values), i%swathWidth, i/swathWidth%swathLength))
		}
		return text + `<NoDataValue>-999</NoDataValue><InlineValues>` + strings.Join(values, " ") + `</InlineValues></Array>`
	}
	degrees := func(part int) func(_, column, row int) float64 {
		return func(_, column, row int) float64 {
			p := fiji.Unproject(swathPosition(float64(column), float64(row)))
			return map[bool]float64{true: -999, false: []float64{p.Lon, p.Lat}[part]}[row == 0]
		}
	}
	level := func(v float64) func(_, _, _ int) float64 { return func(_, _, _ int) float64 { return v } }
	text := fmt.Sprintf(`<VRTDataset><Group name="/"><Dimension name="y" size="%d"/><Dimension name="x" size="%d"/><Dimension name="b" size="2"/>`, swathLength, swathWidth) +
		`<Group name="sensor_band_parameters">` + array("benthic_wavelength", "b", 2, func(band, _, _ int) float64 { return 450 + 100.5*float64(band) }) + `</Group>` +
		`<Group name="navigation_data">` + array("longitude", "y x", 1, degrees(0)) + array("latitude", "y x", 1, degrees(1)) + `</Group><Group name="derived_data">` +
		array("Rb", "b y x", 2, func(band, column, row int) float64 {
			p := swathPosition(float64(column), float64(row))
			return []float64{p.X - fiji.West, fiji.North - p.Y}[band]
		}) +
		array("depth", "y x", 1, func(_, column, row int) float64 {
			return map[bool]float64{true: 0.5, false: 9}[column == 7 && row == 31]
		}) +
		array("coral", "y x", 1, level(0.5)) + array("algae", "y x", 1, level(0.125)) + array("sand", "y x", 1, level(0.375)) + `</Group></Group></VRTDataset>`
	path := filepath.Join(t.TempDir(), "line.L2.nc")
	runGDAL(t, "gdalmdimtranslate -q -of netCDF", save(t, path+".vrt", []byte(text)), path)
	return path
}

func TestSwathIsPlacedByItsPixels(t *testing.T) {
	t.Parallel()
	path := saveSwath(t)
	f := open(t, path)
	equal(t, "description", fmt.Sprint(f.Format, f.Width, f.Height, f.Bands), "CORAL Level-240 90 [{  450} {  550.5}]")
	if west, east := fiji.Unproject(swathPosition(39, 1)), fiji.Unproject(swathPosition(0, 89)); west.Lon < 0 || east.Lon > 0 {
		t.Fatalf("the line runs from %v to %v", west, east)
	}
	_, _, pixel, err := f.Footprint(fiji.EPSG)
	must(t, err)
	near(t, "pixel", []float64{pixel}, []float64{8}, 0.03)

	f.limit = 4000 // in several windows
	layers, covered := mean(t, f, fiji), 0
	for cell := range layers[0] {
		if p := fiji.Centre(cell); !vec.IsNaN(layers[0][cell]) {
			covered++
			if off := p.Distance(geo.XY{X: fiji.West + float64(layers[0][cell]), Y: fiji.North - float64(layers[1][cell])}); off > 8/math.Sqrt2 {
				t.Fatalf("cell %d has the pixel from %.1f m away", cell, off)
			}
		}
	}
	near(t, "area", []float64{float64(covered) * 100}, []float64{64 * swathWidth * (swathLength - 1)}, 0.015)

	rock, _ := fiji.Index(swathPosition(7, 31))
	lo, _, err := open(t, path+DepthPart).Range(fiji)
	must(t, err)
	equal(t, "the rock, and the water 30 m off", fmt.Sprint(lo[rock], lo[rock+3]), "0.5 9")
	cover := open(t, path+CoverPart)
	layers = mean(t, cover, fiji)
	equal(t, "cover", fmt.Sprint(cover.Bands, layers[0][rock], layers[1][rock], layers[2][rock]), "[{coral  0} {algae  0} {sand  0}] 0.5 0.125 0.375")
	_, err = Open(path + ":Kd")
	refused(t, err, path+":Kd", "/derived_data/depth")
}

func TestPositionsThatAreNoSwath(t *testing.T) {
	t.Parallel()
	for cause, positions := range map[string][]float32{"none of its pixels": make([]float32, 400), "do not form": slices.Repeat([]float32{20}, 400)} {
		if _, err := newSwath(20, slices.Clone(positions), positions); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

// The file was cut from the rasters beside it.
func TestCORALLayoutMatchesItsSource(t *testing.T) {
	t.Parallel()
	need.Program(t, "gdalinfo")
	g := geo.Grid{EPSG: 32755, West: 332420, North: 8376430, Cell: 30, Width: 100, Height: 90}
	got := mean(t, open(t, need.Data(t, "lizard-replay", "coral_layout.nc")+CoverPart), g)
	want := mean(t, open(t, need.Data(t, "lizard-replay", "cover.tif")), g)
	var squares, cells float64
	for cell := range g.Cells() {
		if d := float64(got[2][cell] - want[2][cell]); !math.IsNaN(d) {
			squares, cells = squares+d*d, cells+1
		}
	}
	if rmse := math.Sqrt(squares / cells); cells < 400 || rmse > 0.02 {
		t.Errorf("sand differs by %.4f over %g cells", rmse, cells)
	}
}

func TestWorldIsJoinedAtItsSeam(t *testing.T) {
	t.Parallel()
	world := geo.Grid{EPSG: 4326, West: -180, North: 0, Cell: 10, Width: 36, Height: 3}
	values := make([]float32, world.Cells())
	for i := range values {
		values[i] = float32(i % 36)
	}
	path := filepath.Join(t.TempDir(), "world.tif")
	world.EPSG = fiji.EPSG
	runGDAL(t, "gdal_translate -q -a_srs EPSG:4326", saveLayers(t, world, Layer{Values: values}), path)
	lo, hi, err := open(t, path).Range(fiji)
	must(t, err)
	near(t, "west and east", []float32{lo[0], hi[0], lo[89], hi[89]}, []float32{35, 35, 0, 0}, 0)
	equal(t, "a gap", slices.ContainsFunc(lo, vec.IsNaN), false)
}
