package patches

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/site/geo"
)

// company is how many of an LGA's batch are drawn about one place.
const company = 4

// places draws cells, and cells near them.
type places struct {
	grid   geo.Grid
	cells  []int   // ascending
	radius float64 // metres
}

func (p places) any(rng *rand.Rand) int { return p.cells[rng.IntN(len(p.cells))] }

// near returns one of the other cells within the radius, each as likely, or the
// same cell if some tries find none.
func (p places) near(cell int, rng *rand.Rand) int {
	reach := p.radius/p.grid.Cell + 1e-9
	x, y := cell%p.grid.Width, cell/p.grid.Width
	within := func(at, size int) int {
		from, to := max(0, at-int(reach)), min(size-1, at+int(reach))
		return from + rng.IntN(to-from+1)
	}
	for range 64 {
		column, row := within(x, p.grid.Width), within(y, p.grid.Height)
		other := row*p.grid.Width + column
		if _, found := slices.BinarySearch(p.cells, other); found && other != cell && math.Hypot(float64(column-x), float64(row-y)) <= reach {
			return other
		}
	}
	return cell
}

// pairs fills a contrastive batch, whose rows 2i and 2i+1 belong together.
func (p places) pairs(batch []int, rng *rand.Rand) {
	for i := 0; i < len(batch); i += 2 {
		batch[i] = p.any(rng)
		if batch[i+1] = batch[i]; p.radius > 0 {
			batch[i+1] = p.near(batch[i], rng)
		}
	}
}

// groups fills an autoencoder's batch. Drawn at random, it would hold hardly any
// neighbours for the location term to act on.
func (p places) groups(batch []int, rng *rand.Rand) {
	for i := range batch {
		if first := i - i%company; i > first && p.radius > 0 {
			batch[i] = p.near(batch[first], rng)
		} else {
			batch[i] = p.any(rng)
		}
	}
}
