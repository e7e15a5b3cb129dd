package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/site/geo"
)

// RandomFolds deals the labelled cells into k folds, and returns each label's.
// A cell's neighbours are then mostly in other folds, which flatters a model
// where labels are clustered.
func RandomFolds(g geo.Grid, labels []Label, k int, seed uint64) []int {
	return deal(labels, k, rand.New(rand.NewPCG(seed, 0x666f6c64)), func(p geo.XY) [2]int {
		cell, _ := g.Index(p)
		return [2]int{cell}
	})
}

// BlockFolds deals square blocks, of a side in metres, into k folds. The seed
// sets the blocks' origin too. A label goes by its cell's centre, or a cell on a
// block's edge would be both trained on and tested.
func BlockFolds(g geo.Grid, labels []Label, k int, side float64, seed uint64) []int {
	rng := rand.New(rand.NewPCG(seed, 0x626c6f63))
	east, north := rng.Float64(), rng.Float64()
	return deal(labels, k, rng, func(p geo.XY) [2]int {
		cell, _ := g.Index(p)
		p = g.Centre(cell)
		return [2]int{int(math.Floor(p.X/side + east)), int(math.Floor(p.Y/side + north))}
	})
}

// deal takes the groups in random order, and gives each to the smallest fold.
func deal(labels []Label, k int, rng *rand.Rand, group func(geo.XY) [2]int) []int {
	var members [][]int
	index := map[[2]int]int{}
	for i, l := range labels {
		key := group(l.At)
		if _, known := index[key]; !known {
			index[key], members = len(members), append(members, nil)
		}
		members[index[key]] = append(members[index[key]], i)
	}
	folds, sizes := make([]int, len(labels)), make([]int, k)
	for _, g := range rng.Perm(len(members)) {
		fold := slices.Index(sizes, slices.Min(sizes))
		sizes[fold] += len(members[g])
		for _, i := range members[g] {
			folds[i] = fold
		}
	}
	return folds
}

// BlockSize proposes a side for [BlockFolds], in metres: the greatest round
// length that still cuts the labels into 40 blocks, but at least two cells.
func BlockSize(g geo.Grid, labels []Label) float64 {
	const enough = 40
	side := 0.0
	for power := 1e5; ; power /= 10 {
		for _, step := range []float64{5, 2, 1} {
			if step*power < 2*g.Cell {
				return side
			}
			side = step * power
			blocks := map[[2]float64]bool{}
			for _, l := range labels {
				blocks[[2]float64{math.Floor(l.At.X / side), math.Floor(l.At.Y / side)}] = true
			}
			if len(blocks) >= enough {
				return side
			}
		}
	}
}
