package onnx

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// mutate spoils a file in a way that changing its bytes seldom finds: it stays
// well formed, but one size, list, name or operator is wrong.
func mutate(f *file, rng *rand.Rand, ops []string) {
	odd := []int64{0, 0, 1, 1, 2, 3, 4, 7, -1, -1, -2, -5, 600, 1 << 16, 1 << 23, freeBatch, 1 << 31, 1 << 40, 1<<63 - 1, -1 << 63}
	spoil := func(list []int64) []int64 {
		v := odd[rng.IntN(len(odd))]
		switch way := rng.IntN(8); {
		case way == 0 || len(list) == 0:
			return append(list, v)
		case way == 1:
			return list[1:]
		case way == 2:
			return slices.Repeat([]int64{v}, len(list))
		}
		list[rng.IntN(len(list))] = v
		return list
	}
	n := f.nodes[rng.IntN(len(f.nodes))]
	switch way := rng.IntN(9); {
	case way == 0:
		n.op = ops[rng.IntN(len(ops))]
		n.attributes = n.attributes[:len(n.attributes)*rng.IntN(2)]
	case way == 1 && len(n.inputs) > 0:
		n.inputs[rng.IntN(len(n.inputs))] = slices.Concat(f.nodes[rng.IntN(len(f.nodes))].inputs, []string{""})[0]
	case way == 2 && len(n.inputs) > 0:
		rng.Shuffle(len(n.inputs), func(i, j int) { n.inputs[i], n.inputs[j] = n.inputs[j], n.inputs[i] })
		n.inputs = n.inputs[rng.IntN(2):]
	case way <= 4 && len(n.attributes) > 0:
		a := &n.attributes[rng.IntN(len(n.attributes))]
		a.int, a.ints = odd[rng.IntN(len(odd))], spoil(a.ints)
	case way <= 7 && len(f.initializers) > 0:
		t := f.initializers[rng.IntN(len(f.initializers))]
		if list, _ := numbersIn(t); t.elem == int64Type && way < 7 {
			*t = *listTensor(t.name, spoil(converted[int64](list))...)
			return
		}
		t.dims, t.elem, t.data = spoil(t.dims), []dataType{t.elem, t.elem, int64Type, boolType}[rng.IntN(4)], nil
		if size, err := t.size(); err == nil && size < 1<<12 {
			t.ints = slices.Repeat([]int64{odd[rng.IntN(len(odd))]}, size)
		}
	default:
		var sizes []int64
		for _, d := range f.inputs[0].dims {
			sizes = append(sizes, d.size)
		}
		f.inputs[0].dims = nil
		for _, size := range spoil(sizes) {
			f.inputs[0].dims = append(f.inputs[0].dims, dim{size: size})
		}
	}
}

func FuzzMutatedGraph(f *testing.F) {
	models, ops := seedModels(), slices.Sorted(maps.Keys(operators))
	for seed := range uint64(200) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		rng := rand.New(rand.NewPCG(seed, 3))
		for range 20 {
			data := models[rng.IntN(len(models))]
			spoilt, err := decode(data)
			if err != nil || len(spoilt.nodes) == 0 || len(spoilt.inputs) == 0 {
				continue
			}
			spoilt.outputs[0].dims = nil
			for range 1 + rng.IntN(4) {
				mutate(spoilt, rng, ops)
			}
			wantRefusedOrRun(t, len(data), func() (*file, error) { return spoilt, nil })
		}
	})
}
