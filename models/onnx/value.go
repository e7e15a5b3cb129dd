package onnx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// buffer is where numbers lie: a constant, or a place in a session's memory that
// has so many elements for each row of a batch.
type buffer struct {
	size int

	constant bool
	reals    []float32 // of a constant of a real type
	wholes   []float64 // of any other constant
	unread   *tensor   // in place of reals, until they are needed

	offset int    // in a session's memory, per row
	steps  int    // how many had been emitted once it was complete
	sum    *layer // the layer that fills it, if one does
}

// axis is an axis of a value, as it is for a batch of one row.
type axis struct {
	size, stride int
	// within is 0, unless the axis grows with the batch. Then it is how many of
	// its places pass before the next row's begin.
	within int
}

// value is what a name in the graph stands for: a view of a buffer. So a
// transpose, a slice or a broadcast moves nothing.
type value struct {
	*buffer
	elem  dataType
	axes  []axis
	start int
	sole  bool    // nothing else will read the buffer
	items []value // if it is a sequence
	taint taint   // of a constant
}

// taint says how a constant depends on a free batch size. One that does may be a
// shape, but never a number in the answer.
type taint int

const (
	untainted taint = iota
	holdsBatch
	fromBatch
)

func (v value) rank() int { return len(v.axes) }

func (v value) sizes() []int {
	sizes := make([]int, len(v.axes))
	for i, a := range v.axes {
		sizes[i] = a.size
	}
	return sizes
}

func count(axes []axis) int {
	n := 1
	for _, a := range axes {
		n *= a.size
	}
	return n
}

func (v value) count() int { return count(v.axes) }

// rowAxis returns the axis that grows with the batch, or −1.
func (v value) rowAxis() int {
	return slices.IndexFunc(v.axes, func(a axis) bool { return a.within > 0 })
}

// rowStride returns the distance between the rows of a batch.
func (b *buffer) rowStride() int {
	if b.constant {
		return 0
	}
	return b.size
}

// String gives the shape.
func (v value) String() string {
	names := make([]string, len(v.axes))
	for i, a := range v.axes {
		if names[i] = strconv.Itoa(a.size); a.within > 0 {
			names[i] = strings.TrimPrefix(names[i]+"·batch", "1·")
		}
	}
	return "[" + strings.Join(names, " ") + "]"
}

func plainAxes(sizes ...int) []axis {
	axes := make([]axis, len(sizes))
	for i, n := range sizes {
		axes[i].size = n
	}
	return axes
}

// upTo returns 0 … n−1, which as an order of axes is row-major.
func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// movedLast returns row-major order, but with one axis last.
func movedLast(rank, i int) []int { return append(slices.Delete(upTo(rank), i, i+1), i) }

// packed returns the axes lying together in an order, the outermost first.
func packed(axes []axis, order []int) []axis {
	axes = slices.Clone(axes)
	stride := 1
	for _, i := range slices.Backward(order) {
		axes[i].stride, stride = stride, stride*axes[i].size
	}
	return axes
}

// order returns the axes from the outermost in memory to the innermost.
func (v value) order() []int {
	order := upTo(v.rank())
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(v.axes[j].stride, v.axes[i].stride) })
	return order
}

func sameStrides(a, b []axis) bool {
	return slices.EqualFunc(a, b, func(a, b axis) bool { return a.size == b.size && (a.size == 1 || a.stride == b.stride) })
}

// lies says whether the value is the whole of its buffer, packed in an order.
func (v value) lies(order []int) bool {
	return v.start == 0 && v.count() == v.size && sameStrides(v.axes, packed(v.axes, order))
}

// with returns another view of the same buffer.
func (v value) with(axes []axis) value {
	v.axes = axes
	return v
}

func (v value) permuted(order ...int) value {
	axes := make([]axis, len(order))
	for i, from := range order {
		axes[i] = v.axes[from]
	}
	return v.with(axes)
}

// sliced takes n places of an axis, a step apart.
func (v value) sliced(i, first, n, step int) value {
	v.axes = slices.Clone(v.axes)
	if n > 0 {
		v.start += first * v.axes[i].stride
	}
	if v.axes[i].size = n; n > 1 {
		v.axes[i].stride *= step
	}
	return v
}

// inserted adds axes of size 1 before axis i.
func (v value) inserted(i, n int) value {
	return v.with(slices.Insert(slices.Clone(v.axes), i, slices.Repeat([]axis{{size: 1}}, n)...))
}

// dropped leaves out an axis, keeping its first place.
func (v value) dropped(i int) value { return v.with(slices.Delete(slices.Clone(v.axes), i, i+1)) }
