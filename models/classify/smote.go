package classify

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"reefnode/internal/vec"
)

// smoteNeighbours is that of Chawla et al.
const smoteNeighbours = 5

// smote evens out the classes that have examples, within limit in all. It thins
// the greatest, and adds to the others points at random on the line from an
// example to one of its nearest in the same class. Shares are blended likewise.
func smote(all []example, limit int, rng *rand.Rand) []example {
	groups := slices.DeleteFunc(byClass(all), func(g []example) bool { return g == nil })
	each := min(limit/len(groups), len(slices.MaxFunc(groups, func(a, b []example) int { return len(a) - len(b) })))
	var even []example
	for _, g := range groups {
		even = append(even, thin(g, each, rng)...)
		x := featuresOf(g)
		for range each - len(g) {
			i := rng.IntN(len(g))
			apart, nearest := distances(x[i:i+1], x), rng.Perm(len(g))
			apart[i] = -1
			slices.SortFunc(nearest, func(a, b int) int { return cmp.Compare(apart[a], apart[b]) })
			other := g[i] // a class of one can only be repeated
			if len(g) > 1 {
				other = g[nearest[1+rng.IntN(min(smoteNeighbours, len(g)-1))]]
			}
			t := rng.Float32()
			even = append(even, example{blend(g[i].x, other.x, t), blend(g[i].shares, other.shares, t), other.class, 1})
		}
	}
	return even
}

func blend(a, b []float32, t float32) []float32 {
	c := make([]float32, len(a))
	vec.Affine(c, a, 1-t, 0)
	vec.Axpy(t, b, c)
	return c
}
