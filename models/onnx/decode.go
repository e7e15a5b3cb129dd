package onnx

import (
	"errors"
	"fmt"
	"strings"
)

// file is what a ModelProto says, not yet checked for sense.
type file struct {
	opset    int64 // of the standard operators
	producer string
	metadata map[string]string
	graph
}

type graph struct {
	name            string
	nodes           []*node
	initializers    []*tensor
	inputs, outputs []port
}

type node struct {
	op              string // with its domain in front, unless standard
	inputs, outputs []string
	attributes      []attribute
}

type attribute struct {
	name   string
	holds  int64
	float  float32
	int    int64
	floats []byte // little-endian
	tensor *tensor
	ints   []int64
	text   string
	texts  []string
	graph  *graph
}

// port is an input or output of the graph.
type port struct {
	name string
	elem dataType
	dims []dim // nil if the file does not say
}

// dim is one axis of a port: a size above zero, or else free and perhaps named.
type dim struct {
	size int64
	name string
}

func decode(data []byte) (*file, error) {
	var r reader
	m := &file{metadata: map[string]string{}}
	var producer, version string
	for f := range r.fields(data) {
		switch f.number {
		case modelProducerName:
			producer = r.string(f)
		case modelProducerVersion:
			version = r.string(f)
		case modelGraph:
			r.graph(f, &m.graph)
		case modelOpsetImport:
			r.opset(f, m)
		case modelMetadata:
			r.entry(f, m.metadata)
		}
	}
	m.producer = strings.TrimSpace(producer + " " + version)
	switch {
	case r.err != nil:
		return nil, fmt.Errorf("truncated, or not an ONNX model: %w", r.err)
	case len(m.outputs) == 0:
		return nil, errors.New("truncated, or not an ONNX model: no graph with an output")
	case m.opset == 0:
		return nil, errors.New("truncated, or not an ONNX model: no opset version")
	}
	return m, nil
}

func standard(domain string) bool { return domain == "" || domain == "ai.onnx" }

func (r *reader) opset(in field, m *file) {
	var domain string
	var version int64
	for f := range r.message(in) {
		switch f.number {
		case opsetDomain:
			domain = r.string(f)
		case opsetVersion:
			version = r.int(f)
		}
	}
	if standard(domain) {
		m.opset = version
	}
}

func (r *reader) entry(in field, into map[string]string) {
	var key, value string
	for f := range r.message(in) {
		switch f.number {
		case entryKey:
			key = r.string(f)
		case entryValue:
			value = r.string(f)
		}
	}
	into[key] = value
}

func (r *reader) graph(in field, m *graph) {
	const deepest = 8
	if r.depth++; r.depth > deepest {
		r.err = errors.New("graphs lie too deep within one another")
	}
	defer func() { r.depth-- }()
	for f := range r.message(in) {
		switch f.number {
		case graphName:
			m.name = r.string(f)
		case graphNode:
			m.nodes = append(m.nodes, r.node(f))
		case graphInitializer:
			m.initializers = append(m.initializers, r.tensor(f))
		case graphInput:
			m.inputs = append(m.inputs, r.port(f))
		case graphOutput:
			m.outputs = append(m.outputs, r.port(f))
		}
	}
}

func (r *reader) node(in field) *node {
	var n node
	var domain string
	for f := range r.message(in) {
		switch f.number {
		case nodeInput:
			n.inputs = append(n.inputs, r.string(f))
		case nodeOutput:
			n.outputs = append(n.outputs, r.string(f))
		case nodeOpType:
			n.op = r.string(f)
		case nodeDomain:
			domain = r.string(f)
		case nodeAttribute:
			n.attributes = append(n.attributes, r.attribute(f))
		}
	}
	if !standard(domain) {
		n.op = domain + "." + n.op
	}
	return &n
}

func (r *reader) attribute(in field) attribute {
	var a attribute
	for f := range r.message(in) {
		switch f.number {
		case attributeName:
			a.name = r.string(f)
		case attributeType:
			a.holds = r.int(f)
		case attributeFloat:
			a.float = r.float(f)
		case attributeInt:
			a.int = r.int(f)
		case attributeFloats:
			a.floats = r.appendFloats(a.floats, f)
		case attributeInts:
			a.ints = r.appendInts(a.ints, f)
		case attributeString:
			a.text = r.string(f)
		case attributeStrings:
			a.texts = append(a.texts, r.string(f))
		case attributeGraph:
			a.graph = &graph{}
			r.graph(f, a.graph)
		case attributeTensor:
			a.tensor = r.tensor(f)
		}
	}
	return a
}
