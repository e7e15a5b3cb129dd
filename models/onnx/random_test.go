package onnx

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
)

// grower adds random nodes to a graph, keeping those that compile.
type grower struct {
	*Graph
	rng    *rand.Rand
	names  []string
	shapes map[string][]int // for one row
}

func pickOne[T any](g *grower, list ...T) T { return list[g.rng.IntN(len(list))] }

func (g *grower) between(low, high, n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = low + g.rng.IntN(high-low+1)
	}
	return list
}

func (g *grower) weights(shape ...int) string {
	values := make(floats, count(plainAxes(shape...)))
	for i := range values {
		values[i] = (0.2 + g.rng.Float32()) * pickOne[float32](g, -0.5, 0.5)
	}
	return g.Floats(values, shape...)
}

// propose adds a node that reads x, and may well be nonsense.
func (g *grower) propose(x string) string {
	shape, other := g.shapes[x], pickOne(g, g.names...)
	rank := len(shape)
	i := g.rng.IntN(rank)
	size := func(i int) int { return max(shape[min(i, rank-1)], 1) }
	switch g.rng.IntN(20) {
	case 0, 1:
		return g.Node("Transpose", Attributes{"perm": g.rng.Perm(rank)}, x)
	case 2, 3:
		sizes := []int{pickOne(g, 0, 0, 1, 2, 4), pickOne(g, 1, 2, 3, 16), pickOne(g, 0, 1, 2, 3, 6), pickOne(g, 1, 2, 4)}[:2+g.rng.IntN(3)]
		sizes[g.rng.IntN(len(sizes))] = -1
		return g.Node("Reshape", nil, x, g.Ints(sizes...))
	case 4:
		return g.Node(pickOne(g, "Reshape", "Expand"), nil, pickOne(g, x, g.weights(1)), g.Node("Shape", nil, other))
	case 5, 6:
		return g.Node(pickOne(g, "Add", "Add", "Sub", "Mul", "Max", "MatMul"), nil, x, other)
	case 7, 8:
		sizes := slices.Repeat([]int{1}, rank-i)
		sizes[0] = size(i)
		return g.Node(pickOne(g, "Add", "Sub", "Mul", "Div", "PRelu"), nil, x, g.weights(sizes...))
	case 9:
		return g.Node(pickOne(g, "Relu", "Tanh", "Sigmoid", "Identity", "HardSigmoid", "Abs"), nil, x)
	case 10:
		return g.Node("Mul", nil, g.Node(pickOne(g, "Sigmoid", "HardSigmoid"), nil, x), x)
	case 11:
		return g.Node("Slice", nil, x, g.Ints(g.between(-3, 2, 1)...), g.Ints(pickOne(g, -9, -1, 2, maxInteger)), g.Ints(i), g.Ints(pickOne(g, 1, 1, 2, -1)))
	case 12:
		return g.Node("Concat", Attributes{"axis": i}, x, other)
	case 13:
		return g.Node(pickOne(g, "ReduceMean", "ReduceMax", "ReduceL2"), Attributes{"axes": g.rng.Perm(rank)[:1+i/2], "keepdims": g.rng.IntN(2)}, x)
	case 14:
		return g.Node(pickOne(g, "Softmax", "LogSoftmax", "Flatten"), Attributes{"axis": i}, x)
	case 15:
		return g.Node(pickOne(g, "Gather", "Unsqueeze", "Squeeze"), nil, x, g.Ints(g.between(-1, 2, 1+i%2)...))
	case 16:
		return g.Node("MatMul", nil, x, g.weights(size(rank), pickOne(g, 2, size(rank), 18)))
	case 17:
		pads := make([]int, 2*rank)
		pads[i], pads[rank+i] = g.rng.IntN(2), g.rng.IntN(2)
		return g.Node("Pad", Attributes{"mode": pickOne(g, "constant", "edge")}, x, g.Ints(pads...))
	}
	n := max(rank-2, 1)
	kernel := g.between(2, 3, n)
	window := Attributes{"kernel_shape": kernel, "strides": g.between(1, 2, n), "pads": g.between(0, 1, 2*n)}
	switch op := pickOne(g, "Conv", "Conv", "ConvTranspose", "MaxPool", "AveragePool"); op {
	case "MaxPool", "AveragePool":
		return g.Node(op, window, x)
	default:
		groups := pickOne(g, 1, size(1))
		window["group"] = groups
		return g.Node(op, window, x, g.weights(append([]int{size(1), size(1) / groups}, kernel...)...), g.weights(size(1)))
	}
}

// randomModel returns a graph of ordinary operators in no ordinary order. It
// takes rows of 48.
func randomModel(seed uint64) []byte {
	g := &grower{NewGraph("random", 48), rand.New(rand.NewPCG(seed, 2)), []string{Input}, map[string][]int{Input: {1, 48}}}
	model := g.Encode(g.Node("Relu", nil, Input), []int{48}, nil)
	for range 40 {
		before := *g.Graph
		y := g.propose(g.names[max(0, len(g.names)-1-g.rng.IntN(5)/3)])
		data := encodeModel(slices.Clone(g.body).bytes(graphOutput, encodePort(y, float32Type)), writtenOpset, nil)
		f, _ := decode(data)
		s, _ := selectAnswer(f)
		c := newCompiler(s, &source{}, freeBatch, 1<<20)
		err := attempt(func() { c.compile([]int{0, 48}, false) })
		v, ok := c.values[y]
		if !ok || v.rank() == 0 || v.count() > 2000 {
			*g.Graph = before
			continue
		}
		g.names, g.shapes[y] = append(g.names, y), v.sizes()
		if err == nil {
			model = data
		}
	}
	return model
}

func TestRandomGraphsKeepTheirRowsApart(t *testing.T) {
	in := random(5 * 48)
	for seed := range uint64(100) {
		m := mustLoad(t, randomModel(seed))
		var want floats
		for row := range slices.Chunk(in, 48) {
			want = append(want, run(t, m, row)...)
		}
		if !slices.Equal(run(t, m, in), want) {
			t.Errorf("seed %d: a batch differs from its rows", seed)
		}
	}
}

// Ints adds a constant list of integers, such as a shape or some axes.
func (g *Graph) Ints(values ...int) string {
	name := g.name("list")
	var raw []byte
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(v))
	}
	t := message{}.int(tensorDims, len(values)).int(tensorDataType, int(int64Type))
	g.body = g.body.bytes(graphInitializer, t.string(tensorName, name).bytes(tensorRawData, raw))
	return name
}
