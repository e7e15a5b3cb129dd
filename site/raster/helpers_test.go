package raster

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/internal/need"
	"reefnode/site/geo"
)

var reef = geo.Grid{EPSG: 32755, West: 332420, North: 8376430, Cell: 10, Width: 37, Height: 29}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// near compares within a relative tolerance, absolute below 1. NaN equals NaN.
func near[T float32 | float64](tb testing.TB, what string, got, want []T, tolerance float64) {
	tb.Helper()
	if len(got) != len(want) {
		tb.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		g, w := float64(got[i]), float64(want[i])
		if math.IsNaN(g) != math.IsNaN(w) || math.Abs(g-w) > tolerance*max(1, math.Abs(w)) {
			tb.Fatalf("%s[%d]: got %v, want %v", what, i, g, w)
		}
	}
}

// refused checks that err is one line naming the file and the cause.
func refused(tb testing.TB, err error, path, cause string) {
	tb.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		tb.Errorf("got error %v, want one line with %q and %q", err, path, cause)
	}
}

func open(tb testing.TB, path string) *File {
	tb.Helper()
	f, err := Open(path)
	must(tb, err)
	tb.Cleanup(func() { f.Close() })
	return f
}

func pixels(tb testing.TB, f *File) [][]float32 {
	tb.Helper()
	w := newWindow(f.bounds(), len(f.Bands), new([]float32))
	must(tb, f.pixels.read(w))
	return w.bands
}

func save(tb testing.TB, path string, content []byte) string {
	tb.Helper()
	must(tb, os.WriteFile(path, content, 0o600))
	return path
}

// noise returns whole numbers from 1 to 100, with a share of NaN.
func noise(seed uint64, n int, missing float64) []float32 {
	random := rand.New(rand.NewPCG(seed, 1))
	values := make([]float32, n)
	for i := range values {
		if values[i] = float32(1 + random.IntN(100)); random.Float64() < missing {
			values[i] = nan
		}
	}
	return values
}

func encodeLayers(tb testing.TB, g geo.Grid, layers ...Layer) []byte {
	tb.Helper()
	var out bytes.Buffer
	must(tb, WriteGeoTIFF(&out, g, layers))
	return out.Bytes()
}

func saveLayers(tb testing.TB, g geo.Grid, layers ...Layer) string {
	tb.Helper()
	return save(tb, filepath.Join(tb.TempDir(), "layers.tif"), encodeLayers(tb, g, layers...))
}

// gdal runs the program and options in command on paths, and allows no warning.
func runGDAL(tb testing.TB, command string, paths ...string) []byte {
	tb.Helper()
	words := strings.Fields(command)
	cmd := exec.Command(need.Program(tb, words[0]), append(words[1:], paths...)...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		tb.Fatalf("%s: %v: %s", command, err, &complaints)
	}
	return out
}
