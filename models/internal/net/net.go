package net

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"reefnode/models/internal/compute"
	"reefnode/models/onnx"
)

// Tensor is a batch of images. Channel c of pixel p of image i is at
// (p·Rows + i)·Stride + c, and the rest of each stride is zero.
type Tensor struct {
	Side, Rows, Channels, Stride int
	Values                       []float32

	grad    []float32 // nil for an input
	gradOf  *Tensor   // whose grad this one shares, if any
	touched bool      // grad has been written in this pass
	name    string    // in the exported graph
}

// stride allows whole vectors, and keeps long rows out of each other's cache sets.
func stride(channels int) int {
	if channels <= 8 {
		return 8
	}
	n := compute.WholeLines(channels)
	if n%128 == 0 {
		n += 16
	}
	return n
}

func (t *Tensor) pixels() int { return t.Side * t.Side }
func (t *Tensor) plane() int  { return t.Rows * t.Stride }
func (t *Tensor) size() int   { return t.pixels() * t.plane() }

// Seed returns the tensor's gradient, zeroed, for a loss to fill after Forward.
func (t *Tensor) Seed() []float32 {
	clear(t.grad)
	t.touched = true
	return t.grad
}

// claim says whether a gradient must be added to one that is there already.
func (t *Tensor) claim() (add bool) {
	add, t.touched = t.touched, true
	return add
}

// weights are some of a network's numbers, with their gradient.
type weights struct {
	values, grad []float32
	size         int
	start        func(values []float32, rng *rand.Rand)
}

type op interface {
	forward()
	backward()
	export(g *onnx.Graph)
}

// Net is built by calling its layers' methods in order, and then Start.
type Net struct {
	Params, Grad []float32
	// Weights counts the numbers that are learnt; Params also has gaps.
	Weights int

	rows, threads int
	ops           []op
	made          map[*Tensor]int // how many ops it takes to compute each
	tensors       []*Tensor
	blocks        []*weights
	norms         []*norm
}

// New begins a network for batches of so many images, and returns its input.
func New(rows, side, channels, threads int) (*Net, *Tensor) {
	n := &Net{rows: rows, threads: threads, made: map[*Tensor]int{}}
	x := n.tensor(side, channels)
	x.name = onnx.Input
	return n, x
}

func (n *Net) tensor(side, channels int) *Tensor {
	t := &Tensor{Side: side, Rows: n.rows, Channels: channels, Stride: stride(channels)}
	n.tensors = append(n.tensors, t)
	return t
}

func (n *Net) add(o op, result *Tensor) *Tensor {
	n.ops = append(n.ops, o)
	n.made[result] = len(n.ops)
	return result
}

func (n *Net) learn(count, size int, start func([]float32, *rand.Rand)) *weights {
	w := &weights{size: size, start: start}
	n.blocks, n.Weights = append(n.blocks, w), n.Weights+count
	return w
}

// Bytes is about the memory that training will take, the optimiser's included.
func (n *Net) Bytes() (total float64) {
	for _, t := range n.tensors {
		values := float64(t.pixels()) * float64(t.plane())
		if total += 4 * values; t.gradOf == nil {
			total += 4 * values
		}
	}
	for _, w := range n.blocks {
		total += 6 * 4 * float64(w.size)
	}
	return total
}

// Start allocates the network, and draws its first weights.
func (n *Net) Start(rng *rand.Rand) {
	for i, t := range n.tensors {
		if t.Values = compute.Allocate(t.size()); t.gradOf != nil {
			t.grad = t.gradOf.grad
		} else if i > 0 {
			t.grad = compute.Allocate(t.size())
		}
	}
	starts := make([]int, len(n.blocks)+1)
	for i, w := range n.blocks {
		starts[i+1] = starts[i] + compute.WholeLines(w.size)
	}
	n.Params, n.Grad = compute.Allocate(starts[len(n.blocks)]), compute.Allocate(starts[len(n.blocks)])
	for i, w := range n.blocks {
		w.values, w.grad = n.Params[starts[i]:][:w.size], n.Grad[starts[i]:][:w.size]
		w.start(w.values, rng)
	}
}

// Forward computes every tensor from the input's values.
func (n *Net) Forward() {
	for _, t := range n.tensors {
		t.touched = false
	}
	for _, o := range n.ops {
		o.forward()
	}
}

// Backward writes Grad. Each tensor that feeds no other must have been seeded.
func (n *Net) Backward() {
	for _, o := range slices.Backward(n.ops) {
		o.backward()
	}
}

// Export adds to g all that leads to a tensor, with channels first, and returns
// its name. The input is the value of the given name.
func (n *Net) Export(g *onnx.Graph, input string, t *Tensor) string {
	n.tensors[0].name = input
	for _, o := range n.ops[:n.made[t]] {
		o.export(g)
	}
	return t.name
}

// Each does the jobs 0 to count−1 on the network's threads.
func (n *Net) Each(count int, do func(job int)) {
	var next atomic.Int64
	work := func() {
		for job := next.Add(1); job <= int64(count); job = next.Add(1) {
			do(int(job - 1))
		}
	}
	var helpers sync.WaitGroup
	for range min(n.threads, count) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
