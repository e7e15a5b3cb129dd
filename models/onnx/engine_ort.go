//go:build ort

package onnx

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

const (
	libraryVariable  = "REEFNODE_ORT_LIBRARY"
	providerVariable = "REEFNODE_ORT_PROVIDER"
)

var startRuntime = sync.OnceValue(func() error {
	ort.SetSharedLibraryPath(cmp.Or(os.Getenv(libraryVariable), "libonnxruntime.so"))
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("cannot start ONNX Runtime (set %s to its library, version 1.24 or later): %w", libraryVariable, err)
	}
	return nil
})

// prepare hands the model to ONNX Runtime. Only one that takes images goes to a
// GPU: a spectrum is done before it could be copied there.
func (m *Model) prepare(s *selection, from *source, file origin) error {
	provider := cmp.Or(os.Getenv(providerVariable), "cpu")
	if provider == "builtin" {
		return m.useBuiltIn(s, from)
	}
	if !slices.Contains([]string{"cpu", "cuda", "tensorrt"}, provider) {
		return fmt.Errorf("%s is %q, not cpu, cuda, tensorrt or builtin", providerVariable, provider)
	}
	n := &network{provider: "cpu"}
	err := attempt(func() {
		within(func() { n.sizes = s.inputSizes() }, "input %q", s.input.name)
		checkExternal(&s.file.graph, from)
	})
	if err != nil {
		return err
	}
	if len(n.sizes) >= 4 {
		n.provider = provider
	}
	if err := cmp.Or(startRuntime(), n.adapt(s, file)); err != nil {
		return err
	}
	first := n.start(1)
	shapes, err := first.measure()
	if err != nil {
		return fmt.Errorf("ONNX Runtime: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	m.shapes, m.engine = shapes, "onnxruntime "+n.provider
	m.start = func(threads int) backend {
		if threads == 1 {
			return first // which any number of goroutines may run
		}
		return n.start(threads)
	}
	return nil
}

// checkExternal holds ONNX Runtime to the built-in executor's rules for files of weights.
func checkExternal(g *graph, from *source) {
	tensors := slices.Clone(g.initializers)
	for _, n := range g.nodes {
		for _, a := range n.attributes {
			if tensors = append(tensors, a.tensor); a.graph != nil {
				checkExternal(a.graph, from)
			}
		}
	}
	for _, t := range tensors {
		if t != nil && t.external {
			// Its type may be one that only ONNX Runtime knows, so the length is taken on trust.
			length, _ := strconv.ParseInt(t.where["length"], 10, 64)
			_, err := from.open(t, length)
			require(err == nil, "tensor %q: %w", t.name, err)
		}
	}
}

// adapt names the input and the output. Where they are not float32 tensors, it
// adds ones that are.
func (n *network) adapt(s *selection, file origin) (err error) {
	n.input, n.output, n.file = s.input.name, s.output.name, origin{file.path, slices.Clone(file.data)}
	if s.input.elem == float32Type && s.output.elem == float32Type {
		return nil
	}
	if file.path != "" {
		if file.data, err = ReadFile(file.path); err != nil {
			return err
		}
	}
	answer := s.output.name
	if i := slices.IndexFunc(s.nodes, func(n *node) bool { return n.op == zipMap && len(n.inputs) == 1 }); i >= 0 {
		answer = s.nodes[i].inputs[0]
	}
	n.input, n.output = n.input+".float32", n.output+".float32"
	cast := func(to dataType, output, input string) message {
		return encodeNode("Cast", output, input).bytes(nodeAttribute, encodeAttribute("to", int(to)))
	}
	sizes := slices.Clone(n.sizes)
	sizes[0] = cmp.Or(sizes[0], batch)
	anyShape := message{}.bytes(typeTensor, message{}.int(tensorTypeElem, int(float32Type)))
	var r reader
	n.file = origin{data: r.rewrite(file.data, modelGraph, func(g field) message {
		body := r.rewrite(g.data, graphInput, func(p field) message {
			if r.port(p).name == s.input.name {
				return encodePort(n.input, float32Type, sizes...)
			}
			return p.data
		})
		return slices.Concat(message{}.bytes(graphNode, cast(s.input.elem, s.input.name, n.input)), body).
			bytes(graphNode, cast(float32Type, n.output, answer)).
			bytes(graphOutput, message{}.string(valueInfoName, n.output).bytes(valueInfoType, anyShape))
	})}
	return r.err
}

// useProvider adds a GPU. What TensorRT cannot run falls to CUDA.
func useProvider(options *ort.SessionOptions, provider string) error {
	if provider == "tensorrt" {
		settings, err := ort.NewTensorRTProviderOptions()
		if err != nil {
			return err
		}
		defer release(settings)
		if err := options.AppendExecutionProviderTensorRT(settings); err != nil {
			return err
		}
	}
	if provider == "cpu" {
		return nil
	}
	settings, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer release(settings)
	return options.AppendExecutionProviderCUDA(settings)
}

// release frees one of ONNX Runtime's objects, which fails only if it is freed already.
func release[T interface{ Destroy() error }](object T) { _ = object.Destroy() }
