package compute

import (
	"cmp"
	"slices"

	"reefnode/models/internal/kernel"
)

// Loop is one axis of a walk through an output and up to two inputs, with its
// stride in each. An input is broadcast where its stride is 0.
type Loop struct {
	Size    int
	Strides [3]int
}

// Walk is nested loops. The first is over the rows of a batch: its size is that
// for one row.
type Walk []Loop

// NewWalk orders the loops as the output lies, and joins those that continue one
// another. There are always two or more.
func NewWalk(rowStrides [3]int, loops []Loop) Walk {
	loops = slices.DeleteFunc(loops, func(l Loop) bool { return l.Size == 1 })
	slices.SortStableFunc(loops, func(a, b Loop) int { return cmp.Compare(b.Strides[0], a.Strides[0]) })
	w := Walk{{1, rowStrides}}
	for i, l := range loops {
		outer := &w[len(w)-1]
		joins := outer.Strides == [3]int{l.Size * l.Strides[0], l.Size * l.Strides[1], l.Size * l.Strides[2]}
		if joins && (len(w) > 1 || i < len(loops)-1) {
			*outer = Loop{outer.Size * l.Size, l.Strides}
		} else {
			w = append(w, l)
		}
	}
	if len(w) == 1 {
		w = append(w, Loop{1, [3]int{1, 1, 1}})
	}
	return w
}

func (w Walk) size() int {
	n := 1
	for _, l := range w {
		n *= l.Size
	}
	return n
}

// planes visits a thread's share of the walk: where each plane of the last two
// loops starts, and its number of lines.
func (w Walk) planes(f *Frame, start [3]int, visit func(at [3]int, lines int)) {
	outer := w[:len(w)-1]
	last := len(outer) - 1
	lines := outer[last].Size
	if last == 0 {
		lines *= f.Rows
	}
	for i, to := f.Share(f.Rows * outer.size()); i < to; {
		at, rest := start, i
		for axis := last; axis >= 0; axis-- {
			index := rest
			if axis > 0 {
				index, rest = rest%outer[axis].Size, rest/outer[axis].Size
			}
			for k, stride := range outer[axis].Strides {
				at[k] += index * stride
			}
		}
		n := min(lines-i%lines, to-i)
		visit(at, n)
		i += n
	}
}

// Move copies src to dst, from the elements at start.
func Move[T any](w Walk, f *Frame, start [3]int, dst, src []T) {
	w.planes(f, start, func(at [3]int, lines int) {
		outer, inner := Loop{lines, w[len(w)-2].Strides}, w[len(w)-1]
		if inner.Size < 8 && inner.Size < lines {
			outer, inner = inner, outer
		}
		for i := range outer.Size {
			d, s := at[0]+i*outer.Strides[0], at[1]+i*outer.Strides[1]
			dStep, sStep := inner.Strides[0], inner.Strides[1]
			if dStep == 1 && sStep == 1 {
				copy(dst[d:d+inner.Size], src[s:])
				continue
			}
			for range inner.Size {
				dst[d] = src[s]
				d, s = d+dStep, s+sStep
			}
		}
	})
}

// Copy is Move as a step.
func Copy(w Walk, start [3]int) Step {
	return Step{Work: w.size() * elementWork, Shares: true, Run: func(f *Frame) { Move(w, f, start, f.Dst, f.In[0]) }}
}

// Arithmetic combines two inputs, whose strides in the last loop are 0 or 1.
func Arithmetic(op kernel.Operation, w Walk, start [3]int) Step {
	outer, inner := w[len(w)-2].Strides, w[len(w)-1]
	return Step{Work: w.size() * elementWork, Shares: true, Run: func(f *Frame) {
		b := kernel.Binary{
			Operation: op, Columns: inner.Size, XStep: inner.Strides[1], YStep: inner.Strides[2],
			DstStride: outer[0], XStride: outer[1], YStride: outer[2],
		}
		w.planes(f, start, func(at [3]int, lines int) {
			b.Dst, b.X, b.Y, b.Rows = f.Dst[at[0]:], f.In[0][at[1]:], f.In[1][at[2]:], lines
			b.Run()
		})
	}}
}
