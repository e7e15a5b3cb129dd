package optics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/geo"
)

// coast runs from forest in the west over a beach and a slope to the east edge. A
// dark shoal lies on the slope.
type coast struct {
	deepest, glint float64
	scale, haze    float64
	patch          float64 // more glint, in the north-east
}

const side = 150

func (c coast) depth(cell int) float64 {
	if x, y := cell%side, cell/side; math.Hypot(float64(x-50), float64(y-75)) < 8 {
		return 1
	}
	return c.deepest * math.Pow(float64(cell%side-20)/(side-20), 1.5) // NaN on land
}

// image also returns its green band with no glint.
func (c coast) image() (m Image, calm []float32) {
	m.Grid = geo.Grid{Cell: 10, Width: side, Height: side}
	for _, nm := range []float64{490, 560, 665, 842} {
		m.Bands = append(m.Bands, site.Band{Wavelength: nm, Values: make([]float32, m.Cells())})
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for cell := range m.Cells() {
		depth, glint := c.depth(cell), c.glint*rng.ExpFloat64()
		if cell%side > 110 && cell/side < 50 {
			glint += c.patch * rng.Float64()
		}
		for b, band := range m.Bands {
			bottom := []float64{0.3, 0.35, 0.4, 0.45}[b]
			if depth == 1 || cell%side < 17 {
				bottom = []float64{0.03, 0.06, 0.04, 0.3}[b]
			}
			v, sea := bottom, []float64{0.02, 0.008, 0.002, 0.001}[b]
			if depth > 0 {
				v = sea + (bottom-sea)*math.Exp(-2*[]float64{0.06, 0.09, 0.45, 4}[b]*depth)
			}
			v += c.haze*[]float64{1, 0.6, 0.3, 0.15}[b] + 0.0005*rng.NormFloat64()
			if b == 1 {
				calm = append(calm, float32(c.scale*v))
			}
			if depth > 0 {
				v += glint * []float64{0.8, 0.9, 0.95, 1}[b]
			}
			band.Values[cell] = float32(c.scale * v)
		}
	}
	return m, calm
}

func TestLandAndDeepWaterAtAnyScaleAndGlint(t *testing.T) {
	for _, c := range []coast{{80, 0, 1, 0, 0}, {80, 0.01, 1, 0, 0}, {80, 0.01, 1e4, 0.08, 0}, {80, 0, 1 / math.Pi, 0, 0}, {80, 0, 1, 0, 0.06}} {
		m, _ := c.image()
		land := m.Land()
		m.Deglint(land)
		deep, wrong := m.Deep(land), 0
		for cell := range m.Cells() {
			if depth := c.depth(cell); math.IsNaN(depth) && !land[cell] || depth > 0.5 && land[cell] || depth < 15 && deep[cell] || depth > 45 && !deep[cell] {
				wrong++
			}
		}
		if wrong > m.Cells()/1000 {
			t.Errorf("%+v: %d cells are wrong", c, wrong)
		}
	}
}

func TestNoWaterIsDeepOnAShallowCoast(t *testing.T) {
	m, _ := coast{8, 0, 1, 0.05, 0}.image()
	if slices.Contains(m.Deep(m.Land()), true) {
		t.Error("some is")
	}
	if m.Bands = m.Bands[:3]; m.Land() != nil || m.Deep(nil) != nil || m.Deglint(nil) != 0 {
		t.Error("it judged with no infrared")
	}
}

func TestGlintIsRemovedOnlyWhereThereIsSome(t *testing.T) {
	c := coast{80, 0.01, 1, 0.05, 0}
	m, calm := c.image()
	if got := m.Deglint(m.Land()); got != 3 {
		t.Errorf("%d bands are corrected", got)
	}
	water := m.sample(func(cell int) bool { return c.depth(cell) > 0.9 })
	if left := spreadOf(water, func(cell int) float32 { return m.green()[cell] - calm[cell] }); max(left.at(0.99), -left.at(0.01)) > 0.002 {
		t.Errorf("from %g to %g is left, of up to 0.04", left.at(0.01), left.at(0.99))
	}
	c.glint = 0
	if m, calm = c.image(); m.Deglint(m.Land()) != 0 || !slices.Equal(m.green(), calm) {
		t.Error("a calm sea is changed")
	}
}

func TestSmoothIsTheMeanOfTheWaterAround(t *testing.T) {
	const width, height, radius = 9, 7, 2
	rng := rand.New(rand.NewPCG(3, 4))
	layer, land := make([]float32, width*height), make([]bool, width*height)
	for i := range layer {
		if layer[i], land[i] = rng.Float32(), rng.IntN(5) == 0; rng.IntN(8) == 0 {
			layer[i] = float32(math.NaN())
		}
	}
	for i, got := range Smooth(layer, width, radius, land) {
		var sum, count float32
		for j, v := range layer {
			if dx, dy := j%width-i%width, j/width-i/width; max(dx, -dx, dy, -dy) <= radius && !land[j] && !vec.IsNaN(v) {
				sum, count = sum+v, count+1
			}
		}
		if vec.IsNaN(got) != (land[i] || vec.IsNaN(layer[i])) || math.Abs(float64(got-sum/count)) > 1e-6 {
			t.Errorf("cell %d: got %g, want %g", i, got, sum/count)
		}
	}
}

// Landsat's stored numbers are (reflectance + 0.2) / 2.75e-5, and this coast has no bright sand.
func TestLandInNumbersWithAnOffset(t *testing.T) {
	c := coast{80, 0, 0.15, 0, 0}
	m, _ := c.image()
	want := m.Land()
	for _, band := range m.Bands {
		for cell, v := range band.Values {
			band.Values[cell] = (v + 0.2) / 2.75e-5
		}
	}
	if got := m.Land(); !slices.Contains(want, true) || !slices.Equal(got, want) {
		t.Error("the land differs")
	}
}
