//go:build ort

package onnx

import (
	"cmp"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"reefnode/internal/need"
)

// The other tests are the built-in executor's, in this build too.
func TestMain(m *testing.M) {
	os.Setenv(providerVariable, "builtin")
	os.Exit(m.Run())
}

func onRuntime(t *testing.T) {
	need.Path(t, libraryVariable, "ONNX Runtime's library")
	t.Setenv(providerVariable, "cpu")
}

func TestRuntimeGivesTheSameAnswers(t *testing.T) {
	onRuntime(t)
	if engine := openExport(t, "vae.dynamo").Engine(); engine != "onnxruntime cpu" {
		t.Fatalf("the engine is %q", engine)
	}
	t.Run("exports", TestExportsMatchPyTorch)
	t.Run("operators", TestOperators)
	t.Run("classifier", TestAClassifierGivesItsProbabilities)
	t.Run("shapes", TestFixedShapes)
	t.Run("external weights", func(t *testing.T) {
		_, err := Load(externalModel("location", "../weights"))
		wantError(t, err, `external weights in "../weights"`)
	})
}

func TestRuntimeRunsWhatTheExecutorLacks(t *testing.T) {
	onRuntime(t)
	m := mustLoad(t, build(13, input(2, 2), op("y = Sinh x")))
	got := make(floats, 6)
	if err := m.NewParallelSession(2).Run(slices.Repeat(floats{0, ln3}, 3), got); err != nil {
		t.Fatal(err)
	}
	wantClose(t, got, slices.Repeat(floats{0, 4. / 3}, 3))
}

func TestRuntimeRefusesAtLoad(t *testing.T) {
	onRuntime(t)
	for want, model := range map[string][]byte{
		"NoSuchOperator": build(13, pair, op("y = NoSuchOperator x")),
		"mix the rows":   build(13, pair, op("y = Softmax x", intAttr("axis", 0))),
		"Incompatible":   build(13, input(batch, 3), matrix, op("y = MatMul x w")),
	} {
		_, err := Load(model)
		wantError(t, err, want)
	}
	t.Setenv(providerVariable, "gpu")
	_, err := Load(build(13, pair, op("y = Relu x")))
	wantError(t, err, "not cpu, cuda, tensorrt or builtin")
}

func TestRandomGraphsMatchTheRuntime(t *testing.T) {
	onRuntime(t)
	graphs, _ := strconv.ParseUint(cmp.Or(os.Getenv("REEFNODE_RANDOM_GRAPHS"), "200"), 10, 64)
	in, refused := random(3*48), uint64(0)
	for seed := range graphs {
		data := randomModel(seed)
		t.Setenv(providerVariable, "builtin")
		ours := mustLoad(t, data)
		t.Setenv(providerVariable, "cpu")
		theirs, err := Load(data)
		if err != nil {
			t.Logf("seed %d: %v", seed, err)
			refused++
			continue
		}
		near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*(1+math.Abs(float64(b))) }
		if !slices.Equal(ours.ResultShape(3), theirs.ResultShape(3)) || !slices.EqualFunc(run(t, ours, in), run(t, theirs, in), near) {
			t.Errorf("seed %d: the answers differ, for %v", seed, ours.Describe().Operators)
		}
	}
	if refused > graphs/20 {
		t.Errorf("ONNX Runtime refused %d of %d graphs", refused, graphs)
	}
}
