package site

import (
	"archive/zip"
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reefnode/site/geo"
)

func tiny() *Site {
	g := geo.Grid{EPSG: 32755, West: 5e5, North: 8e6, Cell: 30, Width: 2, Height: 1}
	models := Models{1, []float64{0.1, 0.2}, []byte("encoder"), []byte("decoder"), []byte("unmixer"), "", "pca + mlp"}
	return &Site{
		Name: "tiny", Inputs: []string{"a.tif"}, Grid: g, Classes: []string{"coral", "sand"},
		Prior: []Band{{"blue", 480, []float32{1, 2}}}, Depth: []float32{3, 4}, Mapped: []bool{true, false},
		Chart: &Chart{g.Subdivide(2), 1.5, 4, []float32{1, 2, 3, 4, 5, 6, 7, 8}, slices.Repeat([]bool{true, false}, 4)},
		Spectral: &Spectral{
			Wavelengths: []float64{400, 500}, Peak: 1, Endmembers: [][]float32{{1, 2}, {3, 4}},
			Models: models, Paper: models, Guess: [][]float32{{1, 0}, {0, 1}}, Guessed: true,
		},
		Image:   &Image{[]byte("classifier"), []float64{0.1, 0.1}},
		Learned: []Band{{Name: "patch1", Values: []float32{5, 6}}}, Inside: []bool{false, true},
	}
}

func encoded(tb testing.TB) []byte {
	tb.Helper()
	file, err := tiny().Encode()
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func TestRoundTrip(t *testing.T) {
	got, err := Decode(encoded(t))
	if err != nil || !reflect.DeepEqual(got, tiny()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDamageNeverGivesAnotherSite(t *testing.T) {
	file := encoded(t)
	for i := range file {
		if _, err := Decode(file[:i]); err == nil {
			t.Fatalf("the first %d of %d bytes open", i, len(file))
		}
		file[i] ^= 4
		if got, err := Decode(file); err == nil && !reflect.DeepEqual(got, tiny()) {
			t.Fatalf("a flipped bit at %d gives %+v", i, got)
		}
		file[i] ^= 4
	}
}

func withManifest(tb testing.TB, text string) []byte {
	tb.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	w, err := archive.Create(manifestName)
	if err == nil {
		_, err = w.Write([]byte(text))
	}
	if err != nil || archive.Close() != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func TestManifestsThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"reefnode_site": 3, "grid": []}`: "newer than this reefnode",
		`{"name": "some other zip"}`:       "not a site file",
		`{"reefnode_site": 1, "prior": [{}], "grid": {"epsg": 32755, "cell": 1, "width": 99999, "height": 99999}}`: "over the limit",
	} {
		if _, err := Decode(withManifest(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if s, err := Decode(file); err == nil && len(s.Mapped) != s.Grid.Cells() {
			t.Errorf("%d mapped flags on %+v", len(s.Mapped), s.Grid)
		}
	})
}

func TestResampler(t *testing.T) {
	s := &Spectral{Wavelengths: []float64{420, 425.03, 432.5}}
	resample, err := s.Resampler([]float64{421, 423, 425, 430, 435, 440})
	if err != nil {
		t.Fatal(err)
	}
	// Bands that are not needed may be missing.
	nan := float32(math.NaN())
	if got := resample([]float32{1, nan, 2, 4, 6, nan}); !slices.Equal(got, []float32{1, 2, 5}) {
		t.Errorf("got %v", got)
	}
	for _, short := range [][]float64{{429, 430, 440}, {400, 420, 421}, {425}, {400, 440}} {
		if _, err := s.Resampler(short); err == nil {
			t.Errorf("%v is taken to cover %v", short, s.Wavelengths)
		}
	}
}
