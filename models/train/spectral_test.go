package train

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reefnode/internal/vec"
	"reefnode/models/card"
	"reefnode/models/onnx"
	"reefnode/site/table"
)

const bands = 24

var pure = [][]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

// mix gives the spectrum of a blend of three smooth endmembers.
func mix(cover []float32) []float32 {
	spectrum := make([]float32, bands)
	for class, share := range cover {
		for j := range spectrum {
			spectrum[j] += share * float32(0.3+0.2*math.Sin(float64((class+1)*j)/7))
		}
	}
	return spectrum
}

func synthetic(rows int, noise float64) (spectra, cover [][]float32) {
	rng := rand.New(rand.NewPCG(4, uint64(rows)))
	for range rows {
		a, b := rng.Float32(), rng.Float32()
		c := []float32{min(a, b), max(a, b) - min(a, b), 1 - max(a, b)}
		s := mix(c)
		for j := range s {
			s[j] += float32(noise * rng.NormFloat64())
		}
		spectra, cover = append(spectra, s), append(cover, c)
	}
	return spectra, cover
}

// fit can stop after a few checks, which keeps tests quick under emulation.
func fit(t *testing.T, spectra, cover [][]float32, features, checks int) *Spectral {
	t.Helper()
	s, err := Fit(&table.Library{Spectra: spectra, Cover: cover}, Options{Features: features, Encoder: PCA, Unmixer: MLP, Seed: 1, Checks: checks})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// apply runs rows through a chain of models.
func apply(t *testing.T, x []float32, models ...[]byte) []float32 {
	t.Helper()
	for _, data := range models {
		m, err := onnx.Load(data)
		if err != nil {
			t.Fatal(err)
		}
		y := make([]float32, len(x)/m.Inputs()*m.Outputs())
		if err := m.NewSession().Run(x, y); err != nil {
			t.Fatal(err)
		}
		x = y
	}
	return x
}

// rmse is +Inf for a NaN, so that it fails any limit.
func rmse(got, want []float32) float64 {
	if e := classRMSE(got, want, 1)[0]; !math.IsNaN(e) {
		return e
	}
	return math.Inf(1)
}

func TestPureEndmembersAreEnough(t *testing.T) {
	t.Parallel()
	endmembers := [][]float32{mix(pure[0]), mix(pure[1]), mix(pure[2])}
	s := fit(t, endmembers, pure, 6, 6)
	spectra, cover := synthetic(300, 0)
	x := slices.Concat(spectra...)
	if e := rmse(apply(t, x, s.Encoder, s.Unmixer), slices.Concat(cover...)); e > 0.02 {
		t.Errorf("the cover error on mixtures is %g", e)
	}
	if e := rmse(apply(t, x, s.Encoder, s.Decoder), x); e > 1e-6 {
		t.Errorf("decoding is off by %g", e)
	}
	// Beyond a corner of the library the answer is still that corner.
	for _, corner := range pure {
		beyond := make([]float32, len(corner))
		vec.Affine(beyond, corner, 1.6, -0.2)
		if got := apply(t, mix(beyond), s.Encoder, s.Unmixer); rmse(got, corner) > 0.01 {
			t.Errorf("beyond %v the cover is %v", corner, got)
		}
	}
}

func TestTheReferenceIsNotTheMeanSpectrum(t *testing.T) {
	cover := [][]float32{{.5, .5, 0}, pure[0], pure[1]}
	m, err := card.Load(fit(t, [][]float32{mix(cover[0]), mix(cover[1]), mix(cover[2])}, cover, 1, 1).Encoder)
	if err != nil {
		t.Fatal(err)
	}
	if z, _ := card.Numbers[float64](m.Card, card.ReferenceOutput); math.Abs(z[0]) < 1 {
		t.Errorf("the reference output is %v", z)
	}
}

func TestOneSeedGivesOneResult(t *testing.T) {
	t.Parallel()
	spectra, cover := synthetic(150, 0.05)
	if !reflect.DeepEqual(fit(t, spectra, cover, 3, 2), fit(t, spectra, cover, 3, 2)) {
		t.Error("two fits differ")
	}
}

func TestEndmembersWithAnAbsentClass(t *testing.T) {
	spectra, cover := synthetic(300, 0)
	for i := range cover {
		cover[i] = append(cover[i], 0)
	}
	l := checked(t, spectra, cover)
	got, err := fitEndmembers(l)
	if err != nil {
		t.Fatal(err)
	}
	if e := rmse(slices.Concat(got...), slices.Concat(mix(pure[0]), mix(pure[1]), mix(pure[2]), narrow(l.mean))); e > 1e-6 {
		t.Errorf("the endmembers are off by %g", e)
	}
}

func TestBadLibraries(t *testing.T) {
	type rows = [][]float32
	nan, two, halves := float32(math.NaN()), rows{{1, 2}, {2, 1}}, rows{{.5, .5}, {.5, .5}}
	for _, c := range []struct {
		spectra, cover rows
		features       int
		want           string
	}{
		{two, halves, 0, "0 features"},
		{nil, nil, 2, "at least one row"},
		{two, halves[:1], 2, "2 spectra but 1 rows"},
		{rows{{1, 2}, {1}}, halves, 2, "row 2 has 1 wavelengths"},
		{rows{{1, 2}, {1, nan}}, halves, 2, "row 2: the spectrum holds NaN"},
		{two, rows{{1, 0}, {nan, 1}}, 2, "row 2: a class fraction is NaN"},
		{two, rows{{1, 0}, {-1, 2}}, 2, "row 2: a class fraction is -1"},
		{two, rows{{40, 60}, {0, 1}}, 2, "row 1: the class fractions sum to 100"},
		{two[:1], halves[:1], 2, "do not vary"},
		{rows{{.1, .3}, {.1, .3000001}}, halves, 2, "do not vary"},
		{rows{{0, 0}, {0, 0}}, halves, 2, "do not vary"},
	} {
		if _, err := FitSpectral(c.spectra, c.cover, c.features, 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v, want %q", err, c.want)
		}
	}
}
