package patches

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"

	"reefnode/models/card"
	"reefnode/models/internal/kernel"
	"reefnode/models/internal/layer"
	"reefnode/models/onnx"
	"reefnode/models/patch"
	"reefnode/site/geo"
)

const (
	// maxBytes bounds the memory of training, and so keeps every offset in 32 bits.
	maxBytes      = 12 << 30
	weightDecay   = 1e-5
	weightsPerJob = 1 << 15
	// The norms' statistics are taken afresh from this many undistorted patches.
	calibrationPatches = 4096
)

// The seed's streams, besides one for each step.
const (
	weightStream = 1<<40 + iota
	calibrationStream
)

var clip = kernel.Clamp(-limit, limit)

// Trainer is an encoder in training.
type Trainer struct {
	Options // settled
	// Losses holds the loss of each tenth of the steps, so far.
	Losses [10]float64

	stack   *patch.Stack
	places  places
	network *network
	adam    *layer.Adam

	batch       []int // a cell for each row
	views       []view
	known, room []float32
}

// New begins training on the patches of some cells, in ascending order, of a
// standardised stack. With 0 threads it uses every core.
func New(s *patch.Stack, cells []int, o Options, threads int) (*Trainer, error) {
	o = o.Settled(s.Shape, len(cells))
	if o.Radius > 0 && o.Radius < s.Cells.Cell {
		return nil, fmt.Errorf("no patch has a neighbour within an --r-loc of %g m, as they are %g m apart", o.Radius, s.Cells.Cell)
	}
	n := newNetwork(o, s.Size, s.LayerOf, cmp.Or(threads, runtime.GOMAXPROCS(0)))
	if bytes := n.Bytes(); bytes > min(maxBytes, math.MaxInt/2) {
		return nil, fmt.Errorf("training would take %.0f GB of memory, over the limit of %d: lower --batch, --size or --width", bytes/(1<<30), maxBytes>>30)
	}
	n.Start(rand.New(rand.NewPCG(o.Seed, weightStream)))
	rows := n.input.Rows
	t := &Trainer{
		Options: o, stack: s, places: places{s.Cells, cells, o.Radius}, network: n, adam: layer.NewAdam(len(n.Params), weightDecay),
		batch: make([]int, rows), views: newViews(s, rows), room: make([]float32, 2*rows*rows),
	}
	if !o.contrastive() {
		t.known = make([]float32, len(n.input.Values))
	}
	return t, nil
}

// Done is the number of steps taken.
func (t *Trainer) Done() int { return t.adam.Steps }

// Weights is the number of them, with the head's or the decoder's.
func (t *Trainer) Weights() int { return t.network.Weights }

// feed shows the network the cells of the batch.
func (t *Trainer) feed(change int, rng *rand.Rand) {
	for i := range t.views {
		t.views[i].choose(change, t.stack.LayerOf, rng)
	}
	t.network.Each((len(t.views)+viewsPerJob-1)/viewsPerJob, func(job int) {
		first := job * viewsPerJob
		views := t.views[first:min(first+viewsPerJob, len(t.views))]
		for i, v := range views {
			t.stack.Cut(v.Patch, t.batch[first+i])
			clip.Run(v.Values, v.Values)
		}
		show(t.network.input, t.known, first, views)
	})
}

func (t *Trainer) draw(step int) {
	rng := rand.New(rand.NewPCG(t.Seed, uint64(step)))
	if t.contrastive() {
		t.places.pairs(t.batch, rng)
		t.feed(distorted, rng)
	} else {
		t.places.groups(t.batch, rng)
		t.feed(turned, rng)
	}
}

// loss runs the batch forward, and seeds the gradients.
func (t *Trainer) loss() float64 {
	n := t.network
	if n.Forward(); t.contrastive() {
		return contrast(n.output, float32(t.Temperature), t.room)
	}
	loss := reconstruct(n.Net, n.output, n.input, t.known)
	if t.Radius == 0 {
		return loss
	}
	at := make([]geo.XY, len(t.batch))
	for i, cell := range t.batch {
		at[i] = t.places.grid.Centre(cell)
	}
	return loss + locate(n.features, at, t.Radius, t.Lambda, t.room)
}

// Step learns from one batch. The rate rises over the first twentieth of the
// steps, and falls along a cosine.
func (t *Trainer) Step() error {
	step := t.Done()
	t.draw(step)
	loss := t.loss()
	if math.IsNaN(0 * loss) {
		return fmt.Errorf("training diverged at step %d: lower --rate", step+1)
	}
	n, share := t.network, (float64(step)+0.5)/float64(t.Steps)
	rate := t.Rate * min(1, 20*share) * (1 + math.Cos(math.Pi*share)) / 2
	n.Backward()
	t.adam.Steps++
	n.Each((len(n.Params)+weightsPerJob-1)/weightsPerJob, func(job int) {
		t.adam.Move(n.Params, n.Grad, rate, job*weightsPerJob, min((job+1)*weightsPerJob, len(n.Params)))
	})
	tenth := 10 * step / t.Steps
	t.Losses[tenth] += (loss - t.Losses[tenth]) / float64(step+1-(tenth*t.Steps+9)/10)
	return nil
}

// Encoder returns the finished encoder and its file.
func (t *Trainer) Encoder() (*card.Model, []byte, error) {
	rng := rand.New(rand.NewPCG(t.Seed, calibrationStream))
	for seen := 0; seen < min(calibrationPatches, t.Steps*len(t.batch)); seen += len(t.batch) {
		for i := range t.batch {
			t.batch[i] = t.places.any(rng)
		}
		t.feed(upright, rng)
		t.network.Forward()
		t.network.Keep()
	}
	return t.export()
}

func (t *Trainer) export() (*card.Model, []byte, error) {
	g := onnx.NewGraph(t.Learner, len(t.stack.LayerOf), t.stack.Size, t.stack.Size)
	x := g.Node("Clip", nil, onnx.Input, g.Floats([]float32{-limit}), g.Floats([]float32{limit}))
	x = g.Node("Flatten", nil, t.network.Export(g, x, t.network.features))
	c := t.stack.Card()
	c[card.Method] = fmt.Sprintf("%s, %s of width %d, r_loc %g m, %d steps of %d, seed %d", t.Learner, t.Backbone, t.Width, t.Radius, t.Steps, t.Batch, t.Seed)
	return card.Seal(g.Encode(x, []int{t.Features}, nil), c)
}
