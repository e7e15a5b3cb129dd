package onnx

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var ml = message{}.string(nodeDomain, "ai.onnx.ml")

func floatsAttr(name string, values ...float32) message {
	return attr(name, holdsFloats, floatField(attributeFloats, values...))
}

// classifier is laid out as scikit-learn's converter does it: a label first, and
// then the probabilities as a sequence of maps.
func classifier() []byte {
	const typeSequence, typeMap, stringType, holdsStrings = 4, 5, 8, 8
	number := message{}.bytes(typeTensor, message{}.int(tensorTypeElem, int(float32Type)))
	maps := message{}.bytes(typeSequence, message{}.bytes(1, message{}.bytes(typeMap, message{}.int(1, stringType).bytes(2, number))))
	graph := slices.Concat(pair,
		op("a = Scaler x", ml, floatsAttr("offset", 1, 0), floatsAttr("scale", 2, 2)),
		op("b = Normalizer a", ml, attr("norm", holdsString, message{}.string(attributeString, "L1"))),
		op("p = Softmax b"), op("label = ArgMax p", intAttr("axis", 1)),
		op("y = ZipMap p", ml, attr("classlabels_strings", holdsStrings, message{}.string(attributeStrings, "coral").string(attributeStrings, "sand"))),
	).bytes(graphOutput, encodePort("label", int64Type)).bytes(graphOutput, message{}.string(valueInfoName, "y").bytes(valueInfoType, maps))
	return message(encodeModel(graph, 13, nil)).bytes(modelOpsetImport, message{}.string(opsetDomain, "ai.onnx.ml").int(opsetVersion, 1))
}

func TestAClassifierGivesItsProbabilities(t *testing.T) {
	m := mustLoad(t, classifier())
	p := func(d float64) float32 { return float32(1 / (1 + math.Exp(-d))) }
	wantClose(t, run(t, m, twoRows), floats{p(1), p(-1), p(-1. / 3), p(1. / 3)})
	if classes := m.Describe().Classes; !slices.Equal(classes, []string{"coral", "sand"}) {
		t.Errorf("the classes are %q", classes)
	}
}

func TestFixedShapes(t *testing.T) {
	for name, c := range map[string]struct {
		model       []byte
		in, results []int // the shapes of a row, and of the answer for three
	}{
		"a batch of 2":   {build(13, input(2, 4), list("s", 2, 2, 2), op("y = Reshape x s")), []int{4}, []int{3, 2, 2}},
		"no batch axis":  {build(13, input(4), op("y = Relu x")), []int{4}, []int{3, 4}},
		"rows that mix":  {build(13, input(2, 4), op("y = Softmax x", intAttr("axis", 0))), []int{2, 4}, []int{3, 2, 4}},
		"stacked values": {build(13, pair, list("s", -1, 1), op("y = Reshape x s")), []int{2}, []int{6, 1}},
	} {
		if m := mustLoad(t, c.model); !slices.Equal(m.InputShape(), c.in) || !slices.Equal(m.ResultShape(3), c.results) {
			t.Errorf("%s: takes %v and gives %v", name, m.InputShape(), m.ResultShape(3))
		}
	}
}

func TestOpenSkimsLargeWeightsAndRefusesACutFile(t *testing.T) {
	data, path := EncodeDense("net", randomLayers(40, 50, 30), nil), filepath.Join(t.TempDir(), "m.onnx")
	open := func(data []byte) (*Model, error) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return Open(path)
	}
	m, err := open(data)
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, run(t, m, random(80)), run(t, mustLoad(t, data), random(80)))
	if skimmed := skimWithin(bytes.NewReader(data), 0, int64(len(data)), modelGraph, graphInitializer, tensorRawData); len(skimmed) > 1000 {
		t.Errorf("%d of %d bytes were read", len(skimmed), len(data))
	}
	for n := len(data) - 1; n >= 0; n -= 1 + (len(data)-n)/4 {
		_, err := open(data[:n])
		wantError(t, err, "truncated")
	}
}
