package planner

import (
	"math"

	"reefnode/estimator"
	"reefnode/internal/vec"
)

// brancher gives the information that several samples bring together.
type brancher struct {
	// joints are between the candidates, and the targets followed by the candidates.
	joints  []estimator.Joint
	targets int
	weights [][]float32

	rows      [][]float32 // a Cholesky factor's, one for each sample
	explained []float32
	tally     tally
}

func newBrancher(joints []estimator.Joint, depth int) *brancher {
	width := len(joints[0].VarianceB)
	n := width - len(joints[0].VarianceA)
	b := &brancher{joints: joints, targets: n, explained: make([]float32, n), tally: newTally(n)}
	for _, j := range joints {
		b.weights = append(b.weights, precisions(j.VarianceB[:n], j.Noise))
	}
	for range depth {
		b.rows = append(b.rows, make([]float32, width))
	}
	return b
}

// gain is the sum of [Gains] along a branch of candidates, each sample
// conditioned on those before. The sum telescopes to
//
//	½·log((var t + noise) / (var t after them all + noise))
func (b *brancher) gain(branch []int) float64 {
	sum := 0.0
	for p, j := range b.joints {
		clear(b.explained)
		for i, c := range branch {
			row, variance := b.rows[i], j.VarianceA[c]
			copy(row, j.Covariance[c*len(row):])
			for _, earlier := range b.rows[:i] {
				shared := earlier[b.targets+c]
				vec.Axpy(-shared, earlier, row)
				variance -= shared * shared
			}
			vec.Affine(row, row, float32(1/math.Sqrt(float64(max(variance, 0)+j.Noise))), 0)
			vec.MulAdd(b.explained, row[:b.targets], row[:b.targets])
		}
		sum += b.tally.gain(b.explained, b.weights[p], 1)
	}
	return sum
}
