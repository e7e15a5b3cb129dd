package onnx

import (
	"math"
	"slices"

	"reefnode/internal/vec"
)

func constantOf(b buffer, elem dataType, sizes []int) value {
	b.constant, b.size = true, count(plainAxes(sizes...))
	return value{buffer: &b, elem: elem, axes: packed(plainAxes(sizes...), upTo(len(sizes)))}
}

func realsOf(list []float32, sizes ...int) value {
	return constantOf(buffer{reals: list}, float32Type, sizes)
}

func scalar(v float32) value { return realsOf([]float32{v}) }

// numbersOf returns a constant of any type.
func numbersOf[T int | float64](elem dataType, list []T, sizes ...int) value {
	if elem.real() {
		return realsOf(converted[float32](list), sizes...)
	}
	return constantOf(buffer{wholes: converted[float64](list)}, elem, sizes)
}

func converted[To, From int | int64 | float32 | float64](list []From) []To {
	result := make([]To, len(list))
	for i, v := range list {
		result[i] = To(v)
	}
	return result
}

// tensor checks a tensor, and returns it as a constant. Real numbers stay unread.
func (c *compiler) tensor(t *tensor, name string) value {
	_, size, err := t.open(c.source)
	require(err == nil, "tensor %q: %w", name, err)
	c.allowance += weightsFactor * size
	if t.name = name; t.elem.real() {
		return constantOf(buffer{unread: t}, float32Type, converted[int](t.dims))
	}
	data, err := t.bytes(c.source)
	require(err == nil, "tensor %q: %w", name, err)
	return constantOf(buffer{wholes: wholeNumbers(data, t.elem)}, t.elem, converted[int](t.dims))
}

// eachLine passes a real constant to use, so many numbers at a time, without
// keeping it if it is still unread. use may change them.
func (c *compiler) eachLine(v value, width int, use func(i int, line []float32)) {
	c.requireUntainted(v)
	v = c.rowMajor(v)
	c.line = slices.Grow(c.line[:0], width)
	line := c.line[:width]
	read := func(i int) { copy(line, v.reals[i*width:]) }
	if v.unread != nil {
		next := c.reader(v.unread)
		read = func(int) { next(line) }
	}
	for i := range v.size / width {
		read(i)
		use(i, line)
	}
}

// reader returns a function that gives a tensor's next numbers, until the
// next is asked for.
func (c *compiler) reader(t *tensor) func([]float32) {
	r, _, err := t.open(c.source)
	require(err == nil, "tensor %q: %w", t.name, err)
	c.bytes.Reset(r)
	done := 0
	return func(dst []float32) {
		if err := readReals(dst, c.bytes, t.elem); err != nil {
			refuse("tensor %q: %w", t.name, err)
		}
		// A sum of squares is NaN only if one of them is.
		if math.IsNaN(float64(vec.Dot(dst, dst))) {
			refuse("tensor %q: element %d is NaN", t.name, done+slices.IndexFunc(dst, func(v float32) bool { return v != v }))
		}
		done += len(dst)
	}
}

// held returns a constant's buffer as float32.
func (c *compiler) held(b *buffer) []float32 {
	if b.reals == nil {
		c.spend(b.size)
		if b.unread == nil {
			b.reals = converted[float32](b.wholes)
		} else {
			b.reals = make([]float32, b.size)
			c.reader(b.unread)(b.reals)
			b.unread = nil
		}
	}
	return b.reals
}

// numbers returns a constant in row-major order; the caller must not change it.
func (c *compiler) numbers(v value) []float64 {
	if v = c.rowMajor(v); v.elem.real() {
		c.spend(2 * v.size)
		return converted[float64](c.held(v.buffer))
	}
	return v.wholes
}

const batchSized = "the answer would depend on the number of rows in the batch"

func (c *compiler) requireUntainted(v value) {
	require(v.taint == untainted, batchSized)
}

func lowerConstant(c *call) value {
	require(len(c.attributes) == 1, "has %d values, not 1", len(c.attributes))
	switch c.attributes[0].name {
	case "value_float":
		return scalar(c.float("value_float", 0))
	case "value_floats":
		return c.floats("value_floats")
	case "value_int":
		return numbersOf(int64Type, []int{c.int("value_int", 0)})
	case "value_ints":
		list := c.ints("value_ints")
		return numbersOf(int64Type, list, len(list))
	}
	return c.tensorAttribute()
}

func (c *call) tensorAttribute() value {
	a, _ := c.attribute("value", holdsTensor)
	require(a.tensor != nil, "unsupported attribute %q", c.attributes[0].name)
	return c.tensor(a.tensor, c.outputs[0])
}

func lowerConstantOfShape(c *call) value {
	v := scalar(0)
	if len(c.attributes) > 0 {
		v = c.tensorAttribute()
	}
	require(v.count() == 1, "the value has shape %v", v)
	return c.stretched(v.with(nil), c.shaped(c.list("", 0), nil))
}

func lowerRange(c *call) value {
	first, end, step := c.number(0, 0), c.number(1, 0), c.number(2, 0)
	n := max((end-first)/step, 0)
	require(n <= maxWidth, "from %g to %g in steps of %g is too many", first, end, step)
	c.spend(4 * int(n))
	var list []float64
	for i := 0.0; i < n; i++ {
		list = append(list, first+i*step)
	}
	return numbersOf(c.in[0].elem, list, len(list))
}
