package train

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"reefnode/models/onnx"
)

func checked(t *testing.T, spectra, cover [][]float32) *library {
	t.Helper()
	l, err := newLibrary(spectra, cover)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestPCAMatchesSVDAndWhitens(t *testing.T) {
	const features = 4
	for _, rows := range []int{bands / 2, 600} {
		spectra, cover := synthetic(rows, 0.01)
		p, err := fitPCA(checked(t, spectra, cover), features)
		if err != nil {
			t.Fatal(err)
		}
		var pc stat.PC
		var axes mat.Dense
		pc.PrincipalComponents(matrix(spectra), nil)
		pc.VectorsTo(&axes)
		vars := pc.VarsTo(nil)
		if want := floats.Sum(vars[:features]) / floats.Sum(vars); math.Abs(p.explained()-want) > 1e-9 {
			t.Errorf("%d rows: explained %g, want %g", rows, p.explained(), want)
		}
		encoder := onnx.EncodeDense("", []onnx.Layer{p.encoder()}, nil)
		z := matrix(slices.Collect(slices.Chunk(apply(t, slices.Concat(spectra...), encoder), features)))
		for i, axis := range p.axes {
			if cos := floats.Dot(axis, mat.Col(nil, i, &axes)); math.Abs(cos) < 1-1e-9 || floats.Max(axis) < -floats.Min(axis) {
				t.Errorf("%d rows: axis %d is misdirected; cosine %g", rows, i, cos)
			}
			if mean, variance := stat.PopMeanVariance(mat.Col(nil, i, z), nil); math.Abs(mean) > 1e-4 || math.Abs(variance-1) > 1e-4 {
				t.Errorf("%d rows: feature %d has mean %g and variance %g", rows, i, mean, variance)
			}
		}
	}
}

// Mixtures of three spectra lie in a plane, even when written to four decimals.
func TestRoundingIsNotWhitened(t *testing.T) {
	spectra, cover := synthetic(200, 0)
	for _, row := range spectra {
		for i, v := range row {
			row[i] = float32(math.Round(float64(v)*1e4) / 1e4)
		}
	}
	p, err := fitPCA(checked(t, spectra, cover), 8)
	if err != nil {
		t.Fatal(err)
	}
	if len(p.axes) != 2 {
		t.Errorf("got %d features, want 2", len(p.axes))
	}
}
