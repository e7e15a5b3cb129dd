package photos

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
	"reefnode/models/photo"
)

// maxCandidates bounds the unlabelled photos that are read. A longer dive's are
// taken at even steps.
const maxCandidates = 1500

// gist is a photo's mean features.
func gist(t photo.Tiles) []float32 {
	mean := make([]float32, t.Width)
	for row := range slices.Chunk(t.Values, t.Width) {
		vec.Axpy(1/float32(t.Across*t.Down), row, mean)
	}
	return mean
}

// suggest returns the unlabelled photos most worth labelling, among those that
// pass the gates.
func suggest(ctx context.Context, unlabelled []*shot, known [][]float32, e photo.Encoder, b photo.Balance, count int) ([]string, error) {
	var candidates []*shot
	for i, n := 0, min(len(unlabelled), maxCandidates); i < n && count > 0; i++ {
		candidates = append(candidates, unlabelled[i*len(unlabelled)/n])
	}
	gists := make([][]float32, len(candidates))
	_, err := each(ctx, candidates, e, func(i int, p *photo.Picture) error {
		if err := photo.DefaultGates().Check(p.Quality()); err != nil {
			return err
		}
		tiles, err := e.Encode(p, b)
		if err == nil {
			gists[i] = gist(tiles)
		}
		return err
	})
	var paths []string
	var usable [][]float32
	for i, g := range gists {
		if g != nil {
			paths, usable = append(paths, candidates[i].path), append(usable, g)
		}
	}
	chosen := []string{}
	if err == nil && usable != nil {
		for _, i := range representatives(usable, known, count) {
			chosen = append(chosen, paths[i])
		}
	}
	return chosen, err
}

// representatives picks, one at a time, the candidate that most shortens the
// candidates' distances to their nearest labelled photo. So it favours a kind
// of seabed that is both unlabelled and common, and passes over a lone fish.
func representatives(candidates, known [][]float32, count int) (chosen []int) {
	n, width := len(candidates), len(candidates[0])
	all, rows := slices.Concat(slices.Concat(candidates, known)...), n+len(known)
	byFeature := layer.Transpose(make([]float32, len(all)), all, width)
	for feature := range slices.Chunk(byFeature, rows) {
		standardise(feature)
	}
	layer.Transpose(all, byFeature, rows)
	squares, products := make([]float32, rows), make([]float32, n*rows)
	for i := range squares {
		squares[i] = vec.Dot(all[i*width:][:width], all[i*width:][:width])
	}
	vec.Gemm(n, rows, width, all, width, byFeature, rows, products, rows)
	distance := func(i, j int) float64 { return math.Sqrt(float64(max(0, squares[i]+squares[j]-2*products[i*rows+j]))) }

	nearest := slices.Repeat([]float64{2 * math.Sqrt(float64(slices.Max(squares)))}, n)
	label := func(j int) {
		for i := range nearest {
			nearest[i] = min(nearest[i], distance(i, j))
		}
	}
	for j := n; j < rows; j++ {
		label(j)
	}
	for len(chosen) < min(count, n) {
		gains := make([]float64, n)
		for j := range gains {
			for i := range nearest {
				gains[j] += max(0, nearest[i]-distance(j, i))
			}
		}
		for _, j := range chosen {
			gains[j] = -1
		}
		chosen = append(chosen, floats.MaxIdx(gains))
		label(chosen[len(chosen)-1])
	}
	return chosen
}
