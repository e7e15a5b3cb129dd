package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
)

const (
	svmLimit = 3000 // examples
	svmCost  = 4.0  // of a unit of slack
)

// SVM is a support-vector machine for each pair of classes, under the kernel
// exp(−|x−x′|²/Dims), which vote. It gives the whole of a cell to the winner.
// Its variance is no posterior's, and only rises as a class's margin narrows.
func SVM(s Space, seed uint64) Learner {
	return func(train []Label) Model {
		rng := rand.New(rand.NewPCG(seed, 0x73766d))
		s := s.fitted(train, 2)
		examples := smote(s.examples(train, svmLimit, rng), svmLimit, rng)
		return s.model(len(train[0].Shares), fitSVM(examples).predict)
	}
}

type svm struct {
	x        [][]float32
	machines []machine
	only     int // the class, if there is no pair
}

// machine is positive for class a and negative for b.
type machine struct {
	a, b    int
	members []int
	weights []float32 // α·y of each member
	bias    float32
}

func bell(a, b [][]float32) []float32 {
	k := distances(a, b)
	vec.Affine(k, k, -1/float32(len(a[0])), 0)
	vec.Exp(k, k)
	return k
}

func fitSVM(examples []example) svm {
	s := svm{x: featuresOf(examples), only: examples[0].class}
	members := make([][]int, len(examples[0].shares))
	for i, e := range examples {
		members[e.class] = append(members[e.class], i)
	}
	for a := range members {
		for b := a + 1; b < len(members); b++ {
			if members[a] == nil || members[b] == nil {
				continue
			}
			m := machine{a: a, b: b, members: slices.Concat(members[a], members[b])}
			var x [][]float32
			for _, i := range m.members {
				x = append(x, s.x[i])
			}
			m.weights, m.bias = separate(bell(x, x), len(members[a]), len(x))
			s.machines = append(s.machines, m)
		}
	}
	return s
}

// separate solves the dual problem for n points, of which the first are the
// positive ones, by sequential minimal optimisation. In β = α·y it is
//
//	max yᵀβ − ½βᵀKβ,  Σβ = 0,  0 ≤ yᵢβᵢ ≤ cost
//
// Each step moves weight between the two points whose slopes differ most.
func separate(k []float32, positive, n int) (weights []float32, bias float32) {
	const tolerance = 1e-3
	weights = make([]float32, n)
	slope := slices.Concat(slices.Repeat([]float32{1}, positive), slices.Repeat([]float32{-1}, n-positive))
	floor := func(i int) float32 {
		if i < positive {
			return 0
		}
		return -svmCost
	}
	for range 1000 * n {
		up, down := -1, -1
		for i, w := range weights {
			if w < floor(i)+svmCost-1e-6 && (up < 0 || slope[i] > slope[up]) {
				up = i
			}
			if w > floor(i)+1e-6 && (down < 0 || slope[i] < slope[down]) {
				down = i
			}
		}
		gap := slope[up] - slope[down]
		if bias = slope[down] + gap/2; gap < tolerance {
			break
		}
		step := min(gap/max(2-2*k[up*n+down], 1e-6), floor(up)+svmCost-weights[up], weights[down]-floor(down))
		weights[up] += step
		weights[down] -= step
		vec.Axpy(-step, k[up*n:][:n], slope)
		vec.Axpy(step, k[down*n:][:n], slope)
	}
	return weights, bias
}

// decide returns the machine's value at each of the columns of k.
func (m machine) decide(k []float32, columns int) []float32 {
	values := slices.Repeat([]float32{m.bias}, columns)
	for i, w := range m.weights {
		if w != 0 {
			vec.Axpy(w, k[m.members[i]*columns:][:columns], values)
		}
	}
	return values
}

func (s svm) predict(x [][]float32, into Prediction) {
	k := bell(s.x, x)
	narrowest := slices.Repeat([]float32{float32(math.Inf(1))}, len(into.Shares))
	for _, m := range s.machines {
		for i, v := range m.decide(k, len(x)) {
			a, b := i*into.Classes+m.a, i*into.Classes+m.b
			if narrowest[a], narrowest[b] = min(narrowest[a], v), min(narrowest[b], -v); v > 0 {
				into.Shares[a]++
			} else {
				into.Shares[b]++
			}
		}
	}
	for i := range x {
		votes, variance := into.row(i)
		votes[s.only] += 1e-3
		into.Class[i] = Greatest(votes)
		clear(votes)
		votes[into.Class[i]] = 1
		for c := range variance {
			p := logistic(2 * float64(narrowest[i*into.Classes+c]))
			variance[c] = float32(p * (1 - p))
		}
	}
}

func logistic(v float64) float64 { return 1 / (1 + math.Exp(-v)) }
