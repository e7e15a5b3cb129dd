package unmix

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The methods, from the least constrained to the most.
const (
	ULS  = "uls"
	NNLS = "nnls"
	FCLS = "fcls"
)

// Methods lists them in that order.
var Methods = []string{ULS, NNLS, FCLS}

// Both are relative to the mean squared length of an endmember.
const (
	// FCLS is NNLS with one more band, which holds Σr to 1 with this weight
	// (Heinz and Chang, 2001).
	sumWeight = 1e5
	// ridge settles the shares of endmembers that cannot be told apart.
	ridge = 1e-9
)

// Solver minimises |E·r − y|² over r, as ½·rᵀGr − bᵀr with G = EᵀE and b = Eᵀy.
// It is safe to share.
type Solver struct {
	endmembers [][]float32
	gram       *mat.SymDense
	scale      float64 // divides G and b
	sum        float64 // added to every element of both
	signed     bool
}

// New takes a spectrum for each class.
func New(method string, endmembers [][]float32) (*Solver, error) {
	if !slices.Contains(Methods, method) {
		return nil, fmt.Errorf("unknown unmixing method %.20q", method)
	}
	s := &Solver{endmembers: endmembers, signed: method == ULS}
	for _, e := range endmembers {
		s.scale += dot(e, e) / float64(len(endmembers))
	}
	if !(s.scale > 0 && s.scale < math.Inf(1)) {
		return nil, errors.New("the endmembers are all zero, or not finite")
	}
	if method == FCLS {
		s.sum = sumWeight
	}
	s.gram = mat.NewSymDense(len(endmembers), nil)
	for i, e := range endmembers {
		for j, f := range endmembers[:i+1] {
			s.gram.SetSym(i, j, dot(e, f)/s.scale+s.sum)
		}
		s.gram.SetSym(i, i, s.gram.At(i, i)+ridge)
	}
	return s, nil
}

func dot(x, y []float32) (sum float64) {
	for i, v := range x {
		sum += float64(v) * float64(y[i])
	}
	return sum
}

// Solve writes each endmember's abundance in a spectrum.
func (s *Solver) Solve(abundances, spectrum []float32) {
	b := make([]float64, len(s.endmembers))
	var all []int
	for i, e := range s.endmembers {
		b[i], all = dot(e, spectrum)/s.scale+s.sum, append(all, i)
	}
	r := s.over(all, b)
	if !s.signed && floats.Min(r) < 0 {
		r = s.nonNegative(b)
	}
	for i, v := range r {
		abundances[i] = float32(v)
	}
}

// over solves G·r = b with all but the free abundances held at zero.
func (s *Solver) over(free []int, b []float64) []float64 {
	r := make([]float64, len(b))
	if len(free) == 0 {
		return r
	}
	var part mat.SymDense
	part.SubsetSym(s.gram, free)
	x := mat.NewVecDense(len(free), nil)
	for k, i := range free {
		x.SetVec(k, b[i])
	}
	var factors mat.Cholesky
	if factors.Factorize(&part) {
		_ = factors.SolveVecTo(x, x) // only a warning of the condition, which the ridge bounds
		for k, i := range free {
			r[i] = x.AtVec(k)
		}
	}
	return r
}

// nonNegative is Lawson and Hanson's active set method. It frees the abundance
// that most wants to grow, then moves toward the free solution, fixing at zero
// each one that gets there first.
func (s *Solver) nonNegative(b []float64) []float64 {
	r := make([]float64, len(b))
	var free []int
	for range 3 * len(b) {
		next, pull := -1, ridge
		for i := range b {
			w := b[i]
			for _, j := range free {
				w -= s.gram.At(i, j) * r[j]
			}
			if w > pull && !slices.Contains(free, i) {
				next, pull = i, w
			}
		}
		if next < 0 {
			break
		}
		for free = append(free, next); ; {
			target, step, blocked := s.over(free, b), 1.0, -1
			for k, i := range free {
				if reach := r[i] / (r[i] - target[i]); target[i] < 0 && reach < step {
					step, blocked = reach, k
				}
			}
			for _, i := range free {
				r[i] = max(0, r[i]+step*(target[i]-r[i]))
			}
			if blocked < 0 {
				break
			}
			r[free[blocked]] = 0
			free = slices.Delete(free, blocked, blocked+1)
		}
	}
	return r
}

// Fractions makes abundances non-negative, and sum to 1. If none is positive
// they become equal; a NaN spreads to all.
func Fractions(abundances []float32) {
	var sum float32
	for i, v := range abundances {
		abundances[i] = max(v, 1e-20)
		sum += abundances[i]
	}
	for i := range abundances {
		abundances[i] /= sum
	}
}
