package train

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// fitEndmembers finds the E that minimises |C·E − S| for cover C and spectra S.
// As the rows of C sum to 1, E = mean + (CᵀC)⁺·Cᵀ·(S − mean). The pseudo-inverse
// leaves a class that never occurs at the mean spectrum.
func fitEndmembers(l *library) ([][]float32, error) {
	classes := len(l.cover[0])
	gram, moments := mat.NewSymDense(classes, nil), mat.NewDense(classes, len(l.mean), nil)
	var part mat.Dense
	for lo, hi := range l.blocks() {
		cover := matrix(l.cover[lo:hi]).T()
		gram.SymRankK(gram, 1, cover)
		part.Mul(cover, l.centred(lo, hi))
		moments.Add(moments, &part)
	}
	var svd mat.SVD
	if !svd.Factorize(gram, mat.SVDThin) {
		return nil, errors.New("the library's endmembers did not converge")
	}
	var offsets mat.Dense
	svd.SolveTo(&offsets, moments, svd.Rank(1e-10))
	endmembers := make([][]float32, classes)
	for i := range endmembers {
		floats.Add(offsets.RawRowView(i), l.mean)
		endmembers[i] = narrow(offsets.RawRowView(i))
	}
	return endmembers, nil
}
