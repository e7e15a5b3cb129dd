package onnx

import (
	"bufio"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"reefnode/internal/need"
)

// documented matches the refusals that docs/onnx.md lists.
var documented = regexp.MustCompile(`(u?int(8|16)|uint(32|64)|string|data type \d+)(, which)? is not supported|is empty|training mode|` +
	`MaxPool .* cannot give 2 outputs|not a tensor|If .* unsupported operators`)

func readTensor(t *testing.T, dir, name string) *tensor {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "test_data_set_0", name))
	if err != nil {
		t.Fatal(err)
	}
	var r reader
	return r.tensor(field{kind: 2, data: data})
}

func numbersIn(x *tensor) (list []float64, err error) {
	c := &compiler{source: &source{}, allowance: allowance}
	err = attempt(func() {
		if v := c.tensor(x, x.name); !x.elem.real() {
			list = v.wholes
		} else {
			// Unlike a weight, a test's input may be NaN.
			reals := make(floats, v.size)
			r, _, _ := x.open(c.source)
			_ = readReals(reals, bufio.NewReader(r), x.elem)
			list = converted[float64](reals)
		}
	})
	return list, err
}

func listTensor(name string, list ...int64) *tensor {
	return &tensor{name: name, elem: int64Type, dims: []int64{int64(len(list))}, ints: list}
}

// runCase computes one output of a case. So many of its real inputs are cut from
// the model's one input, and the rest are constants. The input's first number is
// 0, and is added to the output in case that is a constant.
func runCase(original *file, inputs []*tensor, live, output int) (floats, []int, error) {
	f, in := *original, floats{0}
	f.opset = max(f.opset, minOpset) // Not has been the same since opset 1
	f.nodes, f.initializers = nil, slices.Clone(f.initializers)
	add := func(op, output string, inputs ...string) *node {
		f.nodes = append(f.nodes, &node{op: op, inputs: inputs, outputs: []string{output}})
		return f.nodes[len(f.nodes)-1]
	}
	cut := func(name string, from, to int, dims []int64) {
		f.initializers = append(f.initializers, listTensor(name+"·from", int64(from)), listTensor(name+"·to", int64(to)), listTensor(name+"·shape", dims...))
		add("Slice", name+"·flat", "·in", name+"·from", name+"·to")
		add("Reshape", name, name+"·flat", name+"·shape")
	}
	cut("·zero", 0, 1, nil)
	for i, x := range inputs {
		list, err := numbersIn(x)
		if err != nil {
			return nil, nil, err
		}
		if x.name = f.inputs[i].name; x.elem.real() && i < live && len(list) > 0 {
			cut(x.name, len(in), len(in)+len(list), x.dims)
			in = append(in, converted[float32](list)...)
		} else {
			f.initializers = append(f.initializers, x)
		}
	}
	f.nodes = append(f.nodes, original.nodes...)
	add("Cast", "·real", f.outputs[output].name).attributes = []attribute{{name: "to", holds: holdsInt, int: int64(float32Type)}}
	add("Add", "·out", "·real", "·zero")
	f.inputs, f.outputs = []port{{"·in", float32Type, []dim{{size: int64(len(in))}}}}, []port{{name: "·out", elem: float32Type}}
	s, err := selectAnswer(&f)
	if err != nil {
		return nil, nil, err
	}
	p, err := compile(s, &source{}, allowance)
	if err != nil {
		return nil, nil, err
	}
	out := make(floats, p.output.size)
	return out, p.out, p.newRunner(1).run(1, in, out)
}

// checkCase fails on any wrong answer, and returns a refusal unless each output
// was computed in one way at least.
func checkCase(t *testing.T, f *file, dir string) error {
	t.Helper()
	if slices.ContainsFunc(slices.Concat(f.inputs, f.outputs), func(p port) bool { return p.elem == 0 }) {
		return fmt.Errorf("an input or output is not a tensor")
	}
	var inputs []*tensor
	for i := range f.inputs {
		inputs = append(inputs, readTensor(t, dir, fmt.Sprintf("input_%d.pb", i)))
	}
	for k := range f.outputs {
		expected := readTensor(t, dir, fmt.Sprintf("output_%d.pb", k))
		want, err := numbersIn(expected)
		if err != nil {
			return err
		}
		// The suite's own tolerance, or a 16-bit type's rounding.
		tolerance := max(1e-3, map[dataType]float64{float16Type: 2e-3, bfloat16Type: 1. / 128}[expected.elem])
		refused := map[int]error{}
		for _, live := range []int{0, 1, many} {
			got, shape, err := runCase(f, inputs, live, k)
			if refused[live] = err; err != nil {
				continue
			}
			if !slices.Equal(shape, converted[int](expected.dims)) {
				t.Fatalf("%s: output %d has shape %v, want %v", filepath.Base(dir), k, shape, expected.dims)
			}
			for i, v := range converted[float64](got) {
				if w := want[i]; v != w && !(math.IsNaN(v) && math.IsNaN(w)) && !(math.Abs(v-w) <= 1e-6+tolerance*math.Abs(w)) {
					t.Errorf("%s with %d live inputs: element %d of output %d is %g, want %g", filepath.Base(dir), live, i, k, v, w)
					break
				}
			}
		}
		if refused[0] != nil && refused[1] != nil && refused[many] != nil {
			return refused[1]
		}
	}
	return nil
}

func TestOfficialNodeTests(t *testing.T) {
	root := need.Path(t, "REEFNODE_ONNX_TESTS", "the onnx package's backend/test/data/node")
	paths, _ := filepath.Glob(filepath.Join(root, "*", "model.onnx"))
	untested := maps.Clone(operators)
	passed, refused := 0, 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f, err := decode(data)
		if err != nil {
			f, err = decode(message(data).bytes(modelOpsetImport, message{}.int(opsetVersion, 13))) // only ai.onnx.ml is imported
		}
		if err != nil || slices.ContainsFunc(f.nodes, func(n *node) bool { return operators[n.op].lower == nil }) {
			continue
		}
		dir := filepath.Dir(path)
		if err := checkCase(t, f, dir); err != nil {
			if refused++; documented.MatchString(err.Error()) {
				t.Logf("%s: %v", filepath.Base(dir), err)
			} else {
				t.Errorf("%s: %v", filepath.Base(dir), err)
			}
			continue
		}
		passed++
		for _, n := range f.nodes {
			delete(untested, n.op)
		}
	}
	t.Logf("%d cases passed, and %d were refused", passed, refused)
	// The suite has no case for these, or none with only tensors in and out.
	if got, want := slices.Sorted(maps.Keys(untested)), []string{"SequenceAt", "SplitToSequence", "ai.onnx.ml.Normalizer", "ai.onnx.ml.Scaler", zipMap}; !slices.Equal(got, want) {
		t.Errorf("no case passed for %v", got)
	}
}
