package onnx

import (
	"bufio"
	"bytes"
	"math"
	"slices"
)

// call is one node being compiled. An attribute that it does not read is
// refused: to ignore one could change the answer.
type call struct {
	*compiler
	*node
	in   []value // with a nil buffer where one is left out
	more []value // the outputs after the first
	read map[string]bool
}

func (c *call) has(input int) bool { return input < len(c.in) && c.in[input].buffer != nil }

func (c *call) attribute(name string, holds int64) (attribute, bool) {
	i := slices.IndexFunc(c.attributes, func(a attribute) bool { return a.name == name })
	if i < 0 {
		return attribute{}, false
	}
	require(c.attributes[i].holds == holds, "attribute %q is of the wrong type", name)
	c.read[name] = true
	return c.attributes[i], true
}

// ignore accepts attributes that have no bearing on the answer.
func (c *call) ignore(names ...string) {
	for _, name := range names {
		c.read[name] = true
	}
}

// tame limits an integer, such as a slice's open end, so that sums cannot overflow.
func tame[T int64 | float64](v T) int { return int(min(max(v, -maxInteger), maxInteger)) }

func (c *call) int(name string, fallback int) int {
	if a, ok := c.attribute(name, holdsInt); ok {
		return tame(a.int)
	}
	return fallback
}

func (c *call) float(name string, fallback float32) float32 {
	if a, ok := c.attribute(name, holdsFloat); ok {
		return a.float
	}
	return fallback
}

// choice returns a string attribute, which must be one of those given; the first
// is the default.
func (c *call) choice(name string, allowed ...string) string {
	a, ok := c.attribute(name, holdsString)
	if !ok {
		return allowed[0]
	}
	require(slices.Contains(allowed, a.text), "%s %q is not supported", name, a.text)
	return a.text
}

func (c *call) ints(name string) (list []int) {
	a, _ := c.attribute(name, holdsInts)
	for _, v := range a.ints {
		list = append(list, tame(v))
	}
	return list
}

// floats returns a list attribute as a constant.
func (c *call) floats(name string) value {
	a, _ := c.attribute(name, holdsFloats)
	list := make([]float32, len(a.floats)/4)
	_ = readReals(list, bufio.NewReader(bytes.NewReader(a.floats)), float32Type) // the bytes are all there
	return realsOf(list, len(list))
}

// known returns an input that must be a constant.
func (c *call) known(i int) value {
	require(c.has(i) && c.in[i].constant && c.in[i].rowAxis() < 0, "input %q must be a constant", c.name(i))
	return c.in[i]
}

func (c *call) name(input int) string {
	if input < len(c.inputs) {
		return c.inputs[input]
	}
	return ""
}

// real returns an input that must hold real numbers.
func (c *call) real(i int) value {
	require(c.in[i].elem.real(), "tensor %q: is %v, not float32", c.inputs[i], c.in[i].elem)
	require(c.in[i].count() > 0, "tensor %q is empty", c.inputs[i])
	return c.in[i]
}

// number returns an optional input of one number.
func (c *call) number(i int, fallback float64) float64 {
	if !c.has(i) {
		return fallback
	}
	v := c.known(i)
	require(v.count() == 1, "input %q must be one number, not %v", c.inputs[i], v)
	c.requireUntainted(v)
	return c.numbers(v)[0]
}

// list returns integers that later opsets give as an input, and earlier ones as
// an attribute.
func (c *call) list(name string, input int) []int {
	if !c.has(input) {
		return c.ints(name)
	}
	v := c.known(input)
	require(!v.elem.real(), "input %q must hold integers", c.inputs[input])
	list := []int{}
	for _, n := range c.numbers(v) {
		list = append(list, tame(n))
	}
	return list
}

// place resolves an axis, which counts from the end if negative.
func place(i, rank int) int {
	require(i >= -rank && i < rank, "axis %d is not one of %d", i, rank)
	return (i + rank) % rank
}

func places(list []int, rank int) []int {
	resolved := make([]int, len(list))
	for k, i := range list {
		resolved[k] = place(i, rank)
		require(!slices.Contains(resolved[:k], resolved[k]), "axes %v repeat", list)
	}
	return resolved
}

// across resolves an axis that an operator works along.
func across(v value, i int) int {
	i = place(i, v.rank())
	require(v.axes[i].within == 0, "axis %d does not lie within a row of %v: it would mix the rows of a batch", i, v)
	return i
}

// tainted passes the inputs' taint to a result. What only picks among sizes is
// clean again once the batch size is not among them.
func (c *call) tainted(v value) value {
	shaped := slices.Contains([]string{"Shape", "Size", "ConstantOfShape"}, c.op)
	for i, in := range c.in {
		if !shaped && (i == 0 || c.op != "Reshape" && c.op != "Expand" && c.op != "Tile" && c.op != "Slice" && c.op != "Resize") {
			v.taint = max(v.taint, in.taint)
		}
	}
	picks := slices.Contains([]string{"Gather", "Slice", "Split", "Concat", "Squeeze", "Unsqueeze", "Reshape", "Identity", "Cast"}, c.op)
	switch {
	case !v.constant:
		v.taint = untainted
	case v.taint != holdsBatch:
	case !shaped && !picks:
		v.taint = fromBatch
	case !slices.ContainsFunc(c.numbers(v), func(n float64) bool { return n >= maxElements || n != 0 && math.Mod(n, freeBatch) == 0 }):
		v.taint = untainted
	}
	return v
}
