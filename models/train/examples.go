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

// example is a library row as a network sees it: a spectrum, or its features.
type example struct{ features, cover []float32 }

// split holds out a like share of the rows that each class leads. Mixtures are
// made afterwards, on each side from its own rows, so that none leaks across.
func split(all []example, rng *rand.Rand) (training, heldOut []example) {
	shuffle(all, rng)
	led := make([][]example, len(all[0].cover))
	for _, e := range all {
		class := slices.Index(e.cover, slices.Max(e.cover))
		led[class] = append(led[class], e)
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
	if fewMixed(all) || len(heldOut) == 0 {
		training = append(training, mixtures(trainingSources, trainingMixtures, rng)...)
		heldOut = append(heldOut, mixtures(heldOutSources, heldOutMixtures, rng)...)
	}
	shuffle(heldOut, rng)
	return training, heldOut[:min(len(heldOut), maxHeldOut)]
}

// fewMixed reports whether a library is filled out with mixtures of its rows.
func fewMixed(all []example) bool {
	mixed := 0
	for _, e := range all {
		if slices.Max(e.cover) < pureShare {
			mixed++
		}
	}
	return mixed < enoughMixed
}

func shuffle(rows []example, rng *rand.Rand) {
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
}

// mixtures blends rows from groups chosen alike, whatever their size, with
// weights uniform on the simplex.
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

// stage turns rows, laid end to end, into others that are valid until its next call.
type stage func(rows []float32) []float32

// through returns new examples, whose features have passed through a stage.
func through(s stage, examples []example) []example {
	out := make([]example, 0, len(examples))
	var b batch
	for block := range slices.Chunk(examples, 240) {
		b.fill(block)
		values := slices.Clone(s(b.features))
		width := len(values) / len(block)
		for i, e := range block {
			out = append(out, example{values[i*width:][:width], e.cover})
		}
	}
	return out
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
