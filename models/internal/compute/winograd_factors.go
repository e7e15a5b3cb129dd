package compute

import "reefnode/models/internal/kernel"

// blockFactors is how many factors of each point are made at a time. They stay
// in the second-level cache until they are used.
const blockFactors = 8192

// factors are the filters' side of Winograd's products, which come in sets of 6.
// A set is held whole, or else as the 3 taps that it is made from at each use, a
// block at a time. That halves the memory, and the bytes to be fetched.
type factors struct {
	matrices []Matrix
	each     int // matrices in a set
}

func newFactors(sets, depth, filters int, asTaps bool) factors {
	each := kernel.Points
	if asTaps {
		each = 3
	}
	return factors{NewMatrices(sets*each, depth, filters), each}
}

// set takes a filter's taps for one set, each a column, and overwrites them. They
// must have room for 6.
func (u *factors) set(set, filter int, columns []float32, taps int) {
	depth := u.matrices[0].depth
	if u.each == kernel.Points {
		kernel.Filter(columns, taps, depth)
	}
	for i := range u.each {
		u.matrices[set*u.each+i].SetColumn(filter, columns[i*depth:][:depth])
	}
}

// planes are the other matrices of the products m = v·u, each a stride from the last.
type planes struct {
	m, v             []float32
	mStride, vStride int
	rows, taps       []int32 // of v
}

func (u *factors) scratch() int {
	if u.each == kernel.Points {
		return 0
	}
	return 4 * (blockFactors + Line)
}

// multiply does a thread's share of the products.
func (u *factors) multiply(f *Frame, p planes) {
	first := &u.matrices[0]
	if u.each == kernel.Points {
		o := operands{rows: p.rows, taps: p.taps, stride: first.columns, low: -infinity, high: infinity}
		for i, to := f.Share(len(u.matrices)); i < to; i++ {
			o.a, o.c = p.v[i*p.vStride:], p.m[i*p.mStride:]
			u.matrices[i].multiply(&o, first.panels)
		}
		return
	}
	for i, to := f.Share(len(u.matrices) / 3 * len(first.panels)); i < to; i++ {
		u.multiplyPanel(f.Scratch, &p, i/len(first.panels), first.panels[i%len(first.panels)])
	}
}

// multiplyPanel does some columns of a set's products, from its taps.
func (u *factors) multiplyPanel(room []float32, p *planes, set int, columns panel) {
	m := &u.matrices[3*set]
	apart, block := len(m.data), blockFactors/columns.stride&^(kernel.TransformUnit-1)
	x := kernel.Transform{SrcStride: apart, Dst: room, DstStride: blockFactors + Line, Count: 1}
	t := kernel.Tile{Rows: p.rows, Taps: oneTap, Columns: columns.width, BStride: columns.stride, CStride: m.columns, Start: noBias, Low: -infinity, High: infinity}
	for k := 0; k < m.depth; k += block {
		t.Depth = min(block, m.depth-k)
		// The matrices adjoin, so this reaches all three, and what follows them.
		x.Src, x.Width = m.data[columns.at+k*columns.stride:cap(m.data)], t.Depth*columns.stride
		x.Filters()
		for point := range kernel.Points {
			i := set*kernel.Points + point
			t.A, t.C = p.v[i*p.vStride+k:], p.m[i*p.mStride+columns.column:]
			if point == 0 || point == kernel.Points-1 {
				t.B = x.Src[min(point, 2)*apart:]
			} else {
				t.B = room[(point-1)*x.DstStride:]
			}
			if k > 0 {
				t.Start, t.StartStride = t.C, t.CStride
			}
			// Each product fetches half of one tap's next block.
			next := x.Src[min(point/2*apart+(2+point%2)*x.Width/2, len(x.Src)):]
			t.Next = next[:min(x.Width/2, len(next))]
			m.set.Tile(&t)
		}
	}
}
