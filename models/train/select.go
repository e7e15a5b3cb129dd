package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"reefnode/internal/vec"
	"reefnode/site/table"
)

// selectionComponents of a spectrum are enough to tell how far it is from another.
const selectionComponents = 8

// Select returns at most count of a library's rows, in their order, chosen by
// k-means++ seeding (Arthur and Vassilvitskii, 2007) to be diverse in both
// spectrum and cover. Rare kinds of seabed are so kept, and exact repeats dropped.
func Select(from *table.Library, count int, seed uint64) (*table.Library, error) {
	if len(from.Spectra) <= count {
		return from, nil
	}
	lib, err := newLibrary(from.Spectra, from.Cover)
	if err != nil {
		return nil, err
	}
	p, err := fitPCA(lib, selectionComponents)
	if err != nil {
		return nil, err
	}
	// In units of the first component's sd, spectra vary about as much as cover
	// does in units of a half.
	rows := through(layers{p.inUnits(0).encoder()}.stage(), lib.examples())
	axes := make([][]float32, len(p.axes)+len(lib.cover[0]))
	for _, e := range rows {
		for j, v := range e.features {
			axes[j] = append(axes[j], v)
		}
		for j, share := range e.cover {
			axes[len(p.axes)+j] = append(axes[len(p.axes)+j], 2*share)
		}
	}
	picked := seeds(axes, count, rand.New(rand.NewPCG(seed, 1)))
	slices.Sort(picked)
	selected := &table.Library{Classes: from.Classes, Wavelengths: from.Wavelengths}
	for _, i := range picked {
		selected.Spectra, selected.Cover = append(selected.Spectra, from.Spectra[i]), append(selected.Cover, from.Cover[i])
	}
	return selected, nil
}

// seeds draws each point with a chance in proportion to its squared distance
// from the nearest that has been drawn. axes holds each coordinate of all points.
func seeds(axes [][]float32, count int, rng *rand.Rand) []int {
	n := len(axes[0])
	nearest, cumulative := slices.Repeat([]float64{math.Inf(1)}, n), make([]float64, n)
	squares, offsets := make([]float32, n), make([]float32, n)
	picked := []int{rng.IntN(n)}
	for len(picked) < count {
		clear(squares)
		for _, axis := range axes {
			vec.Affine(offsets, axis, 1, -axis[picked[len(picked)-1]])
			vec.MulAdd(squares, offsets, offsets)
		}
		for i, v := range squares {
			if float64(v) < nearest[i] {
				nearest[i] = float64(v)
			}
		}
		total := floats.CumSum(cumulative, nearest)[n-1]
		if !(total > 0) {
			break
		}
		next, _ := slices.BinarySearch(cumulative, total*(1-rng.Float64()))
		picked = append(picked, min(next, n-1))
	}
	return picked
}
