package raster

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/planar"

	"reefnode/internal/need"
	"reefnode/internal/vec"
	"reefnode/site/geo"
)

// slowResample projects every cell's corners and clips it to every pixel. It
// counts an overlap towards the range if its area exceeds least.
func slowResample(f *File, values []float32, g geo.Grid, least float64) (mean, lo, hi []float32) {
	for i := range g.Cells() {
		var cell orb.Ring
		for _, d := range []geo.XY{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
			p := geo.XY{X: g.Centre(i).X + d.X*g.Cell/2, Y: g.Centre(i).Y + d.Y*g.Cell/2}
			if g.EPSG != f.EPSG {
				p = f.projection.Forward(g.Unproject(p))
			}
			p = f.toPixel(p)
			cell = append(cell, orb.Point{p.X, p.Y})
		}
		var sum, valid, covered float64
		a, b, around := float32(math.Inf(1)), float32(math.Inf(-1)), cell.Bound()
		for j, v := range values {
			x, y := float64(j%f.Width), float64(j/f.Width)
			pixel := orb.Bound{Min: orb.Point{x, y}, Max: orb.Point{x + 1, y + 1}}
			if !pixel.Intersects(around) {
				continue
			}
			area := math.Abs(planar.Area(clip.Ring(pixel, cell.Clone())))
			if covered += area; area > least {
				a, b = min(a, v), max(b, v)
			}
			if !vec.IsNaN(v) {
				sum, valid = sum+area*float64(v), valid+area
			}
		}
		whole := math.Abs(planar.Area(cell))
		if valid < whole/2-1e-9 {
			sum = math.NaN()
		}
		if covered < whole-1e-11 {
			a, b = nan, nan
		}
		mean, lo, hi = append(mean, float32(sum/valid)), append(lo, a), append(hi, b)
	}
	return mean, lo, hi
}

func resampleAll(t *testing.T, f *File, g geo.Grid) (mean [][]float32, lo, hi []float32) {
	t.Helper()
	mean, err := f.Mean(g)
	must(t, err)
	lo, hi, err = f.Range(g)
	must(t, err)
	return mean, lo, hi
}

func TestResamplingMatchesClipping(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	values := noise(1, reef.Cells(), 0.05)
	f := open(t, saveLayers(t, reef, Layer{"a", values}, Layer{"b", values}))
	for trial := range 60 {
		g := reef
		g.Width, g.Height = 1+random.IntN(20), 1+random.IntN(20)
		g.West += float64(random.IntN(20)-5) * 10
		g.North -= float64(random.IntN(20)-5) * 10
		f.Transform, f.limit = reef.Transform(), []int{windowValues, 200}[trial%2]
		switch trial % 5 {
		case 1:
			g.Cell = []float64{2.5, 5, 20, 30}[random.IntN(4)]
		case 2:
			g.Cell, g.West = 3+30*random.Float64(), g.West+random.Float64()
		case 3: // rotated, with oblong pixels
			sin, cos := math.Sincos(random.Float64() - 0.5)
			f.Transform = [6]float64{reef.West, 10 * cos, 14 * sin, reef.North, 10 * sin, -14 * cos}
			g.Cell = 3 + 30*random.Float64()
		case 4: // south-up, or turned a right angle
			f.Transform = [][6]float64{{reef.West, 10, 0, reef.North - 290, 0, 10}, {reef.West, 0, 10, reef.North, -10, 0}}[random.IntN(2)]
		}
		mean, lo, hi := resampleAll(t, f, g)
		wantMean, wantLo, wantHi := slowResample(f, values, g, 1e-12)
		what := fmt.Sprint(f.Transform, g)
		near(t, what+" mean", mean[1], wantMean, 1e-6)
		near(t, what+" least", lo, wantLo, 0)
		near(t, what+" greatest", hi, wantHi, 0)
	}
}

func TestReprojectionIsAccurateAndConservative(t *testing.T) {
	t.Parallel()
	values := noise(2, reef.Cells(), 0)
	for _, source := range []geo.Grid{
		{EPSG: 4326, West: 145.44, North: -14.68, Cell: 1e-4},
		{EPSG: 4326, West: -4.7, North: 78.5, Cell: 2e-4},
		{EPSG: 3857, West: 16190000, North: -1650000, Cell: 12},
		{EPSG: 32756, West: 150000, North: 8376430, Cell: 10},
		{EPSG: 32755, West: 332420, North: 10000200, Cell: 10},
	} {
		source.Width, source.Height = reef.Width, reef.Height
		f := open(t, saveLayers(t, source, Layer{"a", values}))
		f.limit = 300
		centre, err := f.Centre()
		must(t, err)
		g := gridOver(t, f, geo.UTMZone(centre), 17)
		mean, lo, hi := resampleAll(t, f, g)
		wantMean, wantLo, wantHi := slowResample(f, values, g, 0)
		near(t, fmt.Sprint(source), mean[0], wantMean, 2e-3)
		wider := 0
		for i := range lo {
			if lo[i] > wantLo[i] || hi[i] < wantHi[i] || vec.IsNaN(wantLo[i]) && !vec.IsNaN(lo[i]) {
				t.Fatalf("%v cell %d: %v to %v misses part of %v to %v", source, i, lo[i], hi[i], wantLo[i], wantHi[i])
			}
			if !vec.IsNaN(wantLo[i]) && (lo[i] != wantLo[i] || hi[i] != wantHi[i]) {
				wider++
			}
		}
		if g.EPSG/100 == source.EPSG/100 || source.EPSG < 32600 { // across the equator, edges coincide and the margin shows
			equal(t, fmt.Sprint(source, " has few ranges wider than need be"), wider <= g.Cells()/20, true)
		}
	}
}

