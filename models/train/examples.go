package train

import (
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
)

const (
	holdOutEvery = 5
	maxHeldOut   = 3000 // rows scored at each check

	// A library is filled out if it has fewer mixed rows than this. A row is
	// pure if one class has this share of it.
	enoughMixed = 100
	pureShare   = 0.99

	trainingMixtures, heldOutMixtures = 4000, 1000
)

// example is a library row as the unmixer sees it.
type example struct{ features, cover []float32 }

// split holds out a like share of the rows that each class leads. Mixtures are
// made afterwards, on each side from its own rows, so that none leaks across.
func split(all []example, rng *rand.Rand) (training, heldOut []example) {
	shuffle(all, rng)
	led := make([][]example, len(all[0].cover))
	mixed := 0
	for _, e := range all {
		share := slices.Max(e.cover)
		class := slices.Index(e.cover, share)
		led[class] = append(led[class], e)
		if share < pureShare {
			mixed++
		}
	}
	var trainingSources, heldOutSources [][]example
	for _, rows := range led {
		n := len(rows) / holdOutEvery
		training, heldOut = append(training, rows[n:]...), append(heldOut, rows[:n]...)
		if len(rows) > 0 {
			trainingSources = append(trainingSources, rows[n:])
			if n > 0 {
				rows = rows[:n]
			}
			heldOutSources = append(heldOutSources, rows)
		}
	}
	if mixed < enoughMixed || len(heldOut) == 0 {
		training = append(training, mixtures(trainingSources, trainingMixtures, rng)...)
		heldOut = append(heldOut, mixtures(heldOutSources, heldOutMixtures, rng)...)
	}
	shuffle(heldOut, rng)
	return training, heldOut[:min(len(heldOut), maxHeldOut)]
}

func shuffle(rows []example, rng *rand.Rand) {
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
}

// mixtures blends rows from groups chosen alike, whatever their size, with
// weights uniform on the simplex. The encoder is affine, so to blend features
// is to blend spectra.
func mixtures(groups [][]example, count int, rng *rand.Rand) []example {
	first := groups[0][0]
	blends := make([]example, count)
	for i := range blends {
		b := example{make([]float32, len(first.features)), make([]float32, len(first.cover))}
		var total float32
		for range 2 + rng.IntN(2*len(groups)) {
			group := groups[rng.IntN(len(groups))]
			e, weight := group[rng.IntN(len(group))], float32(rng.ExpFloat64())
			vec.Axpy(weight, e.features, b.features)
			vec.Axpy(weight, e.cover, b.cover)
			total += weight
		}
		vec.Affine(b.features, b.features, 1/total, 0)
		vec.Affine(b.cover, b.cover, 1/total, 0)
		blends[i] = b
	}
	return blends
}

// batch is a run of examples laid out as two matrices.
type batch struct {
	rows            int
	features, cover []float32
}

func (b *batch) fill(examples []example) {
	b.rows, b.features, b.cover = len(examples), b.features[:0], b.cover[:0]
	for _, e := range examples {
		b.features, b.cover = append(b.features, e.features...), append(b.cover, e.cover...)
	}
}
