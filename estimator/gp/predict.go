package gp

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Prediction is the posterior at a list of points.
type Prediction struct {
	Mean     []float32 // every output of the first point, then of the second, ...
	Variance []float32 // of each point, the same for all outputs; without noise
}

// store puts a strip's means, a row per output, and its variances at slots.
func (p *Prediction) store(slots []int32, means, variances []float32) {
	outputs := len(p.Mean) / len(p.Variance)
	for i, slot := range slots {
		p.Variance[slot] = variances[i]
		for j := range outputs {
			p.Mean[int(slot)*outputs+j] = means[j*len(slots)+i]
		}
	}
}

// patch is some of the listed points that lie in one leaf.
type patch struct {
	leaf  *tile
	slots []int32 // places in the list

	// Kept only by a Watch.
	version int
	strips  []strip
}

// patches shares out points, in pieces small enough to balance among workers.
func (p *Process) patches(from *tile, points []int, slots []int32) []patch {
	var all []patch
	from.share(p.in, points, slots, func(leaf *tile, slots []int32) {
		for piece := range slices.Chunk(slots, p.capacity*stripWidth) {
			all = append(all, patch{leaf: leaf, slots: piece})
		}
	})
	return all
}

func everySlot(n int) []int32 {
	slots := make([]int32, n)
	for i := range slots {
		slots[i] = int32(i)
	}
	return slots
}

// survey enters a patch's leaf, and calls visit with each strip's worth of it.
func (l *local) survey(pa *patch, points []int, visit func(slots []int32, points []int)) {
	l.enter(pa.leaf)
	var picked [stripWidth]int
	for slots := range slices.Chunk(pa.slots, stripWidth) {
		for i, slot := range slots {
			picked[i] = points[slot]
		}
		visit(slots, picked[:len(slots)])
	}
}

func (p *Process) newPrediction(points int) *Prediction {
	return &Prediction{make([]float32, points*p.outputs), make([]float32, points)}
}

// Predict returns the posterior at points. It uses every processor, and the
// result does not depend on how many there are.
func (p *Process) Predict(points []int) *Prediction {
	p.weights.solve()
	out := p.newPrediction(len(points))
	patches := p.patches(&p.root, points, everySlot(len(points)))
	var next atomic.Int64
	var workers sync.WaitGroup
	for worker := range min(runtime.GOMAXPROCS(0), len(patches)) {
		l := p.local(worker)
		workers.Go(func() {
			var s strip
			for i := next.Add(1) - 1; i < int64(len(patches)); i = next.Add(1) - 1 {
				l.survey(&patches[i], points, func(slots []int32, points []int) {
					l.evaluate(&s, points)
					l.complete(&s, slots, out)
				})
			}
		})
	}
	workers.Wait()
	return out
}