func gridOver(tb testing.TB, f *File, epsg int, cell float64) geo.Grid {
	tb.Helper()
	lo, hi, _, err := f.Footprint(epsg)
	must(tb, err)
	return geo.Grid{EPSG: epsg, West: lo.X, North: hi.Y, Cell: cell, Width: int(math.Ceil((hi.X - lo.X) / cell)), Height: int(math.Ceil((hi.Y - lo.Y) / cell))}
}

func TestAntimeridian(t *testing.T) {
	t.Parallel()
	var results [][]float32
	for _, west := range []float64{179.998, -180.002} {
		source := geo.Grid{EPSG: 4326, West: west, North: -17, Cell: 1e-4, Width: 40, Height: 20}
		f := open(t, saveLayers(t, source, Layer{"a", noise(3, source.Cells(), 0)}))
		mean, _, _ := resampleAll(t, f, gridOver(t, f, 32760, 10))
		if _, count := sumValid(mean[0]); count < 900 || count > 980 { // 426 m by 221 m
			t.Errorf("from %v: %d cells have data", west, count)
		}
		results = append(results, mean[0])
	}
	near(t, "either side", results[0], results[1], 1e-5)
}

func TestFootprint(t *testing.T) {
	t.Parallel()
	f := open(t, saveLayers(t, reef, Layer{"a", noise(1, reef.Cells(), 0)}))
	for _, epsg := range []int{32755, 28355} {
		lo, hi, pixel, err := f.Footprint(epsg)
		must(t, err)
		near(t, "own zone", []float64{lo.X, lo.Y, hi.X, hi.Y, pixel}, []float64{332420, 8376140, 332790, 8376430, 10}, 0)
	}
	lo, _, pixel, err := f.Footprint(32655)
	must(t, err)
	near(t, "northern zone", []float64{lo.X, lo.Y, pixel}, []float64{332420, 8376140 - 1e7, 10}, 1e-7)
	_, _, _, err = f.Footprint(4326)
	refused(t, err, f.Path, "not a UTM zone")

	world := geo.Grid{EPSG: 4326, West: -180, North: 90, Cell: 10, Width: 36, Height: 18}
	lo, hi, _, err := open(t, saveLayers(t, world, Layer{"a", noise(1, world.Cells(), 0)})).Footprint(32755)
	must(t, err)
	equal(t, "the world holds the reef", lo.X < reef.West && hi.X > reef.West && hi.X < 1e7 && lo.Y < reef.North && hi.Y > reef.North, true)
}

func TestForeignSystemKeepsAOnePixelRock(t *testing.T) {
	t.Parallel()
	depth := slices.Repeat([]float32{20}, reef.Cells())
	depth[14*reef.Width+18] = 0.5 // the middle pixel
	path := filepath.Join(t.TempDir(), "national.tif")
	runGDAL(t, "gdal_translate -q -a_srs EPSG:27700 -a_ullr 240000 960058 240074 960000", saveLayers(t, reef, Layer{"depth", depth}), path)
	f := open(t, path)
	centre, err := f.Centre()
	must(t, err)
	warped := filepath.Join(t.TempDir(), "warped.tif")
	runGDAL(t, "gdalwarp -q -t_srs EPSG:32630", path, warped)
	want, err := open(t, warped).Centre()
	must(t, err)
	g := gridOver(t, f, 32630, 10)
	equal(t, "within a pixel of gdalwarp's centre", g.Project(centre).Distance(g.Project(want)) < 2, true)

	mean, lo, _ := resampleAll(t, f, g)
	rock, _ := g.Index(g.Project(centre))
	equal(t, "least depth at the rock", lo[rock], 0.5)
	sum, count := sumValid(mean[0])
	near(t, "volume of the rock", []float64{(20*float64(count) - sum) * 100}, []float64{19.5 * 4}, 5e-3)
}

func TestResamplingLimits(t *testing.T) {
	t.Parallel()
	f := open(t, saveLayers(t, reef, Layer{"a", noise(1, reef.Cells(), 0)}))
	_, err := f.Mean(reef.Subdivide(1000))
	refused(t, err, f.Path, "limit")
	_, err = f.Mean(geo.Grid{EPSG: reef.EPSG})
	refused(t, err, f.Path, "empty")
	g := reef
	g.Cell, f.limit = 200, 100
	_, _, err = f.Range(g)
	refused(t, err, f.Path, "use smaller cells")
}

func BenchmarkMean(b *testing.B) {
	for _, name := range []string{"lizard-replay/spectra.tif", "lizard-s2/band_2.img"} {
		path := need.Data(b, name)
		for _, to := range []geo.Grid{{EPSG: 32755, Cell: 10}, {EPSG: 32755, Cell: 30}, {EPSG: 32754, Cell: 30}} {
			b.Run(fmt.Sprintf("%s/%d/%gm", filepath.Base(name), to.EPSG, to.Cell), func(b *testing.B) {
				for b.Loop() {
					f := open(b, path)
					_, err := f.Mean(gridOver(b, f, to.EPSG, to.Cell))
					must(b, err)
				}
			})
		}
	}
}
